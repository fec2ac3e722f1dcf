"""Generates benchmark inputs by sampling dev sentences at random, regardless of their difficulty."""

import random

from benchmarks.common import read_records


def read_dev_sentences() -> list[str]:
    """Return the distinct sentences of MASSIVE's English dev file, in file order."""
    return list(dict.fromkeys(record["text"] for record in read_records("massive/en-dev.jsonl")))


class InputSampler:
    """Samples turns, n-best lists and lines from the dev sentences, with a fixed seed."""

    def __init__(self) -> None:
        self._rng = random.Random(0)
        self._sentences = [sentence.split() for sentence in read_dev_sentences()]
        self._words = [word for sentence in self._sentences for word in sentence]

    def sample_long_turn(self, word_count: int) -> list[str]:
        """Return random sentences with `word_count` words in total. The last sentence is truncated if
        necessary.
        """
        sentences = []
        while word_count:
            sentence = self._rng.choice(self._sentences)[:word_count]
            sentences.append(" ".join(sentence))
            word_count -= len(sentence)
        return sentences

    def sample_first_word(self) -> str:
        return self._rng.choice(self._sentences)[0]

    def sample_nbest(self, sentence: str, hypothesis_count: int) -> list[str]:
        """Return `hypothesis_count` distinct hypotheses: `sentence`, followed by perturbations of it."""
        hypotheses = {sentence: None}
        while len(hypotheses) < hypothesis_count:
            hypotheses[self._perturb_sentence(sentence.split())] = None
        return list(hypotheses)

    def sample_lines(self, line_count: int) -> list[str]:
        """Return `line_count` distinct perturbed sentences."""
        lines: dict[str, None] = {}
        while len(lines) < line_count:
            lines[self._perturb_sentence(self._rng.choice(self._sentences))] = None
        return list(lines)

    def _perturb_sentence(self, sentence: list[str]) -> str:
        """Return `sentence` after one or two insertions or substitutions of a random dev word."""
        words = sentence.copy()
        for _ in range(self._rng.randint(1, 2)):
            index = self._rng.randrange(len(words))
            words[index : index + self._rng.randint(0, 1)] = [self._rng.choice(self._words)]
        return " ".join(words)
