"""Tests of training on a corpus of spans whose contexts name the slots that the system requested."""

import re

import pytest

from slu_protocol import Context, Frame, Slot, SystemFrame
from slu_stream.formats.domain import Domain, Example
from slu_stream.model import Model
from slu_stream.training.dataset import TrainingSet
from slu_stream.training.fit import fit_model
from slu_stream.training.options import TrainingOptions

ANNOTATED_TURNS = [
    ("guests", "[4](guests)"),
    ("guests", "just [two](guests) please"),
    ("time", "[7](time)"),
    ("time", "make it [6 pm.](time)"),
    ("surname", "it is [Okafor](surname)"),
    ("surname", "do you have parking"),
    (None, "a table for [3](guests) at [8 pm.](time)"),
    (None, "we come at [9](time)"),
    (None, "sorry we booked under [Lindqvist](surname)."),
    (None, "is the terrace open"),
]


def build_request(slot_name, value=None):
    return Context(system=[SystemFrame("request", [Slot(slot_name, value)])])


def build_domain(has_contexts):
    examples = []
    for requested_slot, markup in ANNOTATED_TURNS:
        text, slots = markup, []
        while match := re.search(r"\[(.+?)\]\((\w+)\)", text):
            text = text[: match.start()] + match[1] + text[match.end() :]
            slots.append(Slot(match[2], match[1], start=match.start(), end=match.start() + len(match[1])))
        context = build_request(requested_slot) if requested_slot and has_contexts else None
        examples.append(Example(text, [Frame(None, slots)] if slots else [], context=context))
    return Domain("en", examples)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("requested_slots") / "model.slu"
    fit_model(build_domain(has_contexts=True), TrainingOptions()).save(path)
    return Model.load(path)


def parse_slots(model, text, context=None):
    return [(slot.name, slot.text) for frame in model.parse(text, context).frames for slot in frame.slots]


@pytest.mark.parametrize(
    ("slot_name", "text"), [("guests", "5"), ("time", "5"), ("surname", "Moreau"), ("surname", "moreau")]
)
def test_bare_answer_fills_the_requested_slot(model, slot_name, text):
    assert parse_slots(model, text, build_request(slot_name)) == [(slot_name, text)]


def test_request_does_not_override_the_words(model):
    assert parse_slots(model, "we come at 10", build_request("surname")) == [("time", "10")]
    assert parse_slots(model, "is the terrace open", build_request("guests")) == []


@pytest.mark.parametrize("slot_name", ["guests", "time"])
def test_system_slot_with_a_value_is_not_requested(model, slot_name):
    assert parse_slots(model, "5", build_request(slot_name, "2")) == parse_slots(model, "5")


def test_span_includes_a_period_only_where_the_examples_do(model):
    assert parse_slots(model, "we come at 5pm.") == [("time", "5pm.")]
    assert parse_slots(model, "we booked under Moreau.") == [("surname", "Moreau")]


def test_corpus_without_requests_has_no_answer_slots():
    training_set = TrainingSet(build_domain(has_contexts=False), TrainingOptions())
    assert (training_set.answer_slots, training_set.abbreviations) == ([], {})
    assert not any(turn.system_frames for turn in training_set.variants)
