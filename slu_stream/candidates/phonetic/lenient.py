"""The lenient search, which finds the entries that a recogniser has garbled beyond the strict cost limits.

It assumes an intent. Every run of words is an entry or is unmatched, each slot is filled once, and the
hypotheses vote on the values. Distance alone cannot separate a garbled entry from an unlisted name, so the
limit of a match depends on independent evidence: anchors (near-exact entries in other slots), disagreement
between the hypotheses, and whether the intent requires the slot.
"""

import functools
from collections.abc import Collection
from itertools import product
from math import exp
from typing import NamedTuple
from weakref import WeakKeyDictionary

from slu_stream.candidates.phonetic.guards import is_leniently_replaceable
from slu_stream.candidates.phonetic.search import MIN_MARGIN, PhoneticSearch, RespelledHypothesis
from slu_stream.candidates.phonetic.segmentation import UNMATCHED_COST_PER_PHONE
from slu_stream.candidates.phonetic.targets import Match, Target
from slu_stream.candidates.phonetic.trie import TrieKey, build_trie, encode_query, search_trie
from slu_stream.candidates.phonetic.words import Word
from slu_stream.jit.decorators import compile_for
from slu_stream.lexicon.linker import Lexicon

MAX_LENIENT_NAMES = 300
"""An estimate of the size beyond which most runs of words are within the limits of some name."""

# Limits on `_Difference.distance`, set on misrecognised coffee orders, below the distances of unlisted
# names with the same evidence: "bathroom" is about 0.2 from "bedroom", and "oven" 0.4 from "fan".
_ANCHOR_DISTANCE = 0.12
_DISTANCE_BY_ANCHOR_COUNT = (0.0, 0.11, 0.24, 0.3)
_DISTANCE_PER_EVIDENCE = 0.05
"""Added if the hypotheses disagree on the words, and again if the slot is required."""
_MAX_DISTANCE = _DISTANCE_BY_ANCHOR_COUNT[-1] + 2 * _DISTANCE_PER_EVIDENCE
_MAX_AGREED_DISTANCE = 0.225
"""For words that the hypotheses agree on. It admits "matcha" for "mocha", but not "cola"."""
_MIN_AGREEMENT = 0.8
"""As a share of the hypotheses. A five-best list often has one variant of a correctly recognised word."""
_MAX_MODIFIER_DISTANCE = 0.18
"""For a run that contains an entry of the same slot. It admits "ground sugar", but not "oat milk"."""
_MAX_SAME_WORD_DISTANCE = 0.16
"""Admits "ice" for "iced" and "rose" for "roast": a weak phone in a short word."""
_MAX_SHARED_PHONES = 3
"""One short word. With more, the rest of a long name would hide a different word."""

_MAX_COST = 3.5
"""About four unrelated phones. The recovered entries of the coffee orders cost up to 2.4."""
_BEAM_SLACK = 1.4
"""Widens the trie's beam by two consonants."""
_MATCH_PENALTY = 0.01
"""Breaks ties in favour of fewer and longer entries."""
_REQUIRED_SLOT_BONUS = 1.0
"""The cost of about two unmatched phones, so that a truncated name may fill a required slot."""
_RANK_PENALTY = 0.15
"""For each rank: 0.3 of a typical difference of 0.5 between successive log scores."""
_VOTE_TEMPERATURE = 2.0
"""The gain of one short entry, so that one hypothesis with such an entry does not outvote four without it."""
_MAX_STATES = 8
"""The beam over the sets of filled slots. It holds every combination of three uncertain slots."""
_CACHE_SIZE = 1024


class SearchedSlot(NamedTuple):
    lexicons: tuple[Lexicon, ...]
    is_required: bool


class _Difference(NamedTuple):
    distance: float
    lost_spelling: str
    """Of the words of a run that the entry lacks."""


class _Arc(NamedTuple):
    match: Match
    slot_index: int
    distance: float
    lost_spelling: str


class _Reading(NamedTuple):
    cost: float
    arcs: tuple[_Arc, ...]


