"""The compiled beam search, compared with exhaustive enumeration of a sentence's derivations."""

import random
from itertools import pairwise

import numpy as np
import pytest

from slu_stream.decoders.translation.search import (
    _PASS_THROUGH_SCORE,
    LANGUAGE_MODEL_WEIGHT,
    MAX_PHRASE_LENGTH,
    MAX_TRANSLATIONS,
    PASS_THROUGH,
    search_translations,
)
from slu_stream.text.bigrams import BOUNDARY_KEY, get_bigram_log_probability
from slu_stream.text.keys import get_row_range, hash_phrase, look_up_key
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.porting.parallel import align_pairs
from slu_stream.training.porting.phrases import fit_translator
from tests.support.kernels import wrap_inline_kernel

_call_log_probability = wrap_inline_kernel(get_bigram_log_probability)

CHOICES = {
    "le": ["el", "lo"],
    "prix": ["precio", "coste"],
    "pour": ["para", "a"],
    "train": ["tren"],
    "je": [""],
}
TOKENISER = Tokeniser("fr")
EXHAUSTIVE_BEAM_WIDTH = 3000


def sample_sentences(seed, count, words):
    rng = random.Random(seed)
    return [rng.choices(words, k=rng.randint(1, 4)) for _ in range(count)]


@pytest.fixture(scope="module")
def translator():
    rng = random.Random(0)
    texts = [
        (" ".join(words), " ".join(rng.choice(CHOICES[word]) for word in words))
        for words in sample_sentences(1, 150, list(CHOICES))
    ]
    return fit_translator(align_pairs(texts, TOKENISER, TOKENISER), [], 1, False).build_translator()


@pytest.fixture(scope="module")
def expected_derivations(translator):
    """Sentences, each with its (score, words) for every derivation, in descending order of score."""
    texts = (" ".join(words) for words in sample_sentences(2, 25, [*CHOICES, "zyx"]))
    keys = (TOKENISER.scan_text(text)["key"].copy() for text in texts)
    return [
        (words, sorted(enumerate_derivations(translator, words, BOUNDARY_KEY), reverse=True))
        for words in keys
    ]


def get_target_words(translator, option):
    entry = translator.phrases.entries[option]
    return tuple(
        translator.target.keys[translator.aligned_words["word"][entry["first"] : entry["stop"]]].tolist()
    )


def score_bigram(translator, earlier, word):
    model = translator.target.bigrams
    return LANGUAGE_MODEL_WEIGHT * _call_log_probability(
        model, earlier, look_up_key(model.words, earlier), word, look_up_key(model.words, word)
    )


def enumerate_derivations(translator, words, last):
    if not len(words):
        yield score_bigram(translator, last, BOUNDARY_KEY), ()
    for length in range(1, min(len(words), MAX_PHRASE_LENGTH) + 1):
        options = [
            (float(translator.phrases.entries[option]["score"]), get_target_words(translator, option))
            for option in get_row_range.py_func(translator.phrases, hash_phrase(words[:length]))
        ]
        if length == 1 and not options:
            options = [(_PASS_THROUGH_SCORE, (int(words[0]),))]
        for score, phrase in options:
            boundary_score = sum(score_bigram(translator, *pair) for pair in pairwise((last, *phrase[:1])))
            for suffix_score, suffix_words in enumerate_derivations(
                translator, words[length:], (last, *phrase)[-1]
            ):
                yield score + boundary_score + suffix_score, phrase + suffix_words


def run_search(translator, words, translation_count, unique):
    entries, counts = search_translations(translator._replace(unique=unique), words, translation_count)

    def trace_words(stop, rank):
        if not stop:
            return ()
        start, previous, option = entries[stop, rank][["start", "previous_rank", "option"]].tolist()
        phrase = (int(words[start]),) if option == PASS_THROUGH else get_target_words(translator, option)
        return trace_words(start, previous) + phrase

    return [(float(entries[-1, rank]["score"]), trace_words(len(words), rank)) for rank in range(counts[-1])]


def get_best_scores(translations):
    return {words: score for score, words in reversed(translations)}


def test_wide_beam_finds_every_derivation_in_score_order(translator, expected_derivations):
    assert any(len(get_best_scores(expected)) < len(expected) for _, expected in expected_derivations)
    for words, expected in expected_derivations:
        actual = run_search(translator, words, EXHAUSTIVE_BEAM_WIDTH, unique=False)
        assert np.allclose([score for score, _ in actual], [score for score, _ in expected], atol=1e-3)
        assert sorted(words for _, words in actual) == sorted(words for _, words in expected)


def test_unique_translations_keep_the_best_derivation_of_each(translator, expected_derivations):
    for words, expected in expected_derivations:
        actual = run_search(translator, words, EXHAUSTIVE_BEAM_WIDTH, unique=True)
        assert len(actual) == len(get_best_scores(actual))
        assert get_best_scores(actual) == pytest.approx(get_best_scores(expected), abs=1e-3)


@pytest.mark.parametrize("unique", [False, True])
@pytest.mark.parametrize("translation_count", [1, 5, MAX_TRANSLATIONS])
def test_narrow_beam_returns_valid_derivations_in_score_order(
    translator, expected_derivations, translation_count, unique
):
    for words, expected in expected_derivations:
        actual = run_search(translator, words, translation_count, unique)[:translation_count]
        assert len(actual) == min(translation_count, len(get_best_scores(expected) if unique else expected))
        assert [score for score, _ in actual] == sorted((score for score, _ in actual), reverse=True)
        assert actual[0][0] == pytest.approx(expected[0][0], abs=1e-3)
        for score, translation in actual:
            assert any(
                translation == expected_words and abs(score - expected_score) < 1e-3
                for expected_score, expected_words in expected
            )
