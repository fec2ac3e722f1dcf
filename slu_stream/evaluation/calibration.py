"""Expected calibration error and reliability bins of predicted probabilities.

The structs' field names are keys of the JSON report.
"""

from collections.abc import Iterable
from statistics import fmean

import msgspec

BIN_COUNT = 10


class CalibrationBin(msgspec.Struct):
    """The predictions with a probability in the bin that begins at `start`.

    `claimed` is their mean probability, and `observed` is the fraction that was correct.
    """

    start: float
    count: int
    claimed: float
    observed: float


class Calibration(msgspec.Struct):
    """The calibration of `count` predictions. The error and the bins' rates are between 0 and 1."""

    error: float
    """Expected calibration error: the mean of |claimed - observed| over the bins, weighted by count."""
    count: int
    bins: list[CalibrationBin]
    """The non-empty bins, in ascending order."""


def compute_calibration(predictions: Iterable[tuple[float | None, bool]]) -> Calibration | None:
    """Return the calibration of (probability, is_correct) pairs.

    Pairs whose probability is None are skipped. Return None if no pair remains.
    """
    samples_by_bin: dict[int, list[tuple[float, bool]]] = {}
    for probability, is_correct in predictions:
        if probability is not None:
            samples_by_bin.setdefault(min(int(probability * BIN_COUNT), BIN_COUNT - 1), []).append(
                (probability, is_correct)
            )
    if not samples_by_bin:
        return None
    sample_count = sum(map(len, samples_by_bin.values()))
    total_gap = sum(
        abs(sum(probability - is_correct for probability, is_correct in samples))
        for samples in samples_by_bin.values()
    )
    return Calibration(
        round(total_gap / sample_count, 4),
        sample_count,
        [_summarise_bin(bin_index, samples_by_bin[bin_index]) for bin_index in sorted(samples_by_bin)],
    )


def _summarise_bin(bin_index: int, samples: list[tuple[float, bool]]) -> CalibrationBin:
    claimed, observed = (round(fmean(column), 4) for column in zip(*samples))
    return CalibrationBin(bin_index / BIN_COUNT, len(samples), claimed, observed)
