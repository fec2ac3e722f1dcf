"""Finds the turns in which a span answers the system's request for its slot, and generates bare answers."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator

import msgspec

from slu_protocol import Context, Slot, SystemFrame, Value
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.augmentation.rewording import rewrite_turn
from slu_stream.training.labelling import LabelledTurn, Mention

_BARE_ANSWERS_PER_SLOT = 60
"""A fiftieth of a small corpus's variants, so that whole sentences still dominate. Not tuned."""

AnswersBySlot = dict[str, list[tuple[LabelledTurn, Mention]]]


def find_answers(turns: list[LabelledTurn]) -> AnswersBySlot:
    """Return the mentions with an annotated span whose slot is requested in their turn's context."""
    answers: AnswersBySlot = defaultdict(list)
    for turn in turns:
        for mention in turn.mentions:
            if mention.run and not mention.is_unannotated and _find_request(turn, mention.name):
                answers[mention.name].append((turn, mention))
    return dict(answers)


def generate_bare_answers(
    answers: AnswersBySlot,
    sample_filling: Callable[[Mention], tuple[str, Value | None]],
    tokeniser: Tokeniser,
    rng: random.Random,
) -> Iterator[LabelledTurn]:
    """Yield turns that consist of one slot's filling, with a context that requests only that slot.

    Each has the intent and the fold of one of `answers`. Fixed values and turns with concepts or with several
    intents are skipped, since their labels depend on the words that would be removed.
    """
    for slot, slot_answers in answers.items():
        sources = [
            (turn, mention)
            for turn, mention in slot_answers
            if len(turn.intents) == 1 and not (turn.has_concepts or mention.has_fixed_value)
        ]
        for turn, mention in rng.choices(sources, k=_BARE_ANSWERS_PER_SLOT) if sources else ():
            request = _find_request(turn, slot)
            assert request
            context = Context(system=[SystemFrame(request.intent, [Slot(slot)])])
            bare_turn = msgspec.structs.replace(
                turn,
                example=msgspec.structs.replace(turn.example, context=context),
                mentions=[mention],
                labelled_runs=[other for other in turn.labelled_runs if other.run == mention.run],
            )
            text, value = sample_filling(mention)
            yield rewrite_turn(bare_turn, {mention.run: text}, {mention.run: value}, tokeniser)


def _find_request(turn: LabelledTurn, slot_name: str) -> SystemFrame | None:
    """Return the first system frame of `turn` that has the slot `slot_name` without a value."""
    for frame in turn.system_frames:
        if any(slot.name == slot_name and slot.value is None for slot in frame.slots):
            return frame
    return None
