"""Records the calls on a dialogue, and compares a replay's finals with the recorded ones."""

import time
from collections.abc import Sequence
from typing import Any

from msgspec import to_builtins

from slu_client.base import BaseDialogue
from slu_client.harness.assertions import format_differences
from slu_client.harness.steps import Step
from slu_protocol import Result, ResultMessage

_CALL_BY_MESSAGE_TYPE: dict[str, Any] = {
    "partial": "update",
    "segment": "commit",
    "final": "finish",
    "cancel": "cancel",
    "context": "set_context",
}


def record(dialogue: BaseDialogue) -> list[Step]:
    """Return a list to which each later call on `dialogue` appends a step."""
    recorder = _Recorder()
    dialogue.add_message_callback(recorder.record_message)
    return recorder.steps


class _Recorder:
    """Appends a step for each client message, and attaches each final's frames to its step."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self._last_call_time = time.monotonic()

    def record_message(self, message: object) -> None:
        if not isinstance(message, ResultMessage):
            self._record_call(to_builtins(message))
        elif self.steps:
            self.steps[-1].frames = message.frames

    def _record_call(self, fields: dict[str, Any]) -> None:
        call = _CALL_BY_MESSAGE_TYPE[fields.pop("type")]
        previous_time, self._last_call_time = self._last_call_time, time.monotonic()
        argument = fields if call == "set_context" else fields.get("nbest")
        self.steps.append(Step(call, argument, round((self._last_call_time - previous_time) * 1000)))


def assert_same_finals(finals: Sequence[Result], steps: Sequence[Step]) -> None:
    """Assert that `finals` have the frames recorded in `steps`. The error names each final that differs."""
    __tracebackhide__ = True
    recorded_frames = [step.frames for step in steps if step.call == "finish"]
    if len(finals) != len(recorded_frames):
        raise AssertionError(f"{len(recorded_frames)} finals were recorded, but {len(finals)} were received")
    reports = [
        f"final {final_number}: {report}"
        for final_number, (final, frames) in enumerate(zip(finals, recorded_frames), 1)
        if frames is not None and (report := format_differences(final, frames))
    ]
    if reports:
        raise AssertionError("\n".join(reports))
