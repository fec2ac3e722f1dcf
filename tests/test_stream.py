"""Tests of the streaming API: incremental updates, segments, input limits and thread safety."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slu_stream import InputError, LimitError
from slu_stream.graph.hypotheses import MAX_HYPOTHESES
from slu_stream.graph.turn import MAX_CHARACTERS, MAX_WORDS
from tests.support.strategies import any_text, draw_edge_case_nbest, sentence_nbest_lists


def get_slot_values(result):
    return {slot.name: slot.value for frame in result.frames for slot in frame.slots}


def strip_partial_fields(partial):
    """Clear `stability` and `complete`, which only partial results have, in place. Return `partial`."""
    for frame in partial.frames:
        for part in (frame, *frame.slots):
            part.stability = None
    partial.complete = None
    return partial


def parse_in_new_stream(model, committed, latest, call="finish"):
    """Return the result of a new stream that receives only the `committed` lists, and `latest` by `call`."""
    if not committed and call == "finish":
        return model.parse(latest)
    stream = model.stream()
    for nbest in committed:
        stream.commit(nbest)
    return strip_partial_fields(getattr(stream, call)(latest))


@settings(max_examples=80)
@given(st.data())
def test_any_call_sequence_equals_replay_in_a_new_stream(any_model, data):
    stream, committed, nbest = any_model.stream(), [], [None]
    calls = st.sampled_from(["update", "update", "update", "commit", "finish", "cancel"])
    for call in data.draw(st.lists(calls, min_size=2, max_size=8)):
        if call == "cancel":
            stream.cancel()
        else:
            nbest = data.draw(draw_edge_case_nbest(nbest[0]))
            result, expected = (
                getattr(stream, call)(nbest),
                parse_in_new_stream(any_model, committed, nbest, call),
            )
            assert (result.text, result.segments) == (expected.text, expected.segments)
            # Only frames held over from the previous partial have a stability of exactly 0.5.
            if not any(frame.stability == 0.5 for frame in result.frames):
                assert strip_partial_fields(result) == expected
        if call != "update":
            committed = [*committed, nbest] if call == "commit" else []


@given(any_text)
def test_single_hypothesis_text_is_returned_unchanged(any_model, text):
    assert any_model.parse(text).text == text


@settings(max_examples=80)
@given(st.lists(draw_edge_case_nbest() | sentence_nbest_lists, min_size=1, max_size=3))
def test_offsets_index_the_concatenated_turn_text(any_model, segments):
    result = parse_in_new_stream(any_model, segments[:-1], segments[-1])
    for slot in (slot for frame in result.frames for slot in frame.slots if slot.text is not None):
        assert result.text[slot.start : slot.end] == slot.text == slot.text.strip() != ""
        assert 0 <= slot.confidence <= 1
    assert all(0 <= segment.start < segment.end <= len(result.text) for segment in result.segments)
    assert all(before.end <= after.start for before, after in pairwise(result.segments))
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["text"] == result.text


def test_a_slot_may_span_two_segments(any_model):
    stream = any_model.stream()
    stream.commit("train times to san")
    assert strip_partial_fields(stream.update("sebastian")) == any_model.parse("train times to san sebastian")
    assert get_slot_values(stream.finish()) == {"destination": "San Sebastián"}


def test_later_words_disambiguate_a_committed_segment(any_model):
    stream = any_model.stream()
    stream.commit(["train times to sun", "train times to san"])
    assert stream.finish("sebastian").text == "train times to san sebastian"


def test_chinese_segments_join_without_a_space(train_domain, any_decoder):
    stream = train_domain(
        '{language: zh, intents: {go: {examples: ["去[北京](place)"]}}}', any_decoder
    ).stream()
    stream.commit("去北")
    assert stream.commit("京").text == "去北京"
    stream.commit("big")
    assert stream.finish("mall").text == "去北京 big mall"


def test_finish_without_hypotheses_uses_the_latest_update_and_starts_a_new_turn(any_model):
    stream = any_model.stream()
    stream.update("trains to toledo")
    latest = stream.update("trains to madrid")
    assert stream.finish() == strip_partial_fields(latest)
    assert stream.finish() == any_model.parse("")


def test_empty_final_discards_only_the_open_segment(any_model):
    stream = any_model.stream()
    stream.commit("trains to madrid")
    stream.update("from toledo")
    assert stream.finish("") == any_model.parse("trains to madrid")


@pytest.mark.parametrize("nbest", ["", " \t\n", "…", [], [""], ["", " "], [" ", "trains to madrid"]])
def test_silence_yields_no_frames(any_model, nbest):
    result = any_model.parse(nbest)
    assert (result.frames, result.segments, result.tags) == ([], [], [])


def test_result_shares_no_mutable_state_with_stream_or_model(any_model):
    stream = any_model.stream()
    result = stream.update("how much is a ticket to madrid")
    before = result.to_dict()
    stream.update("train times from toledo")
    assert result.to_dict() == before
    result.frames[0].slots.clear()
    assert stream.update("how much is a ticket to madrid").to_dict() == before


@pytest.mark.parametrize("call", ["update", "commit", "finish"])
@pytest.mark.parametrize(
    ("nbest", "error"),
    [
        pytest.param([5], InputError, id="type"),
        pytest.param([{"text": "yes", "score": float("nan")}], InputError, id="score"),
        pytest.param(["yes", "\ud800"], InputError, id="surrogate"),
        pytest.param(["yes"] * (MAX_HYPOTHESES + 1), LimitError, id="hypotheses"),
        pytest.param(["yes", "a " * (MAX_WORDS - 1)], LimitError, id="words of the turn"),
        pytest.param("a" * (MAX_CHARACTERS - 5), LimitError, id="characters of the turn"),
        pytest.param("a" * (MAX_CHARACTERS + 1), LimitError, id="characters of the list"),
    ],
)
def test_rejected_nbest_list_leaves_the_stream_unchanged(any_model, call, nbest, error):
    stream = any_model.stream()
    stream.commit("train times")
    before = stream.update("to madrid")
    with pytest.raises(error):
        getattr(stream, call)(nbest)
    assert stream.finish() == strip_partial_fields(before)


def test_input_equal_to_each_limit_is_accepted(any_model):
    longest = " ".join(["to madrid"] * (MAX_WORDS // 2))
    for nbest in ([longest], ["a" * MAX_CHARACTERS], ["yes"] * MAX_HYPOTHESES):
        assert any_model.parse(nbest).text == nbest[0]


@pytest.mark.parametrize(
    ("context", "cause"), [({"sytem": []}, "sytem"), ({"system": 5}, "system"), (5, "object")]
)
def test_invalid_context_raises_input_error_with_the_cause(any_model, context, cause):
    with pytest.raises(InputError, match=cause):
        any_model.stream().set_context(context)


def test_threads_share_a_model(any_model):
    def run_dialogue(city):
        stream, results = any_model.stream(), []
        for _ in range(150):
            stream.commit(["train times", "rain times"])
            results += [stream.update([f"to {city}", f"two {city}"]), stream.finish(f"from {city}")]
        return results

    cities = ["madrid", "toledo", "san sebastian", "xanadu"]
    with ThreadPoolExecutor(len(cities)) as pool:
        assert list(pool.map(run_dialogue, cities)) == list(map(run_dialogue, cities))
