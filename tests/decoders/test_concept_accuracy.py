import pytest

import slu_stream
from benchmarks.common import read_records, score_results
from tests.decoders.beams import UNPRUNED_BEAM, replace_beam


@pytest.fixture(scope="module")
def model(shared_data):
    return slu_stream.train(shared_data / "massive/en-train.jsonl", decoder="concepts")


@pytest.fixture(scope="module")
def streams(shared_data):
    return read_records("streams/en-dev.jsonl")


def extract_semantics(result):
    frames = [(f.intent, [(s.name, s.value, s.start, s.end) for s in f.slots]) for f in result.frames]
    return result.text, result.segments, frames


def test_accuracy_on_massive(model):
    gold = read_records("massive/en-dev.jsonl")
    metrics = score_results(gold, (model.parse(record["text"]) for record in gold))
    assert metrics["intent"] >= 78
    assert metrics["slot_f1"] >= 75


def test_ten_hypotheses_give_more_exact_frames_than_one(model, streams):
    one, ten = (
        score_results(streams, (model.parse(s["nbest"][:count]) for s in streams)) for count in (1, 10)
    )
    assert ten["exact"] > one["exact"]


def test_default_beam_changes_fewer_than_one_result_in_500(model, streams):
    unpruned = replace_beam(model, UNPRUNED_BEAM)
    nbest_lists = [update["nbest"] for stream in streams for update in [*stream["partials"], stream]]
    changed_count = sum(
        extract_semantics(model.parse(nbest)) != extract_semantics(unpruned.parse(nbest))
        for nbest in nbest_lists
    )
    assert changed_count < 0.002 * len(nbest_lists)
