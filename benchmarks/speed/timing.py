"""Times several workloads in interleaved batches, so that changes in machine load affect them equally."""

import gc
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

_BATCH_COUNT = 20


class Workload(NamedTuple):
    """A sequence of inputs, and the function that times one of them."""

    inputs: Sequence[Any]
    time_input: Callable[[Any], Iterable[float]]
    """Takes one input, and returns the microseconds of each measured call."""


def build_call_workload(function: Callable[[Any], object], inputs: Sequence[Any]) -> Workload:
    """Return a workload that times one call of `function` for each input."""
    return Workload(inputs, lambda item: [time_call(function, item)])


def time_call(function: Callable[..., object], *arguments: object) -> float:
    """Return the wall-clock microseconds of `function(*arguments)`."""
    start_time = time.perf_counter_ns()
    function(*arguments)
    return (time.perf_counter_ns() - start_time) / 1000


def time_interleaved(*workloads: Workload) -> list[list[float]]:
    """Return each workload's durations in microseconds, from a single pass over its inputs.

    Every sample is included: there is no outlier removal and no best-of-n.
    """
    # Otherwise one workload's time would include a garbage collection that traverses the corpus.
    gc.collect()
    gc.freeze()
    durations: list[list[float]] = [[] for _ in workloads]
    for batches in zip(*(_split_into_batches(workload.inputs) for workload in workloads)):
        for workload, batch, workload_durations in zip(workloads, batches, durations):
            for item in batch:
                workload_durations.extend(workload.time_input(item))
    return durations


def _split_into_batches(inputs: Sequence[Any]) -> Iterator[Sequence[Any]]:
    for batch_index in range(_BATCH_COUNT):
        yield inputs[
            batch_index * len(inputs) // _BATCH_COUNT : (batch_index + 1) * len(inputs) // _BATCH_COUNT
        ]
