"""Format a report's metrics with display names and units, for both the terminal and the HTML page."""

from collections.abc import Mapping
from typing import NamedTuple

from slu_stream.evaluation.calibration import Calibration
from slu_stream.evaluation.report import Report
from slu_stream.evaluation.streams import STABILITY_THRESHOLD, StreamReport


class FormattedMetric(NamedTuple):
    """A metric's display name, formatted value and unit."""

    name: str
    value: str
    unit: str


def format_accuracy_metrics(report: Report) -> list[FormattedMetric]:
    """Return the headline accuracy metrics, omitting those that the corpus does not define."""
    return _format_percentages(
        {
            "F1": report.f1,
            "Exact turns": report.exact,
            "Intent accuracy": report.intent,
            "Slot F1": report.slot_f1 if report.slots else None,
            "Concept error rate": report.concept_error_rate,
            "Frame-slot error rate": report.frame_slot_error_rate,
        }
    )


def format_action_metrics(report: Report) -> list[FormattedMetric]:
    """Return the metrics of whole results, omitting those that are undefined."""
    return _format_percentages(
        {
            f"Precision at {report.threshold:g}": report.precision,
            f"Coverage at {report.threshold:g}": report.coverage,
            "In-scope accuracy": report.in_scope_accuracy,
            "Out-of-scope recall": report.out_of_scope_recall,
        }
    )


def format_stream_metrics(streams: StreamReport) -> list[FormattedMetric]:
    """Return the streaming metrics, omitting those that are undefined."""
    leads_ms = {"Median lead on the last partial": streams.median_lead_ms, "Mean lead": streams.mean_lead_ms}
    stability = {
        f"Intents with stability ≥ {STABILITY_THRESHOLD} kept": streams.stable_intents_kept,
        f"Slots with stability ≥ {STABILITY_THRESHOLD} kept": streams.stable_slots_kept,
        "Turns with a stable intent early": streams.stable_early,
    }
    return [
        *_format_percentages({"Turns that settled on the right frames": streams.settled}),
        *(
            FormattedMetric(name, f"{lead_ms:.0f}", "ms")
            for name, lead_ms in _drop_none_values(leads_ms).items()
        ),
        FormattedMetric("Revisions per turn", f"{streams.revisions_per_turn:.2f}", ""),
        *_format_percentages(stability),
    ]


def collect_calibrations(report: Report) -> dict[str, Calibration]:
    """Return the calibrations that `report` has, by display name."""
    by_name = {
        "Result confidence": report.result_calibration,
        "Frame confidence": report.frame_calibration,
        "Slot confidence": report.slot_calibration,
    }
    if report.streams:
        by_name["Intent stability"] = report.streams.intent_stability_calibration
        by_name["Slot stability"] = report.streams.slot_stability_calibration
        by_name["Complete"] = report.streams.complete_calibration
    return _drop_none_values(by_name)


def _format_percentages(by_name: Mapping[str, float | None]) -> list[FormattedMetric]:
    return [
        FormattedMetric(name, f"{percentage:.2f}", "%")
        for name, percentage in _drop_none_values(by_name).items()
    ]


def _drop_none_values[T](by_name: Mapping[str, T | None]) -> dict[str, T]:
    return {name: value for name, value in by_name.items() if value is not None}
