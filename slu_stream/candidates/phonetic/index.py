"""An index of targets by spelling and by phones."""

import functools
from collections.abc import Sequence
from itertools import accumulate

from slu_stream.candidates.phonetic.phone_costs import PhoneCosts
from slu_stream.candidates.phonetic.targets import Match, Target, compute_cost_limits
from slu_stream.candidates.phonetic.trie import (
    MAX_TARGET_LENGTH,
    TrieKey,
    build_trie,
    encode_query,
    search_trie,
)
from slu_stream.candidates.phonetic.words import Word
from slu_stream.jit.decorators import compile_for

MAX_MARGIN = 0.6
"""Competitors are searched for up to this much beyond their cost limits."""
_COMPETITOR_CACHE_SIZE = 1024


class TargetIndex:
    def __init__(self, targets: list[Target], costs: PhoneCosts, spaced: bool) -> None:
        self._targets = [target for target in targets if 0 < len(target.words) <= MAX_TARGET_LENGTH]
        self.word_keys = frozenset(key for target in self._targets for key in target.keys)
        self.entries_by_word: dict[str, list[Target]] = {}
        """For each spelling, the entries that have a word with it."""
        for target in self._targets:
            for word in target.words if target.value is not None else ():
                self.entries_by_word.setdefault(word.spelling, []).append(target)
        self._targets_by_spelling: dict[str, list[Target]] = {}
        """Has an empty list for each proper prefix of a spelling."""
        for target in self._targets:
            spelling = "".join(word.spelling for word in target.words)
            for prefix in accumulate(spelling[: 2 * MAX_TARGET_LENGTH]):
                self._targets_by_spelling.setdefault(prefix, [])
            self._targets_by_spelling.setdefault(spelling, []).append(target)
        nodes = build_trie(
            TrieKey([word.phones for word in target.words], *compute_cost_limits(target, spaced))
            for target in self._targets
        )
        self._search_trie = functools.partial(
            compile_for(search_trie, nodes, *costs, b"", 0, 0.0), nodes, *costs
        )
        self.find_competitors = functools.lru_cache(_COMPETITOR_CACHE_SIZE)(self._find_competitors)

    def find_spelled_runs(self, words: Sequence[Word]) -> list[tuple[int, int, list[Target]]]:
        """Return (start, stop, targets) for each run that equals targets but for spaces, punctuation, accents
        and the writing of numbers. A run that is only one carrier word is left out.
        """
        runs, get_targets, word_count = [], self._targets_by_spelling.get, len(words)
        for start, word in enumerate(words):
            spelling, stop = word.spelling, start + 1
            targets = get_targets(spelling)
            if word.is_carrier and targets and len(targets) == 1 and targets[0].value is None:
                targets = []
            while targets is not None:
                if targets:
                    runs.append((start, stop, targets))
                if stop == word_count:
                    break
                spelling, stop = spelling + words[stop].spelling, stop + 1
                targets = get_targets(spelling)
        return runs

    def find_similar_runs(self, query: bytes) -> list[Match]:
        """Return the matches within the targets' cost limits. `query` is from `encode_query`."""
        return [
            Match(start, stop, self._targets[target_index], cost)
            for start, stop, target_index, cost in self._search_trie(query, len(query), 0.0)
        ]

    def _find_competitors(self, run: tuple[Word, ...]) -> list[tuple[float, Target]]:
        """Return the costs of the targets that the whole `run` matches within `MAX_MARGIN` of the limits."""
        query = encode_query(["".join(word.phones for word in run)], [False])
        return [(cost, self._targets[index]) for _, _, index, cost in self._search_trie(query, 1, MAX_MARGIN)]
