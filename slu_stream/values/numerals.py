"""Parsing of the numerals, in digits or in words, that start at a given token."""

import functools
import re
from typing import NamedTuple

from slu_stream.languages.value_grammar import NumberWords
from slu_stream.values.cardinals import build_cardinal_parser
from slu_stream.values.placeholders import normalise_number
from slu_stream.values.speller import NumberSpeller
from slu_stream.values.tokens import extract_words, is_ascii_digits, tokenise_value_text


class NumberMatch(NamedTuple):
    """A number parsed from a run of tokens."""

    number: float
    end: int
    """The index of the token after the run."""


_MAX_DIGIT_COUNT = 15  # the decimal precision of a float, and so of any JSON parser
_MAX_ORDINAL_TOKEN_COUNT = 7
_MAX_SPELLED_ORDINAL = 1000
_MAX_NAME_ORDINAL = 20
"""The last ordinal that is recognised within a lexicon name: "second floor"."""
_MAX_MIXED_DIGIT_COUNT = 4
"""The longest run of digits that joins number words: "2000 and 14"."""
_MAX_DENOMINATOR = 16
_VOCABULARY_NUMBERS = [*range(101), *range(200, 1001, 100), 101, 10**4, 10**6, 2 * 10**6, 10**8, 10**9]
"""Numbers whose spellings together supply a language's cardinal words."""

_DECIMAL_POINT_NUMBER = re.compile(r"([1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.(\d+))?")
# A point that is not a thousands separator is a decimal point here too.
_DECIMAL_COMMA_NUMBER = re.compile(r"([1-9]\d{0,2}(?:[. ]\d{3})+|\d*)(?:[,.](\d+))?")


