"""Correction of projected spans by their typed values.

For example, word alignment alone projects "las diez" onto only the "dix" of "dix heures".
"""

from collections.abc import Mapping
from typing import NamedTuple

from slu_stream.training.labelling import Mention
from slu_stream.training.spans import TokenisedSentence
from slu_stream.values.parser import REFERENCE_CONTEXT, ValueParser

_MAX_SHIFT = 5
"""How many tokens a span may extend beyond either end of its projection."""


class ProjectedSlot(NamedTuple):
    """A slot of a source example, and its tokens in the translation. `run` is empty if it has none."""

    mention: Mention
    run: range


def snap_to_typed_values(
    sentence: TokenisedSentence,
    projected_slots: list[ProjectedSlot],
    parsers: Mapping[str, ValueParser | None],
) -> list[ProjectedSlot]:
    """Move each typed slot to the closest run of unoccupied tokens that parses as its value, if any."""
    corrected_slots = list(projected_slots)
    for slot_index, (mention, run) in enumerate(projected_slots):
        if run and mention.value is not None and (parser := parsers.get(mention.name)):
            occupied = {
                token_index
                for other, other_run in corrected_slots
                if other is not mention
                for token_index in other_run
            }
            matching_runs = [
                candidate
                for candidate in _list_nearby_runs(run, len(sentence.keys))
                if occupied.isdisjoint(candidate)
                and any(
                    parse.value == mention.value
                    for parse in parser.list_parses(sentence.get_text(candidate), REFERENCE_CONTEXT)
                )
            ]
            corrected_slots[slot_index] = ProjectedSlot(mention, _select_closest_run(matching_runs, run))
    return corrected_slots


def _list_nearby_runs(run: range, token_count: int) -> list[range]:
    low, high = max(run.start - _MAX_SHIFT, 0), min(run.stop + _MAX_SHIFT, token_count)
    return [range(start, stop) for start in range(low, high) for stop in range(start + 1, high + 1)]


def _select_closest_run(runs: list[range], reference: range) -> range:
    """Return the run with the smallest gap to `reference`, or `reference` if there are no `runs`.

    Ties go to the latest end, because units follow a number, and then to the nearest start, because
    prepositions precede it.
    """

    def compute_sort_key(run: range) -> tuple[int, int, int]:
        return (
            max(reference.start - run.stop, run.start - reference.stop, -1),
            -run.stop,
            abs(run.start - reference.start),
        )

    return min(runs, key=compute_sort_key, default=reference)
