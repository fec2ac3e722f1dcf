"""Floors for the precision and coverage of confident results, on small domains and corpora."""

import pytest

import slu_stream
from benchmarks.accuracy import get_default_input
from benchmarks.common import read_records
from slu_stream.evaluation.actions import DEFAULT_THRESHOLD, compute_operating_point, judge_results
from slu_stream.formats.corpora import read_evaluation_examples


@pytest.mark.parametrize(
    ("source", "corpus", "min_precision", "min_coverage"),
    [
        ("day-one/locks.yaml", "day-one/locks.jsonl", 100, 100),
        ("near-miss/banking-train.jsonl", "near-miss/banking-dev.jsonl", 94, 63),
    ],
)
def test_confident_results_meet_floors(shared_data, source, corpus, min_precision, min_coverage):
    model = slu_stream.train(shared_data / source)
    results = [
        model.parse(get_default_input(record), record.get("context")) for record in read_records(corpus)
    ]
    outcomes = judge_results(read_evaluation_examples(shared_data / corpus), results)
    point = compute_operating_point(outcomes, DEFAULT_THRESHOLD)
    assert point.precision >= min_precision and point.coverage >= min_coverage, point
