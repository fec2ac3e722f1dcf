"""The compiled Viterbi and marginals, compared with crfsuite's own tagger on the same weights."""

import random

import numpy as np
import pycrfsuite
import pytest

from slu_stream.decoders.crf.attributes import TokenAttributes
from slu_stream.decoders.crf.emissions import add_attribute_emission_scores, allocate_emissions
from slu_stream.decoders.crf.tagger import decode_tags
from slu_stream.jit.decorators import jit_internal
from slu_stream.training.crf.tagger import TaggerSequence, build_tagger_model, run_crfsuite
from tests.support.kernels import wrap_arena_kernel

LABEL_COUNT = 4
TAG_COUNT = 2 * LABEL_COUNT
UNKNOWN_ATTRIBUTE_KEY = -12345


@wrap_arena_kernel
@jit_internal
def tag_attributes(arena, tagger, attributes, turn_class):
    emissions = allocate_emissions(arena, tagger.weights, len(attributes.counts))
    add_attribute_emission_scores(arena, tagger.weights, attributes, emissions)
    return decode_tags(arena, tagger, emissions, turn_class)


def generate_noisy_sentence(rng):
    """Return (attribute keys by word, tags). Noise makes transitions matter, and marginals uncertain."""
    tags = []
    while len(tags) < rng.randint(1, 12):
        label = rng.randrange(LABEL_COUNT)
        tags += [2 * label] + [2 * label + 1] * (rng.randrange(3) if label else 0)
    noisy_keys = [
        10 * (tag_index if rng.random() < 0.6 else rng.randrange(TAG_COUNT)) + rng.randrange(3)
        for tag_index in tags
    ]
    return [[noisy_key, *rng.sample(range(1000, 1020), rng.randrange(3))] for noisy_key in noisy_keys], tags


def build_attributes(words):
    keys = np.array([word + [0] * (4 - len(word)) for word in words], np.int64)
    return TokenAttributes(keys, np.array([len(word) for word in words], np.int32), keys[:, 0].copy())


@pytest.fixture(scope="module")
def crfsuite_fit(tmp_path_factory):
    rng, directory = random.Random(0), tmp_path_factory.mktemp("crfsuite")
    sequences = [
        TaggerSequence(np.concatenate(words), build_attributes(words).counts, np.array(tags, np.int32), 0, [])
        for words, tags in (generate_noisy_sentence(rng) for _ in range(300))
    ]
    keys, weights = run_crfsuite(sequences, TAG_COUNT, directory)
    oracle = pycrfsuite.Tagger()
    oracle.open(str(directory / "l2sgd.crfsuite"))
    return keys, weights["l2sgd"], oracle


@pytest.fixture(scope="module")
def tagger_factory(crfsuite_fit):
    keys, weights, oracle = crfsuite_fit

    def build_tagger(beam=1e9, classes=None):
        # crfsuite has only the tags of its training data, which never include tag 1.
        classes = classes or [list(map(int, oracle.labels()))]
        allowed = np.array([np.isin(range(TAG_COUNT), tags) for tags in classes], np.int32)
        return (
            build_tagger_model(keys, weights, allowed)
            ._replace(beam=beam)
            .prepare_for_inference(len(classes), LABEL_COUNT)
        )

    return build_tagger


@pytest.fixture(scope="module")
def reference_cases(crfsuite_fit):
    """(attribute keys by word, crfsuite's tags, its marginals by word and tag) of each test sentence."""
    keys, _, oracle = crfsuite_fit
    name_by_key = {key: str(index) for index, key in enumerate(keys.tolist())}
    rng, results = random.Random(1), []
    sentences = [generate_noisy_sentence(rng)[0] for _ in range(200)]
    sentences.append([word for sentence in sentences for word in sentence][:400])
    for words in sentences:
        words = [[*word, UNKNOWN_ATTRIBUTE_KEY] for word in words]
        tags = list(
            map(int, oracle.tag([[name_by_key.get(key, "unseen") for key in word] for word in words]))
        )
        marginals = [
            {int(tag_index): oracle.marginal(tag_index, position) for tag_index in oracle.labels()}
            for position in range(len(words))
        ]
        results.append((words, tags, marginals))
    return results


def test_unpruned_viterbi_matches_crfsuite(tagger_factory, reference_cases):
    tagger = tagger_factory()
    for words, tags, _ in reference_cases:
        assert tag_attributes(tagger, build_attributes(words), 0).tags.tolist() == tags
    assert len({tag_index for _, tags, _ in reference_cases for tag_index in tags}) == TAG_COUNT - 1


def test_tag_confidence_is_marginal_minus_span_continuation_marginal(tagger_factory, reference_cases):
    tagger, uncertain_count = tagger_factory(), 0
    for words, tags, marginals in reference_cases:
        expected = [marginal[tag_index] for tag_index, marginal in zip(tags, marginals)]
        for position in range(len(tags) - 1):
            if tags[position + 1] != tags[position] | 1:
                expected[position] = max(
                    expected[position] - marginals[position + 1].get(tags[position] | 1, 0), 0
                )
        # The tolerance covers the kernel's single precision and its approximate exponential.
        assert tag_attributes(tagger, build_attributes(words), 0).confidences.tolist() == pytest.approx(
            expected, abs=0.01
        )
        uncertain_count += sum(0.2 < marginal < 0.8 for marginal in expected)
    assert uncertain_count > 200


def test_default_beam_preserves_tags_and_narrow_beam_changes_them(
    crfsuite_fit, tagger_factory, reference_cases
):
    def count_changed_sentences(tagger):
        return sum(
            tag_attributes(tagger, build_attributes(words), 0).tags.tolist() != tags
            for words, tags, _ in reference_cases
        )

    default_beam = build_tagger_model(*crfsuite_fit[:2], np.ones((1, TAG_COUNT), np.int32)).beam
    assert (
        count_changed_sentences(tagger_factory(default_beam))
        == 0
        < count_changed_sentences(tagger_factory(0.01))
    )


def test_class_uses_only_its_allowed_tags(tagger_factory, reference_cases):
    classes = [[0], [0, 2, 3], [0, 4, 5, 6, 7]]
    tagger = tagger_factory(classes=classes)
    for class_index, allowed in enumerate(classes):
        predicted_tags = {
            tag_index
            for words, _, _ in reference_cases
            for tag_index in tag_attributes(tagger, build_attributes(words), class_index).tags.tolist()
        }
        assert predicted_tags == set(allowed)
