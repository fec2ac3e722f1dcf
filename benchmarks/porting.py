"""Benchmark of porting a MASSIVE model to another language, without training on that language's labels."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.accuracy import CORPORA, TableRow, evaluate_model
from benchmarks.common import Record, print_table, read_records, report_progress
from benchmarks.simulated_recogniser import SimulatedRecogniser, compute_word_error_rate
from benchmarks.translation_counts import METRIC_TITLES, TRANSLATION_COUNTS, measure_curves, plot_curves
from slu_stream.errors import DataError
from slu_stream.model import Model
from slu_stream.training.fit import fit_model
from slu_stream.training.options import TrainingOptions

APERTIUM_COMMAND = "apertium -u es-fr"
PARTS = ("accuracy", "paper")
_TIMED_TURN_COUNT, _TIMED_ROUND_COUNT = 300, 3


class PortingRoute(NamedTuple):
    """A language pair and its translator command. With no translator, the two training files are aligned by
    id.
    """

    source: str
    target: str
    translator: str | None = None


ROUTES = {
    "es to fr, Apertium": PortingRoute("es", "fr", APERTIUM_COMMAND),
    "es to fr, parallel": PortingRoute("es", "fr"),
    "en to zh, parallel": PortingRoute("en", "zh"),
}


@click.command("porting")
@click.argument("parts", metavar="[PART]...", nargs=-1, type=click.Choice(PARTS))
@click.option(
    "--sample", "max_records", type=click.IntRange(1), help="Read at most this many records of each file."
)
@click.option("--plot", type=click.Path(path_type=Path), help="Draw the paper's curves in this image file.")
def run_porting_benchmark(parts: tuple[str, ...], max_records: int | None, plot: Path | None) -> None:
    """Port MASSIVE to French and Chinese, and score on dev. With no PART, run both.

    PART is accuracy, for each translation source and porting method; or paper, for error rates against the
    number of translations.
    """
    try:
        if "accuracy" in (parts or PARTS):
            header = ["From", "By", "intent", "slot_f1", "Porting, s", "Update, µs", "Times native"]
            print_table(header, [row for name in ROUTES for row in _measure_route(name, max_records)])
            click.echo()
        if "paper" in (parts or PARTS):
            _run_paper_experiment(max_records, plot)
    except DataError as error:
        raise click.ClickException(str(error)) from None


def _measure_route(name: str, max_records: int | None) -> Iterator[TableRow]:
    """Yield accuracy, porting time and update latency for each porting method on the route `name`."""
    route = ROUTES[name]
    gold = read_records(f"massive/{route.target}-dev.jsonl")[:max_records]
    report_progress(f"Training a native model for {route.target}, as the latency baseline")
    native_model = fit_model(
        CORPORA[f"massive-{route.target}"].read_training_domain(max_records), TrainingOptions()
    )
    with tempfile.TemporaryDirectory() as directory:
        parallel = () if route.translator else (_write_parallel_corpus(route, max_records, Path(directory)),)
        translators = (route.translator,) if route.translator else ()
        for method in ("projection", "translation"):
            report_progress(f"Porting {name}, by {method}")
            options = TrainingOptions(
                port_to=route.target, translators=translators, parallel=parallel, port_by=method
            )
            model, seconds = _port_model(route.source, options, max_records)
            metrics = evaluate_model(model, gold)
            ported_us, native_us = _measure_mean_updates([model, native_model], gold[:_TIMED_TURN_COUNT])
            yield [
                name,
                method,
                metrics["intent"],
                metrics["slot_f1"],
                seconds,
                ported_us,
                ported_us / native_us,
            ]


def _write_parallel_corpus(route: PortingRoute, max_records: int | None, directory: Path) -> str:
    """Write the route's source and target training texts, aligned by id, as TSV. Return the file's path."""
    translations = {
        record["id"]: record["text"] for record in read_records(f"massive/{route.target}-train.jsonl")
    }
    records = read_records(f"massive/{route.source}-train.jsonl")[:max_records]
    lines = (
        f"{source['text']}\t{translations[source['id']]}\n"
        for source in records
        if source["id"] in translations
    )
    path = directory / "parallel.tsv"
    path.write_text("".join(lines), encoding="utf-8")
    return str(path)


def _port_model(language: str, options: TrainingOptions, max_records: int | None) -> tuple[Model, float]:
    """Return the ported model and the seconds that porting took, excluding the external translator."""
    translation_times: list[float] = []

    def record_progress(stage: str, progress: float) -> None:
        if stage.startswith("Translating with"):
            translation_times.append(time.perf_counter())

    start_time = time.perf_counter()
    model = fit_model(
        CORPORA[f"massive-{language}"].read_training_domain(max_records), options, record_progress
    )
    return model, time.perf_counter() - start_time - (
        translation_times[-1] - translation_times[0] if translation_times else 0
    )


def _measure_mean_updates(models: list[Model], gold: list[Record]) -> list[float]:
    """Return each model's mean update latency in microseconds, as each sentence grows by one token.

    The models are interleaved, so that machine load affects them equally.
    """
    durations: list[list[float]] = [[] for _ in models]
    streams = [model.stream() for model in models]
    for record in gold * _TIMED_ROUND_COUNT:
        text = record["text"]
        ends = [end for end in range(1, len(text)) if " " not in text or text[end] == " "] + [len(text)]
        for stream, model_durations in zip(streams, durations):
            for partial in [text[:end] for end in ends]:
                start_time = time.perf_counter()
                stream.update(partial)
                model_durations.append(time.perf_counter() - start_time)
            stream.cancel()
    return [1e6 * statistics.fmean(model_durations) for model_durations in durations]


def _run_paper_experiment(max_records: int | None, plot_path: Path | None) -> None:
    """Print error rates against the number of translations, as in Calvo et al., and optionally plot them."""
    report_progress("Porting es to fr")
    options = TrainingOptions(
        decoder="concepts", port_to="fr", translators=(APERTIUM_COMMAND,), port_by="translation"
    )
    model, _ = _port_model("es", options, max_records)
    french_corpus = CORPORA["massive-fr"]
    gold = french_corpus._replace(training=french_corpus.dev).read_training_domain(max_records).examples
    recogniser = SimulatedRecogniser(record["text"] for record in read_records(french_corpus.training))
    nbest_lists = [recogniser.generate_nbest(example.text) for example in gold]
    error_rate = compute_word_error_rate(
        [example.text for example in gold], [nbest[0].text for nbest in nbest_lists]
    )
    curves = list(measure_curves(model, gold, nbest_lists))

    click.echo(f"The recogniser is simulated. Its 1-best has a word error rate of {error_rate:.1f}%.")
    for name, title in METRIC_TITLES.items():
        click.echo(f"\n{title}, by the number of translations\n")
        rows = ([curve.input_type, curve.configuration, *getattr(curve, name)] for curve in curves)
        print_table(["Input", "Configuration", *map(str, TRANSLATION_COUNTS)], rows)
    if plot_path:
        plot_curves(curves, plot_path)
