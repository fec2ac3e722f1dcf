"""Finds cue phrases in a token sequence, and detects possible cues in a word graph."""

import functools
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import compress, count
from typing import Literal, NamedTuple
from zlib import crc32

import msgspec
import numpy as np

from slu_protocol import Frame, Slot
from slu_stream.graph.turn import GraphBuilder, TurnGraphs
from slu_stream.graph.word_graph import get_incoming_arcs
from slu_stream.jit.arrays import KeyArray
from slu_stream.jit.boxes import Box, box_content
from slu_stream.jit.decorators import compile_for, jit_kernel
from slu_stream.jit.intrinsics import borrow_arrays
from slu_stream.languages.language import Cues
from slu_stream.text.keys import build_index, combine_hash, look_up_key
from slu_stream.text.tokeniser import Tokeniser

CueKind = Literal["negation", "correction", "conjunction"]
CUE_KINDS: tuple[CueKind, ...] = ("negation", "correction", "conjunction")
WordKeys = tuple[int, ...]

_GAP_MARK = "…"
"""Separates the two parts of a correction that encloses the rejected words: "not … but"."""
_MAX_GAP_TOKENS = 8
"""Set by hand: a short command in Chinese, where a token is a character."""


class Cue(NamedTuple):
    """Tokens `start:stop` are a cue. Spanish "no" is of two kinds, and a pause is of none.

    A two-part correction ("not Madrid but") has the further kind "rejection", and spans the rejected words.
    """

    start: int
    stop: int
    kinds: frozenset[str]


class CueConfig(msgspec.Struct, forbid_unknown_fields=True):
    """A model's cue lists, and the cues that its training examples use literally."""

    cues: Cues
    literal_cues: dict[str, list[WordKeys]]
    """For each intent, the cues that are ordinary words in it: alone, or with the word that follows, or
    with the `compute_slot_key` of the slot that follows.
    """


def compute_slot_key(slot_name: str) -> int:
    """Return the key that stands for any value of a slot in `CueConfig.literal_cues`."""
    return crc32(slot_name.encode())


def is_literal_cue(
    cue: Cue,
    words: list[int],
    frames: list[Frame],
    literal_cues: Mapping[str, set[WordKeys]],
    next_slot: Slot | None = None,
) -> bool:
    """Return whether the examples of any of the frames' intents use `cue` as an ordinary word.

    `next_slot` is the slot that starts directly after `cue`, if there is one.
    """
    cue_words = tuple(words[cue.start : cue.stop])
    next_word = words[cue.stop] if cue.stop < len(words) else 0
    deduplicated = tuple(dict.fromkeys(cue_words))  # "no no" is "no"
    variants = {cue_words, (*cue_words, next_word), deduplicated, (*deduplicated, next_word)}
    if next_slot and next_slot.value is not None:
        variants.add((*cue_words, compute_slot_key(next_slot.name)))
    return not all(variants.isdisjoint(literal_cues.get(frame.intent or "", ())) for frame in frames)


