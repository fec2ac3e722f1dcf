"""French input to a Spanish domain that is ported by each method, with each decoder."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slu_stream import Model
from slu_stream.errors import LimitError
from slu_stream.graph.hypotheses import MAX_HYPOTHESES
from slu_stream.graph.turn import MAX_CHARACTERS, MAX_WORDS
from tests.support.corpora import get_slots_by_intent
from tests.support.strategies import EDGE_CASE_FRAGMENTS
from tests.training.porting import toy

WEDNESDAY = {"now": "2027-01-06T10:00:00+01:00"}
NBEST = ["le prix vers séville en première", "le pris vers séville en première", "le prix vert ses villes"]

fragments = st.sampled_from(
    [*(f"{word} " for word in toy.FRENCH.values()), "non ", "et ", "ciudad ", *EDGE_CASE_FRAGMENTS]
)
texts = st.lists(fragments, max_size=12).map("".join) | st.text(max_size=12)


def get_slots(result):
    return [slot for frame in result.frames for slot in frame.slots]


def assert_valid_offsets(result):
    boundaries = [offset for segment in result.segments for offset in (segment.start, segment.end)]
    assert [0, *boundaries, len(result.text)] == sorted([0, *boundaries, len(result.text)])
    for slot in get_slots(result):
        if slot.start is not None:
            assert 0 <= slot.start < slot.end <= len(result.text)
            assert result.text[slot.start : slot.end] == slot.text


def test_text_is_french_and_labels_are_those_of_the_domain(ported_model):
    text = "Je veux le prix du billet vers Séville en première"
    result = ported_model.parse(text)
    assert (ported_model.language, result.text) == ("fr", text)
    assert get_slots_by_intent(result) == {"price": {"destination": "Sevilla", "class": "first"}}
    assert [text[slot.start : slot.end] for slot in get_slots(result)] == ["Séville", "première"]
    assert [word for word, _ in result.tags] == text.split()


def test_typed_values_are_parsed_in_french(ported_model):
    result = ported_model.parse("réserver pour quatre personnes vendredi", WEDNESDAY)
    assert get_slots_by_intent(result) == {"book": {"date": "2027-01-08", "passengers": 4}}


def test_number_absent_from_the_translations_is_parsed(ported_model):
    assert get_slots_by_intent(ported_model.parse("réserver pour quinze personnes")) == {
        "book": {"passengers": 15}
    }


def test_unknown_french_words_are_unmatched_and_lower_the_confidence(ported_model):
    plain_result = ported_model.parse("les horaires vers madrid")
    explanation = ported_model.explain("imprime rapport les horaires vers madrid")
    result = explanation.result
    assert plain_result.unmatched_spans == []
    assert [result.text[span.start : span.end] for span in result.unmatched_spans] == ["imprime rapport"]
    assert result.confidence < plain_result.confidence
    assert explanation.candidates[0].unmatched_spans == result.unmatched_spans


def test_cue_words_are_french(ported_model):
    result = ported_model.parse("les horaires vers madrid non pardon vers tolède")
    assert get_slots_by_intent(result) == {"timetable": {"destination": "Toledo"}}


@pytest.mark.parametrize("text", ["le prix vers madrid", "le tarif direction madrid"])
def test_vocabulary_of_every_translator_is_learnt(ported_model, text):
    assert get_slots_by_intent(ported_model.parse(text)) == {"price": {"destination": "Madrid"}}


def test_lexicon_only_name_is_recognised(ported_model):
    result = ported_model.parse("les horaires vers ciudad real")
    assert get_slots_by_intent(result) == {"timetable": {"destination": "Ciudad Real"}}


def test_context_lexicon_name_is_recognised(ported_model):
    result = ported_model.parse("les horaires vers lyon", {"lexicons": {"cities": ["Lyon"]}})
    assert get_slots_by_intent(result) == {"timetable": {"destination": "Lyon"}}


def test_final_stream_result_equals_parse(ported_model):
    stream = ported_model.stream()
    for word_count in range(1, 6):
        assert_valid_offsets(stream.update([" ".join(text.split()[:word_count]) for text in NBEST]))
    final = stream.finish(NBEST)
    assert final.to_dict() == ported_model.parse(NBEST).to_dict()
    assert get_slots_by_intent(final) == {"price": {"destination": "Sevilla", "class": "first"}}


def test_committed_segments_equal_the_concatenated_sentence(ported_model):
    stream = ported_model.stream()
    stream.commit(["je veux le prix", "je vais le prix"])
    stream.update("vers")
    stream.commit(["vers tolède", "vers tôle aide"])
    final = stream.finish(["en seconde", "un seconde"])
    expected = ported_model.parse("je veux le prix vers tolède en seconde")
    assert (final.text, get_slots_by_intent(final), final.tags) == (
        expected.text,
        get_slots_by_intent(expected),
        expected.tags,
    )
    assert get_slots_by_intent(final) == {"price": {"destination": "Toledo", "class": "second"}}


def test_a_saved_model_runs_no_translator(ported_model, tmp_path, monkeypatch):
    ported_model.save(tmp_path / "fr.slu")
    monkeypatch.delattr(subprocess, "Popen")
    assert Model.load(tmp_path / "fr.slu").parse(NBEST).to_dict() == ported_model.parse(NBEST).to_dict()
    assert b"toy.py" not in (tmp_path / "fr.slu").read_bytes()


@pytest.mark.parametrize("decoder", ["crf", "concepts"])
@pytest.mark.parametrize(
    ("method", "decoded"),
    [("projection", "le prix vers séville"), ("translation", "el precio hacia sevilla")],
)
def test_explain_shows_the_graph_that_was_decoded(port_model, method, decoder, decoded):
    explanation = port_model(method, decoder).explain("le prix vers séville")
    assert " ".join(arc.word for arc in explanation.word_graph if arc.won).lower() == decoded
    assert [arc.slot for arc in explanation.concept_graph if arc.won and arc.slot] == ["destination"]
    assert explanation.result.text == "le prix vers séville"


@pytest.mark.parametrize("decoder", ["crf", "concepts"])
def test_unknown_words_and_names_pass_through_the_translator(port_model, decoder):
    best = port_model("translation", decoder).explain("zyx le prix vers ciudad real").alignment[0]
    assert " ".join(filter(None, best.words)).lower() == "zyx el precio hacia ciudad real"


def test_allow_and_alternatives_are_applied(ported_model):
    result = ported_model.parse("le prix vers madrid", alternatives=2)
    assert "price" not in [frame.intent for frame in result.alternatives]
    assert set(get_slots_by_intent(ported_model.parse("le prix vers madrid", {"allow": ["book"]}))) <= {
        "book"
    }


@settings(max_examples=60)
@given(segments=st.lists(st.lists(texts, min_size=1, max_size=4), min_size=1, max_size=3))
def test_any_text_gets_valid_offsets(ported_model, segments):
    stream = ported_model.stream(alternatives=1)
    for nbest in segments:
        assert_valid_offsets(stream.commit(nbest))
    single_result = ported_model.parse(segments[0][0])
    assert single_result.text == segments[0][0]
    assert_valid_offsets(single_result)


@pytest.mark.parametrize(
    "nbest",
    [
        ["le prix vers séville " * (MAX_WORDS // 4)],
        ["zyx " * MAX_WORDS],
        ["x" * (MAX_CHARACTERS - 20) + " prix vers madrid"],
        [f"le prix {number} vers séville" for number in range(MAX_HYPOTHESES)],
        ["je", "le prix vers séville " * 100],
    ],
    ids=["max words", "unknown words", "max characters", "max hypotheses", "uneven"],
)
def test_maximum_size_turn_has_valid_offsets(ported_model, nbest):
    result = ported_model.parse(nbest)
    assert result.text.split()[0] in {text.split()[0] for text in nbest}
    assert_valid_offsets(result)


def test_turn_beyond_the_limits_raises_limit_error(ported_model):
    with pytest.raises(LimitError):
        ported_model.parse("prix " * (MAX_WORDS + 1))
