"""Benchmark that measures every speed target and reports whether it is met. Linux only."""

import multiprocessing
import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import click

from benchmarks.common import print_table, report_progress
from benchmarks.speed import commands, lexicons, scaling, serving, updates
from benchmarks.speed.models import ModelCache
from benchmarks.speed.rows import HEADER, TargetRow

MEASUREMENTS: dict[str, Callable[[ModelCache], Iterator[TargetRow]]] = {
    "update": updates.measure_crf_updates,
    "concepts": updates.measure_concept_updates,
    "parse": updates.measure_sentence_parse,
    "turns": updates.measure_corpus_turns,
    "one-more-word": updates.measure_long_turn_update,
    "hypotheses": scaling.measure_hypothesis_scaling,
    "words": scaling.measure_word_scaling,
    "training": scaling.measure_training_scaling,
    "lexicon": lexicons.measure_lexicon_scaling,
    "lines": commands.measure_long_file,
    "round-trip": serving.measure_round_trip,
    "help": commands.measure_help_latency,
    "warm": commands.measure_warm_start,
    "cold": commands.measure_cold_start,
    "memory": serving.measure_resident_memory,
}


@click.command("speed")
@click.option(
    "--only",
    type=click.Choice(list(MEASUREMENTS)),
    multiple=True,
    help="Run only this measurement. Repeatable.",
)
@click.option(
    "--models",
    "model_directory",
    type=click.Path(file_okay=False, path_type=Path),
    help="Cache the trained models in this directory.",
)
def run_speed_benchmark(only: tuple[str, ...], model_directory: Path | None) -> None:
    """Measure every speed target, and report which are met."""
    if os.environ.get("NUMBA_BOUNDSCHECK", "0") != "0":
        raise click.ClickException("unset NUMBA_BOUNDSCHECK, which slows the compiled code")
    rows: list[TargetRow] = []
    # Each measurement has a new process, so that no cache is already warm for its input.
    spawn_context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as temporary_directory:
        for name in only or MEASUREMENTS:
            report_progress(f"Measuring {name}")
            with ProcessPoolExecutor(1, spawn_context) as executor:
                rows += executor.submit(
                    _run_measurement, name, ModelCache(model_directory or Path(temporary_directory))
                ).result()
    print_table(HEADER, (row.format_cells() for row in rows))


def _run_measurement(name: str, models: ModelCache) -> list[TargetRow]:
    return list(MEASUREMENTS[name](models))
