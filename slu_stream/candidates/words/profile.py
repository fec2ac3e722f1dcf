"""The examples of an intent, or of several intents of one clause, indexed for comparison with a clause."""

import functools
from typing import NamedTuple

from slu_stream.candidates.words.scanner import compute_marker_mask, pack_layout
from slu_stream.candidates.words.stored import IntentWords


class PatternGap(NamedTuple):
    """What a clause lacks of a pattern. A smaller gap sorts first."""

    object_count: int
    """The number of `objects`."""
    lacks_head: bool
    """Whether the pattern's first symbol, usually the verb, is missing."""
    objects: tuple[int, ...]
    """The missing symbols after the first."""


NO_GAP = PatternGap(0, False, ())


class IntentProfile:
    """The union of the symbols of `intents`, with the constraints that they all have."""

    def __init__(self, intents: list[IntentWords], intent_indices: list[int]) -> None:
        self.intent_indices, self.slotless_layout = intent_indices, pack_layout(intent_indices, (), ())
        self.symbols = frozenset(symbol for words in intents for symbol in words.symbols)
        self.marker_kinds = frozenset(kind for words in intents for kind in words.marker_kinds)
        self.repeated_slots = frozenset(name for words in intents for name in words.repeated_slots)
        self.slot_contexts = frozenset(context for words in intents for context in words.slot_contexts)
        self.verbs = frozenset(verb for words in intents for verb in words.verbs)
        self.constraints = frozenset[str].intersection(*(frozenset(words.constraints) for words in intents))
        self.forbidden_marker_mask = compute_marker_mask(self.constraints)
        self.closed_slots = frozenset(name for words in intents for name in words.closed_slots)
        self.is_strict = all(words.is_strict for words in intents)
        self.has_examples = len(intents) == 1 and bool(intents[0].examples)
        self.fragments = {tuple(fragment) for words in intents for fragment in words.fragments}
        patterns = intents[0].patterns if len(intents) == 1 else []
        self._patterns = [(pattern[0], frozenset(pattern[1:])) for pattern in patterns if pattern]
        # Cached, since the candidates of a turn, and its successive partials, repeat the same symbols.
        self.find_smallest_gap = functools.lru_cache(64)(self._find_smallest_gap)

    def _find_smallest_gap(self, symbols: frozenset[int]) -> PatternGap:
        """Return what `symbols` lack of the nearest pattern."""
        gap_size, nearest = (len(symbols) + 1000, True), None
        for head, rest in self._patterns:
            if (size := (len(rest - symbols), head not in symbols)) < gap_size:
                gap_size, nearest = size, rest
        return NO_GAP if nearest is None else PatternGap(*gap_size, tuple(nearest - symbols))
