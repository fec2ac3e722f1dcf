"""Measures whether results can be acted on: precision and coverage at a confidence of 0.9."""

from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

import click

import slu_stream
from benchmarks.common import (
    Record,
    get_data_path,
    load_action_scorer,
    parse_record,
    print_table,
    read_records,
    report_progress,
)
from slu_stream.evaluation.calibration import compute_calibration

_DAY_ONE_DOMAINS = (
    *(f"home-{suffix}" for suffix in ("en", "es", "fr", "more", "zh")),
    *("household", "desk", "assistant", "locks", "pharmacy"),
)
_HINT3_BOTS = ("curekart", "powerplay11", "sofmattress")
_HEADING_BY_METRIC = {
    "precision": "Precision",
    "coverage": "Coverage",
    "in_scope_accuracy": "In-scope accuracy",
    "out_of_scope_recall": "Out-of-scope recall",
    "accuracy": "Accuracy",
}
_CORPUS_NAMES = ("day-one", "near-miss", "hint3", "barista", "orders")


class _ParsedTurn(NamedTuple):
    """A labelled record and its result, as the external scorer reads them."""

    record: Record
    result: Record


@click.command("actions")
@click.argument("names", metavar="[CORPUS]...", nargs=-1, type=click.Choice(_CORPUS_NAMES))
def run_actions_benchmark(names: tuple[str, ...]) -> None:
    """Train with the default options, and score whole results. With no CORPUS, run all of them.

    CORPUS is day-one, near-miss, hint3, barista or orders.
    """
    print_table(
        ["Corpus", "Turns", *_HEADING_BY_METRIC.values(), "Calibration error"],
        [row for name in names or _CORPUS_NAMES for row in _measure_corpus(name)],
    )


def _measure_corpus(name: str) -> list[list[str | float]]:
    match name:
        case "day-one":
            turns_by_domain = {
                domain: _train_and_parse(f"day-one/{domain}.yaml", f"day-one/{domain}.jsonl")
                for domain in _DAY_ONE_DOMAINS
            }
            pooled_turns = [turn for turns in turns_by_domain.values() for turn in turns]
            return [
                _build_row("day-one, pooled", [pooled_turns]),
                _build_row("day-one/locks", [turns_by_domain["locks"]]),
            ]
        case "near-miss":
            turns = _train_and_parse("near-miss/banking-train.jsonl", "near-miss/banking-dev.jsonl")
            return [_build_row("near-miss/banking", [turns])]
        case "hint3":
            turns_by_bot = [
                _train_and_parse(f"hint3/{bot}-train.jsonl", f"hint3/{bot}-dev.jsonl") for bot in _HINT3_BOTS
            ]
            return [_build_row("hint3, mean", turns_by_bot)]
        case "orders":
            pizza_turns = _train_and_parse(
                "orders/pizza-train.jsonl", "orders/pizza-dev.jsonl", "orders/pizza.yaml"
            )
            burger_turns = _train_and_parse("orders/burger.yaml", "orders/burger-dev.jsonl")
            return [_build_row("orders/pizza", [pizza_turns]), _build_row("orders/burger", [burger_turns])]
        case _:
            return [_build_row("barista", [_train_and_parse("barista/domain.yaml", "barista/dev.jsonl")])]


def _train_and_parse(training_file: str, test_file: str, domain_file: str | None = None) -> list[_ParsedTurn]:
    report_progress(f"Training on {training_file}")
    path = get_data_path(training_file)
    domain_path = get_data_path(domain_file) if domain_file else None
    model = (
        slu_stream.train(domain=path)
        if path.suffix == ".yaml"
        else slu_stream.train(path, domain=domain_path)
    )
    return [_ParsedTurn(record, parse_record(model, record)) for record in read_records(test_file)]


def _build_row(label: str, test_sets: list[list[_ParsedTurn]]) -> list[str | float]:
    """Return the row of each metric's mean over `test_sets`."""
    scores = [load_action_scorer().score_actions(*zip(*turns)) for turns in test_sets]
    return [
        label,
        f"{sum(map(len, test_sets)):,}",
        *(_format_mean((score[metric] for score in scores), digit_count=1) for metric in _HEADING_BY_METRIC),
        _format_mean(map(_compute_calibration_error, test_sets), digit_count=3),
    ]


def _compute_calibration_error(turns: list[_ParsedTurn]) -> float | None:
    is_correct = load_action_scorer().is_correct
    calibration = compute_calibration((turn.result.get("confidence"), is_correct(*turn)) for turn in turns)
    return calibration.error if calibration else None


def _format_mean(values: Iterable[float | None], digit_count: int) -> str:
    """Format the mean of the `values` that are defined. Return "" if none is."""
    defined_values = [value for value in values if value is not None]
    return f"{fmean(defined_values):.{digit_count}f}" if defined_values else ""
