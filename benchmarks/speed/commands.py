"""Measures the command line: startup latency, and the time and memory to parse a long file."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from benchmarks.speed.inputs import InputSampler
from benchmarks.speed.models import ModelCache
from benchmarks.speed.processes import CLI_PATH, ProcessUsage, measure_process
from benchmarks.speed.rows import TargetRow, check_limit, check_ratio

_LINE_COUNT = 100_000
_RUN_COUNT = 5
_MAX_MEMORY_RATIO = 1.05
"""The ratio of peak memory, for ten times the lines, below which memory counts as constant."""

_LIBRARY_SCRIPT = """
import sys, slu_stream
model = slu_stream.Model.load(sys.argv[1])
for line in open(sys.argv[2], encoding="utf-8"):
    model.parse(line.rstrip())
"""


def measure_long_file(models: ModelCache) -> Iterator[TargetRow]:
    """Compare `slu-stream parse` with a library loop, each as a complete process. The loop prints nothing."""
    model_path, lines = models.ensure_model_file("crf"), InputSampler().sample_lines(_LINE_COUNT)
    with (
        _write_temporary_file(lines) as long_file,
        _write_temporary_file(lines[: _LINE_COUNT // 10]) as short_file,
    ):
        short_file_usage = measure_process(CLI_PATH, "parse", model_path, short_file)
        usage_pairs = [
            (
                measure_process(CLI_PATH, "parse", model_path, long_file),
                measure_process(sys.executable, "-c", _LIBRARY_SCRIPT, model_path, long_file),
            )
            for _ in range(_RUN_COUNT)
        ]
    cli_seconds, library_seconds = (median(usage.seconds for usage in usages) for usages in zip(*usage_pairs))
    yield check_ratio(
        f"`slu-stream parse` on {_LINE_COUNT:,} lines, against the library",
        1.5,
        cli_seconds,
        library_seconds,
        "s",
    )
    peak_megabytes = max(usage.peak_megabytes for usage, _ in usage_pairs)
    yield check_ratio(
        f"Its memory, against {_LINE_COUNT // 10:,} lines",
        _MAX_MEMORY_RATIO,
        peak_megabytes,
        short_file_usage.peak_megabytes,
        "MB",
    )


def measure_help_latency(models: ModelCache) -> Iterator[TargetRow]:
    yield check_limit(
        "`slu-stream --help`",
        0.2,
        median(measure_process(CLI_PATH, "--help").seconds for _ in range(_RUN_COUNT)),
        "s",
    )


def measure_warm_start(models: ModelCache) -> Iterator[TargetRow]:
    """Measure the median time to the first result, with a populated compile cache."""
    _run_single_parse(models)  # Populates the compile cache.
    seconds = median(_run_single_parse(models).seconds for _ in range(_RUN_COUNT))
    yield check_limit("Start to first result, warm cache", 1.5, seconds, "s")


def measure_cold_start(models: ModelCache) -> Iterator[TargetRow]:
    """Measure the time to the first result with an empty compile cache. The target also requires a
    "compiling" message.
    """
    with tempfile.TemporaryDirectory() as cache_directory:
        usage = _run_single_parse(models, NUMBA_CACHE_DIR=cache_directory)
    has_message = "compiling" in usage.stderr.lower()
    evidence = "with a message" if has_message else "with no message"
    row = check_limit("Start to first result, cold cache", 30, usage.seconds, "s", evidence)
    yield row._replace(met=row.met and has_message)


def _run_single_parse(models: ModelCache, **environment: str) -> ProcessUsage:
    """Run `slu-stream parse` on one line. The time runs until process exit, slightly after the result."""
    with _write_temporary_file(InputSampler().sample_lines(1)) as file:
        return measure_process(CLI_PATH, "parse", models.ensure_model_file("crf"), file, **environment)


@contextmanager
def _write_temporary_file(lines: list[str]) -> Iterator[str]:
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
        print(*lines, sep="\n", file=file, flush=True)
        yield file.name
