"""Generates new texts for slots without a type or a lexicon, which keep the form of the examples' spans."""

from collections import Counter

from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.labelling import LabelledTurn
from slu_stream.training.value_words import list_substitution_classes

_MIN_OPEN_CLASS_SINGLETON_RATE = 0.5
"""A slot is open-class if more than this fraction of its tokens are words that occur in only one example. In
256 restaurant turns the fraction is 1 for names, and under 0.07 for dates, times and party sizes.
"""
_PSEUDOWORD_PROBABILITY, _SUBSTITUTION_PROBABILITY = 0.4, 0.9
"""For the fillings of other slots. Set by the F1 of 256 restaurant turns on other training turns."""
_MIN_CONTENT_WORD_LENGTH = 4
"""Shorter words are mostly function words and abbreviations, which are never replaced by pseudowords."""
_LOWER_CASE_PROBABILITY = 0.15
"""Many recognisers write no capitals, so the tagger must not depend on them. Not tuned."""


class FillingMutator:
    """Mutates slot texts, with statistics from `turns`."""

    def __init__(
        self, turns: list[LabelledTurn], language: str, tokeniser: Tokeniser, generator: PseudowordGenerator
    ) -> None:
        self._tokeniser, self._generator = tokeniser, generator
        self._open_class_slots = _find_open_class_slots(turns)
        self._substitutes_by_word = {
            word: word_class for word_class in list_substitution_classes(language) for word in word_class
        }

    def mutate_filling(self, slot: str, text: str) -> str:
        """Return `text` with some tokens replaced, and its punctuation unchanged.

        In an open-class slot, each word becomes a pseudoword. In another slot, one content word of a phrase
        may become a pseudoword, and numbers, weekdays and months may become others of their class.
        """
        generator, spans = self._generator, self._tokeniser.find_token_spans(text)
        words = [text[start:end] for start, end in spans]
        if slot in self._open_class_slots:
            words = [self._generate_pseudoword(word) if word.isalpha() else word for word in words]
        else:
            content_indices = [
                index
                for index, word in enumerate(words)
                if word.isalpha() and len(word) >= _MIN_CONTENT_WORD_LENGTH
            ]
            if len(words) > 1 and content_indices and generator.sample_bernoulli(_PSEUDOWORD_PROBABILITY):
                index = generator.rng.choice(content_indices)
                words[index] = self._generate_pseudoword(words[index])
            if generator.sample_bernoulli(_SUBSTITUTION_PROBABILITY):
                words = [
                    word if _is_joined(text, start, end) else self._sample_substitute(word)
                    for word, (start, end) in zip(words, spans)
                ]
        for word, (start, end) in zip(reversed(words), reversed(spans)):
            text = text[:start] + word + text[end:]
        return text.lower() if generator.sample_bernoulli(_LOWER_CASE_PROBABILITY) else text

    def _generate_pseudoword(self, original: str) -> str:
        return _copy_capitalisation(self._generator.generate_word(), original)

    def _sample_substitute(self, word: str) -> str:
        substitutes = self._substitutes_by_word.get(word.lower())
        return _copy_capitalisation(self._generator.rng.choice(substitutes), word) if substitutes else word


def _copy_capitalisation(word: str, original: str) -> str:
    return word.capitalize() if original[0].isupper() else word


def _is_joined(text: str, start: int, end: int) -> bool:
    """Return whether a character other than a space or a comma adjoins `text[start:end]`: "7pm", "8/11"."""
    return bool((text[max(start - 1, 0) : start] + text[end : end + 1]).strip(" ,"))


def _find_open_class_slots(turns: list[LabelledTurn]) -> set[str]:
    """Return the slots whose next word is probably unseen, by the Good-Turing estimate."""
    turn_counts = Counter(key for turn in turns for key in set(turn.sentence.keys))
    token_counts, singleton_counts = Counter[str](), Counter[str]()
    for turn in turns:
        words = turn.sentence.get_token_texts()
        for mention in turn.mentions:
            token_counts[mention.name] += len(mention.run)
            singleton_counts[mention.name] += sum(
                turn_counts[turn.sentence.keys[index]] == 1 and words[index].isalpha()
                for index in mention.run
            )
    return {
        slot
        for slot, token_count in token_counts.items()
        if singleton_counts[slot] > _MIN_OPEN_CLASS_SINGLETON_RATE * token_count
    }
