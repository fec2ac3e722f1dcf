"""Tests of the accuracy metrics, and of running a model on examples."""

import runpy

import msgspec
import pytest

import slu_stream
from slu_protocol import Frame, Hypothesis, Result, Segment, Slot
from slu_stream.errors import DataError
from slu_stream.evaluation.concepts import extract_concept_sequence
from slu_stream.evaluation.confusions import Confusion
from slu_stream.evaluation.inference import parse_examples
from slu_stream.evaluation.metrics import Scores
from slu_stream.evaluation.report import score_results
from slu_stream.formats.corpus_records import read_corpus
from slu_stream.formats.domain import Example
from slu_stream.formats.markup import parse_markup


def to_result(example):
    return Result(example.text, example.frames, example.segments)


def score_markup(*turns):
    """Return the report for `turns`, each an expected and a predicted (intent, markup) pair."""
    examples = [parse_markup(markup, intent) for (intent, markup), _ in turns]
    return score_results(examples, [to_result(parse_markup(markup, intent)) for _, (intent, markup) in turns])


def score_frames(expected, predicted):
    return score_results([Example("", expected)], [Result("", predicted, [])])


def assert_agrees_with_reference(shared_data, corpus, results):
    reference = runpy.run_path(str(shared_data.parent / "tools" / "score.py"))
    expected = reference["score"](reference["read"](corpus), [result.to_dict() for result in results])
    report = msgspec.to_builtins(score_results(read_corpus(corpus), results))
    assert 0 < expected["f1"] < 100
    assert {name: report[name] for name in expected} == expected


@pytest.mark.parametrize("name", ["massive/en-dev.jsonl", "streams/en-dev.jsonl"])
def test_model_metrics_match_reference_scorer(shared_data, massive_model_path, name):
    results = parse_examples(slu_stream.Model.load(massive_model_path), read_corpus(shared_data / name))
    assert_agrees_with_reference(shared_data, shared_data / name, results)


@pytest.mark.parametrize("name", ["dstc2/dev.jsonl", "catslu/dev.jsonl", "home/en/test.jsonl"])
def test_metrics_without_spans_match_reference_scorer(shared_data, name):
    examples = read_corpus(shared_data / name)
    # Predict, in rotation, an example's labels, the next example's, and both.
    results = [
        Result("", [example.frames, next_example.frames, example.frames + next_example.frames][index % 3], [])
        for index, (example, next_example) in enumerate(zip(examples, examples[1:] + examples[:1]))
    ]
    assert_agrees_with_reference(shared_data, shared_data / name, results)


def test_report_matches_precomputed_values():
    report = score_markup(
        (("go", "from [York](from) to [Leeds](to)"), ("go", "from [york](from) to [Leeds](to:LDS)")),
        (("go", "to [Hull](to)"), ("go", "to [Hull](from)")),
        (("fare", "fares to [New York](to)"), ("go", "fares to New [York](to)")),
        (("bye", "bye"), ("bye", "bye")),
    )
    assert (report.turns, report.f1, report.exact, report.intent, report.slot_f1) == (4, 60, 50, 75, 50)
    assert report.concept_error_rate == 22.22  # 2 of 9
    assert report.frame_slot_error_rate == 37.5  # 3 of 8
    assert report.intents["go"] == Scores(2, 66.67, 100, 80)
    assert report.slots == {"to": Scores(3, 50, 33.33, 40), "from": Scores(1, 50, 100, 66.67)}
    assert report.intent_confusions == [Confusion("fare", "go", 1)]
    assert report.slot_confusions == [Confusion("to", "from", 1), Confusion("to", "to", 1)]


def test_missing_courtesy_segment_is_a_concept_error_only():
    report = score_markup((("go", "<hi>(courtesy) <trains>(go)"), ("go", "<hi trains>(go)")))
    assert (report.concept_error_rate, report.frame_slot_error_rate) == (50, 0)


def test_corpus_without_spans_deduplicates_values_and_has_no_concept_error_rate():
    predicted = [Slot("n", 2.0, "two", 0, 3), Slot("n", 2, "a pair", 4, 10), Slot("to", "newyork")]
    report = score_frames([Frame("buy", [Slot("to", "New York"), Slot("n", 2)])], [Frame("buy", predicted)])
    assert (report.exact, report.concept_error_rate) == (100, None)


def test_missing_and_spurious_frames_are_confused_with_none():
    frames = [Frame("ask", [Slot("phone")])]
    missing, spurious = score_frames(frames, []), score_frames([], frames)
    assert missing.intent_confusions == [Confusion("ask", None, 1)]
    assert missing.slot_confusions == [Confusion("phone", None, 1)]
    assert spurious.intent_confusions == [Confusion(None, "ask", 1)]
    assert spurious.slot_confusions == [Confusion(None, "phone", 1)]
    assert (missing.frame_slot_error_rate, score_frames([], []).exact) == (100, 100)


@pytest.mark.parametrize(
    ("intent", "markup", "concepts"),
    [
        ("go", "from [York](from) to [Leeds](to), [today](day)!", ["go", "from", "go", "to", "day"]),
        ("go", "<hi>(courtesy) a <train>(go) <to [Leeds](to)>(goal)", ["courtesy", "go", "goal"]),
        ("go", "[York](city) [Leeds](city)", ["city", "city"]),
        (None, "to [Leeds](to) now", ["to"]),
    ],
)
def test_concept_sequence_fills_gaps_with_intent(intent, markup, concepts):
    assert extract_concept_sequence(parse_markup(markup, intent)) == concepts


def test_concept_sequence_without_frames_has_only_segments():
    assert extract_concept_sequence(Result("oh hi", [], [Segment("courtesy", 3, 5)])) == ["courtesy"]


def test_nbest_list_overrides_transcript(trains_model):
    with_nbest = Example("trains to madrid", [], nbest=[Hypothesis("goodbye")])
    text_only = Example("trains to madrid", [])
    assert [result.text for result in parse_examples(trains_model, [with_nbest, text_only])] == [
        "goodbye",
        "trains to madrid",
    ]


def test_invalid_nbest_error_names_the_record(trains_model):
    invalid_example = Example("hi", [], nbest=[Hypothesis("hi", float("nan"))], id="call-9")
    with pytest.raises(DataError, match=r"record 2 \(id 'call-9'\)"):
        parse_examples(trains_model, [Example("hi", []), invalid_example])
