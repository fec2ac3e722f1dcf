"""Delexicalises a clause, and finds its courtesies, request openers and near-miss markers."""

import functools
import itertools
from array import array
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple
from zlib import crc32

import msgspec
import numpy as np

from slu_protocol import Slot
from slu_stream.candidates.words import kernels
from slu_stream.candidates.words.stored import WordModel
from slu_stream.jit.arrays import KeyArray
from slu_stream.jit.boxes import box_content, unbox_content
from slu_stream.jit.decorators import compile_for
from slu_stream.languages import get_language
from slu_stream.languages.language import Cues
from slu_stream.languages.word_classes import (
    INITIAL_PREFIX,
    MARKER_KINDS,
    NUMBER_PLACEHOLDER,
    MarkerKind,
    WordClasses,
)
from slu_stream.text.keys import EMPTY_KEY, build_index, build_value_index, combine_hash, hash_phrase
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.values.spec import ValueSpec

_NUMERIC_TYPES = ("number", "money", "duration")
_UNIT_SIGNS = list("°℃℉%$€£¥")
_PAUSE_MARKS = frozenset(",.;:!?…，。；：！？")

type CharacterRanges = Sequence[int]
"""The start and the end of each part of a text that a clause has, in the clause's order. Empty for all of
it.
"""


class Marker(NamedTuple):
    """The symbols `start:stop` signal a near miss."""

    kind: MarkerKind
    start: int
    stop: int
    is_initial: bool
    """Whether its position at the start of a clause is what makes it a marker: "is the heater on"."""


class ScannedClause(msgspec.Struct, gc=False):
    """A clause's symbols with their offsets, and the indices of those in each role."""

    symbols: list[int]
    starts: list[int]
    ends: list[int]
    content: list[int]
    """The placeholders, and the words that are no courtesy, request opener or function word."""
    function_words: list[int]
    omissible: list[int]
    """The courtesies and request openers."""
    request_openers: list[int]
    markers: list[Marker]

    @property
    def has_request_opener(self) -> bool:
        return bool(self.request_openers)


@functools.lru_cache(4096)
def compute_placeholder(slot_name: str) -> int:
    return crc32(slot_name.encode(errors="replace"))


def is_placeholder(symbol: int) -> bool:
    return 0 <= symbol < kernels.DIGITS_SYMBOL


def has_pause(text: str, start: int, end: int) -> bool:
    """Return whether `text[start:end]` has punctuation that a speaker would pause at."""
    return not _PAUSE_MARKS.isdisjoint(text[start:end])


