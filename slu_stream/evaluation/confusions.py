"""Count the most frequent intent and slot confusions."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import zip_longest

import msgspec

from slu_stream.evaluation.items import TurnItems
from slu_stream.evaluation.metrics import TurnPairs

MAX_CONFUSIONS = 10

ConfusionPair = tuple[str | None, str | None]
"""The expected name and the predicted name; None if there is none on that side."""


class Confusion(msgspec.Struct):
    """How often the label `expected` was predicted as `found`. The field names are keys of the JSON report.

    None marks an insertion or a deletion. The same slot name on both sides means that its value was wrong.
    """

    expected: str | None
    found: str | None
    count: int


def count_top_confusions(
    pair_errors: Callable[[TurnItems, TurnItems], Iterator[ConfusionPair]], pairs: TurnPairs[TurnItems]
) -> list[Confusion]:
    """Return the most frequent confusions that `pair_errors` yields over all turns."""
    counts = Counter(
        confusion for expected, predicted in pairs for confusion in pair_errors(expected, predicted)
    )
    return [Confusion(*confusion, count) for confusion, count in counts.most_common(MAX_CONFUSIONS)]


def pair_intent_errors(expected: TurnItems, predicted: TurnItems) -> Iterator[ConfusionPair]:
    """Pair a turn's missing intents with its spurious ones, in order."""
    missing, spurious = expected.intents - predicted.intents, predicted.intents - expected.intents
    return zip_longest(filter(None, missing), filter(None, spurious))


def pair_slot_errors(expected: TurnItems, predicted: TurnItems) -> Iterator[ConfusionPair]:
    """Pair each missing slot with a spurious one that has the same value, or else the same name."""
    spurious = list((predicted.slots - expected.slots).elements())
    for name, value in (expected.slots - predicted.slots).elements():
        matches = [slot for slot in spurious if slot[1] == value] or [
            slot for slot in spurious if slot[0] == name
        ]
        if matches:
            spurious.remove(matches[0])
        yield name, matches[0][0] if matches else None
    for name, _ in spurious:
        yield None, name
