"""Lay out the report's charts. `templates/charts.html.jinja` renders them as inline SVG.

Units: a fraction runs from 0 to 1 across the plot area, rightwards and upwards. The returned records hold SVG
user units, whose y axis points downwards.
"""

from collections.abc import Mapping, Sequence
from math import ceil, floor, sqrt
from typing import NamedTuple

from slu_stream.evaluation.actions import OperatingPoint
from slu_stream.evaluation.calibration import Calibration, CalibrationBin
from slu_stream.evaluation.metrics import compute_percentage
from slu_stream.evaluation.streams import StreamReport

_MARGIN_LEFT, _MARGIN_TOP, _MARGIN_RIGHT, _MARGIN_BOTTOM = 44, 18, 16, 40
_PLOT_HEIGHT = 190
_RELIABILITY_PLOT_WIDTH = 240
_WIDE_PLOT_WIDTH = 420
_TICK_FRACTIONS = (0, 0.25, 0.5, 0.75, 1)
_AXIS_STEP_PERCENT = 20
"""A y axis that is fitted to the data starts and ends at multiples of this."""


class Label(NamedTuple):
    """A text element. `anchor` is its SVG `text-anchor`."""

    text: str
    x: float
    y: float
    anchor: str = "middle"


class GridLine(NamedTuple):
    """A horizontal line, as an SVG `points` attribute, and its y-axis label."""

    points: str
    label: Label


class Axes(NamedTuple):
    """The parts that all charts share."""

    view_box: str
    grid_lines: list[GridLine]
    x_title: Label


class Marker(NamedTuple):
    """The circle of one calibration bin."""

    x: float
    y: float
    radius: float
    bin: CalibrationBin


class ReliabilityChart(NamedTuple):
    """Observed accuracy against predicted probability. The diagonal is perfect calibration."""

    title: str
    calibration: Calibration
    axes: Axes
    x_ticks: list[Label]
    diagonal_points: str
    curve_points: str
    markers: list[Marker]


class ThresholdMarker(NamedTuple):
    """The circle of one operating point. The point at the report's threshold has a `label`."""

    x: float
    y: float
    point: OperatingPoint
    label: Label | None


class PrecisionChart(NamedTuple):
    """Precision against coverage, over the confidence thresholds."""

    title: str
    axes: Axes
    x_ticks: list[Label]
    curve_points: str
    markers: list[ThresholdMarker]


class Bar(NamedTuple):
    """A rectangle with its top left corner at (`x`, `y`), and the labels above and below it."""

    x: float
    y: float
    width: float
    height: float
    value_label: Label
    x_tick: Label


class BarChart(NamedTuple):
    """Percentages by category."""

    title: str
    axes: Axes
    bars: list[Bar]


class _PlotArea:
    """Converts fractions of a plot area to SVG coordinates."""

    def __init__(self, width: int) -> None:
        self.width = width

    def scale_x(self, fraction: float) -> float:
        return _MARGIN_LEFT + fraction * self.width

    def scale_y(self, fraction: float) -> float:
        return _MARGIN_TOP + (1 - fraction) * _PLOT_HEIGHT

    def format_points(self, *points: tuple[float, float]) -> str:
        """Return the SVG `points` attribute for (x, y) pairs of fractions."""
        return " ".join(f"{self.scale_x(x):.1f},{self.scale_y(y):.1f}" for x, y in points)

    def build_x_tick(self, text: str, fraction: float) -> Label:
        return Label(text, self.scale_x(fraction), self.scale_y(0) + 17)

    def build_axes(self, x_title: str, max_percent: float, min_percent: float = 0) -> Axes:
        """Return axes whose y axis runs from `min_percent` to `max_percent`."""
        percent_range = max_percent - min_percent
        width = _MARGIN_LEFT + self.width + _MARGIN_RIGHT
        height = _MARGIN_TOP + _PLOT_HEIGHT + _MARGIN_BOTTOM
        grid_lines = [
            GridLine(
                self.format_points((0, fraction), (1, fraction)),
                Label(
                    f"{min_percent + fraction * percent_range:g}%",
                    _MARGIN_LEFT - 8,
                    self.scale_y(fraction) + 4,
                    "end",
                ),
            )
            for fraction in _TICK_FRACTIONS
        ]
        title_label = Label(x_title, self.scale_x(0.5), self.scale_y(0) + 35)
        return Axes(f"0 0 {width} {height}", grid_lines, title_label)


