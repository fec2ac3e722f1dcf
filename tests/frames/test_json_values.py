"""A value keeps its JSON type, from a lexicon or a template to the result and its evaluation."""

import json

import pytest

from slu_protocol import Frame, Result, Slot
from slu_stream.evaluation.report import score_results
from slu_stream.formats.domain import Example
from tests.values.call_models import parse_call


def encode_values(text):
    """Return the JSON of each slot value in the result for `text`, by slot name."""
    frames = parse_call("en", text).to_dict()["frames"]
    return {slot["name"]: json.dumps(slot["value"]) for frame in frames for slot in frame["slots"]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("heater on", {"enabled": "true"}),
        ("heater off", {"enabled": "false"}),
        ("my answer is yes", {"answer": '"yes"'}),
        ("my answer is no", {"answer": '"no"'}),
        ("my answer is untrue", {"answer": '"false"'}),
        ("my answer is partly", {"answer": "0.5"}),
        ("my extension is 1234", {"extension": '"1234"'}),
    ],
)
def test_a_value_keeps_its_json_type(text, expected):
    assert encode_values(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"), [("turn it all the way up", "10"), ("mute the speaker", "0"), ("volume three", "3")]
)
def test_a_template_sets_a_fixed_value(text, expected):
    assert encode_values(text) == {"level": expected}


@pytest.mark.parametrize(
    ("expected", "predicted", "exact"),
    [(False, False, 100), ("false", "false", 100), (False, "false", 0), ("true", True, 0), (False, 0, 0)],
)
def test_evaluation_distinguishes_a_boolean_from_other_types(expected, predicted, exact):
    examples = [Example("", [Frame("heater", [Slot("enabled", expected)])])]
    results = [Result("", [Frame("heater", [Slot("enabled", predicted)])], [])]
    assert score_results(examples, results).exact == exact
