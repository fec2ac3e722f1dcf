"""Random pseudowords and names, which serve as out-of-vocabulary words in synthetic training data."""

import random
from string import ascii_lowercase

from slu_stream.languages.language import Cues
from slu_stream.text.misspelling import CharacterEdit, misspell_word

_ONSETS = ["", *"bcdfghjklmnprstvwz", "br", "ch", "cl", "gr", "pl", "st", "tr"]
_IDEOGRAPH_RANGE = (0x4E00, 0x9FA5)
_MISSPELLING_ALPHABET = ("", *ascii_lowercase)
"""Substituting the empty string deletes a character."""
_MISSPELLING_EDITS = (CharacterEdit.INSERT_BEFORE, CharacterEdit.SUBSTITUTE, CharacterEdit.SUBSTITUTE)


class PseudowordGenerator:
    """Generates pseudowords: syllables if the language is `spaced`, else random ideographs.

    Data augmentation shares its `rng` (seed 0 by default), so a trained model depends on the order of all the
    draws.
    """

    def __init__(self, cues: Cues, spaced: bool, rng: random.Random | None = None) -> None:
        self.rng = rng or random.Random(0)
        self.cues, self.spaced = cues, spaced

    def sample_bernoulli(self, probability: float) -> bool:
        return self.rng.random() < probability

    def generate_word(self) -> str:
        choose = self.rng.choice
        if not self.spaced:
            return "".join(chr(self.rng.randint(*_IDEOGRAPH_RANGE)) for _ in range(choose((1, 2, 2))))
        syllables = (
            choose(_ONSETS) + choose("aeiou") + choose(("", "", *"lnrst")) for _ in range(choose((2, 2, 3)))
        )
        return "".join(syllables)

    def generate_name(self) -> str:
        """Return one to three pseudowords, sometimes with a function word before one of them."""
        words = [self.generate_word() for _ in range(self.rng.choice((1, 1, 2, 2, 3)))]
        if self.sample_bernoulli(0.3):  # "the boss", "Le Goff"
            words.insert(self.rng.randrange(len(words)), self.sample_phrase(self.cues.grammar))
        return self.join_words(words)

    def sample_phrase(self, phrases: list[str]) -> str:
        """Return one of `phrases`, or a pseudoword if the list is empty."""
        return self.rng.choice(phrases) if phrases else self.generate_word()

    def corrupt_word(self, word: str) -> str:
        """Insert, delete or substitute a letter after the first. A word of one or two characters is replaced
        by the start of a pseudoword.
        """
        if len(word) < 3:
            return self.generate_word()[: len(word) + self.spaced]
        return misspell_word(word, self.rng, _MISSPELLING_ALPHABET, _MISSPELLING_EDITS, min_index=1)

    def truncate_word(self, word: str) -> str:
        """Return a random non-empty prefix of `word`, at least two characters shorter where possible."""
        return word[: self.rng.randint(1, max(1, len(word) - 2))]

    def join_words(self, words: list[str]) -> str:
        return (" " if self.spaced else "").join(words)
