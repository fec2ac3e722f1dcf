"""Benchmark of accuracy on the dev files, with each model's training time and file size."""

import functools
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from benchmarks.common import (
    STREAMS_FILE,
    TRAINING_FILE,
    Record,
    get_data_path,
    print_table,
    read_records,
    report_progress,
    score_results,
)
from benchmarks.out_of_lexicon import OUTCOMES, count_outcomes, remove_names, sample_held_out_names
from slu_protocol import NBest
from slu_stream.formats.domain import Domain
from slu_stream.formats.sources import Sources
from slu_stream.model import Model
from slu_stream.training.fit import fit_model
from slu_stream.training.options import TrainingOptions

TableRow = list[str | float]
InputSelector = Callable[[Record], NBest]


class Corpus(NamedTuple):
    """The files of a corpus, relative to ../shared/data, and its language code."""

    training: str
    dev: str
    domain: str | None = None
    language: str | None = None

    def read_training_domain(self, max_records: int | None = None) -> Domain:
        """Return the domain with its training examples, truncated to `max_records` unless that is None."""
        sources = Sources([get_data_path(self.training)], get_data_path(self.domain) if self.domain else None)
        domain = sources.read_domain(self.language)
        return msgspec.structs.replace(domain, examples=domain.examples[:max_records])


CORPORA = {
    "dstc2": Corpus("dstc2/train.jsonl", "dstc2/dev.jsonl", "dstc2/domain.yaml"),
    "dstc2-batch": Corpus("dstc2/batch-train.jsonl", "dstc2/batch-dev.jsonl", "dstc2/domain.yaml"),
    "catslu": Corpus("catslu/train.jsonl", "catslu/dev.jsonl", "catslu/domain.yaml"),
    **{
        f"massive-{code}": Corpus(f"massive/{code}-train.jsonl", f"massive/{code}-dev.jsonl", language=code)
        for code in ("en", "es", "fr", "zh")
    },
    "streams": Corpus(TRAINING_FILE, STREAMS_FILE, language="en"),
    "restaurants": Corpus("restaurants/train.jsonl", "restaurants/dev.jsonl", language="en"),
    "restaurants-256": Corpus("restaurants/train-256.jsonl", "restaurants/dev.jsonl", language="en"),
}
OUT_OF_LEXICON_PART, COMPARISONS_PART = "catslu-unlisted", "catslu-comparisons"
PARTS = (*CORPORA, OUT_OF_LEXICON_PART, COMPARISONS_PART)
_METRICS = ("f1", "exact", "intent", "slot_f1")
_DEFAULT_OPTIONS = TrainingOptions()


def get_default_input(record: Record) -> NBest:
    """Return the record's n-best list, or its transcript if it has no recogniser output."""
    nbest: NBest = record["nbest" if "nbest" in record else "text"]
    return nbest


def get_transcript(record: Record) -> NBest:
    return str(record["text"])


def get_one_best(record: Record) -> NBest:
    return list(record["nbest"][:1])


def scale_scores_by_100(record: Record) -> NBest:
    return [hypothesis | {"score": 100 * hypothesis["score"]} for hypothesis in record["nbest"]]


def strip_scores(record: Record) -> NBest:
    return [hypothesis["text"] for hypothesis in record["nbest"]]


_INPUT_VARIANTS: dict[str, dict[str, InputSelector]] = {
    "dstc2": {"scores × 100": scale_scores_by_100, "no scores": strip_scores},
    "streams": {"1-best": get_one_best},
}


def evaluate_model(
    model: Model, gold: list[Record], select_input: InputSelector = get_default_input
) -> dict[str, float]:
    """Parse the input that `select_input` takes from each `gold` record. Return metrics in percent."""
    return score_results(gold, (model.parse(select_input(record), record.get("context")) for record in gold))


class TrainedModel(NamedTuple):
    """A model with its wall-clock training time and its file size."""

    model: Model
    training_seconds: float
    file_megabytes: float


