"""Estimation of bigram models with Witten-Bell smoothing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from math import log

import numpy as np

from slu_stream.text.bigrams import BOUNDARY_KEY, BigramModel
from slu_stream.text.keys import combine_hash

_BACKGROUND_VOCABULARY_SIZE = 3_000
# `decoders/crf/rescoring.py` names the indices.
_RESCORING_WEIGHTS = [1.0, 0.6, 1.5, -5.0, 0.5]
_RESCORING_WEIGHTS_FOR_LOGS = [0.7, 0.0, 0.0, -5.0, 0.5]


class WittenBell[Symbol: Hashable]:
    """P(w | h) = (count(h, w) + types(h) · P(w)) / (count(h) + types(h)), where types(h) is the number of
    distinct successors of h.

    P(w) is interpolated with `background` in the same way. `boundary` is the symbol for both the start and
    the end of a sequence.
    """

    def __init__(
        self, sequences: Iterable[Sequence[Symbol]], boundary: Symbol, background: Callable[[Symbol], float]
    ) -> None:
        self._background = background
        self.successors: dict[Symbol, Counter[Symbol]] = defaultdict(Counter)
        self.counts: Counter[Symbol] = Counter()
        for sequence in sequences:
            for history, symbol in pairwise([boundary, *sequence, boundary]):
                self.successors[history][symbol] += 1
                self.counts[symbol] += 1
        self._total = self.counts.total() + len(self.counts)
        self._totals = {history: counts.total() + len(counts) for history, counts in self.successors.items()}
        self.background_weight = len(self.counts) / self._total
        """The probability mass of P(w) that goes to `background`."""

    def compute_unigram_probability(self, symbol: Symbol) -> float:
        return self.counts[symbol] / self._total + self.background_weight * self._background(symbol)

    def compute_backoff_weight(self, history: Symbol) -> float:
        return len(self.successors[history]) / self._totals[history] if history in self._totals else 1.0

    def compute_bigram_probability(self, history: Symbol, symbol: Symbol) -> float:
        discounted = (
            self.successors[history][symbol] / self._totals[history] if history in self._totals else 0.0
        )
        return discounted + self.compute_backoff_weight(history) * self.compute_unigram_probability(symbol)


def fit_bigrams(sentences: list[list[int]], from_logs: bool) -> BigramModel:
    """Fit a bigram model to `sentences` of word keys.

    With `from_logs` it gets no weight in rescoring. Logged n-best lists teach the intent and value
    classifiers the recogniser's own errors, and a bigram model would only hide rare values from them.
    """
    model = WittenBell(sentences, BOUNDARY_KEY, lambda word: 1 / _BACKGROUND_VOCABULARY_SIZE)
    words = list(model.counts)
    pairs = [(word, successor) for word in words for successor in model.successors[word]]
    return BigramModel(
        np.array(words, np.int64),
        np.log(
            [
                *map(model.compute_unigram_probability, words),
                model.background_weight / _BACKGROUND_VOCABULARY_SIZE,
            ],
            dtype=np.float32,
        ),
        np.log([*map(model.compute_backoff_weight, words), 1.0], dtype=np.float32),
        np.array([combine_hash(*pair) for pair in pairs], np.int64),
        np.array([log(model.compute_bigram_probability(*pair)) for pair in pairs], np.float32),
        np.array(_RESCORING_WEIGHTS_FOR_LOGS if from_logs else _RESCORING_WEIGHTS, np.float32),
    )