class _LenientIndex:
    """The entries of one lexicon, in a trie with the lenient limits."""

    def __init__(self, search: PhoneticSearch, lexicon: Lexicon) -> None:
        self._reader, self._compute_word_distance = search.reader, search.compute_word_distance
        self._is_same_word = functools.lru_cache(_CACHE_SIZE)(self._compare_words)
        self._targets = [target for target in search.list_targets(lexicon) if target.words]
        self._spelling_sets = [{word.spelling for word in target.words} for target in self._targets]
        keys = []
        for target in self._targets:
            phones = "".join(word.phones for word in target.words)
            limit = min(_MAX_DISTANCE * (len(phones) + 1), _MAX_COST) - _BEAM_SLACK
            keys.append(TrieKey([phones], [limit], limit))
        nodes = build_trie(keys)
        self._search_trie = functools.partial(
            compile_for(search_trie, nodes, *search.costs, b"", 0, 0.0), nodes, *search.costs
        )
        self._assess_run = functools.lru_cache(_CACHE_SIZE)(self._select_target)

    def find_matches(self, words: tuple[Word, ...], query: bytes) -> list[tuple[Match, _Difference]]:
        """Return the nearest entry of each run of `words`, with its difference."""
        costs_by_span: dict[tuple[int, int], list[tuple[float, int]]] = {}
        for start, stop, target_index, cost in self._search_trie(query, len(words), _BEAM_SLACK):
            costs_by_span.setdefault((start, stop), []).append((cost, target_index))
        return [
            (Match(start, stop, *selected[:2]), selected[2])
            for (start, stop), costs in costs_by_span.items()
            if (selected := self._assess_run(words[start:stop], tuple(costs)))
        ]

    def _select_target(
        self, run: tuple[Word, ...], costs: tuple[tuple[float, int], ...]
    ) -> tuple[Target, float, _Difference] | None:
        """Return the cheapest target, its cost and difference; None if it is ambiguous or fails a guard."""
        cost, target_index = min(costs)
        target = self._targets[target_index]
        if target.keys == tuple([word.key for word in run]):
            return target, 0.0, _Difference(0.0, "")
        difference = self._measure_difference(run, target, cost)
        is_rejected = (
            difference.distance > _MAX_DISTANCE
            or any(
                other_cost < cost + MIN_MARGIN and not target.has_same_meaning(self._targets[index])
                for other_cost, index in costs
            )
            or not is_leniently_replaceable(self._reader, run, target, cost)
        )
        return None if is_rejected else (target, cost, difference)

    def _measure_difference(self, run: tuple[Word, ...], target: Target, cost: float) -> _Difference:
        """Divide `cost` by the phones of the differing words, and up to `_MAX_SHARED_PHONES` of the others.

        Those count only if no entry has them without the differing words: "milk" is no evidence for "whole".
        """
        pairs = [pair for pair in product(run, target.words) if self._is_same_word(*pair)]
        shared = {target_word.spelling for _, target_word in pairs}
        lost_words = [word for word in run if not any(word is run_word for run_word, _ in pairs)]
        run_count, lost_count = (sum([len(word.phones) for word in words]) for words in (run, lost_words))
        new_count = sum([len(word.phones) for word in target.words if word.spelling not in shared])
        if not (cost and (lost_count or new_count)):
            return _Difference(min(cost / max(run_count, 1), _ANCHOR_DISTANCE), "")
        if not new_count or 2 * lost_count < new_count:
            return _Difference(1.0, "")  # a word would be deleted or inserted: "roast" is not "dark roast"
        spellings = {word.spelling for word in target.words}
        has_sibling = any(other & spellings == shared for other in self._spelling_sets)
        shared_count = 0 if has_sibling else min(run_count - lost_count, _MAX_SHARED_PHONES)
        return _Difference(
            cost / (max(lost_count, new_count) + shared_count),
            "".join([word.spelling for word in lost_words]),
        )

    def _compare_words(self, word: Word, other: Word) -> bool:
        return self._compute_word_distance((word,), (other,)) <= _MAX_SAME_WORD_DISTANCE


class LenientSearch:
    """Threads may share it."""

    def __init__(self, search: PhoneticSearch) -> None:
        self._search = search
        self._indexes: WeakKeyDictionary[Lexicon, _LenientIndex] = WeakKeyDictionary()

    def prepare_lexicon(self, lexicon: Lexicon) -> _LenientIndex:
        if (index := self._indexes.get(lexicon)) is None:
            index = self._indexes[lexicon] = _LenientIndex(self._search, lexicon)
        return index

    def respell_hypotheses(
        self, hypotheses: list[str], slots: list[SearchedSlot], fixed_keys: Collection[int]
    ) -> RespelledHypothesis | None:
        """Return the cheapest hypothesis with the values that win the vote; None if nothing is replaced.

        The words with `fixed_keys` belong to other slots, and are never replaced.
        """
        word_lists = list(map(self._search.reader.read_words, hypotheses))
        spellings = ["".join([word.spelling for word in words]) for words in word_lists]
        readings: dict[str, tuple[int, _Reading]] = {}
        votes: dict[frozenset[object], list[tuple[float, int]]] = {}
        for rank, (words, spelling) in enumerate(zip(word_lists, spellings)):
            if spelling not in readings:
                arcs = _filter_arcs(self._find_arcs(words, slots, fixed_keys), slots, spellings)
                readings[spelling] = rank, _select_arcs(arcs, words, slots)
            first_rank, reading = readings[spelling]
            values = frozenset((arc.slot_index, arc.match.target.value) for arc in reading.arcs)
            votes.setdefault(values, []).append((reading.cost + _RANK_PENALTY * rank, first_rank))
        _, rank = min(
            max(
                votes.values(), key=lambda ballots: sum(exp(-cost / _VOTE_TEMPERATURE) for cost, _ in ballots)
            )
        )
        words = word_lists[rank]
        matches = [
            match
            for match, *_ in readings[spellings[rank]][1].arcs
            if match.target.keys != tuple([word.key for word in words[match.start : match.stop]])
        ]
        if not matches:
            return None
        return RespelledHypothesis(rank, self._search.build_replacements(hypotheses[rank], matches))

    def _find_arcs(
        self, words: tuple[Word, ...], slots: list[SearchedSlot], fixed_keys: Collection[int]
    ) -> list[_Arc]:
        query = encode_query([word.phones for word in words], list(map(_is_carrier_phrase_word, words)))
        return [
            _Arc(match, slot_index, *difference)
            for slot_index, slot in enumerate(slots)
            for lexicon in slot.lexicons
            for match, difference in self.prepare_lexicon(lexicon).find_matches(words, query)
            if not (
                difference.distance
                and any(word.key in fixed_keys for word in words[match.start : match.stop])
            )
        ]


