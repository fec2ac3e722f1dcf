"""Dictated characters: "b as in bravo", "double 4", "oh", "fifty five twelve", "dot".

A dictation is split into units, from left to right. Each unit has one or more alternatives with weights.
"""

import functools
import heapq
import random
import re
import string
from collections.abc import Iterable
from typing import Literal, NamedTuple

from slu_stream.languages.language import parse_phrase_list
from slu_stream.values.locale import Locale
from slu_stream.values.parser import ValueParser
from slu_stream.values.spec import ValueSpec
from slu_stream.values.tokens import IDEOGRAPHS, PhraseTable, extract_words, is_ascii_digits, normalise_word

# The ICAO spelling alphabet, which callers use in every language, as recognisers write it.
_ALPHABET_WORDS = parse_phrase_list("""
    alpha, bravo, charlie, delta, echo, foxtrot, golf, hotel, india, juliet, kilo, lima, mike, november,
    oscar, papa, quebec, romeo, sierra, tango, uniform, victor, whiskey, x-ray, yankee, zulu,
    alfa, juliett, juliette, whisky, xray
""")
_LETTERS = rf"(?:[^\W\d_{IDEOGRAPHS}]|[\u0300-\u036f])+"
_TOKEN = re.compile(rf"\d+|[{IDEOGRAPHS}]|{_LETTERS}(?:['’]{_LETTERS})*|[@_+,，]|(?<=\w)[-./](?=\w)")

# The weights of a unit's less likely alternatives. They only break ties that the constraints leave.
_LIKELY_WEIGHT, _UNLIKELY_WEIGHT = 0.3, 0.05
_MAX_REPEAT_COUNT = 6
_BEAM_WIDTH = 48


class Unit(NamedTuple):
    """One step of a dictation."""

    kind: Literal["digits", "letter", "word", "symbol"]
    alternatives: list[tuple[str, float]]
    """The characters that it may stand for, with their weights, the likeliest first."""
    text: str
    """Its words as they are written."""

    @property
    def best(self) -> str:
        return self.alternatives[0][0]


