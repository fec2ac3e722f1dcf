"""Classifies how catslu's point-of-interest (POI) names are decoded when they are out of lexicon.

The names are removed from both the lexicon and the training set.
"""

import random
from collections import Counter

import msgspec

from benchmarks.common import Record
from slu_protocol import Result, Value
from slu_stream.formats.domain import Domain
from slu_stream.model import Model

OUTCOMES = CORRECT_VALUE, WRONG_ENTRY, OTHER_VALUE, NO_SLOT = (
    "Kept as said",
    "Another entry",
    "Other words",
    "Dropped",
)
_POI_LEXICON = "poi_name"


def sample_held_out_names(domain: Domain, gold: list[Record]) -> set[str]:
    """Return a fixed random fifth of the POI lexicon's values that occur as slot values in `gold`."""
    names = sorted({name for record in gold for name in _get_slot_values(record)} & _get_poi_names(domain))
    return set(random.Random(0).sample(names, len(names) // 5))


def remove_names(domain: Domain, names: set[str]) -> Domain:
    """Return `domain` without the POI entries for `names`, or the examples that have one as a value.

    The POI slots are open, so that a removed name can be returned verbatim.
    """
    slots = {
        name: msgspec.structs.replace(spec, is_open=True) if spec.lexicon == _POI_LEXICON else spec
        for name, spec in domain.slots.items()
    }
    entries = [entry for entry in domain.lexicons[_POI_LEXICON] if entry.value not in names]
    examples = [
        example
        for example in domain.examples
        if names.isdisjoint(slot.value for frame in example.frames for slot in frame.slots)
    ]
    return msgspec.structs.replace(
        domain, examples=examples, slots=slots, lexicons=domain.lexicons | {_POI_LEXICON: entries}
    )


def count_outcomes(model: Model, domain: Domain, gold: list[Record], removed_names: set[str]) -> Counter[str]:
    """Count the outcomes of the mentions of `removed_names` that the 1-best hypothesis has verbatim."""
    poi_names, outcome_counts = _get_poi_names(domain), Counter[str]()
    for record in gold:
        for name in _get_slot_values(record) & removed_names:
            if name in record["nbest"][0]["text"]:
                result = model.parse(record["nbest"], record.get("context"))
                outcome_counts[classify_outcome(name, result, poi_names - _get_slot_values(record))] += 1
    return outcome_counts


def classify_outcome(name: str, result: Result, wrong_names: set[str]) -> str:
    """Return the outcome of the mention of `name` in `result`.

    It is `WRONG_ENTRY` if a slot whose value is in `wrong_names` overlaps the mention or has no span.
    """
    slots = [slot for frame in result.frames for slot in frame.slots]
    start = result.text.find(name)
    overlapping_values: list[Value | None] = []
    spanless_values: list[Value | None] = []
    for slot in slots:
        if slot.start is None or slot.end is None:
            spanless_values.append(slot.value)
        elif slot.start < start + len(name) and start < slot.end:
            overlapping_values.append(slot.value)
    if not wrong_names.isdisjoint(overlapping_values + spanless_values):
        return WRONG_ENTRY
    return CORRECT_VALUE if name in overlapping_values else OTHER_VALUE if overlapping_values else NO_SLOT


def _get_poi_names(domain: Domain) -> set[str]:
    return {str(entry.value) for entry in domain.lexicons[_POI_LEXICON]}


def _get_slot_values(record: Record) -> set[str]:
    return {slot["value"] for frame in record["frames"] for slot in frame["slots"] if "value" in slot}
