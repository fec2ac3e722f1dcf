"""Measures whole calls and answers to questions, with models that are trained on a domain file alone."""

from collections import defaultdict

import click

import slu_stream
from benchmarks.common import (
    Record,
    get_data_path,
    load_action_scorer,
    load_call_scorer,
    parse_record,
    print_table,
    read_records,
    report_progress,
)
from slu_stream.model import Model

_Row = list[str | float]

_CORPUS_NAMES = ("bank-calls", "evi", "clinic", "pizza")


@click.command("conversations")
@click.argument("names", metavar="[CORPUS]...", nargs=-1, type=click.Choice(_CORPUS_NAMES))
def run_conversations_benchmark(names: tuple[str, ...]) -> None:
    """Train with the default options, and score calls and answers. With no CORPUS, run all of them.

    CORPUS is bank-calls, evi, clinic or pizza.
    """
    print_table(
        ["Corpus", "Measure", "Percent"],
        [row for name in names or _CORPUS_NAMES for row in _measure_corpus(name)],
    )


def _measure_corpus(name: str) -> list[_Row]:
    match name:
        case "bank-calls":
            model, calls = _train_model("bank-calls/domain.yaml"), read_records("bank-calls/dev.jsonl")
            scores = load_call_scorer().score_calls(model, calls)
            return _build_rows(name, scores, "call_accuracy", "intent_accuracy", "phone_endpointing")
        case "evi":
            model, records_by_slot = _train_model("evi/domain.yaml"), defaultdict(list)
            for record in read_records("evi/dev.jsonl"):
                records_by_slot[record["frames"][0]["slots"][0]["name"]].append(record)
            return [
                row
                for slot_name, records in records_by_slot.items()
                for row in _build_rows(f"evi, {slot_name}", _score_turns(model, records), "accuracy")
            ]
        case _:
            scores = _score_turns(_train_model(f"day-one/{name}.yaml"), read_records(f"day-one/{name}.jsonl"))
            return _build_rows(f"day-one/{name}", scores, "accuracy", "precision", "coverage")


def _train_model(domain_file: str) -> Model:
    report_progress(f"Training on {domain_file}")
    return slu_stream.train(domain=get_data_path(domain_file))


def _score_turns(model: Model, records: list[Record]) -> Record:
    scores: Record = load_action_scorer().score_actions(
        records, [parse_record(model, record) for record in records]
    )
    return scores


def _build_rows(label: str, scores: Record, *metrics: str) -> list[_Row]:
    """Return a row for each of `metrics`. Its figure is empty if the metric is undefined."""
    return [[label, f"`{metric}`", "" if scores[metric] is None else scores[metric]] for metric in metrics]
