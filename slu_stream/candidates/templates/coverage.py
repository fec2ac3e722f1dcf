"""Tests which patterns and slot values one intent's templates cover."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from slu_protocol import Slot, Value
from slu_stream.candidates.templates.delexicalisation import (
    BOUNDARY_SYMBOL,
    Delexicaliser,
    Trigram,
    extract_trigrams,
)
from slu_stream.candidates.templates.stored import TemplateGroup, ValueSource, parse_number

ALL_GROUPS = -1
"""A set of template groups is a bit mask."""
_MIN_NAME_CHARACTERS = 3
_MIN_MISSPELLING_SIMILARITY = 65


class TemplateCoverage:
    """The trigrams, vocabulary and slot values of one intent's templates."""

    def __init__(
        self,
        trigrams: Iterable[Trigram],
        groups: list[TemplateGroup],
        sources: list[ValueSource],
        delexicaliser: Delexicaliser,
    ) -> None:
        self.trigrams = set(trigrams)
        self._final_symbols = {last for _, last, symbol in self.trigrams if symbol == BOUNDARY_SYMBOL}
        self.groups_by_symbol: dict[str, int] = {}
        for bit, group in enumerate(groups):
            for symbol in group.feature_frequencies:
                self.groups_by_symbol[symbol] = self.groups_by_symbol.get(symbol, 0) | 1 << bit
        self.groups_by_slot: dict[str, int] = defaultdict(int)
        self.groups_by_value: dict[tuple[str, Value | None], int] = defaultdict(int)
        """For a slot and the value of a lexicon entry, the groups that accept it."""
        for bit, group in enumerate(groups):
            for slot, source_index in group.source_indices.items():
                if sources[source_index].scale is None and not sources[source_index].is_wildcard:
                    self.groups_by_slot[slot] |= 1 << bit
                    for entry in sources[source_index].entries:
                        self.groups_by_value[slot, entry.value] |= 1 << bit
        self._vocabulary = [symbol for symbol in self.groups_by_symbol if symbol.isalpha()]

        source_counts = Counter(
            slot_source for group in groups for slot_source in group.source_indices.items()
        )
        self.wildcard_slots = sorted(
            {slot for slot, source_index in source_counts if sources[source_index].is_wildcard}
        )
        self.numeric_slots = sorted(
            {slot for slot, source_index in source_counts if sources[source_index].scale is not None}
        )
        lexicon_slots = dict.fromkeys(
            slot for (slot, source_index), _ in source_counts.most_common() if sources[source_index].entries
        )
        self.closed_slots = [
            slot for slot in lexicon_slots if slot not in self.wildcard_slots + self.numeric_slots
        ]
        """The slots that only lexicon entries may fill, the most frequent first."""
        self.slot_values_by_name: dict[str, dict[str, Value]] = defaultdict(dict)
        """For each normalised name, the slots that it may fill, each with its value."""
        self.max_name_lengths: dict[str, int] = {}
        """For each first word, the word count of the longest name."""
        for slot, source_index in source_counts:
            for words, value in delexicaliser.values_by_source[source_index].items():
                self.slot_values_by_name[words].setdefault(slot, value)
                first, *rest = words.split(" ")
                self.max_name_lengths[first] = max(self.max_name_lengths.get(first, 0), 1 + len(rest))

    def covers_pattern(self, pattern: list[str], require_end: bool = False) -> bool:
        """Return whether the templates have every trigram of `pattern`, and one group has every symbol. With
        `require_end`, a template must also be able to end there.
        """
        group_mask = ALL_GROUPS
        for symbol in pattern:
            group_mask &= self.groups_by_symbol.get(symbol, 0)
        return bool(group_mask) and self.trigrams.issuperset(
            extract_trigrams([*pattern, BOUNDARY_SYMBOL] if require_end else pattern)
        )

    def covers_vocabulary(self, pattern: list[str]) -> bool:
        """A prefilter: return whether each word is in the templates or starts a lexicon name."""
        return all(
            symbol[0] == "{" or symbol in self.groups_by_symbol or symbol in self.max_name_lengths
            for symbol in pattern
        )

    def is_in_lexicon(self, slot: Slot, words: str) -> bool:
        return slot.name in self.slot_values_by_name.get(words, ())

    def is_number(self, slot: Slot) -> bool:
        return slot.name in self.numeric_slots and parse_number(slot.value) is not None

    def is_unlinked(self, slot: Slot, words: str) -> bool:
        """Return whether `slot` is closed and its text was linked to no entry."""
        return (
            slot.name in self.closed_slots and slot.value == slot.text and not self.is_in_lexicon(slot, words)
        )

    def is_possible_name(self, word: str, previous_word: str) -> bool:
        """Return whether `word` is not a template word, a misspelling of one, or an addition after a word
        that can end a command.
        """
        if (
            len(word) < _MIN_NAME_CHARACTERS
            or word in self.groups_by_symbol
            or previous_word in self._final_symbols
        ):
            return False
        return not process.extractOne(
            word, self._vocabulary, scorer=fuzz.ratio, score_cutoff=_MIN_MISSPELLING_SIMILARITY
        )
