"""The dynamic program that gives each run of a hypothesis's words one role."""

from collections.abc import Sequence
from typing import NamedTuple

from slu_stream.candidates.phonetic.targets import Match
from slu_stream.candidates.phonetic.trie import MAX_KNOWN_RUN_COST
from slu_stream.candidates.phonetic.words import Word

UNMATCHED_COST_PER_PHONE = 0.55
"""Well above the cost limit per phone, so that a match wins over leaving its words unmatched."""
_REPLACEMENT_PENALTY = 0.01
"""Breaks ties in favour of the recogniser's words, and then of the longer run."""
_MERGER_BONUS = MAX_KNOWN_RUN_COST + 2 * _REPLACEMENT_PENALTY
"""Lets a run of known words, which costs nothing to keep, become one longer word."""

type _MatchList = tuple[_MatchList, Match] | None
"""A linked list, from the last match to the first."""


class Segmentation(NamedTuple):
    matches: list[Match]
    """The runs to replace, in order."""
    unmatched_cost: float


def compute_unmatched_cost(words: Sequence[Word], is_known: list[bool]) -> float:
    return UNMATCHED_COST_PER_PHONE * sum(
        [len(word.phones) for word, known in zip(words, is_known) if not known]
    )


def segment_words(
    words: Sequence[Word], is_known: list[bool], exact_spans: set[tuple[int, int]], matches: list[Match]
) -> Segmentation:
    """Return the cheapest cover of `words` by free words, exact entries, `matches` and unmatched words."""
    arcs_by_stop: dict[int, list[tuple[int, float, Match | None]]] = {}
    for start, stop in exact_spans:
        arcs_by_stop.setdefault(stop, []).append((start, 0.0, None))
    for match in matches:
        start, stop, _, cost = match
        bonus = _MERGER_BONUS if all(is_known[start:stop]) else 0.0
        arcs_by_stop.setdefault(stop, []).append(
            (start, cost + _REPLACEMENT_PENALTY / (stop - start) - bonus, match)
        )

    # For each prefix of the words: its cost, the unmatched part of that, and its matches.
    prefixes: list[tuple[float, float, _MatchList]] = [(0.0, 0.0, None)]
    for stop, word in enumerate(words, 1):
        best = prefixes[-1]
        if not word.is_free:
            word_cost = UNMATCHED_COST_PER_PHONE * len(word.phones)
            best = (best[0] + word_cost, best[1] + word_cost, best[2])
        for start, arc_cost, arc_match in arcs_by_stop.get(stop, ()):
            cost, unmatched_cost, history = prefixes[start]
            if cost + arc_cost < best[0]:
                best = (cost + arc_cost, unmatched_cost, (history, arc_match) if arc_match else history)
        prefixes.append(best)

    _, unmatched_cost, history = prefixes[-1]
    selected = []
    while history:
        history, match = history
        selected.append(match)
    return Segmentation(selected[::-1], unmatched_cost)
