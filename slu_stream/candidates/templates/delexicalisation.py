"""Delexicalises a sentence into a pattern. A pattern's symbols are the words without fillers, with a
placeholder for each slot.
"""

import functools
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from slu_protocol import Slot
from slu_stream.candidates.templates.stored import TemplateGroups
from slu_stream.text.alphabet import fold_text
from slu_stream.text.tokeniser import Tokeniser

BOUNDARY_SYMBOL = ""

FoldedWord = tuple[str, int, int]
"""(folded text, start offset, end offset)."""
Trigram = tuple[str, str, str]
PatternState = tuple[str, str, str]
"""The last placeholder of a pattern so far, and its last two symbols."""
START_STATE: PatternState = (BOUNDARY_SYMBOL, BOUNDARY_SYMBOL, BOUNDARY_SYMBOL)


class Delexicaliser:
    """Normalises text and builds patterns, for one model's template groups."""

    def __init__(self, template_groups: TemplateGroups, tokeniser: Tokeniser) -> None:
        self._find_token_spans = tokeniser.find_token_spans
        self.extract_words = functools.lru_cache(64)(self._extract_words)
        """Cached, since each candidate of a turn reads the same texts. Callers must not modify the list."""
        self._ignored_by_first_word: dict[str, list[list[str]]] = defaultdict(list)
        for phrase in sorted(
            ([word for word, _, _ in self._split_words(text)] for text in template_groups.ignored_phrases),
            key=len,
        ):
            if phrase:
                self._ignored_by_first_word[phrase[0]].insert(0, phrase)
        self.values_by_source = [
            {
                self.normalise_text(words): entry.value
                for entry in reversed(source.entries)
                for words in entry.say
            }
            for source in template_groups.sources
        ]
        """For each value source, its values by normalised text."""
        self._lexicon_names = {words for values in self.values_by_source for words in values}
        self._affixes = sorted(template_groups.affixes, key=lambda affix: len("".join(affix)))
        slot_sources = {
            slot_source for group in template_groups.groups for slot_source in group.source_indices.items()
        }
        numeric_slots = {
            slot
            for slot, source_index in slot_sources
            if template_groups.sources[source_index].scale is not None
        }
        self._word_values_by_slot: dict[str, set[str]] = {}
        for slot, source_index in slot_sources:
            if slot in numeric_slots and template_groups.sources[source_index].scale is None:
                self._word_values_by_slot.setdefault(slot, set()).update(self.values_by_source[source_index])

    def _extract_words(self, text: str) -> list[FoldedWord]:
        """Return the words of `text`, without fillers and politeness phrases."""
        words, index = self._split_words(text), 0
        while index < len(words):
            for phrase in self._ignored_by_first_word.get(words[index][0], ()):
                if [word for word, _, _ in words[index : index + len(phrase)]] == phrase:
                    del words[index : index + len(phrase)]
                    break
            else:
                index += 1
        return words

    def normalise_text(self, text: str) -> str:
        return join_words(self.extract_words(text) or self._split_words(text))

    def normalise_name(self, text: str) -> str:
        """Normalise a slot's text, and strip an affix if that yields a lexicon name."""
        words = self.normalise_text(text)
        for prefix, suffix in self._affixes if words not in self._lexicon_names else ():
            if (stem := words.removeprefix(prefix).removesuffix(suffix)) in self._lexicon_names:
                return stem
        return words

    def build_pattern(self, words: list[FoldedWord], slots: Iterable[Slot]) -> list[str]:
        slot_spans = [(slot.start, slot.end, slot) for slot in slots if slot.start is not None and slot.end]
        symbols = [(first, self.format_placeholder(slot)) for first, _, slot in slot_spans]
        for word, start, end in words:
            for first, last, _ in slot_spans:
                if first < end and start < last:
                    break
            else:
                symbols.append((start, word))
        return [symbol for _, symbol in sorted(symbols)]

    def format_placeholder(self, slot: Slot) -> str:
        """Return the symbol of `slot`. A word in a numeric slot gets a distinct one, since its context
        differs: "half an hour", but "30 minutes".
        """
        words = self._word_values_by_slot.get(slot.name)
        return (
            f"{{{slot.name}:word}}"
            if words and self.normalise_name(slot.text or "") in words
            else f"{{{slot.name}}}"
        )

    def _split_words(self, text: str) -> list[FoldedWord]:
        return [(fold_text(text[start:end]), start, end) for start, end in self._find_token_spans(text)]


def join_words(words: list[FoldedWord]) -> str:
    return " ".join([word for word, _, _ in words])


def extract_ngrams(symbols: list[str]) -> set[str]:
    """Return the unigrams and bigrams of a pattern."""
    return {*symbols, *map(" ".join, pairwise([BOUNDARY_SYMBOL, *symbols, BOUNDARY_SYMBOL]))}


def advance_state(state: PatternState, symbol: str) -> tuple[list[Trigram], PatternState]:
    """Return the trigrams that appending `symbol` adds, and the next state. A placeholder adds a second
    trigram, which links it to the previous placeholder.
    """
    slot, before, last = state
    if symbol.startswith("{"):
        return [(before, last, symbol), (f"after {slot}", last, symbol)], (symbol, last, symbol)
    return [(before, last, symbol)], (slot, last, symbol)


def extract_trigrams(symbols: list[str]) -> list[Trigram]:
    trigrams, state = [], START_STATE
    for symbol in symbols:
        added, state = advance_state(state, symbol)
        trigrams += added
    return trigrams
