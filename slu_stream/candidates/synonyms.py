"""Rewrites a text with the words that the examples use for its verbs and prepositions: "shut off" as "turn
off".
"""

import itertools

from slu_stream.candidates.phonetic import Replacement
from slu_stream.text.tokeniser import Tokeniser

_MAX_PHRASE_TOKENS = 3
_MAX_REWRITES = 6
_REPLACEMENT_COST = 0.6
"""On the scale of the phonetic search: about one wrong phone."""


class SynonymRewriter:
    def __init__(self, carrier_synonyms: dict[str, list[str]], tokeniser: Tokeniser) -> None:
        self._tokeniser = tokeniser
        phrase_keys = tokeniser.tokenise_phrases(list(carrier_synonyms)).to_tuples()
        self._synonyms = dict(zip(phrase_keys, carrier_synonyms.values()))

    def list_rewrites(self, text: str) -> list[list[Replacement]]:
        """Return sets of replacements for `text`, each of one phrase or of two."""
        keys, starts, ends = self._tokeniser.tokenise_text(text)
        choices, index = [], 0
        while index < len(keys):
            stops = range(min(index + _MAX_PHRASE_TOKENS, len(keys)), index, -1)
            stop = next((stop for stop in stops if tuple(keys[index:stop]) in self._synonyms), index + 1)
            if synonyms := self._synonyms.get(tuple(keys[index:stop])):
                choices.append(
                    [Replacement(starts[index], ends[stop - 1], s, _REPLACEMENT_COST) for s in synonyms]
                )
            index = stop
        singles = ([replacement] for replacements in choices for replacement in replacements)
        pairs = (list(pair) for two in itertools.combinations(choices, 2) for pair in itertools.product(*two))
        return list(itertools.islice(itertools.chain(singles, pairs), _MAX_REWRITES))
