"""Render an evaluation report with the Jinja2 templates in `templates/`.

Invariant: all markup is in the templates. This module passes plain strings, which are autoescaped, so text
from a corpus or a model cannot inject markup.
"""

from collections.abc import Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from slu_protocol import Frame, Slot
from slu_stream.evaluation.formatting import (
    collect_calibrations,
    format_accuracy_metrics,
    format_action_metrics,
    format_stream_metrics,
)
from slu_stream.evaluation.items import Comparison
from slu_stream.evaluation.page.charts import (
    build_precision_chart,
    build_reliability_chart,
    build_revision_chart,
    build_settling_chart,
)
from slu_stream.evaluation.report import Report
from slu_stream.evaluation.turn_errors import TurnError

_ENVIRONMENT = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)


class _Chip(NamedTuple):
    """An intent or a slot in the error table. `kind` is its CSS class: "intent" or "slot"."""

    kind: str
    text: str
    confidence: float | None
    is_correct: bool


class _ErrorRow(NamedTuple):
    """One incorrect turn in the error table."""

    record_number: int
    record_id: str | None
    transcript: str
    decoded_text: str
    confidence: float | None
    expected: list[_Chip]
    predicted: list[_Chip]


def render_report_page(title: str, report: Report, turn_errors: Sequence[TurnError]) -> str:
    """Return the HTML document for `report`, listing `turn_errors` in the given order."""
    streams, curve = report.streams, report.precision_curve
    return _ENVIRONMENT.get_template("report.html.jinja").render(
        title=title,
        report=report,
        accuracy_metrics=format_accuracy_metrics(report),
        action_metrics=format_action_metrics(report),
        precision_chart=build_precision_chart(curve, report.threshold) if curve else None,
        stream_metrics=format_stream_metrics(streams) if streams else [],
        settling_chart=build_settling_chart(streams) if streams and streams.settled_by_lead else None,
        revision_chart=build_revision_chart(streams) if streams else None,
        reliability_charts=[
            build_reliability_chart(name, calibration)
            for name, calibration in collect_calibrations(report).items()
        ],
        error_rows=[_build_error_row(turn_error) for turn_error in turn_errors],
    )


def _build_error_row(turn_error: TurnError) -> _ErrorRow:
    return _ErrorRow(
        record_number=turn_error.record_number,
        record_id=turn_error.example.id,
        transcript=turn_error.example.text,
        decoded_text=turn_error.result.text,
        confidence=turn_error.result.confidence,
        expected=[_build_chip(comparison) for comparison in turn_error.expected],
        predicted=[_build_chip(comparison) for comparison in turn_error.predicted],
    )


def _build_chip(comparison: Comparison) -> _Chip:
    subject, is_correct = comparison
    if isinstance(subject, Frame):
        return _Chip("intent", subject.intent or "entities", subject.confidence, is_correct)
    return _Chip("slot", _format_slot(subject), subject.confidence, is_correct)


def _format_slot(slot: Slot) -> str:
    """Return `name = value`, plus the slot's text where it differs, since a slot may be scored by either."""
    value = "?" if slot.value is None else str(slot.value)
    return f"{slot.name} = {value}" + ("" if slot.text in (None, value) else f" “{slot.text}”")
