"""Finds the phrases of a list in a tokenised text."""

from slu_stream.text.tokeniser import Tokeniser


class PhraseList:
    def __init__(self, phrases: list[str], tokeniser: Tokeniser) -> None:
        self._phrases = set(filter(None, tokeniser.tokenise_phrases(phrases).to_tuples()))
        self._max_length = max(map(len, self._phrases), default=0)
        self._first_words = {phrase[0] for phrase in self._phrases}

    def match_at(self, words: list[int], start: int) -> int:
        """Return the end of the longest phrase at `start`, or `start` if there is none."""
        if start >= len(words) or words[start] not in self._first_words:
            return start
        stops = range(min(start + self._max_length, len(words)), start, -1)
        return next((stop for stop in stops if tuple(words[start:stop]) in self._phrases), start)

    def find_indices(self, words: list[int]) -> set[int]:
        """Return the indices of the words that are in any phrase."""
        return {index for start in range(len(words)) for index in range(start, self.match_at(words, start))}
