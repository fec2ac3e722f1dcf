"""Simulates a streaming recogniser: turns a sentence into timed n-best lists.

The random generator is seeded with the voice's seed and the sentence, so the output is deterministic.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from slu_client.harness.confusions import sample_misrecognition, truncate_word
from slu_client.harness.steps import Step

_HAN_RANGE = "\u3400-\u9fff"
_TOKEN_PATTERN = re.compile(rf"(\s*)([{_HAN_RANGE}]|[^\s{_HAN_RANGE}]+)")
_MAX_REVISION_DELAY_WORDS = 3
_ENDPOINT_DELAY_MS = 400
"""The silence between the last word and the final."""
_LETTERS_PER_SYLLABLE = 3


@dataclass(frozen=True, kw_only=True)
class Voice:
    """A simulated speaker and recogniser. The same voice and sentence always produce the same steps."""

    seed: int = 0
    syllables_per_second: float = 4.5
    interval_ms: int = 100
    """The interval between partials. A partial is skipped if the best hypothesis has not changed."""
    revisions: float = 0.3
    """The probability that a word is misrecognised at first, and corrected within three more words."""
    errors: float = 0.0
    """The probability that a word is still wrong in the final's best hypothesis."""
    hypotheses: int = 5
    """The maximum length of an n-best list."""
    confusions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The possible misrecognitions of a word, which override the built-in confusion sets."""

    def __post_init__(self) -> None:
        if min(self.syllables_per_second, self.interval_ms, self.hypotheses) <= 0:
            raise ValueError(
                f"syllables_per_second ({self.syllables_per_second}), interval_ms ({self.interval_ms}) "
                f"and hypotheses ({self.hypotheses}) must be above 0"
            )
        if not (0 <= self.revisions <= 1 and 0 <= self.errors <= 1):
            raise ValueError(f"revisions ({self.revisions}) and errors ({self.errors}) must be from 0 to 1")

    def say(self, sentence: str) -> list[Step]:
        """Return the steps of one turn: an `update` for each change, then a `finish`."""
        utterance = _Utterance(self, sentence)
        steps, reported_ms, reported_words = [], 0, [""]
        for time_ms in range(self.interval_ms, utterance.end_ms + self.interval_ms, self.interval_ms):
            if (words := utterance.get_best_words(time_ms)) != reported_words and any(words):
                steps.append(Step("update", utterance.build_nbest(words), time_ms - reported_ms))
                reported_ms, reported_words = time_ms, words
        wait_ms = max(utterance.end_ms - reported_ms, 0) + _ENDPOINT_DELAY_MS
        return [
            *steps,
            Step("finish", utterance.build_nbest([word.final_text for word in utterance.words]), wait_ms),
        ]


@dataclass
class _Word:
    """A word is reported as `initial_text` until `revision_delay` more words end, then as `final_text`."""

    leading_space: str
    reference: str
    start_ms: int
    end_ms: int
    initial_text: str
    final_text: str
    revision_delay: int


class _Utterance:
    """The timed words of one sentence, with their recognition errors."""

    def __init__(self, voice: Voice, sentence: str) -> None:
        self._voice = voice
        self._rng = Random(f"{voice.seed} {sentence}")
        self.words = list(self._generate_words(sentence))
        self.end_ms = self.words[-1].end_ms if self.words else 0

    def get_best_words(self, time_ms: int) -> list[str]:
        """Return the best hypothesis at `time_ms`. A word that is at least half spoken is included,
        truncated.
        """
        ended_words = [word for word in self.words if word.end_ms <= time_ms]
        best_words = [
            word.final_text if len(ended_words) - word_index > word.revision_delay else word.initial_text
            for word_index, word in enumerate(ended_words)
        ]
        for word in self.words[len(ended_words) : len(ended_words) + 1]:
            if time_ms >= (word.start_ms + word.end_ms) / 2:
                best_words.append(truncate_word(word.initial_text))
        return best_words

    def build_nbest(self, best_words: list[str]) -> list[dict[str, Any]]:
        """Return distinct hypotheses with decreasing scores, starting with `best_words`."""
        texts = list(
            dict.fromkeys(map(self._join_words, [best_words, *self._generate_alternatives(best_words)]))
        )
        score, hypotheses = 0.0, []
        for text in texts[: self._voice.hypotheses]:
            hypotheses.append({"text": text, "score": round(score, 3)})
            score -= self._rng.uniform(0.2, 1.5)
        return hypotheses

    def _generate_alternatives(self, best_words: list[str]) -> Iterator[list[str]]:
        """Yield the reference words, then copies of `best_words` with one word misrecognised in each."""
        yield [word.reference for word in self.words[: len(best_words)]]
        max_position = len(best_words) - 0.01
        for _ in range(3 * self._voice.hypotheses if best_words else 0):
            word_index = int(
                self._rng.triangular(0, max_position, max_position)
            )  # Later words are less certain.
            yield [
                *best_words[:word_index],
                self._misrecognise_word(self.words[word_index].reference),
                *best_words[word_index + 1 :],
            ]

    def _join_words(self, word_texts: list[str]) -> str:
        return "".join(
            word.leading_space + text for word, text in zip(self.words, word_texts) if text
        ).strip()

    def _generate_words(self, sentence: str) -> Iterator[_Word]:
        voice, rng, end_ms = self._voice, self._rng, 0
        for leading_space, reference in _TOKEN_PATTERN.findall(sentence):
            syllable_count = max(1, len(reference) / _LETTERS_PER_SYLLABLE) * rng.uniform(0.75, 1.25)
            start_ms, end_ms = end_ms, end_ms + round(1000 * syllable_count / voice.syllables_per_second)
            final_text = self._misrecognise_word(reference) if rng.random() < voice.errors else reference
            initial_text = (
                self._misrecognise_word(reference) if rng.random() < voice.revisions else final_text
            )
            yield _Word(
                leading_space,
                reference,
                start_ms,
                end_ms,
                initial_text,
                final_text,
                rng.randint(1, _MAX_REVISION_DELAY_WORDS),
            )

    def _misrecognise_word(self, word: str) -> str:
        return sample_misrecognition(word, self._rng, self._voice.confusions)
