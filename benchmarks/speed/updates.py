"""Measures update and parse latency. The baseline is python-crfsuite, tagging each hypothesis separately."""

from collections.abc import Callable, Iterator
from statistics import fmean, median, quantiles
from typing import Any

from benchmarks.common import STREAMS_FILE, TRAINING_FILE, Record, load_external_tool, read_records
from benchmarks.speed.inputs import InputSampler, read_dev_sentences
from benchmarks.speed.models import ModelCache
from benchmarks.speed.rows import TargetRow, check_ratio, check_speedup
from benchmarks.speed.timing import Workload, build_call_workload, time_call, time_interleaved
from slu_stream import Model

TimedFunction = Callable[[Any], object]

_FULL_NBEST_SIZE = 10
_COMMITTED_WORD_COUNT = 190
_LONG_TURN_COUNT = 300


def measure_crf_updates(models: ModelCache) -> Iterator[TargetRow]:
    return _compare_with_baseline(models, "crf")


def measure_concept_updates(models: ModelCache) -> Iterator[TargetRow]:
    return _compare_with_baseline(models, "concepts")


def measure_sentence_parse(models: ModelCache) -> Iterator[TargetRow]:
    """Compare `Model.parse` with the baseline, on dev sentences that are not in the training set."""
    training_texts = {record["text"] for record in read_records(TRAINING_FILE)}
    held_out_sentences = [sentence for sentence in read_dev_sentences() if sentence not in training_texts]
    model_durations, baseline_durations = time_interleaved(
        build_call_workload(models.load_model("crf").parse, held_out_sentences),
        build_call_workload(_train_baseline(), [[{"text": text}] for text in held_out_sentences]),
    )
    yield check_speedup(
        "`model.parse` of an unseen sentence, against the baseline",
        2,
        fmean(model_durations),
        fmean(baseline_durations),
    )


def measure_corpus_turns(models: ModelCache) -> Iterator[TargetRow]:
    """Compare the parse of a dstc2 or catslu turn with a 10-best update on the streams."""
    stream, stream_records = models.load_model("crf").stream(), read_records(STREAMS_FILE)
    dstc2_records = [record for record in read_records("dstc2/dev.jsonl") if _has_full_nbest(record)]
    update_durations, dstc2_durations, catslu_durations = time_interleaved(
        _build_replay_workload(stream_records, stream.update, stream.finish),
        _build_parse_workload(models.load_model("dstc2"), dstc2_records),
        _build_parse_workload(models.load_model("catslu"), read_records("catslu/dev.jsonl")),
    )
    update_records = (
        update_record for record in stream_records for update_record in (*record["partials"], record)
    )
    full_update_mean = fmean(
        duration
        for duration, update_record in zip(update_durations, update_records, strict=True)
        if _has_full_nbest(update_record)
    )
    yield check_ratio(
        "A 10-best `dstc2` turn, against a 10-best update", 3, fmean(dstc2_durations), full_update_mean
    )
    yield check_ratio(
        "A `catslu` turn with linking, against the same", 3, fmean(catslu_durations), full_update_mean
    )


def measure_long_turn_update(models: ModelCache) -> Iterator[TargetRow]:
    """Compare a one-word update after a long committed prefix with parsing the entire turn."""
    # The workloads get the same words, so each loads a separate model and they share no cache.
    stream, sampler = models.load_model("crf").stream(), InputSampler()
    turns = [
        [*sampler.sample_long_turn(_COMMITTED_WORD_COUNT), sampler.sample_first_word()]
        for _ in range(_LONG_TURN_COUNT)
    ]

    def time_last_update(turn: list[str]) -> list[float]:
        stream.cancel()
        for sentence in turn[:-1]:
            stream.commit(sentence)
        return [time_call(stream.update, turn[-1])]

    parse_workload = build_call_workload(models.load_model("crf").parse, [" ".join(turn) for turn in turns])
    update_durations, parse_durations = time_interleaved(Workload(turns, time_last_update), parse_workload)
    description = f"One more word after {_COMMITTED_WORD_COUNT} committed, against a fresh parse"
    yield check_ratio(description, 1 / 3, median(update_durations), median(parse_durations))


def _compare_with_baseline(models: ModelCache, decoder: str) -> Iterator[TargetRow]:
    """Yield the speedups of `decoder` over the baseline, for the mean and the 99th percentile of updates."""
    stream = models.load_model(decoder).stream()
    tag_nbest = _train_baseline()
    stream_records = read_records(STREAMS_FILE)
    model_durations, baseline_durations = time_interleaved(
        _build_replay_workload(stream_records, stream.update, stream.finish),
        _build_replay_workload(stream_records, tag_nbest, tag_nbest),
    )
    yield check_speedup(
        f"Mean update, `{decoder}`, against the baseline",
        10,
        fmean(model_durations),
        fmean(baseline_durations),
    )
    yield check_speedup(
        f"Its 99th percentile, `{decoder}`",
        10,
        _compute_p99(model_durations),
        _compute_p99(baseline_durations),
    )


def _train_baseline() -> TimedFunction:
    """Return the baseline's function that tags every hypothesis of an n-best list."""
    tag_nbest: TimedFunction = load_external_tool("baseline").train(read_records(TRAINING_FILE))
    return tag_nbest


def _build_replay_workload(
    stream_records: list[Record], update: TimedFunction, finish: TimedFunction
) -> Workload:
    """Return a workload that times `update` on each record's partials, and `finish` on its final."""
    return Workload(
        stream_records, lambda record: load_external_tool("baseline").time_updates([record], update, finish)
    )


def _build_parse_workload(model: Model, records: list[Record]) -> Workload:
    return Workload(records, lambda record: [time_call(model.parse, record["nbest"], record.get("context"))])


def _has_full_nbest(update_record: Record) -> bool:
    return len(update_record["nbest"]) == _FULL_NBEST_SIZE


def _compute_p99(durations: list[float]) -> float:
    return quantiles(durations, n=100)[-1]