class CueFinder:
    """Matches a language's cue phrases against word keys."""

    def __init__(self, cues: Cues, tokeniser: Tokeniser) -> None:
        def tokenise_phrases(phrases: list[str]) -> list[WordKeys]:
            return list(filter(None, tokeniser.tokenise_phrases(phrases).to_tuples()))

        kinds: dict[WordKeys, set[str]] = defaultdict(set)
        for kind in CUE_KINDS:
            for words in tokenise_phrases([text for text in getattr(cues, kind) if _GAP_MARK not in text]):
                kinds[words].add(kind)
        self.negation_ends = {words[-1] for words in kinds if "negation" in kinds[words]}
        """The key of the last word of each negation."""
        self._closers_by_opener: dict[WordKeys, list[WordKeys]] = defaultdict(list)
        for text in cues.correction:
            if len(parts := tokenise_phrases(text.split(_GAP_MARK))) == 2:
                self._closers_by_opener[parts[0]].append(parts[1])
        self.adversatives = {closer for closers in self._closers_by_opener.values() for closer in closers}
        """The second parts of those corrections. As conjunctions, they join no values: "all but the fan"."""
        kinds.update({words: set() for words in tokenise_phrases(cues.exceptions)})
        self._phrases_by_first_word: dict[int, list[tuple[WordKeys, frozenset[str]]]] = defaultdict(list)
        for words in sorted(kinds, key=len, reverse=True):
            self._phrases_by_first_word[words[0]].append((words, frozenset(kinds[words])))
        self.stop_words = {
            word
            for words in tokenise_phrases(cues.fillers + cues.politeness + cues.grammar)
            for word in words
        }
        """The keys of fillers, politeness words and function words."""

    def find_cues(self, words: list[int]) -> list[Cue]:
        """Return the leftmost-longest matches. Adjacent cues of one kind ("no, sorry") are merged."""
        cues: list[Cue] = []
        next_start = 0
        for index in compress(count(), map(self._phrases_by_first_word.__contains__, words)):
            for phrase, kinds in self._phrases_by_first_word[words[index]] if index >= next_start else ():
                if tuple(words[index : index + len(phrase)]) == phrase:
                    next_start = index + len(phrase)
                    if closer_stop := self._find_closer_stop(phrase, words, next_start):
                        next_start, kinds = closer_stop, frozenset({"correction", "rejection"})
                    if cues and cues[-1].stop == index and (shared_kinds := cues[-1].kinds & kinds):
                        cues[-1] = Cue(cues[-1].start, next_start, shared_kinds)
                    elif kinds:
                        cues.append(Cue(index, next_start, kinds))
                    break
        return cues

    def _find_closer_stop(self, opener: WordKeys, words: list[int], gap_start: int) -> int | None:
        """Return the end of the two-part correction that the cue `opener` starts, or None."""
        for closer in self._closers_by_opener.get(opener, ()):
            for index in range(gap_start + 1, gap_start + _MAX_GAP_TOKENS + 1):
                is_closer = tuple(words[index : index + len(closer)]) == closer
                has_repair = index + len(closer) < len(words)
                if is_closer and has_repair and not self.stop_words.issuperset(words[gap_start:index]):
                    return index + len(closer)
        return None


class _CueIndex(NamedTuple):
    """A hash index of the last two words of each cue, numbered in the order conjunctions, corrections,
    negations.
    """

    key_index: KeyArray
    first_correction: int
    first_negation: int


def build_cue_detector(cues: Cues, builder: GraphBuilder) -> Callable[[Box[TurnGraphs]], tuple[bool, int]]:
    """Return a compiled test of a word graph, which lets turns without cues skip clause splitting."""
    suffix_keys = [
        [
            words[0] if len(words) == 1 else combine_hash(*words[-2:])
            for words in builder.tokeniser.tokenise_phrases(getattr(cues, kind)).to_tuples()
            if words
        ]
        for kind in ("conjunction", "correction", "negation")
    ]
    index = build_index(np.array([key for keys in suffix_keys for key in keys], np.int64))
    cue_index = box_content(_CueIndex(index, len(suffix_keys[0]), len(suffix_keys[0]) + len(suffix_keys[1])))
    return functools.partial(compile_for(_detect_cues, cue_index, builder.create_graphs()), cue_index)


@jit_kernel
def _detect_cues(boxed: Box[_CueIndex], graphs: Box[TurnGraphs]) -> tuple[bool, int]:
    """Return whether the graph may have a cue, and the key of its most probable last word."""
    cue_index, graph = borrow_arrays(boxed.content), borrow_arrays(graphs.content.full)
    has_cue, last_word_key, mass = False, 0, 0.0
    for arc in graph.arcs:
        is_last = arc.target == len(graph.arc_offsets) - 2
        # Only a negation matters at the very start of a turn, and a conjunction not yet at its end.
        min_index = cue_index.first_correction if is_last else 0
        has_cue = has_cue or look_up_key(cue_index.key_index, arc.key) >= (
            min_index if arc.source else cue_index.first_negation
        )
        for previous_arc in get_incoming_arcs(graph.arc_offsets, arc.source):
            has_cue = (
                has_cue
                or look_up_key(cue_index.key_index, combine_hash(graph.arcs[previous_arc].key, arc.key))
                >= min_index
            )
        if is_last and arc.mass > mass:
            last_word_key, mass = arc.key, arc.mass
    return has_cue, last_word_key
