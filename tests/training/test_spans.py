"""Tests of span inference for slot values that a corpus gives without offsets."""

import pytest

from slu_protocol import Frame, Slot
from slu_stream.formats.domain import Domain, Example, SlotSpec
from slu_stream.lexicon.entries import Entry
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.labelling import label_examples


def infer_slot_texts(text, language="en", **values):
    """Return the text that labelling aligns with each slot, by slot name."""
    example = Example(text, [Frame("inform", [Slot(name, value) for name, value in values.items()])])
    prices = [Entry("cheap", ["cheap", "low cost", "low"])]
    domain = Domain(language, [example], {"price": SlotSpec("prices")}, {"prices": prices})
    [turn] = label_examples(domain, Tokeniser(language))
    assert [index for labelled_run in turn.labelled_runs for index in labelled_run.run] == list(
        range(len(turn.sentence.keys))
    )
    return {
        labelled_run.label.slot: turn.sentence.get_text(labelled_run.run)
        for labelled_run in turn.labelled_runs
        if labelled_run.label.slot
    }


@pytest.mark.parametrize(
    ("text", "value", "expected"),
    [
        ("some Thai, please", "thai", "Thai"),
        ("in the living room", "living_room", "living room"),
        ("a table for 4 people", 4, "4"),
        ("the center of town", "centre", "center"),
        ("a gastro pub please", "gastropub", "gastro pub"),
        ("some seafood please", "sea food", "seafood"),
    ],
)
def test_value_is_aligned_by_spelling(text, value, expected):
    assert infer_slot_texts(text, slot=value) == {"slot": expected}


def test_longest_synonym_is_aligned():
    assert infer_slot_texts("a low cost place", price="cheap") == {"price": "low cost"}


def test_longer_value_is_aligned_first():
    assert infer_slot_texts("north indian food in the North", area="north", food="north indian") == {
        "food": "north indian",
        "area": "North",
    }


def test_exact_match_is_preferred_to_a_longer_fuzzy_match():
    assert infer_slot_texts("austrian food", food="austrian", other="australian") == {"food": "austrian"}


@pytest.mark.parametrize("value", ["dontcare", None, "", "...", "east"])
def test_value_absent_from_the_text_has_no_span(value):
    assert infer_slot_texts("any part of the west is fine", area=value) == {}


def test_chinese_values_are_aligned_to_characters():
    assert infer_slot_texts("(side)导航去乐山市政府", "zh", act="导航", to="乐山市政府") == {
        "act": "导航",
        "to": "乐山市政府",
    }