def pack_layout(intent_indices: Sequence[int], slots: Iterable[Slot], ranges: CharacterRanges) -> bytes:
    """Return the kernels' layout of a clause."""
    spans: list[int] = []
    for slot in slots:
        if slot.start is not None:
            spans += slot.start, slot.end or 0, compute_placeholder(slot.name)
    return array("q", [len(intent_indices), *intent_indices, len(spans) // 3, *spans, *ranges]).tobytes()


EMPTY_LAYOUT = pack_layout((), (), ())


def list_protected_words(
    word_classes: WordClasses, cues: Cues, tokeniser: Tokeniser, language: str
) -> list[str]:
    """Return the words of a language's closed classes, which a recogniser seldom writes for another word."""
    phrases = [
        *itertools.chain(*msgspec.structs.astuple(cues), *word_classes.markers.values()),
        *word_classes.courtesies,
        *word_classes.request_openers,
        *word_classes.determiners,
        *word_classes.function_words,
        *get_language(language).numeral_words,
    ]
    # The words of a longer phrase are mostly ordinary ones, such as "time" of "next time".
    words = [phrase.removeprefix(INITIAL_PREFIX) for phrase in phrases]
    return sorted({word for word in words if len(tokeniser.tokenise_text(word)[0]) == 1})


class PhraseScanner:
    """The compiled tables of a `WordModel`, whose order of intents defines their indices. `tokeniser` must
    split text into words.
    """

    def __init__(
        self,
        model: WordModel,
        cues: Cues,
        tokeniser: Tokeniser,
        language: str,
        value_specs: Mapping[str, ValueSpec],
    ) -> None:
        self.tokeniser, classes = tokeniser, model.word_classes
        self.determiners = self.collect_words(classes.determiners)
        self.function_words = self.determiners | self.collect_words(
            cues.grammar + classes.function_words + _UNIT_SIGNS
        )
        conjunctions = tokeniser.tokenise_phrases(cues.conjunction).to_tuples()
        self.conjunctions = {words[0] for words in conjunctions if len(words) == 1}
        numerals = [*self.collect_words(sorted(get_language(language).numeral_words)), kernels.DIGITS_SYMBOL]
        numeric_slots = [name for name, spec in value_specs.items() if spec.type in _NUMERIC_TYPES]
        quantities = [*numerals, *map(compute_placeholder, numeric_slots)]
        roles: dict[int, int] = {}
        self._add_phrases(roles, kernels.COURTESY, cues.fillers + cues.politeness + classes.courtesies, [])
        self._add_phrases(roles, kernels.REQUEST_OPENER, classes.request_openers, [])
        self._add_phrases(roles, kernels.TARGET, classes.target_phrases, quantities)
        for kind, phrases in classes.markers.items():
            numbers = quantities if kind == "relative_change" else numerals
            self._add_phrases(roles, kernels.FIRST_MARKER + MARKER_KINDS.index(kind), phrases, numbers)
        intents = model.intents.values()
        intent_symbols = [
            combine_hash(index, symbol) for index, words in enumerate(intents) for symbol in words.symbols
        ]
        tables = box_content(
            kernels.WordTables(
                unbox_content(tokeniser.character_table),
                build_value_index(_to_keys(roles), _to_keys(roles.values())),
                build_index(_to_keys(self.function_words)),
                build_index(_to_keys(map(ord, _PAUSE_MARKS))),
                build_index(_to_keys(intent_symbols)),
                np.array([compute_marker_mask(words.marker_kinds) for words in intents], np.int32),
            )
        )
        self._scan_symbols = functools.partial(compile_for(kernels.scan_symbols, tables, b"", b""), tables)
        self.account_corpus_clause = functools.partial(
            compile_for(kernels.account_corpus_clause, tables, b"", b"", False), tables
        )

    def collect_words(self, phrases: list[str]) -> set[int]:
        return set(self.tokeniser.tokenise_phrases(phrases).words.tolist())

    def scan_clause(
        self, text: str, slots: Iterable[Slot] = (), ranges: CharacterRanges = ()
    ) -> ScannedClause:
        """Return the roles of the words in `ranges`, with one placeholder for those of each of `slots`."""
        layout = pack_layout((), slots, ranges) if slots or ranges else EMPTY_LAYOUT
        lists, rows = self._scan_symbols(self.tokeniser.encode_text(text), layout)
        markers = [Marker(MARKER_KINDS[row[0]], *row[1:]) for row in rows]
        return ScannedClause(*lists, markers)

    def compute_sentence_key(self, text: str) -> int:
        """Return a key that ignores the case, punctuation, courtesies and determiners of `text`."""
        scanned = self.scan_clause(text)
        words = [scanned.symbols[index] for index in sorted(scanned.content + scanned.function_words)]
        return hash_phrase(
            _to_keys([word for word in words if word not in self.determiners] or scanned.symbols)
        )

    def _add_phrases(self, roles: dict[int, int], role: int, phrases: list[str], numbers: list[int]) -> None:
        """Add `phrases` to `roles`, which is `WordTables.phrases`, with each of `numbers` for a
        placeholder.
        """
        [number_key] = self.collect_words([NUMBER_PLACEHOLDER])
        tokenised = self.tokeniser.tokenise_phrases([text.removeprefix(INITIAL_PREFIX) for text in phrases])
        for text, words in zip(phrases, tokenised.to_tuples()):
            shift = kernels.ROLE_BITS * text.startswith(INITIAL_PREFIX)
            other_role_mask = (1 << kernels.ROLE_BITS) - 1 << kernels.ROLE_BITS - shift
            for symbols in itertools.product(*(numbers if word == number_key else [word] for word in words)):
                key = EMPTY_KEY
                for symbol in symbols:
                    roles.setdefault(key := combine_hash(key, symbol), 0)
                roles[key] = roles.get(key, 0) & other_role_mask | role << shift


def compute_marker_mask(kinds: Collection[str]) -> int:
    """Return a bit for each of `kinds` that is a kind of marker."""
    return sum(1 << index for index, kind in enumerate(MARKER_KINDS) if kind in kinds)


def _to_keys(values: Iterable[int]) -> KeyArray:
    return np.array(list(values), np.int64)