class NumeralParser:
    """Parses the cardinals, ordinals and decimals of one language."""

    def __init__(self, language_code: str, number_words: NumberWords, space: str) -> None:
        self.speller = NumberSpeller(language_code, number_words, space)
        self._number_words = number_words
        self._parse_cardinal = build_cardinal_parser(language_code)
        self._digits_regex = _DECIMAL_COMMA_NUMBER if number_words.decimal_comma else _DECIMAL_POINT_NUMBER
        self._zero_tokens = {tokenise_value_text(zero)[0] for zero in number_words.zero_words}
        self._point_tokens = {tokenise_value_text(point)[0] for point in number_words.decimal_point_words}
        self.cardinal_words = self._collect_cardinal_words()
        # text2num requires the accents that tokenisation removes.
        self._cardinals_by_token = {
            tokenise_value_text(word)[0]: number_words.synonyms.get(word, word)
            for word in self.cardinal_words
        }
        self._start_tokens = {
            *self._cardinals_by_token,
            *self._zero_tokens,
            *self._point_tokens,
            number_words.article,
            ".",
            ",",
        }
        self._small_ordinals = {
            tokens[0]: number
            for rule_set in number_words.ordinal_rule_sets
            for number in range(1, _MAX_NAME_ORDINAL + 1)
            if len(tokens := tokenise_value_text(self.speller.spell_number(number, rule_set))) == 1
        }
        self._numeral_tokens = {*self._cardinals_by_token, *self._small_ordinals} - {number_words.connector}
        self._ordinals_by_spelling: dict[str, int] = {}

    def _collect_cardinal_words(self) -> frozenset[str]:
        spellings = [
            self.speller.spell_number(number, rule_set)
            for rule_set in self._number_words.cardinal_rule_sets
            for number in _VOCABULARY_NUMBERS
        ]
        return frozenset(extract_words(" ".join([*spellings, self._number_words.extra_cardinals])))

    @functools.cached_property
    def ordinal_spellings(self) -> dict[str, int]:
        """The number of each spelled-out ordinal."""
        return self._number_words.extra_ordinals | {
            self.speller.spell_number(number, rule_set): number
            for rule_set in self._number_words.ordinal_rule_sets
            for number in range(1, _MAX_SPELLED_ORDINAL + 1)
        }

    def index_ordinals(self) -> None:
        """Enable spelled-out ordinals. This is slow, so only the types that use ordinals call it."""
        spellings = [(tokenise_value_text(text), number) for text, number in self.ordinal_spellings.items()]
        self._start_tokens |= {tokens[0] for tokens, _ in spellings}
        # Keys have no spaces, so that "décimo tercero" equals "decimotercero".
        self._ordinals_by_spelling = {"".join(tokens): number for tokens, number in spellings}
        self._start_tokens |= self._ordinals_by_spelling.keys()

    def can_start_number(self, token: str) -> bool:
        return token in self._start_tokens or token.isdigit()

    def parse_numbers(self, form: str, tokens: list[str], start: int) -> list[NumberMatch]:
        """Return every number of `form` that starts at `tokens[start]`, shortest first.

        Shorter matches matter where two numbers adjoin: "march twenty | two thousand and ten".
        """
        if form == "integer":
            return self._parse_integers(tokens, start)
        if form == "digits":
            return self._parse_integers(tokens[: start + 1], start) if is_ascii_digits(tokens[start]) else []
        if form == "padded":
            return self._parse_padded(tokens, start)
        return (
            self._parse_ordinals(tokens, start) if form == "ordinal" else self._parse_amounts(tokens, start)
        )

    def is_numeral(self, token: str) -> bool:
        """Return whether `token` is digits, or a word of a cardinal or ordinal other than a function word."""
        return token[-1].isdigit() or token in self._numeral_tokens

    def has_numeral(self, tokens: list[str]) -> bool:
        """A fast `is_numeral` for any of `tokens`, which have no digits."""
        return not self._numeral_tokens.isdisjoint(tokens)

    def is_word_for_one(self, token: str) -> bool:
        return token in self._cardinals_by_token and self._parse_integers([token], 0) == [NumberMatch(1, 1)]

    def parse_name_number(self, tokens: list[str], start: int) -> tuple[str, int] | None:
        """Return the digits of the longest number at `tokens[start]`, and its end. An ordinal's end in
        "º".
        """
        token = tokens[start]
        if is_ascii_digits(token):
            is_ordinal = start + 1 < len(tokens) and tokens[start + 1] in self._number_words.ordinal_suffixes
            return (
                (token + "º", start + 2) if is_ordinal and len(tokens[start + 1]) > 1 else (token, start + 1)
            )
        if token in self._small_ordinals:
            return f"{self._small_ordinals[token]}º", start + 1
        is_inner_zero = token in self._zero_tokens and start > 0 and self.is_numeral(tokens[start - 1])
        if token not in self._numeral_tokens and not is_inner_zero:
            return None
        stop = next((index for index in range(start, len(tokens)) if tokens[index].isdigit()), len(tokens))
        numbers = self._parse_integers(tokens[:stop], start)
        return (str(numbers[-1].number), numbers[-1].end) if numbers else None

    def _parse_integers(self, tokens: list[str], start: int) -> list[NumberMatch]:
        """Parse digits, words, or a mixture in which no two runs of digits adjoin: "2 thousand 5 hundred"."""
        token = tokens[start]
        if token in self._zero_tokens:
            return [NumberMatch(0, start + 1)]
        number_matches: list[NumberMatch] = []
        cardinal_words = ["one"] if token == self._number_words.article else []
        for end in range(start + len(cardinal_words), len(tokens)):
            token = tokens[end]
            if is_ascii_digits(token):
                if len(token) > _MAX_DIGIT_COUNT or (end > start and is_ascii_digits(tokens[end - 1])):
                    break
                if end == start:
                    number_matches.append(NumberMatch(int(token), end + 1))
                    if end + 1 == len(tokens) or tokens[end + 1] not in self._cardinals_by_token:
                        break
                if token.startswith("0") or len(token) > _MAX_MIXED_DIGIT_COUNT:
                    break
                cardinal_words += self._spell_as_words(int(token))
            elif token in self._cardinals_by_token:
                cardinal_words.append(self._cardinals_by_token[token])
            else:
                break
            is_complete = token != self._number_words.connector and (
                end > start or not is_ascii_digits(token)
            )
            if is_complete and (number := self._parse_cardinal(tuple(cardinal_words))) is not None:
                number_matches.append(NumberMatch(number, end + 1))
        return number_matches

    def _spell_as_words(self, number: int) -> list[str]:
        words = extract_words(self.speller.spell_cardinal(number))
        return [self._number_words.synonyms.get(word, word) for word in words]

    def _parse_padded(self, tokens: list[str], start: int) -> list[NumberMatch]:
        """Parse two digits, a zero word before a number under ten, or a spelled-out number from ten up."""
        if is_ascii_digits(tokens[start]):
            return [NumberMatch(int(tokens[start]), start + 1)] if len(tokens[start]) == 2 else []
        if tokens[start] in self._zero_tokens and start + 1 < len(tokens):
            return [match for match in self._parse_integers(tokens, start + 1) if match.number < 10]
        return [match for match in self._parse_integers(tokens, start) if match.number >= 10]

    def _parse_ordinals(self, tokens: list[str], start: int) -> list[NumberMatch]:
        if is_ascii_digits(tokens[start]):
            has_suffix = start + 1 < len(tokens) and tokens[start + 1] in self._number_words.ordinal_suffixes
            return [
                NumberMatch(number, start + 2)
                for number, _ in self._parse_integers(tokens[: start + 1], start)
                if has_suffix
            ]
        number_matches: list[NumberMatch] = []
        joined = ""
        for end, token in enumerate(tokens[start : start + _MAX_ORDINAL_TOKEN_COUNT], start + 1):
            joined += "one" if token == self._number_words.article and not joined else token
            if joined in self._ordinals_by_spelling:
                number_matches.append(NumberMatch(self._ordinals_by_spelling[joined], end))
        return number_matches

    def _parse_amounts(self, tokens: list[str], start: int) -> list[NumberMatch]:
        """Parse numbers that may have a fractional part or digit grouping."""
        if tokens[start] in self._point_tokens:
            return self._parse_spoken_decimals(0, tokens, start)
        in_digits = is_ascii_digits(tokens[start]) or tokens[start] in ".,"
        number_matches = (
            self._parse_digit_amount(tokens, start) if in_digits else self._parse_integers(tokens, start)
        )
        if is_ascii_digits(tokens[start]):
            number_matches += _parse_digit_fraction(tokens, start) or self._parse_integers(tokens, start)[1:]
        if number_matches and isinstance(number_matches[-1].number, int):
            return number_matches + self._parse_spoken_decimals(
                number_matches[-1].number, tokens, number_matches[-1].end
            )
        return number_matches

    def _parse_digit_amount(self, tokens: list[str], start: int) -> list[NumberMatch]:
        """Parse the longest run of digits and separators as one number."""
        text, end = tokens[start], start + 1
        while end < len(tokens) and (is_ascii_digits(tokens[end]) or tokens[end] in ".,"):
            if text[-1].isdigit() and tokens[end].isdigit():
                if len(tokens[end]) != 3:
                    break
                text += " "
            text, end = text + tokens[end], end + 1
        if not (match := self._digits_regex.fullmatch(text)):
            return []
        return _build_decimal_match(re.sub(r"\D", "", match[1]), match[2] or "", end)

    def _parse_spoken_decimals(self, integer_part: int, tokens: list[str], start: int) -> list[NumberMatch]:
        """Extend `integer_part` with the decimals that follow a spoken decimal point at `tokens[start]`."""
        if start == len(tokens) or tokens[start] not in self._point_tokens:
            return []
        decimals, end = "", start + 1
        while end < len(tokens):
            if is_ascii_digits(tokens[end]):
                decimals, end = decimals + tokens[end], end + 1
            elif groups := [match for match in self._parse_integers(tokens, end) if match.number < 1000]:
                decimals, end = decimals + str(groups[-1].number), groups[-1].end
            else:  # "million" scales the whole amount
                break
        return _build_decimal_match(str(integer_part), decimals, end) if decimals else []


def _parse_digit_fraction(tokens: list[str], start: int) -> list[NumberMatch]:
    """Parse a proper fraction in digits, with or without an integer part: "3/4", "1 1/2"."""
    match = re.match(r"(?:(\d{1,9}) )?(\d{1,2}) / (\d{1,2})(?: |$)", " ".join(tokens[start : start + 4]))
    if not match or not 0 < int(match[2]) < int(match[3]) <= _MAX_DENOMINATOR:
        return []
    number = int(match[1] or 0) + round(int(match[2]) / int(match[3]), 6)
    return [NumberMatch(number, start + 3 + bool(match[1]))]


def _build_decimal_match(integer_part: str, decimals: str, end: int) -> list[NumberMatch]:
    """Return the match for `integer_part.decimals`, or no match if a float cannot hold its digits."""
    if len(integer_part + decimals) > _MAX_DIGIT_COUNT:
        return []
    return [NumberMatch(normalise_number(float(f"0{integer_part}.{decimals}")), end)]
