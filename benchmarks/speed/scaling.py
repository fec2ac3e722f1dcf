"""Measures how time and memory scale with ten times the hypotheses, words or training sentences."""

import json
import random
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.common import TRAINING_FILE, Record, read_records
from benchmarks.speed.inputs import InputSampler, read_dev_sentences
from benchmarks.speed.models import ModelCache
from benchmarks.speed.processes import CLI_PATH, ProcessUsage, measure_process
from benchmarks.speed.rows import TargetRow, check_ratio
from benchmarks.speed.timing import build_call_workload, time_interleaved
from slu_protocol import NBest
from slu_stream import Model

_MAX_COST_RATIO = 12
"""The target: ten times the input must cost less than this multiple of the time and memory."""
_TRACED_INPUT_COUNT = 20
_LONG_WORKLOAD_WORD_COUNT = 200_000
_WARM_UP_RECORD_COUNT = 50
"""The size of an untimed training run, which populates the compile cache."""


def measure_hypothesis_scaling(models: ModelCache) -> Iterator[TargetRow]:
    sampler, sentences = InputSampler(), read_dev_sentences()
    random.Random(0).shuffle(sentences)
    long_nbests = [sampler.sample_nbest(sentence, 100) for sentence in sentences[0::2]]
    short_nbests = [sampler.sample_nbest(sentence, 10) for sentence in sentences[1::2]]
    return _compare_parse_costs(
        "100 hypotheses against 10", models.load_model("crf"), long_nbests, short_nbests
    )


def measure_word_scaling(models: ModelCache) -> Iterator[TargetRow]:
    """Compare turns that differ tenfold in length, up to nearly the maximum turn length."""
    model, sampler = models.load_model("crf"), InputSampler()
    for long_word_count in (190, 1900):
        long_turns, short_turns = (
            [
                " ".join(sampler.sample_long_turn(word_count))
                for _ in range(_LONG_WORKLOAD_WORD_COUNT // long_word_count)
            ]
            for word_count in (long_word_count, long_word_count // 10)
        )
        yield from _compare_parse_costs(
            f"{long_word_count:,} words against {long_word_count // 10}", model, long_turns, short_turns
        )


def measure_training_scaling(models: ModelCache) -> Iterator[TargetRow]:
    """Compare training sets that differ tenfold in size, subtracting the cost of Python and its imports."""
    records = read_records(TRAINING_FILE)
    random.Random(0).shuffle(records)
    small_count = len(records) // 10
    _measure_training(records[:_WARM_UP_RECORD_COUNT])
    import_usage = measure_process(sys.executable, "-c", "from slu_stream import train")
    small_usage = _measure_training(records[:small_count])
    large_usage = _measure_training(records[: 10 * small_count])
    description = f"Training on {10 * small_count:,} sentences against {small_count:,}"
    yield check_ratio(
        f"{description}: time",
        _MAX_COST_RATIO,
        large_usage.seconds - import_usage.seconds,
        small_usage.seconds - import_usage.seconds,
        "s",
    )
    megabytes = (
        large_usage.peak_megabytes - import_usage.peak_megabytes,
        small_usage.peak_megabytes - import_usage.peak_megabytes,
    )
    yield check_ratio(f"{description}: memory", _MAX_COST_RATIO, *megabytes, "MB")


def _compare_parse_costs(
    description: str, model: Model, large_inputs: Sequence[NBest], small_inputs: Sequence[NBest]
) -> Iterator[TargetRow]:
    """Yield the time and memory ratios of the two sets of inputs.

    Memory tracing slows a call, so the traced inputs are not timed.
    """
    durations = time_interleaved(
        build_call_workload(model.parse, large_inputs[_TRACED_INPUT_COUNT:]),
        build_call_workload(model.parse, small_inputs[_TRACED_INPUT_COUNT:]),
    )
    yield check_ratio(f"{description}: time", _MAX_COST_RATIO, *map(fmean, durations))
    kilobytes = (
        fmean(_measure_peak_kilobytes(model, nbest) for nbest in inputs[:_TRACED_INPUT_COUNT])
        for inputs in (large_inputs, small_inputs)
    )
    yield check_ratio(f"{description}: memory", _MAX_COST_RATIO, *kilobytes, unit="KB")


def _measure_peak_kilobytes(model: Model, nbest: NBest) -> float:
    """Return the peak traced memory of one parse. numba uses Python's allocator, so kernel arrays are
    included.
    """
    tracemalloc.start()
    model.parse(nbest)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1000


def _measure_training(records: list[Record]) -> ProcessUsage:
    with tempfile.TemporaryDirectory() as directory:
        corpus_path = Path(directory, "corpus.jsonl")
        corpus_path.write_text("\n".join(map(json.dumps, records)))
        return measure_process(CLI_PATH, "train", corpus_path, "-o", corpus_path.with_suffix(".slu"))
