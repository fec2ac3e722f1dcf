"""Benchmark of out-of-scope rejection, calibration, stability and the cost of a per-dialogue lexicon."""

import gc
import time

import click

from benchmarks.accuracy import CORPORA, Corpus, TableRow, train_model
from benchmarks.common import get_data_path, load_external_tool, print_table, read_records
from slu_stream.evaluation.calibration import Calibration
from slu_stream.evaluation.inference import parse_examples, replay_examples
from slu_stream.evaluation.report import Report, score_results
from slu_stream.evaluation.streams import StreamReport
from slu_stream.formats.corpus_records import read_corpus
from slu_stream.languages.language import Cues
from slu_stream.model import Model
from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.training.options import TrainingOptions

_CORPORA = {
    "clinc": Corpus("clinc/train.jsonl", "clinc/dev.jsonl"),
    **{name: CORPORA[name] for name in ("dstc2", "massive-en", "streams")},
}
_LEXICON_SIZE = 10_000
_ROUND_COUNT = 3


@click.command("signals")
def run_signals_benchmark() -> None:
    """Measure rejection and calibration on dev, stability on the streams, and the cost of a dialogue's
    lexicon.
    """
    models = {name: train_model(corpus, TrainingOptions(), None).model for name, corpus in _CORPORA.items()}
    reports = {name: _evaluate_on_dev(models[name], corpus) for name, corpus in _CORPORA.items()}
    print_table(
        [
            "Corpus",
            "In scope, right",
            "Out of scope, rejected",
            "Calibration error, results",
            "Of frames",
            "Of slots",
        ],
        ([name, *_format_rejection_and_calibration(report)] for name, report in reports.items()),
    )
    stream_report = reports["streams"].streams
    assert stream_report
    click.echo()
    print_table(
        ["On the streams", "Figure"],
        [*_format_stability_rows(stream_report), *_measure_lexicon_costs(models["streams"])],
    )


def _format_rejection_and_calibration(report: Report) -> TableRow:
    calibrations = (report.result_calibration, report.frame_calibration, report.slot_calibration)
    errors = map(_format_calibration_error, calibrations)
    return [report.in_scope_accuracy or "", report.out_of_scope_recall or "", *errors]


def _format_stability_rows(stream_report: StreamReport) -> list[TableRow]:
    return [
        ["Intents of stability 0.9 or more that are in the final, %", stream_report.stable_intents_kept or 0],
        ["Likewise slots, %", stream_report.stable_slots_kept or 0],
        ["Turns with such an intent before their last partial, %", stream_report.stable_early],
        [
            "Calibration error of an intent's stability",
            _format_calibration_error(stream_report.intent_stability_calibration),
        ],
        ["Of a slot's", _format_calibration_error(stream_report.slot_stability_calibration)],
        ["Of `complete`", _format_calibration_error(stream_report.complete_calibration)],
        ["Revisions a turn", stream_report.revisions_per_turn],
    ]


def _evaluate_on_dev(model: Model, corpus: Corpus) -> Report:
    examples = read_corpus(get_data_path(corpus.dev))
    return score_results(examples, parse_examples(model, examples), replay_examples(model, examples))


def _format_calibration_error(calibration: Calibration | None) -> str:
    return f"{calibration.error:.3f}" if calibration else ""


def _measure_lexicon_costs(model: Model) -> list[TableRow]:
    """Return the time to set a context lexicon, and the ratio of update times with and without it."""
    generator, records = PseudowordGenerator(Cues(), spaced=True), read_records(_CORPORA["streams"].dev)
    names = [f"{generator.generate_word()} {generator.generate_word()}" for _ in range(_LEXICON_SIZE)]
    baseline_stream, lexicon_stream = model.stream(), model.stream()
    gc.collect()
    gc.freeze()
    start_time = time.perf_counter()
    lexicon_stream.set_context({"lexicons": {"person": names}})
    setup_seconds = time.perf_counter() - start_time
    total_microseconds = [0.0, 0.0]
    for _ in range(_ROUND_COUNT):
        for stream_index, stream in enumerate((baseline_stream, lexicon_stream)):
            total_microseconds[stream_index] += sum(
                load_external_tool("baseline").time_updates(records, stream.update, stream.finish)
            )
    return [
        [f"Setting a lexicon of {_LEXICON_SIZE:,} people, ms", 1000 * setup_seconds],
        ["An update with it, over one without", f"{total_microseconds[1] / total_microseconds[0]:.2f}"],
    ]
