"""The command group of `python -m benchmarks`, with one subcommand for each benchmark."""

import click

from benchmarks.accuracy import run_accuracy_benchmark
from benchmarks.actions import run_actions_benchmark
from benchmarks.conversations import run_conversations_benchmark
from benchmarks.formats import run_formats_benchmark
from benchmarks.load import run_load_benchmark
from benchmarks.porting import run_porting_benchmark
from benchmarks.signals import run_signals_benchmark
from benchmarks.speed import run_speed_benchmark
from benchmarks.values import run_values_benchmark
from benchmarks.vectors import run_vectors_benchmark


@click.group(
    commands=[
        run_accuracy_benchmark,
        run_actions_benchmark,
        run_conversations_benchmark,
        run_formats_benchmark,
        run_signals_benchmark,
        run_porting_benchmark,
        run_load_benchmark,
        run_speed_benchmark,
        run_values_benchmark,
        run_vectors_benchmark,
    ]
)
def main() -> None:
    """Measure slu-stream on the public corpora in ../shared/data."""


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
