"""Plays a scripted call: each turn under its prompt and the context of the tasks so far."""

from collections.abc import Iterable, Sequence

from slu_client.aio import Dialogue
from slu_client.harness.steps import Step, play, play_blocking
from slu_protocol import DialogueState

ScriptedTurn = tuple[str | None, str | Sequence[Step]]
"""The system's prompt, and the caller's transcript or the steps of `Voice.say`."""


async def play_call(
    dialogue: Dialogue, turns: Iterable[ScriptedTurn], state: DialogueState | None = None
) -> DialogueState:
    """Apply each turn's final to `state`, or to a new state, and return that."""
    state = state or DialogueState()
    for turn in turns:
        for final in await play(dialogue, _build_turn_steps(turn, state)):
            state.apply_result(final)
    return state


def play_call_blocking(
    speaker: object, turns: Iterable[ScriptedTurn], state: DialogueState | None = None
) -> DialogueState:
    """Like `play_call`, for a blocking dialogue or a `slu_stream.Stream`."""
    state = state or DialogueState()
    for turn in turns:
        for final in play_blocking(speaker, _build_turn_steps(turn, state)):
            state.apply_result(final)
    return state


def _build_turn_steps(turn: ScriptedTurn, state: DialogueState) -> list[Step]:
    prompt, speech = turn
    speech_steps = [Step("finish", speech)] if isinstance(speech, str) else speech
    return [Step("set_context", {**state.to_context(), "prompt": prompt}), *speech_steps]
