"""Word alignment, on corpora whose true links are known."""

from itertools import product

import numpy as np

from slu_stream.training.porting.alignment import align_words

VERBS = {"want": "quiero", "see": "veo", "have": "tengo"}
COLOURS = {"red": "bermejo", "green": "verde", "white": "blanco"}
NOUNS = {"car": "auto", "book": "libro", "dog": "perro"}
REORDERED = [
    ([verb, colour, noun], [VERBS[verb], NOUNS[noun], COLOURS[colour]])
    for verb, colour, noun in zip(VERBS, COLOURS, NOUNS)
]
CORPUS = [
    *(([verb, noun], [VERBS[verb], NOUNS[noun]]) for verb, noun in product(VERBS, NOUNS)),
    *(([verb, colour], [VERBS[verb], COLOURS[colour]]) for verb, colour in product(VERBS, COLOURS)),
    *((["please", noun], [NOUNS[noun]]) for noun in NOUNS),
    *REORDERED,
]


def test_reordered_words_are_aligned():
    for posteriors in align_words(CORPUS)[-len(REORDERED) :]:
        assert (posteriors > 0.5).tolist() == [[1, 0, 0], [0, 0, 1], [0, 1, 0]]


def test_untranslated_word_is_not_aligned():
    posteriors = align_words([*CORPUS, (["please", "see", "dog"], ["veo", "perro"])])[-1]
    assert posteriors.argmax(0).tolist() == [1, 2]


def test_repeated_word_is_aligned_by_position():
    pair = (["see", "dog", "see", "car"], ["veo", "perro", "veo", "auto"])
    assert align_words([*CORPUS, pair])[-1].argmax(0).tolist() == [0, 1, 2, 3]


def test_names_seen_once_are_aligned_as_cognates():
    pair = (["see", "barcelona", "madrid"], ["veo", "madrid", "barcelone"])
    assert align_words([*CORPUS, pair])[-1].argmax(0).tolist() == [0, 2, 1]


def test_posteriors_are_in_range_for_long_and_unbalanced_pairs():
    words = [f"w{number}" for number in range(100)]
    for posteriors in align_words([(words, words[::-1]), (["a"], words), (words, ["b"]), (["a"], ["b"])]):
        assert np.all((posteriors >= 0) & (posteriors <= 1.001))
