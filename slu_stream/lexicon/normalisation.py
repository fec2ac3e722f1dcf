"""A form of names that is the same however they are split, punctuated or numbered.

"Studio-2-Webradio" and "studio two web radio" have one form, as have "R&D" and "R and D".
"""

import re

from slu_stream.values.locale import Locale
from slu_stream.values.tokens import tokenise_value_text

_MIN_PART_LENGTH = 3
_SHORT_NUMBER = re.compile(r"(?<![0-9.,:])[1-9][0-9]{0,2}(?![0-9.,:]|st|nd|rd|th)")


class NameNormaliser:
    def __init__(self, locale: Locale) -> None:
        self._locale = locale
        grammar = locale.grammar
        conjunctions = locale.language.cues.conjunction
        word_by_symbol = {symbol: word for word, symbol in grammar.spelling.symbols.items() if symbol == "+"}
        word_by_symbol |= {"&": conjunctions[0]} if conjunctions else {}
        self._word_by_symbol = {
            symbol: "".join(tokenise_value_text(word)) for symbol, word in word_by_symbol.items()
        }

    def list_variants(self, name: str) -> list[str]:
        """Return other ways in which a recogniser writes `name`: joined, split, or with its numbers
        rewritten.
        """
        words, spaced = name.split(), self._locale.language.spaced
        variants = []
        if spaced:
            for index, word in enumerate(words):
                before, after = words[:index], words[index + 1 :]
                if after:
                    variants.append(" ".join([*before, word + after[0], *after[1:]]))
                if word.isalpha():
                    cuts = range(_MIN_PART_LENGTH, len(word) - _MIN_PART_LENGTH + 1)
                    variants += [" ".join([*before, word[:cut], word[cut:], *after]) for cut in cuts]
            variants.append(self.normalise_name(name))
        variants += [self.spell_numbers(name), (" " * spaced).join(self._list_parts(name))]
        return [variant for variant in dict.fromkeys(variants) if variant != name]

    def spell_numbers(self, name: str) -> str:
        """Return `name` with words for its numbers of up to three digits."""
        if not (self._locale.has_grammar and _SHORT_NUMBER.search(name)):
            return name
        separator, speller = self._locale.grammar.word_separator, self._locale.numeral_parser.speller
        spelled = _SHORT_NUMBER.sub(
            lambda match: separator + speller.spell_cardinal(int(match[0])) + separator, name
        )
        return " ".join(spelled.split())

    def normalise_name(self, name: str) -> str:
        """Return `name` in lower case, without accents, spaces or punctuation, and with digits for
        numbers.
        """
        numeral_parser = self._locale.numeral_parser if self._locale.has_grammar else None
        if name.isascii() and name.replace(" ", "").isalpha():  # a fast path for most of a large lexicon
            tokens = name.lower().split()
            if not (numeral_parser and numeral_parser.has_numeral(tokens)):
                return "".join(tokens)
        return "".join(self._list_parts(name))

    def _list_parts(self, name: str) -> list[str]:
        """Return the normalised words of `name`, with one run of digits for each number."""
        numeral_parser = self._locale.numeral_parser if self._locale.has_grammar else None
        tokens = tokenise_value_text(name)
        parts, index = [], 0
        while index < len(tokens):
            token = tokens[index]
            number = numeral_parser and numeral_parser.parse_name_number(tokens, index)
            if number:
                text, index = number
            else:
                # A separator between digits is significant: 1.5 is not 15.
                is_significant = token.isalnum() or token in ".,:/" or (token == "-" and index == 0)
                text, index = token if is_significant else self._word_by_symbol.get(token, ""), index + 1
            parts.append(text)
        return parts
