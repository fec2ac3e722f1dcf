"""Shared benchmark utilities: corpus access, the external scoring and baseline scripts, and table output."""

import functools
import importlib.util
import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from slu_protocol import Result
from slu_stream.decoders import registry
from slu_stream.model import Model

Record = dict[str, Any]

SHARED_DIRECTORY = Path(__file__).resolve().parents[2] / "shared"
TRAINING_FILE = "massive/en-train.jsonl"
STREAMS_FILE = "streams/en-dev.jsonl"
DECODER_NAMES: tuple[str, ...] = registry.DECODER_NAMES
_DEFAULT_CONTEXT = {"now": "2027-01-06T09:00:00+00:00"}
"""The labels of relative dates assume this time."""


def get_data_path(relative_path: str) -> Path:
    """Return the path of a file or directory under ../shared/data, which must exist."""
    return _require_path(SHARED_DIRECTORY / "data" / relative_path)


def read_records(relative_path: str) -> list[Record]:
    """Return the records of a JSON Lines file under ../shared/data."""
    with get_data_path(relative_path).open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


@functools.cache
def load_external_tool(name: str) -> ModuleType:
    """Import the script `name` from ../shared/tools. These scripts are independent of slu-stream."""
    spec = importlib.util.spec_from_file_location(
        name, _require_path(SHARED_DIRECTORY / "tools" / f"{name}.py")
    )
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_action_scorer() -> ModuleType:
    """Import `score_actions.py`, which imports `score.py` by name."""
    sys.modules["score"] = load_external_tool("score")
    return load_external_tool("score_actions")


def load_call_scorer() -> ModuleType:
    """Import `score_calls.py`, which imports `score.py` and `score_actions.py` by name."""
    sys.modules["score_actions"] = load_action_scorer()
    return load_external_tool("score_calls")


def parse_record(model: Model, record: Record) -> Record:
    """Return the result of the record's n-best list, or else of its transcript, as the scorers read it."""
    context = _DEFAULT_CONTEXT | record.get("context", {})
    return model.parse(record.get("nbest", record["text"]), context).to_dict()


def score_results(gold: list[Record], results: Iterable[Result]) -> dict[str, float]:
    """Score `results` against `gold` with `score.py`. Return `f1`, `exact`, `intent` and `slot_f1`, in
    percent.
    """
    metrics: dict[str, float] = load_external_tool("score").score(
        gold, [result.to_dict() for result in results]
    )
    return metrics


def print_table(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    """Print a Markdown table for the docs. The first column has the row labels."""
    cells = [[cell if isinstance(cell, str) else f"{cell:,.1f}" for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    for label, *values in cells:
        padded = [label.ljust(widths[0]), *map(str.rjust, values, widths[1:])]
        click.echo(f"| {' | '.join(padded)} |")


def report_progress(message: str) -> None:
    click.echo(message, err=True)


def _require_path(path: Path) -> Path:
    if not path.exists():
        raise click.ClickException(f"{path} is missing: docs/benchmarks.md lists the required files")
    return path
