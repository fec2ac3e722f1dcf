"""Lexical similarity between a clause and an intent's examples, with words weighted by their rarity."""

from collections import Counter, defaultdict
from heapq import nlargest
from math import log, sqrt

from slu_stream.candidates.words.stored import IntentWords

_NEIGHBOUR_COUNT = 2


class ExampleIndex:
    """An inverted index of each intent's examples."""

    def __init__(self, intents: dict[str, IntentWords]) -> None:
        examples = [example for words in intents.values() for example in words.examples]
        example_counts = Counter(symbol for example in examples for symbol in example)
        self._unknown_weight = log(len(examples) + 1) + 1
        self._weights = {
            symbol: self._unknown_weight - log(count + 1) for symbol, count in example_counts.items()
        }
        self._postings: dict[str, dict[int, list[tuple[int, float]]]] = {}
        for intent, words in intents.items():
            postings = defaultdict(list)
            for example_index, example in enumerate(words.examples):
                norm = sqrt(sum(self._weights[symbol] ** 2 for symbol in example))
                for symbol in example:
                    postings[symbol].append((example_index, self._weights[symbol] ** 2 / norm))
            self._postings[intent] = dict(postings)

    def compare_symbols(self, intent: str, symbols: set[int]) -> tuple[float, float]:
        """Return the weighted share of `symbols` that the intent's examples have, and the mean cosine of the
        nearest examples.
        """
        postings, products = self._postings[intent], defaultdict[int, float](float)
        known_weight = total_weight = squared_norm = 0.0
        for symbol in sorted(symbols):
            weight = self._weights.get(symbol, self._unknown_weight)
            total_weight, squared_norm = total_weight + weight, squared_norm + weight * weight
            known_weight += weight * (symbol in postings)
            for example_index, product in postings.get(symbol, ()):
                products[example_index] += product
        nearest = nlargest(_NEIGHBOUR_COUNT, products.values())
        return known_weight / total_weight, sum(nearest) / _NEIGHBOUR_COUNT / sqrt(squared_norm)