@click.command("accuracy")
@click.argument("parts", metavar="[CORPUS]...", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--sample", "max_records", type=click.IntRange(1), help="Read at most this many records of each file."
)
def run_accuracy_benchmark(parts: tuple[str, ...], max_records: int | None) -> None:
    """Train with the default options and score on dev. With no CORPUS, run all of them.

    CORPUS is dstc2, dstc2-batch, catslu, massive-en, massive-es, massive-fr, massive-zh, streams,
    restaurants or restaurants-256; or catslu-unlisted, for out-of-lexicon names; or catslu-comparisons, for
    token units and lexicon modes.
    """
    parts = parts or PARTS
    report_progress("Compiling")
    fit_model(
        CORPORA["catslu"].read_training_domain(50), _DEFAULT_OPTIONS
    )  # Keeps JIT compilation out of the first training time.
    if names := [name for name in CORPORA if name in parts]:
        rows = [row for name in names for row in _measure_corpus(name, max_records)]
        _print_section(["Corpus", *_METRICS, "Training, s", "Model, MB"], rows)
    if OUT_OF_LEXICON_PART in parts:
        _print_section(["Removed names", "Mentions", *OUTCOMES], [_measure_out_of_lexicon(max_records)])
    if COMPARISONS_PART in parts:
        _print_section(
            ["Unit", "Lexicon", "f1, transcripts", "f1, recogniser"],
            list(_compare_units_and_lexicon_modes(max_records)),
        )


def _measure_corpus(name: str, max_records: int | None) -> Iterator[TableRow]:
    """Yield the row of the corpus `name`, then a row for each of its input variants."""
    corpus = CORPORA[name]
    model, seconds, megabytes = train_model(corpus, _DEFAULT_OPTIONS, max_records)
    gold = read_records(corpus.dev)[:max_records]
    yield [name, *map(evaluate_model(model, gold).__getitem__, _METRICS), seconds, megabytes]
    for label, select_input in _INPUT_VARIANTS.get(name, {}).items():
        yield [
            f"{name}, {label}",
            *map(evaluate_model(model, gold, select_input).__getitem__, _METRICS),
            "",
            "",
        ]


def _measure_out_of_lexicon(max_records: int | None) -> TableRow:
    """Train on catslu without some of its place names, and return the distribution of their outcomes."""
    report_progress("Training without a fifth of the dev names")
    corpus = CORPORA["catslu"]
    domain, gold = corpus.read_training_domain(max_records), read_records(corpus.dev)[:max_records]
    removed_names = sample_held_out_names(domain, gold)
    domain = remove_names(domain, removed_names)
    outcome_counts = count_outcomes(fit_model(domain, _DEFAULT_OPTIONS), domain, gold, removed_names)
    percentages = (100 * outcome_counts[outcome] / max(outcome_counts.total(), 1) for outcome in OUTCOMES)
    return [str(len(removed_names)), str(outcome_counts.total()), *percentages]


def _compare_units_and_lexicon_modes(max_records: int | None) -> Iterator[TableRow]:
    """Yield the F1 on catslu's transcripts and recogniser output, for each token unit and lexicon mode."""
    corpus = CORPORA["catslu"]
    gold = read_records(corpus.dev)[:max_records]
    for options in (
        TrainingOptions(unit="word", use_lexicon="none"),
        TrainingOptions(unit="word", use_lexicon="both"),
        TrainingOptions(use_lexicon="none"),
        TrainingOptions(use_lexicon="feature"),
        TrainingOptions(use_lexicon="data"),
        TrainingOptions(use_lexicon="both"),
    ):
        model = train_model(corpus, options, max_records).model
        f1_scores = (
            evaluate_model(model, gold, select_input)["f1"]
            for select_input in (get_transcript, get_default_input)
        )
        yield [model.data.unit, options.use_lexicon, *f1_scores]


def train_model(corpus: Corpus, options: TrainingOptions, max_records: int | None) -> TrainedModel:
    """Return a cached model for `corpus`. Corpora that differ only in their dev files share a model."""
    return _train_cached(corpus._replace(dev=""), options, max_records)


@functools.cache
def _train_cached(corpus: Corpus, options: TrainingOptions, max_records: int | None) -> TrainedModel:
    """Train a model, then save and reload it so that the stored form is scored. The time includes reading the
    corpus.
    """
    report_progress(f"Training on {corpus.training}")
    start_time = time.perf_counter()
    model = fit_model(corpus.read_training_domain(max_records), options)
    seconds = time.perf_counter() - start_time
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "model.slu"
        model.save(path)
        return TrainedModel(Model.load(path), seconds, path.stat().st_size / 1e6)


def _print_section(header: list[str], rows: list[TableRow]) -> None:
    print_table(header, rows)
    click.echo()
