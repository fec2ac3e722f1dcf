"""Print an evaluation report as terminal tables. The headline metrics come last, so they stay on screen."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from slu_stream.cli.text import escape_control_characters
from slu_stream.evaluation.calibration import Calibration
from slu_stream.evaluation.confusions import Confusion
from slu_stream.evaluation.formatting import (
    FormattedMetric,
    collect_calibrations,
    format_accuracy_metrics,
    format_action_metrics,
    format_stream_metrics,
)
from slu_stream.evaluation.metrics import Scores
from slu_stream.evaluation.report import Report
from slu_stream.evaluation.streams import StreamReport


def print_report(report: Report) -> None:
    console = Console()
    tables = (
        _build_score_table("Intent", report.intents),
        _build_score_table("Slot", report.slots),
        _build_confusion_table("Expected intent", report.intent_confusions),
        _build_confusion_table("Expected slot", report.slot_confusions),
        _build_calibration_table(collect_calibrations(report)),
        *([_build_stream_table(report.streams)] if report.streams else []),
        _build_metric_table(f"{report.turns:,} turns", format_accuracy_metrics(report)),
        _build_metric_table("Whole results", format_action_metrics(report)),
    )
    for table in tables:
        if table.row_count:
            console.print(table)


def _build_metric_table(heading: str, metrics: list[FormattedMetric]) -> Table:
    table = _create_table([heading], ["", ""])
    for metric in metrics:
        table.add_row(*metric)
    return table


def _build_stream_table(streams: StreamReport) -> Table:
    return _build_metric_table(f"{streams.turns:,} turns with partials", format_stream_metrics(streams))


def _build_calibration_table(rows: dict[str, Calibration]) -> Table:
    table = _create_table(["Calibration"], ["Cases", "Error"])
    for name, row in rows.items():
        table.add_row(name, f"{row.count:,}", f"{row.error:.3f}")
    return table


def _build_score_table(heading: str, rows: dict[str, Scores]) -> Table:
    table = _create_table([heading], ["Support", "Precision", "Recall", "F1"])
    for name, row in rows.items():
        table.add_row(
            _format_name(name),
            str(row.support),
            *(f"{rate:.1f}" for rate in (row.precision, row.recall, row.f1)),
        )
    return table


def _build_confusion_table(heading: str, rows: list[Confusion]) -> Table:
    table = _create_table([heading, "Found"], ["Times"])
    for row in rows:
        predicted = (
            Text("(another value)", style="dim") if row.found == row.expected else _format_name(row.found)
        )
        table.add_row(_format_name(row.expected), predicted, str(row.count))
    return table


def _create_table(text_headings: list[str], numeric_headings: list[str]) -> Table:
    """Return an empty table with left-aligned text columns followed by right-aligned numeric columns."""
    columns = [Column(text_heading, overflow="fold") for text_heading in text_headings]
    return Table(
        *columns,
        *(Column(numeric_heading, justify="right") for numeric_heading in numeric_headings),
        box=box.SIMPLE_HEAD,
    )


def _format_name(name: str | None) -> Text:
    return Text("(nothing)", style="dim") if name is None else Text(escape_control_characters(name))
