"""A dialogue as a list of timed calls, which can be saved, loaded and replayed."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import msgspec

from slu_client.aio import Dialogue
from slu_client.errors import InvalidInputError
from slu_protocol import Frame, Result


class Step(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A call made `wait_ms` after the previous one. A recorded `finish` also has its final's `frames`."""

    call: Literal["update", "commit", "finish", "cancel", "set_context"]
    argument: Any = None
    wait_ms: int = 0
    frames: list[Frame] | None = None

    def call_method(self, target: object) -> Any:
        """Make the call on `target`, and return its result, which is an awaitable for an asyncio dialogue."""
        method = getattr(target, self.call)
        return method() if self.argument is None else method(self.argument)


async def play(dialogue: Dialogue, steps: Iterable[Step], speed: float | None = None) -> list[Result]:
    """Make the calls and return the finals. A `speed` of 1 is real time; None skips the delays."""
    finals = []
    for step, delay_seconds in _schedule_steps(steps, speed):
        await asyncio.sleep(delay_seconds)
        result = await step.call_method(dialogue)
        if step.call == "finish":
            finals.append(result)
    return finals


def play_blocking(speaker: object, steps: Iterable[Step], speed: float | None = None) -> list[Result]:
    """Like `play`, for a blocking dialogue or a `slu_stream.Stream`."""
    finals = []
    for step, delay_seconds in _schedule_steps(steps, speed):
        time.sleep(delay_seconds)
        result = step.call_method(speaker)
        if step.call == "finish":
            finals.append(result)
    return finals


def _schedule_steps(steps: Iterable[Step], speed: float | None) -> Iterator[tuple[Step, float]]:
    """Yield each step with its delay in seconds. Due times are absolute, so slow calls cause no drift."""
    due_time = time.monotonic()
    for step in steps:
        due_time += step.wait_ms / 1000 / speed if speed else 0
        yield step, max(0.0, due_time - time.monotonic())


def save(steps: Iterable[Step], path: str | PathLike[str]) -> None:
    """Write `steps` as JSON Lines, one step per line."""
    Path(path).write_bytes(msgspec.json.Encoder().encode_lines(steps))


def load(path: str | PathLike[str]) -> list[Step]:
    """Read the steps that `save` wrote. A malformed line raises `InvalidInputError`."""
    steps = []
    for line_number, line in enumerate(Path(path).read_bytes().splitlines(), 1):
        try:
            if line.strip():
                steps.append(msgspec.json.decode(line, type=Step))
        except (msgspec.DecodeError, UnicodeError) as error:
            raise InvalidInputError(f"{path}, line {line_number}: {error}") from None
    return steps
