"""The experiment of Calvo et al.: error rates against the number of translations."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.common import report_progress
from slu_protocol import Hypothesis, NBest
from slu_stream.decoders.translation.decoder import TranslatedModel
from slu_stream.evaluation.report import score_results
from slu_stream.formats.domain import Example
from slu_stream.model import Model

TRANSLATION_COUNTS = (1, 2, 3, 4, 5, 7, 10, 15, 20)
INPUT_TYPES = ("text", "simulated 1-best", "simulated n-best")
CONFIGURATIONS = {"1, with repeats": False, "2, unique": True}
"""Whether each of the paper's configurations deduplicates translations."""
METRIC_TITLES = {"concept": "Concept error rate", "frame_slot": "Frame-slot error rate"}
"""The title of each metric, by the name of its field in `ErrorCurve`."""


class ErrorCurve(NamedTuple):
    """Error rates in percent, one for each of `TRANSLATION_COUNTS`."""

    input_type: str
    configuration: str
    concept: list[float]
    frame_slot: list[float]


def measure_curves(
    model: Model, gold: list[Example], nbest_lists: list[list[Hypothesis]]
) -> Iterator[ErrorCurve]:
    """Yield a curve for each input type and configuration. `nbest_lists` is aligned with `gold`."""
    for input_type in INPUT_TYPES:
        for configuration, unique in CONFIGURATIONS.items():
            report_progress(f"From {input_type}, configuration {configuration}")
            curve = ErrorCurve(input_type, configuration, [], [])
            for translation_count in TRANSLATION_COUNTS:
                parse = _reconfigure_translator(model, translation_count, unique).parse
                report = score_results(
                    gold,
                    [
                        parse(_select_input(input_type, *turn, translation_count))
                        for turn in zip(gold, nbest_lists)
                    ],
                )
                curve.concept.append(report.concept_error_rate or 0.0)
                curve.frame_slot.append(report.frame_slot_error_rate)
            yield curve


def _select_input(
    input_type: str, example: Example, nbest: list[Hypothesis], translation_count: int
) -> NBest:
    """Return the model's input. As in the paper, n translations come from the first n hypotheses."""
    return (
        example.text
        if input_type == "text"
        else list(nbest[: translation_count if input_type == "simulated n-best" else 1])
    )


def _reconfigure_translator(model: Model, translation_count: int, unique: bool) -> Model:
    """Return a copy of `model` with these translator settings. Neither affects training, so nothing is
    refitted.
    """
    decoder = model.data.decoder
    assert isinstance(decoder, TranslatedModel)
    translator = decoder.translator._replace(translation_count=translation_count, unique=unique)
    return Model(replace(model.data, decoder=replace(decoder, translator=translator)))


def plot_curves(curves: list[ErrorCurve], path: Path) -> None:
    """Save a grid of plots to `path`, with a row for each metric and a column for each input type."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 5.5), layout="constrained")
    panels = figure.subplots(len(METRIC_TITLES), len(INPUT_TYPES), sharex=True, sharey="row")
    for row, (metric, title) in zip(panels, METRIC_TITLES.items()):
        row[0].set_ylabel(f"{title}, %")
        for curve in curves:
            panel = row[INPUT_TYPES.index(curve.input_type)]
            style = "s--" if CONFIGURATIONS[curve.configuration] else "o-"
            label = f"Configuration {curve.configuration}"
            panel.plot(TRANSLATION_COUNTS, getattr(curve, metric), style, markersize=4, label=label)
            panel.grid(alpha=0.3)
    for top, bottom, input_type in zip(*panels, INPUT_TYPES):
        top.set_title(f"French, {input_type}")
        bottom.set(xlabel="Translations", xticks=[1, 5, 10, 15, 20])
    panels[0, 0].legend()
    figure.savefig(path, dpi=100)
