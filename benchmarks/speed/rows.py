"""Builds the rows of the speed table, each of which compares a measurement with its target."""

from typing import NamedTuple

HEADER = ("What", "Target", "Measured", "From", "Verdict")


class TargetRow(NamedTuple):
    """One speed target and its measurement. `evidence` has the underlying values, or a note."""

    description: str
    target: str
    measured: str
    evidence: str
    met: bool

    def format_cells(self) -> list[str]:
        return [self.description, self.target, self.measured, self.evidence, "met" if self.met else "missed"]


def check_speedup(description: str, min_speedup: float, measured_us: float, baseline_us: float) -> TargetRow:
    """Return a row whose target is that `baseline_us / measured_us` is at least `min_speedup`."""
    ratio = baseline_us / measured_us
    return TargetRow(
        description,
        f"≥ {min_speedup:g}× faster",
        f"{ratio:.2f}×",
        _format_comparison(measured_us, baseline_us, "µs"),
        ratio >= min_speedup,
    )


def check_ratio(
    description: str, max_ratio: float, measured: float, baseline: float, unit: str = "µs"
) -> TargetRow:
    """Return a row whose target is that `measured / baseline` is less than `max_ratio`."""
    ratio = measured / baseline
    return TargetRow(
        description,
        f"< {max_ratio:.3g}×",
        f"{ratio:.2f}×",
        _format_comparison(measured, baseline, unit),
        ratio < max_ratio,
    )


def check_limit(description: str, limit: float, measured: float, unit: str, evidence: str = "") -> TargetRow:
    """Return a row whose target is that `measured` is less than `limit`."""
    return TargetRow(
        description, f"< {limit:g} {unit}", f"{_format_number(measured)} {unit}", evidence, measured < limit
    )


def _format_comparison(measured: float, baseline: float, unit: str) -> str:
    return f"{_format_number(measured)} against {_format_number(baseline)} {unit}"


def _format_number(value: float) -> str:
    """Format `value` with two decimals below 10, one below 100, and otherwise none."""
    return f"{value:,.{2 if value < 10 else 1 if value < 100 else 0}f}"
