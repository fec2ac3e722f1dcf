"""Benchmark of `--vectors auto`: its accuracy gain with few-shot and full training sets, and its cost."""

from collections import Counter
from statistics import fmean

import click
import msgspec

from benchmarks.accuracy import CORPORA, Corpus, TableRow, evaluate_model, train_model
from benchmarks.common import (
    STREAMS_FILE,
    Record,
    load_external_tool,
    print_table,
    read_records,
    report_progress,
)
from benchmarks.porting import APERTIUM_COMMAND
from benchmarks.speed.timing import Workload, time_interleaved
from slu_stream.model import Model
from slu_stream.training.fit import fit_model
from slu_stream.training.options import TrainingOptions

PARTS = ("few", "all", "update", "porting")
_CORPORA = {name: corpus for name, corpus in CORPORA.items() if name.startswith("massive")} | {
    "clinc": Corpus("clinc/train.jsonl", "clinc/dev.jsonl")
}
_BASELINE_OPTIONS, _VECTOR_OPTIONS = TrainingOptions(), TrainingOptions(vectors="auto")
_FEW_SHOT_EXAMPLE_COUNT = 10
"""The number of training examples per intent in the few-shot setting."""


@click.command("vectors")
@click.argument("parts", metavar="[PART]...", nargs=-1, type=click.Choice(PARTS))
def run_vectors_benchmark(parts: tuple[str, ...]) -> None:
    """Train with and without word vectors. PART is few, all, update or porting; with none, run them all."""
    parts = parts or PARTS
    if "few" in parts:
        header = ["Ten examples an intent", "intent", "With vectors", "Gain", "slot_f1", "With vectors"]
        print_table(header, map(_measure_few_shot, _CORPORA))
    if "all" in parts:
        header = ["All examples", "intent", "exact", "slot_f1", "Out of scope", "Training, s", "Model, MB"]
        print_table(header, map(_measure_full_training, _CORPORA))
    if "update" in parts:
        print_table(["Mean update", "µs", "With vectors", "Slower, %"], [_measure_update_latency()])
    if "porting" in parts:
        print_table(["Ported with vectors", "intent", "slot_f1"], [_measure_ported_model()])


def _measure_few_shot(name: str) -> TableRow:
    """Return the in-scope metrics without and with vectors, training on the first examples of each intent."""
    report_progress(f"Training on ten examples an intent of {name}")
    corpus, intent_counts = _CORPORA[name], Counter[str | None]()
    domain, examples = corpus.read_training_domain(), []
    for example in domain.examples:
        if example.frames:
            intent_counts[example.frames[0].intent] += 1
            examples += [example] * (intent_counts[example.frames[0].intent] <= _FEW_SHOT_EXAMPLE_COUNT)
    domain = msgspec.structs.replace(domain, examples=examples)
    gold = _filter_in_scope(read_records(corpus.dev))
    baseline, with_vectors = (
        evaluate_model(fit_model(domain, options), gold) for options in (_BASELINE_OPTIONS, _VECTOR_OPTIONS)
    )
    gain = with_vectors["intent"] - baseline["intent"]
    return [
        name,
        baseline["intent"],
        with_vectors["intent"],
        gain,
        baseline["slot_f1"] or "",
        with_vectors["slot_f1"] or "",
    ]


def _measure_full_training(name: str) -> TableRow:
    """Return the metrics, training time and file size of a model with vectors, trained on all examples."""
    corpus = _CORPORA[name]
    (model, seconds, megabytes) = train_model(corpus, _VECTOR_OPTIONS, None)
    records = read_records(corpus.dev)
    metrics = evaluate_model(model, _filter_in_scope(records))
    out_of_scope = [record for record in records if not record["frames"]]
    rejection_rate = evaluate_model(model, out_of_scope)["intent"] if out_of_scope else ""
    return [
        name,
        metrics["intent"],
        metrics["exact"],
        metrics["slot_f1"] or "",
        rejection_rate,
        seconds,
        megabytes,
    ]


def _measure_update_latency() -> TableRow:
    """Return the mean update microseconds without and with vectors, and the slowdown in percent."""

    def build_workload(model: Model) -> Workload:
        stream = model.stream()
        return Workload(
            records,
            lambda record: load_external_tool("baseline").time_updates(
                [record], stream.update, stream.finish
            ),
        )

    records = read_records(STREAMS_FILE)
    models = [
        train_model(CORPORA["massive-en"], options, None).model
        for options in (_BASELINE_OPTIONS, _VECTOR_OPTIONS)
    ]
    baseline, with_vectors = map(fmean, time_interleaved(*map(build_workload, models)))
    return ["streams", baseline, with_vectors, 100 * (with_vectors / baseline - 1)]


def _measure_ported_model() -> TableRow:
    """Return the metrics of a model with vectors that is ported from Spanish to French."""
    report_progress("Porting")
    options = TrainingOptions(vectors="auto", port_to="fr", translators=(APERTIUM_COMMAND,))
    metrics = evaluate_model(
        fit_model(CORPORA["massive-es"].read_training_domain(), options),
        read_records(CORPORA["massive-fr"].dev),
    )
    return ["es to fr, Apertium", metrics["intent"], metrics["slot_f1"]]


def _filter_in_scope(records: list[Record]) -> list[Record]:
    return [record for record in records if record["frames"]]
