"""Encoding of a `DialogueContext` as the arrays that the CRF kernels take."""

import functools
from collections.abc import Collection, Mapping
from typing import NamedTuple
from zlib import crc32

import numpy as np

from slu_protocol import SystemFrame
from slu_stream.context import DialogueContext
from slu_stream.decoders.interface import compute_context_bias
from slu_stream.jit.arrays import FloatArray, KeyArray
from slu_stream.jit.boxes import Box, box_content
from slu_stream.jit.decorators import compile_for, jit_kernel
from slu_stream.lexicon.matching import GAZETTEER_ENTRY, build_empty_gazetteer, build_gazetteer
from slu_stream.text.keys import SparseTable
from slu_stream.text.tokeniser import TokenisedPhrases

CONTEXT_VALUE_INDEX = 1 << 30
"""The value index of every entry of a context lexicon; the linker finds the actual value later."""


class ContextFeatures(NamedTuple):
    """The dialogue context as the kernels read it."""

    system_feature_keys: KeyArray
    """The classifier features of the system's last act."""
    requested_slot_keys: KeyArray
    """The keys of the requested slots that the tagger has request attributes for."""
    gazetteer: SparseTable
    """The entries of the context's lexicons."""
    class_bias: FloatArray
    """[class_count], or empty: the offset to each class's unnormalised log probability, in nats."""
    is_class_excluded: FloatArray
    """[class_count], or empty: 1 if the class cannot be selected. It still keeps its probability."""


class ContextEncoder:
    """Builds the `ContextFeatures` of dialogue contexts for one model."""

    def __init__(
        self, classes: list[list[str]], group_by_lexicon: dict[str, int], answer_slots: Collection[str]
    ) -> None:
        self._classes, self._group_by_lexicon = classes, group_by_lexicon
        self._answer_slots, self._empty_keys = frozenset(answer_slots), np.empty(0, np.int64)
        self._empty_gazetteer = box_content(build_empty_gazetteer())
        self._empty_array = np.empty(0, np.float32)
        self._get_exclusion_mask = functools.lru_cache(256)(self._build_exclusion_mask)
        self._box_features = compile_for(
            _box_context_features,
            self._empty_keys,
            self._empty_keys,
            self._empty_gazetteer,
            self._empty_array,
            self._empty_array,
        )
        self.empty_context = self._box_features(
            self._empty_keys, self._empty_keys, self._empty_gazetteer, self._empty_array, self._empty_array
        )

    def encode_context(
        self, context: DialogueContext, excluded_intents: Collection[str | None] | None = None
    ) -> Box[ContextFeatures]:
        """Return the features of `context`, and cache its lexicons' gazetteer on it.

        If `excluded_intents` is given, each class that has no other intents is excluded. That always covers
        the out-of-scope class, even if the collection is empty.
        """
        has_bias = context.expect or context.allow is not None
        if not (context.system or context.lexicons or has_bias or excluded_intents is not None):
            return self.empty_context
        if context.lexicon_cache is None:
            phrases_by_group = {
                self._group_by_lexicon[name]: lexicon.phrases
                for name, lexicon in context.lexicons.items()
                if name in self._group_by_lexicon
            }
            context.lexicon_cache = (
                box_content(build_context_gazetteer(phrases_by_group))
                if phrases_by_group
                else self._empty_gazetteer
            )
        class_bias = exclusion_mask = self._empty_array
        if has_bias:
            class_bias = np.array(
                [compute_context_bias(intents, context.expect, context.allow) for intents in self._classes],
                np.float32,
            )
        if excluded_intents is not None:
            exclusion_mask = self._get_exclusion_mask(frozenset(excluded_intents))
        requested_slot_keys = self._empty_keys
        if context.system and self._answer_slots:
            requested_slot_keys = extract_requested_slot_keys(context.system, self._answer_slots)
        return self._box_features(
            extract_system_features(context.system),
            requested_slot_keys,
            context.lexicon_cache,
            class_bias,
            exclusion_mask,
        )

    def _build_exclusion_mask(self, excluded_intents: frozenset[str | None]) -> FloatArray:
        return np.array([excluded_intents.issuperset(intents) for intents in self._classes], np.float32)


def extract_system_features(system_frames: list[SystemFrame]) -> KeyArray:
    """Return the distinct CRC-32 keys of each intent, (intent, slot) and (slot, value) of `system_frames`."""
    feature_names = []
    for frame in system_frames:
        feature_names.append(f"{frame.intent}")
        for slot in frame.slots:
            feature_names += [f"{frame.intent}\0{slot.name}", f"\0{slot.name}\0{slot.value}"]
    return np.array([crc32(name.encode(errors="replace")) for name in dict.fromkeys(feature_names)], np.int64)


def extract_requested_slot_keys(system_frames: list[SystemFrame], answer_slots: Collection[str]) -> KeyArray:
    """Return the sorted CRC-32 keys of the `answer_slots` that have no value in `system_frames`."""
    keys = {
        crc32(slot.name.encode(errors="replace"))
        for frame in system_frames
        for slot in frame.slots
        if slot.value is None and slot.name in answer_slots
    }
    return np.array(sorted(keys), np.int64)


def build_context_gazetteer(phrases_by_group: Mapping[int, TokenisedPhrases]) -> SparseTable:
    """Return a gazetteer of the phrases of each group, all with the value `CONTEXT_VALUE_INDEX`."""
    if not phrases_by_group:
        return build_empty_gazetteer()
    word_keys = np.concatenate([phrases.words for phrases in phrases_by_group.values()])
    starts = np.cumsum(
        np.concatenate([[0], *(np.diff(phrases.starts) for phrases in phrases_by_group.values())]),
        dtype=np.int32,
    )
    groups = np.repeat(
        np.array(list(phrases_by_group), np.int32),
        [len(phrases.keys) for phrases in phrases_by_group.values()],
    )
    return build_gazetteer(
        word_keys, starts, groups, np.full(len(groups), CONTEXT_VALUE_INDEX, np.int32)
    ).build_table(GAZETTEER_ENTRY)


@jit_kernel
def _box_context_features(
    system_feature_keys: KeyArray,
    requested_slot_keys: KeyArray,
    boxed_gazetteer: Box[SparseTable],
    class_bias: FloatArray,
    is_class_excluded: FloatArray,
) -> Box[ContextFeatures]:
    return Box(
        ContextFeatures(
            system_feature_keys, requested_slot_keys, boxed_gazetteer.content, class_bias, is_class_excluded
        )
    )
