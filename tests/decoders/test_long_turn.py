"""Incremental partials of a long turn, compared with decoding the whole turn."""

import pytest

from slu_stream import InputError
from slu_stream.decoders.long_turn import LONG_TURN_MIN_WORDS, LongTurnDecoder

TIMES_PREFIX = "i would like to know the train times please " * 8
JOURNEY_PREFIX = "i want to go from madrid on friday " * 8
PRICE_PREFIX = "how much is a ticket " * 13
SUFFIXES = [
    ("", "from madrid to valencia on friday morning"),
    ("", "in first class please"),
    ("to", "valencia on friday"),
    ("to", "zorblat"),
    ("to valencia on", "the third of march"),
]


@pytest.fixture
def spliced_decodings(monkeypatch):
    """The decodings that were successfully spliced from a decoded tail during the test."""
    decodings, original_method = [], LongTurnDecoder.decode_tail

    def record_decoding(long_turn, context):
        if decoding := original_method(long_turn, context):
            decodings.append(decoding)
        return decoding

    monkeypatch.setattr(LongTurnDecoder, original_method.__name__, record_decoding)
    return decodings


def create_committed_stream(model, committed):
    assert len(committed.split()) >= LONG_TURN_MIN_WORDS
    stream = model.stream()
    stream.commit(committed.strip())
    return stream


def list_word_prefixes(text):
    words = text.split()
    return [" ".join(words[:count]) for count in range(1, len(words) + 1)]


def summarise_result(result):
    """Return the text, frames and segments of `result`, without confidences or stabilities."""
    frames = [(f.intent, [(s.name, s.value, s.start, s.end) for s in f.slots]) for f in result.frames]
    return result.text, frames, result.segments


def get_slot_values(result, name):
    return [slot.value for frame in result.frames for slot in frame.slots if slot.name == name]


def test_partials_match_full_decoding_in_90_percent_of_cases(any_model, spliced_decodings):
    is_equal = []
    for prefix in TIMES_PREFIX, JOURNEY_PREFIX, PRICE_PREFIX:
        for committed_suffix, open_segment in SUFFIXES:
            stream = create_committed_stream(any_model, prefix + committed_suffix)
            for partial_text in list_word_prefixes(open_segment):
                partial = stream.update(partial_text)
                expected = any_model.parse(f"{(prefix + committed_suffix).strip()} {partial_text}")
                assert partial.text == expected.text
                is_equal.append(summarise_result(partial) == summarise_result(expected))
    assert min(sum(is_equal), len(spliced_decodings)) >= 0.9 * len(is_equal)


def test_new_word_extends_committed_slot(any_model, spliced_decodings):
    partial = create_committed_stream(any_model, TIMES_PREFIX + "to san").update("sebastian")
    assert get_slot_values(partial, "destination") == ["San Sebastián"]
    assert summarise_result(partial) == summarise_result(any_model.parse(TIMES_PREFIX + "to san sebastian"))
    assert spliced_decodings


def test_correction_cue_in_tail_replaces_committed_slot(any_model):
    partial = create_committed_stream(any_model, "to valencia " + TIMES_PREFIX).update("no i mean to seville")
    assert get_slot_values(partial, "destination") == ["Sevilla"]
    assert summarise_result(partial) == summarise_result(
        any_model.parse(f"to valencia {TIMES_PREFIX}no i mean to seville")
    )


@pytest.mark.parametrize(
    "context", [{"allow": ["price"]}, {"lexicons": {"cities": [{"value": "ZRB", "say": ["zorblat"]}]}}]
)
def test_context_change_applies_to_committed_words(any_model, context):
    utterance = f"trains to zorblat {TIMES_PREFIX}on friday"
    stream = create_committed_stream(any_model, utterance.removesuffix("on friday"))
    previous_result = stream.update("on friday")
    stream.set_context(context)
    assert (
        summarise_result(stream.update("on friday"))
        == summarise_result(any_model.parse(utterance, context))
        != summarise_result(previous_result)
    )


@pytest.mark.parametrize("method_name", ["cancel", "finish"])
def test_long_turn_state_is_reset_for_next_turn(any_model, method_name):
    stream = create_committed_stream(any_model, JOURNEY_PREFIX)
    stream.update("to valencia")
    getattr(stream, method_name)()
    assert stream.update("how much is it") == any_model.stream().update("how much is it")


def test_invalid_nbest_leaves_stream_unchanged(any_model):
    stream = create_committed_stream(any_model, TIMES_PREFIX)
    reference_stream = create_committed_stream(any_model, TIMES_PREFIX)
    assert stream.update("to") == reference_stream.update("to")
    with pytest.raises(InputError):
        stream.update(["to seville", {"text": 7}])
    assert stream.explain() == reference_stream.explain()
    assert stream.update("to valencia") == reference_stream.update("to valencia")


@pytest.mark.parametrize(
    "prefix", [TIMES_PREFIX, JOURNEY_PREFIX, PRICE_PREFIX], ids=["times", "journey", "price"]
)
def test_final_result_is_independent_of_updates(any_model, prefix, spliced_decodings):
    stream = create_committed_stream(any_model, prefix)
    reference_stream = create_committed_stream(any_model, prefix)
    for partial_text in list_word_prefixes("to valencia"):
        stream.update([partial_text, partial_text.replace("to", "two")])
    assert summarise_result(stream.commit("to valencia")) == summarise_result(
        reference_stream.commit("to valencia")
    )
    for partial_text in list_word_prefixes("in first class"):
        stream.update(partial_text)
    assert stream.finish() == reference_stream.finish("in first class")
    assert spliced_decodings


def test_correction_applies_after_many_preceding_cues(any_model):
    result = any_model.parse("trains to valencia " + "and the times " * 13 + "no i mean to seville")
    assert get_slot_values(result, "destination") == ["Sevilla"]
