"""Reference implementation of section 5 of Calvo et al.: the concept decoder's oracle. Scores are logs."""

import functools
from collections import defaultdict
from itertools import pairwise
from math import inf, log

from slu_stream.decoders.concepts.stored import BACKOFF, FIRST, LAST, UNIGRAM
from slu_stream.text.keys import combine_hash

START, END = "start", "end"
compute_pair_key = functools.cache(combine_hash)


class SemanticModel:
    """The stored tables, read as P_c(word | previous) and P(concept | previous)."""

    def __init__(self, stored):
        self.stored = stored
        self.concepts = range(len(stored.model_by_concept))
        self.vocabulary = stored.words.keys.tolist()
        self._background = dict(zip(self.vocabulary, stored.background.tolist()))
        self._words = _index_by_key_and_model(stored.words)
        self._pairs = _index_by_key_and_model(stored.pairs)
        self._model_by_concept = stored.model_by_concept.tolist()
        self._oov_scores = stored.oov_scores.tolist()
        self._transitions = stored.transitions.tolist()

    def score_background(self, word):
        return self._background.get(word, float(self.stored.background[-1]))

    def score_word(self, concept, previous, word):
        model = self._model_by_concept[concept]
        before, after = (self._words.get((key, model), self._oov_scores[model]) for key in (previous, word))
        if word == END:
            return before[LAST]
        if previous == START:
            return self.score_background(word) + after[FIRST]
        bigram = self._pairs.get((compute_pair_key(previous, word), model))
        return self.score_background(word) + (bigram[0] if bigram else before[BACKOFF] + after[UNIGRAM])

    def score_transition(self, previous, concept):
        return self._transitions[-1 if previous == START else previous][-1 if concept == END else concept]


def _index_by_key_and_model(rows):
    return {
        (key, model): values
        for key, (start, stop) in zip(rows.keys.tolist(), pairwise(rows.starts))
        for model, *values in rows.entries[start:stop].tolist()
    }


def list_weighted_arcs(model, graph):
    arcs = graph.arcs[["source", "target", "key", "weight"]].tolist()
    return [(i, j, word, model.stored.graph_weight * log(weight)) for i, j, word, weight in arcs]


def build_concept_graph(model, graph):
    """The first stage: {(i, j, c): the best score of any words from node i to node j, as concept c}.

    M(i, j, q) = max over arcs a into j, and q', of M(i, src(a), q') · p(q', wd(a), q) · wt(a).
    The state q of a bigram model is its last word.
    """
    arcs, best = sorted(list_weighted_arcs(model, graph)), {}
    for c in model.concepts:
        for i in {source for source, *_ in arcs}:
            m = defaultdict(dict, {i: {START: 0.0}})
            for source, j, word, weight in arcs:
                for q, score in m[source].items():
                    m[j][word] = max(m[j].get(word, -inf), score + model.score_word(c, q, word) + weight)
            for j, states in m.items():
                if j > i and states:
                    best[i, j, c] = max(score + model.score_word(c, q, END) for q, score in states.items())
    return best


def compute_best_score(model, graph):
    """The second stage: the best path score in the graph of concepts, under the concept bigram model."""
    reached = defaultdict(dict, {0: {START: 0.0}})

    @functools.cache
    def score_entry(i, c):
        return max((score + model.score_transition(d, c) for d, score in reached[i].items()), default=-inf)

    for (i, j, c), score in sorted(build_concept_graph(model, graph).items()):
        reached[j][c] = max(reached[j].get(c, -inf), score_entry(i, c) + score)
    return score_entry(len(graph.arc_offsets) - 2, END)


def score_path(model, graph, segments):
    """Return the score of one path, given as (concept, arc indices) pairs."""
    arcs = list_weighted_arcs(model, graph)
    score = sum(model.score_transition(*pair) for pair in pairwise([START, *(c for c, _ in segments), END]))
    for concept, arc_indices in segments:
        words = [START, *(arcs[arc_index][2] for arc_index in arc_indices), END]
        score += sum(model.score_word(concept, *pair) for pair in pairwise(words))
        score += sum(arcs[arc_index][3] for arc_index in arc_indices)
    return score
