"""The rescoring kernels, compared with exhaustive enumeration of the graph's paths."""

from itertools import pairwise
from math import exp, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slu_stream.decoders.crf import rescoring
from slu_stream.lexicon.matching import NO_VALUE
from slu_stream.text.bigrams import BOUNDARY_KEY
from slu_stream.training.bigrams import WittenBell, fit_bigrams
from tests.graph.graphs import build_graph, get_token_keys, iter_paths
from tests.lexicon.gazetteers import find_matches, find_reference_matches, get_match_arcs, get_subpaths
from tests.support.kernels import wrap_arena_kernel

SENTENCES = [
    get_token_keys(text) for text in ["trains to madrid", "trains to york", "to madrid", "two trains"]
]
GRAPH_WEIGHT, LANGUAGE_MODEL_WEIGHT, WORD_BONUS, LEXICON_LOG_FLOOR = 0.9, 0.6, 1.5, -3.0
RESCORING_WEIGHTS = np.array(
    [GRAPH_WEIGHT, LANGUAGE_MODEL_WEIGHT, WORD_BONUS, LEXICON_LOG_FLOOR, 0], np.float32
)
BIGRAMS = fit_bigrams(SENTENCES, False)._replace(rescoring_weights=RESCORING_WEIGHTS).build_indexes()
REFERENCE_BIGRAMS = WittenBell(SENTENCES, BOUNDARY_KEY, lambda word: 1 / 3_000)
PHRASES = [("new york", 0, 0), ("vigo", 0, 1), ("to madrid", 1, NO_VALUE), ("to to two", 1, NO_VALUE)]

word_strategy = st.sampled_from(["trains", "to", "two", "madrid", "new york", "york", "vigo", "zyx"])
nbest_strategy = st.lists(
    st.lists(word_strategy, min_size=1, max_size=4).map(" ".join), min_size=1, max_size=4
)
run_rescoring, run_match_posteriors, run_path_search = map(
    wrap_arena_kernel,
    (rescoring.compute_posteriors, rescoring.compute_match_posteriors, rescoring.find_best_path),
)


def compute_path_posteriors(graph):
    """Return the reference posterior of each path, keyed by its arc indices."""
    lexicon_arcs = {
        arc for run, _, value in find_reference_matches(graph, PHRASES) if value != NO_VALUE for arc in run
    }

    def compute_path_weight(path):
        keys = [BOUNDARY_KEY, *graph.arcs["key"][path].tolist(), BOUNDARY_KEY]
        log_probabilities = [
            log(REFERENCE_BIGRAMS.compute_bigram_probability(*pair)) for pair in pairwise(keys)
        ]
        log_probabilities = [
            max(score, LEXICON_LOG_FLOOR) if arc in lexicon_arcs else score
            for score, arc in zip(log_probabilities, [*path, None])
        ]
        log_graph_weight = sum(map(log, graph.arcs["weight"][path]))
        return exp(
            LANGUAGE_MODEL_WEIGHT * sum(log_probabilities)
            + GRAPH_WEIGHT * log_graph_weight
            + WORD_BONUS * len(path)
        )

    weights = {tuple(path): compute_path_weight(path) for path in iter_paths(graph)}
    return {path: value / sum(weights.values()) for path, value in weights.items()}


def decode_best_keys(nbest, phrases=()):
    """Return the word keys of the best path, with no arc bonuses."""
    graph = build_graph(nbest)
    posterior = run_rescoring(BIGRAMS, graph, find_matches(graph, phrases))
    return graph.arcs["key"][
        run_path_search(graph, posterior, np.zeros(len(graph.arcs), np.float32))
    ].tolist()


@settings(max_examples=80)
@given(nbest_strategy)
def test_arc_and_match_posteriors_equal_sums_over_paths(nbest):
    graph = build_graph(nbest)
    matches, path_posteriors = find_matches(graph, PHRASES), compute_path_posteriors(graph)
    posterior = run_rescoring(BIGRAMS, graph, matches)

    def approximate_run_posterior(run):
        return pytest.approx(
            sum(probability for path, probability in path_posteriors.items() if run in get_subpaths(path)),
            abs=1e-4,
        )

    assert posterior.arc_posteriors[:-1].tolist() == [
        approximate_run_posterior((arc,)) for arc in range(len(graph.arcs))
    ]
    match_posteriors = run_match_posteriors(matches, posterior).tolist()
    assert match_posteriors == [
        approximate_run_posterior(get_match_arcs(matches, match_index)) for match_index in range(len(matches))
    ]


@settings(max_examples=80)
@given(nbest_strategy, st.integers(0, 9))
def test_best_path_maximises_log_posterior_plus_bonuses(nbest, seed):
    graph = build_graph(nbest)
    arc_bonuses = np.random.default_rng(seed).normal(0, 2, len(graph.arcs)).astype(np.float32)
    scores = {
        path: log(probability) + arc_bonuses[list(path)].sum()
        for path, probability in compute_path_posteriors(graph).items()
    }
    actual_path = run_path_search(
        graph, run_rescoring(BIGRAMS, graph, find_matches(graph, PHRASES)), arc_bonuses
    )
    assert scores[tuple(actual_path.tolist())] == pytest.approx(max(scores.values()), abs=1e-3)


def test_bigram_model_combines_words_from_several_hypotheses():
    assert decode_best_keys(["rains to madrid", "trains to mad"]) == get_token_keys("trains to madrid")


def test_lexicon_entry_outscores_higher_ranked_unknown_word():
    nbest = ["trains to figo", "trains to vigo"]
    assert (decode_best_keys(nbest), decode_best_keys(nbest, PHRASES)) == (
        get_token_keys(nbest[0]),
        get_token_keys(nbest[1]),
    )
