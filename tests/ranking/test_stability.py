"""Tests of alternatives, and of the stability and completeness of partial results."""

import itertools

import pytest

import slu_stream

TURNS = [
    "turn on the kitchen light",
    "set a timer for twenty five minutes",
    "what's the weather like in London",
    "trains to Madrid no to Valencia",
    "turn off the radio and call Anna",
    "don't turn on the light",
    "who won the football",
]


def list_prefixes(text):
    return [text[:end] for end in range(1, len(text) + 1)]


@pytest.mark.parametrize("text", TURNS)
def test_partials_have_stability_and_completeness_and_do_not_affect_the_final(
    small_model, format_frames, text
):
    stream = small_model("en").stream()
    for partial in map(stream.update, list_prefixes(text)):
        format_frames(partial)
        parts = [part for frame in partial.frames for part in (frame, *frame.slots)]
        assert all(
            0 <= probability <= 1 for probability in [partial.complete, *(part.stability for part in parts)]
        )

    final = stream.finish().to_dict()
    assert final == small_model("en").parse(text).to_dict()
    assert "stability" not in str(final) and "complete" not in final


@pytest.mark.parametrize("text", TURNS[:3])
def test_final_intent_is_stable_across_truncated_words(small_model, text):
    stream = small_model("en").stream()
    partial_outputs = [
        [frame.intent for frame in stream.update(prefix).frames] for prefix in list_prefixes(text)
    ]

    assert [intents for intents, _ in itertools.groupby(partial_outputs)].count(partial_outputs[-1]) == 1


def test_complete_command_has_higher_completeness_than_its_prefixes(small_model):
    stream = small_model("en").stream()
    early, incomplete, complete = map(
        stream.update, ["set a", "set a timer for", "set a timer for five minutes"]
    )

    assert max(early.complete, incomplete.complete) < 0.5 < complete.complete
    assert complete.frames[0].stability > 0.9


def test_negation_immediately_retracts_a_partial_frame(small_model):
    stream = small_model("en").stream()

    assert stream.update("turn on the light").frames
    assert stream.update("don't turn on the light").frames == []


def test_corrected_value_does_not_reappear_in_partials(small_model, format_frames):
    stream = small_model("en").stream()
    partial_outputs = [
        format_frames(stream.update(f"trains to Madrid {suffix}"))
        for suffix in ("", "no", "no to", "no to Paris")
    ]

    assert partial_outputs == ["trains city=Madrid", "", "", "trains city=Paris"]


def test_alternatives_are_other_intents_in_descending_confidence(small_model):
    text = "turn on the kitchen light"
    result = small_model("en").parse(text, alternatives=3)
    frames = result.frames + result.alternatives

    assert result.frames == small_model("en").parse(text).frames
    assert len({frame.intent for frame in frames}) == 4
    assert frames[1].intent == "turn_off"
    assert [frame.confidence for frame in frames] == sorted(
        (frame.confidence for frame in frames), reverse=True
    )
    assert "alternatives" not in small_model("en").parse(text).to_dict()


def test_a_rejected_turn_has_alternatives_but_a_negated_one_has_none(small_model):
    stream = small_model("en").stream(alternatives=2)
    out_of_scope, negated = stream.finish("order me a pizza"), stream.finish("don't turn on the light")

    assert out_of_scope.frames == [] and len(out_of_scope.alternatives) == 2
    assert negated.frames == negated.alternatives == []


def test_alternatives_are_restricted_to_allowed_intents(small_model):
    result = small_model("en").parse("turn on the light", {"allow": ["turn_on", "turn_off"]}, alternatives=5)

    assert [frame.intent for frame in result.alternatives] == ["turn_off"]


@pytest.mark.parametrize("count", [-1, 21, 1.5])
def test_invalid_alternative_count_raises_input_error(small_model, count):
    with pytest.raises(slu_stream.InputError, match="0 to 20"):
        small_model("en").stream(alternatives=count)
