"""Tests of precision, coverage and the other metrics of whole results."""

import json

import msgspec
import pytest

from benchmarks.common import load_action_scorer, read_records
from slu_protocol import Frame, Result, Slot
from slu_stream.evaluation.actions import OperatingPoint, judge_results
from slu_stream.evaluation.report import score_results
from slu_stream.formats.corpus_records import read_corpus
from slu_stream.formats.domain import Example
from slu_stream.formats.markup import parse_markup

GO, STAY = [Frame("go", [])], [Frame("stay", [])]


def is_correct(example, frames):
    return judge_results([example], [Result("", frames, [])])[0].is_correct


def score_turns(turns, **options):
    """Return the report for `turns`, each of expected frames, predicted frames and a confidence."""
    examples = [Example("", expected) for expected, _, _ in turns]
    results = [Result("", predicted, [], confidence=confidence) for _, predicted, confidence in turns]
    return score_results(examples, results, **options)


def build_order(size, drink):
    return Frame("order", [Slot("size", size), Slot("drink", drink)])


def test_precision_and_coverage_count_results_with_frames_at_or_above_the_threshold():
    turns = [(GO, GO, 0.9), (GO, GO, 0.6), (GO, STAY, 0.95), (GO, [], 1.0), ([], GO, 0.7), ([], [], 1.0)]
    default_report, lenient_report = score_turns(turns), score_turns(turns, threshold=0.62)
    assert (default_report.threshold, default_report.precision, default_report.coverage) == (0.9, 50, 25)
    assert (lenient_report.precision, lenient_report.coverage) == (33.33, 25)
    assert OperatingPoint(0.62, 33.33, 25) in lenient_report.precision_curve
    curve = default_report.precision_curve
    assert (curve[0], curve[-1]) == (OperatingPoint(0, 50, 50), OperatingPoint(0.95, 0, 0))


def test_rates_without_a_denominator_are_none():
    report = score_turns([([], [], 1.0)])
    assert (report.precision, report.coverage, report.in_scope_accuracy) == (None, None, None)
    assert report.precision_curve == []


def test_result_calibration_includes_results_without_frames():
    calibration = score_turns([(GO, GO, 0.8), (GO, [], 0.3)]).result_calibration
    assert (calibration.count, calibration.error) == (2, 0.25)


def test_grouping_and_repetition_count_but_order_does_not():
    example = Example("", [build_order("large", "tea"), build_order("small", "latte")])
    assert is_correct(example, [build_order("Small", "latte"), build_order("large", "tea")])
    assert not is_correct(example, [build_order("small", "tea"), build_order("large", "latte")])
    assert not is_correct(example, [*example.frames, build_order("large", "tea")])


def test_text_is_compared_only_for_slots_without_canonical_values():
    example = parse_markup("to [Leeds](to:LDS) at [six](at)", "go")
    time_slot = Slot("at", "06:00", "six")
    assert is_correct(example, [Frame("go", [Slot("to", "LDS", "leads"), time_slot])])
    assert not is_correct(example, [Frame("go", [Slot("to", "LBA", "Leeds"), time_slot])])
    assert not is_correct(example, [Frame("go", [Slot("to", "LDS"), Slot("at", "06:00", "at six")])])


def test_alternative_labels_of_a_record_are_correct(tmp_path):
    path = tmp_path / "calls.jsonl"
    path.write_text(
        json.dumps({"text": "go", "frames": [{"intent": "go"}], "or": [[], [{"intent": "stay"}]]})
    )
    [example] = read_corpus(path)
    assert [is_correct(example, frames) for frames in (GO, STAY, [], GO + STAY)] == [True, True, True, False]


@pytest.mark.parametrize("name", ["day-one/home-en.jsonl", "day-one/pizza.jsonl", "orders/pizza-dev.jsonl"])
def test_metrics_match_reference_scorer(shared_data, name):
    examples = read_corpus(shared_data / name)
    results = []
    for index, example in enumerate(examples):
        choices = [example.frames[::-1], examples[index - 1].frames, example.frames[:1], []]
        frames = [*example.alternative_labels, choices[index % len(choices)]][0]
        results.append(Result("", frames, [], confidence=(0.5, 0.9, 1.0)[index % 3]))
    expected = load_action_scorer().score_actions(
        read_records(name), [result.to_dict() for result in results]
    )
    report = msgspec.structs.asdict(score_results(examples, results))
    assert 0 < expected["precision"] < 100
    for metric in ("precision", "coverage", "in_scope_accuracy", "out_of_scope_recall"):
        assert report[metric] == expected[metric], metric
