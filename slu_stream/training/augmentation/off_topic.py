"""Generates requests that are phrased like the domain's, but with real words of other topics.

A model with word vectors needs them, since to it off-topic speech is no longer a run of unknown words.
"""

from collections import defaultdict
from typing import NamedTuple

from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.training.augmentation.out_of_scope import (
    MIN_OUT_OF_SCOPE_EXAMPLES,
    compute_out_of_scope_count,
)
from slu_stream.training.augmentation.paraphrases import TARGET_SENTENCE_COUNT
from slu_stream.training.labelling import LabelledTurn

_GENERIC_WORD_THRESHOLDS = (0.2, 0.35, 0.5)
"""A word that this fraction of the intents use is generic, and is not replaced. One is sampled per sentence.
"""
_MIN_GENERIC_INTENT_COUNT = 4
_MIN_WORD_RANK, _MAX_WORD_RANK = 100, 10_000
"""The frequency ranks of replacement words. The most frequent words are skipped as function words."""
_MULTIPLIER_WITH_OUT_OF_SCOPE = 5
_MAX_SENTENCES = 1_500


class OffTopicSentence(NamedTuple):
    """A generated text, and the turn that it was generated from."""

    source_turn: LabelledTurn
    text: str


def generate_off_topic_sentences(
    turns: list[LabelledTurn],
    sentence_count: int,
    vocabulary: list[str],
    stop_words: set[int],
    generator: PseudowordGenerator,
) -> list[OffTopicSentence]:
    """Replace the intent-specific words of sampled `turns` with random words of `vocabulary`.

    `vocabulary` is sorted by descending frequency. `sentence_count` is the number of training sentences.
    """
    in_scope, intents_by_word = [turn for turn in turns if any(turn.intents)], defaultdict(set)
    for turn in in_scope:
        for key in turn.sentence.keys:
            intents_by_word[key].add(turn.intents)
    intent_count = len({turn.intents for turn in in_scope})
    replacements = vocabulary[_MIN_WORD_RANK:_MAX_WORD_RANK]
    if not (in_scope and replacements):
        return []
    # Out-of-scope examples show that rejection matters, and let its threshold be fitted.
    has_out_of_scope = sum(not turn.intents for turn in turns) >= MIN_OUT_OF_SCOPE_EXAMPLES
    if not has_out_of_scope and len(turns) > TARGET_SENTENCE_COUNT:
        return []  # so large a corpus has open-ended intents, and no example shows their limits
    count = min(
        compute_out_of_scope_count(sentence_count, intent_count)
        * (_MULTIPLIER_WITH_OUT_OF_SCOPE if has_out_of_scope else 1),
        _MAX_SENTENCES,
    )

    generated, rng = [], generator.rng
    for turn in rng.choices(in_scope, k=count):
        min_intent_count = max(rng.choice(_GENERIC_WORD_THRESHOLDS) * intent_count, _MIN_GENERIC_INTENT_COUNT)
        keep_mask = [
            key in stop_words or len(intents_by_word[key]) >= min_intent_count for key in turn.sentence.keys
        ]
        if keep_mask.count(False) >= 2:
            new_words = [
                word if keep else replacements[int(rng.random() ** 2 * len(replacements))]
                for word, keep in zip(turn.sentence.get_token_texts(), keep_mask)
            ]
            generated.append(OffTopicSentence(turn, generator.join_words(new_words)))
    return generated
