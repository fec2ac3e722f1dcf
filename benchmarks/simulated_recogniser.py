"""A simulated recogniser, which generates n-best lists from a transcript without audio."""

import heapq
import random
from collections import Counter
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from slu_protocol import Hypothesis

NBEST_SIZE = 10
_WORD_ERROR_PROBABILITY = 0.22
"""The probability that a word's first candidate is an error."""
_CORRECT_SECOND_PROBABILITY = 0.6
"""Given such an error, the probability that the second candidate is correct. Otherwise both are errors."""
_DELETION_PROBABILITY, _INSERTION_PROBABILITY = 0.15, 0.1
"""The probabilities that an error is a deletion or an insertion. The other errors are substitutions."""
_MEAN_COST_GAP_AFTER_ERROR, _MEAN_COST_GAP_AFTER_CORRECT = 1.0, 3.0
"""The mean of the second candidate's exponentially distributed cost, by whether the first is an error."""


class SimulatedRecogniser:
    """Corrupts each word independently, by deletion, insertion, or substitution of a similarly spelt word.

    The vocabulary is that of `texts`.
    """

    def __init__(self, texts: Iterable[str], seed: int = 0) -> None:
        counts = Counter(word for text in texts for word in text.split())
        self._vocabulary = [word for word, _ in counts.most_common()]
        self._neighbours: dict[str, list[str]] = {}
        self._rng = random.Random(seed)

    def generate_nbest(self, text: str) -> list[Hypothesis]:
        """Return the `NBEST_SIZE` lowest-cost hypotheses for `text`, each scored by its negated cost."""
        beam = [(0.0, "")]
        for candidates in map(self._sample_candidates, text.split()):
            extensions = (
                (cost + word_cost, f"{prefix} {words}")
                for cost, prefix in beam
                for word_cost, words in candidates
            )
            beam = heapq.nsmallest(NBEST_SIZE, extensions)
        return [Hypothesis(" ".join(prefix.split()), -cost) for cost, prefix in beam]

    def _sample_candidates(self, word: str) -> list[tuple[float, str]]:
        """Return the first and second candidates for `word`, as (cost, text) pairs."""
        rng = self._rng
        if rng.random() >= _WORD_ERROR_PROBABILITY:
            return [
                (0.0, word),
                (rng.expovariate(1 / _MEAN_COST_GAP_AFTER_CORRECT), self._sample_error(word)),
            ]
        second_candidate = word if rng.random() < _CORRECT_SECOND_PROBABILITY else self._sample_error(word)
        return [
            (0.0, self._sample_error(word)),
            (rng.expovariate(1 / _MEAN_COST_GAP_AFTER_ERROR), second_candidate),
        ]

    def _sample_error(self, word: str) -> str:
        """Return `word` deleted, followed by a frequent word, or replaced by a similarly spelt word."""
        draw = self._rng.random()
        if draw < _DELETION_PROBABILITY:
            return ""
        if draw < _DELETION_PROBABILITY + _INSERTION_PROBABILITY:
            return f"{word} {self._rng.choice(self._vocabulary[:20])}"
        if word not in self._neighbours:
            nearest = process.extract(word, self._vocabulary, scorer=fuzz.ratio, limit=5)
            self._neighbours[word] = [neighbour for neighbour, _, _ in nearest if neighbour != word]
        return self._rng.choice(self._neighbours[word])


def compute_word_error_rate(references: Sequence[str], hypotheses: Sequence[str]) -> float:
    """Return the word error rate of `hypotheses` against `references`, in percent."""
    error_count = sum(
        Levenshtein.distance(reference.split(), hypothesis.split())
        for reference, hypothesis in zip(references, hypotheses)
    )
    return 100 * error_count / sum(len(text.split()) for text in references)