def _is_carrier_phrase_word(word: Word) -> bool:
    return word.is_free and not word.is_numeral


def _filter_arcs(arcs: list[_Arc], slots: list[SearchedSlot], spellings: list[str]) -> list[_Arc]:
    """Return the `arcs` whose distance is within the limit that their evidence gives."""
    anchors: list[_Arc] = []
    near_arcs = [arc for arc in arcs if arc.distance <= _ANCHOR_DISTANCE]
    for arc in sorted(near_arcs, key=lambda arc: arc.match.start - arc.match.stop + arc.match.cost):
        if not any(_overlaps(arc.match, anchor.match) for anchor in anchors):
            anchors.append(arc)
    filtered = []
    for arc in arcs:
        (start, stop, _, _), slot_index, distance, spelling = arc
        if not distance:
            filtered.append(arc)
            continue
        anchor_count = len(
            {anchor.slot_index for anchor in anchors if not _overlaps(arc.match, anchor.match)} - {slot_index}
        )
        is_disputed = sum([spelling in other for other in spellings]) / len(spellings) < _MIN_AGREEMENT
        limit = _DISTANCE_BY_ANCHOR_COUNT[min(anchor_count, len(_DISTANCE_BY_ANCHOR_COUNT) - 1)]
        limit += _DISTANCE_PER_EVIDENCE * (slots[slot_index].is_required + is_disputed)
        if not is_disputed:
            limit = min(limit, _MAX_AGREED_DISTANCE)
        for other in near_arcs:
            if not other.distance and start <= other.match.start and other.match.stop <= stop:
                if other.match[:2] == (start, stop):
                    limit = 0.0
                elif other.slot_index == slot_index:
                    limit = min(limit, _MAX_MODIFIER_DISTANCE)
        if distance <= limit:
            filtered.append(arc)
    return filtered


def _select_arcs(arcs: list[_Arc], words: tuple[Word, ...], slots: list[SearchedSlot]) -> _Reading:
    """Return the cheapest cover of `words` by `arcs` and unmatched words, with no slot filled twice."""
    arcs_by_stop: dict[int, list[_Arc]] = {}
    for arc in arcs:
        arcs_by_stop.setdefault(arc.match.stop, []).append(arc)
    # For each prefix of the words, the best cost and arcs by the bit mask of the filled slots.
    prefixes: list[dict[int, tuple[float, tuple[_Arc, ...]]]] = [{0: (0.0, ())}]
    for stop, word in enumerate(words, 1):
        word_cost = 0.0 if _is_carrier_phrase_word(word) else UNMATCHED_COST_PER_PHONE * len(word.phones)
        states = {mask: (cost + word_cost, path) for mask, (cost, path) in prefixes[-1].items()}
        for arc in arcs_by_stop.get(stop, ()):
            bit = 1 << arc.slot_index
            arc_cost = (
                arc.match.cost + _MATCH_PENALTY - _REQUIRED_SLOT_BONUS * slots[arc.slot_index].is_required
            )
            for mask, (cost, path) in prefixes[arc.match.start].items():
                if not mask & bit and (mask | bit not in states or cost + arc_cost < states[mask | bit][0]):
                    states[mask | bit] = cost + arc_cost, (*path, arc)
        if len(states) > _MAX_STATES:
            states = dict(sorted(states.items(), key=lambda item: item[1][0])[:_MAX_STATES])
        prefixes.append(states)
    return _Reading(*min(prefixes[-1].values(), key=lambda state: state[0]))


def _overlaps(match: Match, other: Match) -> bool:
    return match.start < other.stop and other.start < match.stop