def build_reliability_chart(title: str, calibration: Calibration) -> ReliabilityChart:
    """Return a reliability diagram with one marker per bin, whose area grows with the bin's count."""
    plot = _PlotArea(_RELIABILITY_PLOT_WIDTH)
    return ReliabilityChart(
        title=title,
        calibration=calibration,
        axes=plot.build_axes("Chance given", 100),
        x_ticks=[plot.build_x_tick(f"{fraction:g}", fraction) for fraction in _TICK_FRACTIONS],
        diagonal_points=plot.format_points((0, 0), (1, 1)),
        curve_points=plot.format_points(*((bin_.claimed, bin_.observed) for bin_ in calibration.bins)),
        markers=[_build_marker(plot, bin_, calibration.count) for bin_ in calibration.bins],
    )


def build_precision_chart(curve: Sequence[OperatingPoint], threshold: float) -> PrecisionChart:
    """Return the chart of `curve`, which must not be empty, with a label on the point at `threshold`."""
    plot = _PlotArea(_WIDE_PLOT_WIDTH)
    min_precision = min(100 - _AXIS_STEP_PERCENT, *(point.precision or 0 for point in curve))
    min_percent = _AXIS_STEP_PERCENT * floor(min_precision / _AXIS_STEP_PERCENT)
    fractions = [
        ((point.coverage or 0) / 100, ((point.precision or 0) - min_percent) / (100 - min_percent))
        for point in curve
    ]
    markers = []
    for point, (x_fraction, y_fraction) in zip(curve, fractions):
        x, y = plot.scale_x(x_fraction), plot.scale_y(y_fraction)
        label = Label(f"{threshold:g}", x, y - 9) if point.threshold == threshold else None
        markers.append(ThresholdMarker(x, y, point, label))
    return PrecisionChart(
        title="Precision",
        axes=plot.build_axes("Coverage", 100, min_percent),
        x_ticks=[plot.build_x_tick(f"{fraction:.0%}", fraction) for fraction in _TICK_FRACTIONS],
        curve_points=plot.format_points(*fractions),
        markers=markers,
    )


def build_settling_chart(streams: StreamReport) -> BarChart:
    """Return the percentage of settled turns by lead time. `streams.settled_by_lead` must not be empty."""
    percentages = {str(lead_ms): settled for lead_ms, settled in reversed(streams.settled_by_lead.items())}
    return _build_bar_chart("Settling", "Milliseconds before the last partial", percentages)


def build_revision_chart(streams: StreamReport) -> BarChart:
    """Return the histogram of revisions per turn. Its last bar includes all higher counts."""
    *buckets, overflow = (
        compute_percentage(turn_count, streams.turns) for turn_count in streams.turns_by_revisions
    )
    percentages = {str(revision_count): percentage for revision_count, percentage in enumerate(buckets)}
    return _build_bar_chart("Revisions", "Revisions", percentages | {f"{len(buckets)}+": overflow})


def _build_marker(plot: _PlotArea, bin_: CalibrationBin, total_count: int) -> Marker:
    radius = 2 + 9 * sqrt(bin_.count / total_count)
    return Marker(plot.scale_x(bin_.claimed), plot.scale_y(bin_.observed), radius, bin_)


def _build_bar_chart(title: str, x_title: str, percentages: Mapping[str, float]) -> BarChart:
    plot, bar_spacing = _PlotArea(_WIDE_PLOT_WIDTH), 1 / len(percentages)
    max_percent = _AXIS_STEP_PERCENT * max(1, ceil(max(percentages.values()) / _AXIS_STEP_PERCENT))
    width = 0.7 * bar_spacing * plot.width
    bars = []
    for index, (category, percentage) in enumerate(percentages.items()):
        x_fraction, y_fraction = (index + 0.5) * bar_spacing, percentage / max_percent
        centre_x, top_y = plot.scale_x(x_fraction), plot.scale_y(y_fraction)
        bars.append(
            Bar(
                x=centre_x - width / 2,
                y=top_y,
                width=width,
                height=y_fraction * _PLOT_HEIGHT,
                value_label=Label(f"{percentage:.0f}", centre_x, top_y - 5),
                x_tick=plot.build_x_tick(category, x_fraction),
            )
        )
    return BarChart(title, plot.build_axes(x_title, max_percent), bars)
