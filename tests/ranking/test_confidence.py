"""`result.confidence` and `result.unmatched_spans` of turns that are only partly understood."""

import pytest

from slu_stream.evaluation.actions import DEFAULT_THRESHOLD


def list_unmatched_texts(result):
    return [result.text[span.start : span.end] for span in result.unmatched_spans]


@pytest.mark.parametrize(
    ("domain", "text", "expected"),
    [
        ("en", "um, could you turn on the kitchen light please", []),
        ("en", "turn on the kitchen light and feed the goldfish", ["feed the goldfish"]),
        ("en", "water the tulips and call Anna", ["water the tulips"]),
        ("en", "quantum marmalade", ["quantum marmalade"]),
        ("es", "enciende la radio y riega las plantas", ["riega las plantas"]),
        ("fr", "allume la radio et arrose les plantes", ["arrose les plantes"]),
        ("zh", "浇花，然后打开收音机", ["浇花"]),
    ],
)
def test_unmatched_spans_are_the_runs_of_unexplained_content_words(small_model, domain, text, expected):
    assert list_unmatched_texts(small_model(domain).parse(text)) == expected


@pytest.mark.parametrize(
    ("domain", "text"),
    [
        ("en", "turn on the kitchen light and feed the goldfish"),
        ("en", "turn on the radio, and is the fan on?"),
        ("en", "turn on the upstairs light"),
        ("en", "call Anna on speaker"),
        ("es", "enciende la radio y riega las plantas"),
        ("fr", "allume la radio et arrose les plantes"),
        ("zh", "打开收音机，然后浇花"),
        ("pharmacy", "refill my aspirin, and can I take it with wine?"),
    ],
)
def test_partly_understood_turn_is_not_confident(small_model, domain, text):
    result = small_model(domain).parse(text)
    assert not result.frames or result.confidence < DEFAULT_THRESHOLD


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("don't refill my warfarin", "cancel_refill medication=warfarin"),
        ("cancel my warfarin refill", "cancel_refill medication=warfarin"),
        ("please don't cancel my warfarin refill", ""),
    ],
)
def test_cue_in_a_template_is_literal_only_where_that_template_matches(parse_frames, text, expected):
    assert parse_frames("pharmacy", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("refill my water bottle", ""),
        ("Um, refill the water bottle, please.", ""),
        ("refill my aspirin", "refill medication=aspirin"),
    ],
)
def test_out_of_scope_example_yields_no_frames(parse_frames, text, expected):
    assert parse_frames("pharmacy", text) == expected


def test_confidences_near_one_remain_distinct(small_model):
    texts = ["turn on the kitchen light", "call Anna", "set a timer for ten minutes", "to Madrid"]
    assert len({small_model("en").parse(text).confidence for text in texts}) > 1
