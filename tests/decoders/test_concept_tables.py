from itertools import pairwise
from math import exp
from types import SimpleNamespace

import pytest

from slu_stream.formats.domain_file import read_domain
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.concepts.fit import fit_concept_model
from slu_stream.training.concepts.word_models import _END_PROBABILITY, _UNKNOWN_WORD_COUNT
from slu_stream.training.labelling import label_examples
from tests.decoders.paper import END, START, SemanticModel
from tests.graph.graphs import get_token_keys

DOMAIN = """
intents:
  timetable:
    examples:
      - <good morning>(greeting) <train times>(timetable)
      - <good good day>(greeting) <times>(timetable)
      - <train times>(timetable) <morning>(greeting)
      - <times>(timetable)
"""
PHRASES = {
    "greeting": ["good morning", "good good day", "morning"],
    "timetable": ["train times", "times", "train times", "times"],
}
SEQUENCES = [["greeting", "timetable"], ["greeting", "timetable"], ["timetable", "greeting"], ["timetable"]]
(UNKNOWN,) = get_token_keys("xanadu")


def compute_witten_bell(sequences, background, history, symbol):
    def interpolate_counts(observed, lower_order):
        return (
            (observed.count(symbol) + len(set(observed)) * lower_order) / (len(observed) + len(set(observed)))
            if observed
            else lower_order
        )

    pairs = [pair for sequence in sequences for pair in pairwise([START, *sequence, END])]
    unigram = interpolate_counts([after for _, after in pairs], background)
    return interpolate_counts([after for before, after in pairs if before == history], unigram)


@pytest.fixture(scope="module")
def small_model(tmp_path_factory):
    """A model of the examples alone, without augmentation, and the index of each of its concepts."""
    path = tmp_path_factory.mktemp("domain") / "domain.yaml"
    path.write_text(DOMAIN)
    domain, tokeniser = read_domain(path), Tokeniser("en")
    decoder, labels = fit_concept_model(label_examples(domain, tokeniser), domain, tokeniser)
    data = SimpleNamespace(decoder=decoder, schema=SimpleNamespace(labels=labels))
    return SemanticModel(data.decoder), {label.concept: n for n, label in enumerate(data.schema.labels)}


@pytest.mark.parametrize("concept", PHRASES)
def test_stored_word_bigrams_match_witten_bell(small_model, concept):
    model, concept_indices = small_model
    phrases, words = list(map(get_token_keys, PHRASES[concept])), [*model.vocabulary, UNKNOWN]
    for history in [START, *words]:
        # A concept is never empty, so no table holds P(end | start).
        for word in words if history == START else [*words, END]:
            background = _END_PROBABILITY if word == END else exp(model.score_background(word))
            expected = compute_witten_bell(phrases, background, history, word)
            assert exp(model.score_word(concept_indices[concept], history, word)) == pytest.approx(
                expected, rel=1e-4
            )


def test_stored_concept_bigrams_match_witten_bell(small_model):
    model, concept_indices = small_model
    concept_indices = concept_indices | {START: START, END: END}
    for before in [START, *PHRASES]:
        for after in [*PHRASES, END]:
            expected = compute_witten_bell(SEQUENCES, 1 / 3, before, after)
            assert exp(
                model.score_transition(concept_indices[before], concept_indices[after])
            ) == pytest.approx(expected, rel=1e-4)


def test_successor_probabilities_sum_to_one(concept_model):
    model = SemanticModel(concept_model.data.decoder)
    for concept in model.concepts:
        following = [exp(model.score_transition(concept, after)) for after in [*model.concepts, END]]
        assert sum(following) == pytest.approx(1, abs=1e-4)
        for history in get_token_keys("to the xanadu"):
            vocabulary_mass = sum(
                exp(model.score_word(concept, history, word)) for word in [*model.vocabulary, END]
            )
            unknown_mass = _UNKNOWN_WORD_COUNT * exp(model.score_word(concept, history, UNKNOWN))
            assert vocabulary_mass + unknown_mass == pytest.approx(1, abs=1e-4)
