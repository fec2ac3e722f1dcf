"""Tests that the out-of-lexicon benchmark classifies outcomes correctly and leaks no held-out name."""

import pytest

from benchmarks.accuracy import CORPORA
from benchmarks.common import read_records
from benchmarks.out_of_lexicon import (
    CORRECT_VALUE,
    NO_SLOT,
    OTHER_VALUE,
    WRONG_ENTRY,
    classify_outcome,
    remove_names,
    sample_held_out_names,
)
from slu_protocol import Frame, Result, Slot


@pytest.mark.parametrize(
    ("slots", "expected_outcome"),
    [
        ([Slot("to", "东门广场", start=1, end=5)], CORRECT_VALUE),
        ([Slot("to", "西门广场", start=1, end=5)], WRONG_ENTRY),
        ([Slot("to", "东门广场", start=1, end=5), Slot("to", "西门广场")], WRONG_ENTRY),
        ([Slot("to", "东门", start=1, end=3)], OTHER_VALUE),
        ([Slot("act", "去", start=0, end=1)], NO_SLOT),
    ],
)
def test_each_outcome_is_classified(slots, expected_outcome):
    assert (
        classify_outcome("东门广场", Result("去东门广场", [Frame("inform", slots)], []), {"西门广场"})
        == expected_outcome
    )


def test_removed_names_are_absent_from_lexicons_and_examples(shared_data):
    corpus = CORPORA["catslu"]
    domain = corpus.read_training_domain()
    names = sample_held_out_names(domain, read_records(corpus.dev))
    reduced_domain = remove_names(domain, names)
    assert len(names) > 50
    assert names.isdisjoint(entry.value for entries in reduced_domain.lexicons.values() for entry in entries)
    assert names.isdisjoint(
        slot.value for example in reduced_domain.examples for frame in example.frames for slot in frame.slots
    )
