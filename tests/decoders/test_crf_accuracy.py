"""Accuracy floors on the public corpora, set slightly below the figures in docs/benchmarks.md."""

import msgspec
import pytest

import slu_stream
from benchmarks.accuracy import CORPORA, evaluate_model, get_one_best
from benchmarks.common import read_records
from benchmarks.out_of_lexicon import (
    CORRECT_VALUE,
    WRONG_ENTRY,
    count_outcomes,
    remove_names,
    sample_held_out_names,
)
from slu_stream import Model
from slu_stream.evaluation.actions import judge_results
from slu_stream.evaluation.calibration import compute_calibration
from slu_stream.formats.corpora import read_evaluation_examples
from slu_stream.training.fit import fit_model
from slu_stream.training.options import TrainingOptions


@pytest.fixture(scope="module")
def massive_model(massive_model_path):
    return Model.load(massive_model_path)


def test_massive_accuracy_meets_floor(massive_model):
    metrics = evaluate_model(massive_model, read_records("massive/en-dev.jsonl"))
    assert metrics["intent"] >= 86.5
    assert metrics["exact"] >= 69


def test_massive_result_confidence_is_calibrated(shared_data, massive_model):
    examples = read_evaluation_examples(shared_data / "massive/en-dev.jsonl")
    outcomes = judge_results(examples, [massive_model.parse(example.text) for example in examples])
    assert compute_calibration((outcome.confidence, outcome.is_correct) for outcome in outcomes).error <= 0.04


def test_ten_best_exact_match_exceeds_one_best_by_three_points(massive_model):
    gold = read_records("streams/en-dev.jsonl")
    one_best = evaluate_model(massive_model, gold, get_one_best)
    ten_best = evaluate_model(massive_model, gold)
    assert ten_best["exact"] >= max(51.5, one_best["exact"] + 3)


@pytest.mark.parametrize(
    ("name", "floors"),
    [("catslu", {"f1": 87.5}), ("dstc2", {"f1": 87.7, "exact": 78.7})],
    ids=["catslu", "dstc2"],
)
def test_accuracy_meets_floors(shared_data, name, floors):
    corpus = CORPORA[name]
    model = fit_model(corpus.read_training_domain(), TrainingOptions())
    metrics = evaluate_model(model, read_records(corpus.dev))
    assert {name: metrics[name] for name, floor in floors.items() if metrics[name] < floor} == {}


@pytest.mark.parametrize("is_open", [True, False], ids=["open", "closed"])
def test_unlisted_name_rarely_becomes_another_entry_and_is_accepted_from_a_dialogue_lexicon(
    shared_data, is_open
):
    complete_domain, gold = CORPORA["catslu"].read_training_domain(), read_records(CORPORA["catslu"].dev)
    names = sample_held_out_names(complete_domain, gold)
    domain = remove_names(complete_domain, names)
    if not is_open:
        domain = msgspec.structs.replace(domain, slots=complete_domain.slots)
    model = fit_model(domain, TrainingOptions())

    outcome_counts = count_outcomes(model, domain, gold, names)
    assert outcome_counts[WRONG_ENTRY] < 0.1 * outcome_counts.total()
    if is_open:
        assert outcome_counts[CORRECT_VALUE] >= 0.6 * outcome_counts.total()
    else:
        assert outcome_counts[CORRECT_VALUE] == 0

    context = {"lexicons": {"poi_name": sorted(names)}}
    outcome_counts = count_outcomes(model, domain, [record | {"context": context} for record in gold], names)
    assert outcome_counts[CORRECT_VALUE] >= 0.7 * outcome_counts.total()


def test_clinc_accuracy_and_rejection_meet_floors(shared_data):
    model = slu_stream.train(shared_data / "clinc/train.jsonl")
    records = read_records("clinc/dev.jsonl")
    assert evaluate_model(model, [record for record in records if record["frames"]])["exact"] >= 91.8
    assert evaluate_model(model, [record for record in records if not record["frames"]])["exact"] >= 73


@pytest.mark.parametrize(("name", "min_f1"), [("dstc2", 72), ("catslu", 75)])
def test_concept_decoder_f1_meets_floor(shared_data, name, min_f1):
    corpus = CORPORA[name]
    model = fit_model(corpus.read_training_domain(), TrainingOptions(decoder="concepts"))
    assert evaluate_model(model, read_records(corpus.dev)[:500])["f1"] >= min_f1


def test_large_model_rejects_word_fragment(massive_model):
    assert [frame.intent for frame in massive_model.parse("weather").frames] == ["weather_query"]
    assert massive_model.parse("wea").frames == massive_model.parse("alar").frames == []