class DictationReader:
    """Splits and samples the dictations of one locale."""

    def __init__(self, locale: Locale) -> None:
        self._locale, self._words = locale, locale.grammar.spelling
        letter_names = {word: word[0] for word in _ALPHABET_WORDS} | self._words.letter_names
        self._letter_names = PhraseTable(letter_names)
        self._symbols = PhraseTable(self._words.symbols, lambda name: _TOKEN.findall(normalise_word(name)))
        self._markers = PhraseTable(dict.fromkeys(self._words.example_markers))
        self._carriers = PhraseTable(dict.fromkeys(self._words.carriers))
        self._homophones = {
            normalise_word(word): normalise_word(number_word)
            for word, number_word in locale.grammar.number_homophones.items()
        }
        self._has_numerals = locale.has_grammar
        number_words = locale.grammar.number_words
        self._cardinal_words = locale.numeral_parser.cardinal_words if self._has_numerals else frozenset()
        self.number_vocabulary = self._cardinal_words.union(
            self._words.repeaters, number_words.zero_words
        ) - {number_words.connector}
        phrases = [*letter_names, *string.ascii_lowercase, *self._words.carriers]
        self.letter_vocabulary = frozenset(extract_words(" ".join(phrases)))
        self.symbol_vocabulary = frozenset(extract_words(" ".join(self._words.symbols)))

    def split_units(self, text: str, read_numbers: bool = True) -> list[Unit]:
        """Return the units of `text`. Without `read_numbers`, a number word is a word like any other."""
        written = _TOKEN.findall(text)
        if read_numbers and "-" in written:
            written = self._remove_number_hyphens(written)
        tokens = [normalise_word(token).replace("’", "'") for token in written]
        units: list[Unit] = []
        index = 0
        while index < len(tokens):
            is_known = tokens[index] in self.symbol_vocabulary or tokens[index] in self.number_vocabulary
            if read_numbers and not is_known and _is_written_code(written, index):
                units.append(Unit("word", [(tokens[index], 1.0)], written[index]))
                index += 1
                continue
            if carrier := self._carriers.match_at(tokens, index):
                index = carrier[0]
                continue
            if tokens[index] in self._words.carriers:
                index += 1
                continue
            follows_digits = (
                next((unit.kind for unit in reversed(units) if unit.kind != "symbol"), "") == "digits"
            )
            end, kind, alternatives = self._read_repetition(tokens, index, read_numbers) or self._read_unit(
                tokens, index, read_numbers, follows_digits
            )
            units.append(Unit(kind, alternatives, " ".join(written[index:end])))
            index = end
        return units

    def _remove_number_hyphens(self, written: list[str]) -> list[str]:
        """Return the tokens without the hyphen of "forty-five", which is spelling and not a symbol."""
        is_number_word = [token.lower() in self._cardinal_words for token in written]
        return [
            token
            for index, token in enumerate(written)
            if not (token == "-" and is_number_word[index - 1] and all(is_number_word[index + 1 : index + 2]))
        ]

    def _read_repetition(self, tokens: list[str], start: int, read_numbers: bool) -> _Match | None:
        """Match "double four", 四个八, or a count before a letter where the language spells so: "deux l"."""
        count, symbol_index = self._words.repeaters.get(tokens[start], 0), start + 1
        if not count and self._words.counter and self._has_numerals and not tokens[start].isdigit():
            numbers = self._locale.numeral_parser.parse_numbers("integer", tokens, start)
            if numbers and tokens[start + 1 : start + 2] == [self._words.counter]:
                count, symbol_index = int(numbers[0].number), start + 2
            elif numbers and numbers[0].number == 2 and not read_numbers:
                count = 2
        name = self._letter_names.match_at(tokens, start)
        if not 2 <= count <= _MAX_REPEAT_COUNT or symbol_index >= len(tokens) or name:
            return None
        if is_ascii_digits(digits := tokens[symbol_index]):  # "double 45" is 445
            return symbol_index + 1, "digits", [(digits[0] * count + digits[1:], 1.0)]
        end, kind, alternatives = self._read_unit(
            tokens[: symbol_index + 1], symbol_index, read_numbers, True
        )
        if kind not in ("digits", "letter"):
            return None
        if kind == "letter":
            end, _, alternatives = self._read_unit(tokens, symbol_index, read_numbers, False)
        repeated = [(text * count, weight) for text, weight in alternatives if len(text) == 1]
        return (end, kind, repeated) if repeated else None

    def _read_unit(self, tokens: list[str], start: int, read_numbers: bool, follows_digits: bool) -> _Match:
        token = tokens[start]
        if is_ascii_digits(token):
            return start + 1, "digits", [(token, 1.0)]
        letter = self._read_letter(tokens, start)
        if letter and letter[0] > start + 1:
            return letter
        if symbol := self._symbols.match_at(tokens, start):
            return symbol[0], "symbol", [(symbol[1], 1.0)]
        if not token[0].isalnum():
            return start + 1, "symbol", [(token.strip(","), 1.0)]  # a comma only ends a group of digits
        if read_numbers and (number := self._read_number(tokens, start)):
            if not letter:
                return number
            # "Oh" is a zero among digits, and otherwise the letter.
            precedes_digits = start + 1 < len(tokens) and (
                tokens[start + 1].isdigit() or self._read_number(tokens, start + 1)
            )
            is_zero = (follows_digits or precedes_digits) and len(token) > 1
            likelier, other = (number, letter) if is_zero else (letter, number)
            return likelier[0], likelier[1], [likelier[2][0], (other[2][0][0], _LIKELY_WEIGHT)]
        if (
            read_numbers
            and token in self._homophones
            and (number := self._read_number([self._homophones[token]], 0))
        ):
            return start + 1, "word", [(number[2][0][0], 1.0), (token, _LIKELY_WEIGHT)]
        return letter or (start + 1, "word", [(token, 1.0)])

    def _read_letter(self, tokens: list[str], start: int) -> _Match | None:
        """Match a letter or its name, with any example that follows: "b", "bee", "bravo", "b as in boy"."""
        token = tokens[start]
        if name := self._letter_names.match_at(tokens, start):
            end, letter = name
        elif len(token) == 1 and token in string.ascii_lowercase:
            end, letter = start + 1, token
        elif tokens[start : start + 3] == ["x", "-", "ray"]:
            end, letter = start + 3, "x"
        else:
            return None
        if tokens[start : start + 3] == ["x", "-", "ray"]:
            end = start + 3
        marker = self._markers.match_at(tokens, end)
        if (
            marker
            and marker[0] < len(tokens)
            and self._is_example(tokens[marker[0]], letter, marker[0] - end)
        ):
            example = (
                self._read_letter(tokens[: marker[0] + 3], marker[0]) if tokens[marker[0]] == "x" else None
            )
            # The example is the more reliable: "d as in boy" was misrecognised.
            return example[0] if example else marker[0] + 1, "letter", [(tokens[marker[0]][0], 1.0)]
        literal = [(token, _UNLIKELY_WEIGHT)] if end == start + 1 and len(token) > 1 else []
        return end, "letter", [(letter, 1.0), *literal]

    def _is_example(self, token: str, letter: str, marker_length: int) -> bool:
        """Return whether `token` illustrates `letter`. A one-word marker is also a symbol: "b for two"."""
        if not token.isalpha() or (len(token) < 3 and token != "x"):
            return False
        is_symbol = (
            self._read_number([token], 0)
            or token in self._words.letter_names
            or token in self._words.repeaters
        )
        return (
            marker_length > 1 or (token[0] == letter and not is_symbol) or (not is_symbol and len(token) > 3)
        )

    def _read_number(self, tokens: list[str], start: int) -> _Match | None:
        """Match the longest group of number words: "fifty five", "nine hundred"."""
        is_article = tokens[start] == self._locale.grammar.number_words.article
        if not self._has_numerals or is_article or tokens[start].isdigit():
            return None
        numeral_parser = self._locale.numeral_parser
        stop = next((index for index in range(start, len(tokens)) if tokens[index].isdigit()), len(tokens))
        numbers = numeral_parser.parse_numbers("integer", tokens[:stop], start)
        if not numbers:
            return None
        number, end = numbers[-1]
        parts = [numeral_parser.parse_numbers("integer", [token], 0) for token in tokens[start:end]]
        if all(part and part[0].number < 10 for part in parts):  # Chinese digits parse as one number
            number, end = numbers[0]
        alternatives = [(str(number), 1.0)]
        hundreds = next(
            (match for match in numbers if match.number % 100 == 0 and 0 < match.number < number), None
        )
        if (
            hundreds
            and number - hundreds.number < 100
            and tokens[hundreds.end] != self._locale.grammar.number_words.connector
        ):
            split = f"{hundreds.number}{number - hundreds.number}"
            is_likelier = self._words.splits_round_hundreds and number - hundreds.number < 10
            alternatives.append((split, 1 / _UNLIKELY_WEIGHT if is_likelier else _UNLIKELY_WEIGHT))
        return end, "digits", sorted(alternatives, key=lambda alternative: -alternative[1])

    def dictate_digits(self, digits: str, rng: random.Random) -> str:
        """Return one way in which a recogniser writes `digits`: in groups of digits, or in words."""
        separator = self._locale.grammar.word_separator
        if not self._has_numerals or rng.random() < 0.45:
            group_length = rng.choice([1, 2, 3, 3, 4, len(digits)])
            groups = [digits[start : start + group_length] for start in range(0, len(digits), group_length)]
            return rng.choice(" -" if group_length > 1 else " ").join(groups)
        number_words, speller = self._locale.grammar.number_words, self._locale.numeral_parser.speller
        double = next(iter(self._words.repeaters), None)
        words, index, in_pairs = [], 0, bool(separator) and rng.random() < 0.3
        while index < len(digits):
            pair = digits[index : index + 2]
            # A round ten would join the next digit, and French 60 and 80 the next pair.
            is_pair = in_pairs and len(pair) == 2 and "0" not in pair
            if double and not in_pairs and pair == pair[0] * 2 and rng.random() < 0.5:
                words.append(double)
                index += 1
            number = int(pair if is_pair else pair[0])
            spelling = speller.spell_cardinal(number)
            words.append(spelling if number or not index else rng.choice(number_words.zero_words[:2]))
            index += 1 + is_pair
        return separator.join(words)

    def dictate_letters(self, letters: str, rng: random.Random) -> str:
        """Return one way in which a recogniser writes `letters` when they are spelled."""
        markers, style = self._words.example_markers, rng.random()
        if style < 0.7 or not set(letters.lower()) <= set(string.ascii_lowercase):
            return rng.choice([" ", " ", "-"]).join(rng.choice([letters.upper(), letters.lower()]))
        examples = [_ALPHABET_WORDS[string.ascii_lowercase.index(letter)] for letter in letters.lower()]
        if style < 0.8 or not markers:
            return " ".join(examples)
        return " ".join(f"{example[0]} {markers[0]} {example}" for example in examples)


