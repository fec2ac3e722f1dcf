"""Training of the translator: extraction of the phrase pairs that are consistent with the word alignment, and
a bigram model of the target language.
"""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from math import log

import numpy as np

from slu_stream.decoders.translation.search import (
    ALIGNED_WORD,
    LANGUAGE_MODEL_WEIGHT,
    MAX_PHRASE_LENGTH,
    PHRASE_OPTION,
    TargetLanguage,
    TranslatorModel,
)
from slu_stream.text.bigrams import score_bigram
from slu_stream.text.keys import SparseRows, hash_phrase
from slu_stream.training.bigrams import fit_bigrams
from slu_stream.training.porting.parallel import AlignedPair
from slu_stream.training.spans import TokenisedSentence

_LINK_THRESHOLD = 0.4
"""The alignment posterior above which two words are linked."""
_MAX_OPTIONS_PER_PHRASE = 5
_WORD_BONUS = 1.6
"""Score per target word. It offsets the bigram model's bias towards short output."""
_BACKWARD_WEIGHT = 0.5
"""The weight of log P(source | target), relative to log P(target | source)."""
_NAME_PSEUDOCOUNT = 3
"""The count added to the phrase pair that translates a name as itself."""

_Words = tuple[int, ...]
_Links = tuple[tuple[int, int], ...]
"""For each target word, the offsets of the first and last source word that it is aligned with."""


def fit_translator(
    pairs: list[AlignedPair], names: list[TokenisedSentence], translation_count: int, unique: bool
) -> TranslatorModel:
    """Fit a translator from the sources of `pairs` to their targets. `names` translate as themselves."""
    counts = Counter[tuple[_Words, _Words]]()
    links: dict[tuple[_Words, _Words], _Links] = {}
    for source, target_words, phrase_links in (
        phrase for pair in pairs for phrase in _extract_phrase_pairs(pair)
    ):
        counts[source, target_words] += 1
        links.setdefault((source, target_words), phrase_links)
    for name in (tuple(name.keys) for name in names if 0 < len(name.keys) <= MAX_PHRASE_LENGTH):
        counts[name, name] += _NAME_PSEUDOCOUNT
        links[name, name] = tuple((index, index) for index in range(len(name)))

    sentences = [pair.target for pair in pairs] + names
    target = _build_target_language(sentences)
    word_indices = {key: index for index, key in enumerate(target.keys.tolist())}
    option_keys, options = [], []
    aligned_words: list[tuple[int, int, int]] = []
    for source, candidates in _score_phrase_pairs(counts, target).items():
        key = hash_phrase(np.array(source, np.int64))
        for score, target_words in sorted(candidates, reverse=True)[:_MAX_OPTIONS_PER_PHRASE]:
            option_keys.append(key)
            options.append((len(aligned_words), len(aligned_words) + len(target_words), score))
            aligned_words += [
                (word_indices[word], *source_range)
                for word, source_range in zip(target_words, links[source, target_words])
            ]
    phrases = SparseRows.group_by_key(np.array(option_keys, np.int64), np.array(options, PHRASE_OPTION))
    return TranslatorModel(phrases, np.array(aligned_words, ALIGNED_WORD), target, translation_count, unique)


def _extract_phrase_pairs(pair: AlignedPair) -> Iterator[tuple[_Words, _Words, _Links]]:
    """Yield (source words, target words, links) for each source span whose links all fall in a target span
    that has no other links. An unlinked source word is paired with the empty phrase.
    """
    source, target, linked = pair.source.keys, pair.target.keys, pair.links > _LINK_THRESHOLD
    targets_by_source = [np.flatnonzero(row).tolist() for row in linked]
    sources_by_target = [np.flatnonzero(column).tolist() for column in linked.T]
    for start in range(len(source)):
        linked_targets: list[int] = []
        for stop in range(start + 1, min(start + MAX_PHRASE_LENGTH, len(source)) + 1):
            linked_targets += targets_by_source[stop - 1]
            if not linked_targets:
                if stop == start + 1:
                    yield (source[start],), (), ()
                continue
            first, last = min(linked_targets), max(linked_targets)
            if all(
                start <= source_index < stop
                for index in range(first, last + 1)
                for source_index in sources_by_target[index]
            ):
                # An unlinked target word, such as an article, is attached to the word after it.
                for target_start in (
                    (first, first - 1) if first and not sources_by_target[first - 1] else (first,)
                ):
                    if last - target_start < MAX_PHRASE_LENGTH:
                        source_groups = (
                            next(filter(None, sources_by_target[index : last + 1]))
                            for index in range(target_start, last + 1)
                        )
                        phrase_links = tuple(
                            (sources[0] - start, sources[-1] - start) for sources in source_groups
                        )
                        yield tuple(source[start:stop]), tuple(target[target_start : last + 1]), phrase_links


def _score_phrase_pairs(
    counts: Counter[tuple[_Words, _Words]], target: TargetLanguage
) -> dict[_Words, list[tuple[float, _Words]]]:
    """Return the (score, target words) candidates of each source phrase.

    A score combines the log probabilities of both directions, discounted for rare phrases, with the internal
    bigrams. Pairs seen once are dropped if the source has more than two words.
    """
    source_counts, target_counts = Counter[_Words](), Counter[_Words]()
    for (source, target_words), count in counts.items():
        source_counts[source] += count
        target_counts[target_words] += count
    bigram = functools.cache(functools.partial(score_bigram, target.bigrams.build_indexes()))

    candidates = defaultdict(list)
    for (source, target_words), count in counts.items():
        if count > 1 or len(source) <= 2:
            forward_score = log(count / (source_counts[source] + 1))
            backward_score = log(count / (target_counts[target_words] + 1))
            translation_score = forward_score + _BACKWARD_WEIGHT * backward_score
            bigram_score = sum(bigram(*pair) for pair in pairwise(target_words))
            language_model_score = LANGUAGE_MODEL_WEIGHT * bigram_score + _WORD_BONUS * len(target_words)
            candidates[source].append((translation_score + language_model_score, target_words))
    return candidates


def _build_target_language(sentences: list[TokenisedSentence]) -> TargetLanguage:
    """Build the vocabulary and bigram model of `sentences`. A word keeps the spelling from the first sentence
    that contains it.
    """
    surface_forms = {
        key: word[:100]
        for sentence in reversed(sentences)
        for key, word in zip(sentence.keys, sentence.get_token_texts())
    }
    chars = np.frombuffer("".join(surface_forms.values()).encode("utf-32"), np.uint32)[1:].copy()
    starts = np.cumsum([0, *map(len, surface_forms.values())], dtype=np.int32)
    bigrams = fit_bigrams([sentence.keys for sentence in sentences], from_logs=False)
    return TargetLanguage(np.array(list(surface_forms), np.int64), chars, starts, bigrams)