type _Match = tuple[int, Literal["digits", "letter", "word", "symbol"], list[tuple[str, float]]]
"""The index of the token after a unit, its kind and its alternatives."""


def _is_written_code(written: list[str], index: int) -> bool:
    """Return whether a token is a short run of capitals beside digits, and so literal: the "CA" of "CA
    12".
    """
    token, neighbours = written[index], written[max(index - 1, 0) : index + 2]
    return len(token) == 2 and token.isascii() and token.isupper() and any(map(str.isdigit, neighbours))


def join_alternatives(alternatives_by_unit: Iterable[list[tuple[str, float]]]) -> list[tuple[str, float]]:
    """Return the likeliest concatenations of one alternative of each unit, with their weights."""
    beam = [("", 1.0)]
    for alternatives in alternatives_by_unit:
        beam = [(prefix + text, prior * weight) for prefix, prior in beam for text, weight in alternatives]
        if len(beam) > _BEAM_WIDTH:
            beam = heapq.nlargest(_BEAM_WIDTH, beam, key=lambda item: item[1])
    return beam


class DictatedParser(ValueParser):
    """The base of the types that callers dictate. They work in any language, given digits and letters."""

    is_dictated = True

    def __init__(self, spec: ValueSpec, locale: Locale) -> None:
        super().__init__(spec, locale)
        self.reader = _get_reader(locale)


_get_reader = functools.cache(DictationReader)
