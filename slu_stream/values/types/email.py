"""Email addresses, in lower case: written, or said with "dot" and "at"."""

import random
import re
from collections.abc import Iterator

from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.values.dictation import DictatedParser, Unit
from slu_stream.values.parser import ParseContext, ParsedValue, SampledValue

_ADDRESS = re.compile(r"[a-z0-9]+(?:[-._+]+[a-z0-9]+)*_?@(?:[a-z0-9]+(?:-[a-z0-9]+)*\.)+[a-z]{2,}")
_SAMPLE_HOSTS = ["gmail", "yahoo", "outlook", "hotmail", "icloud"]
_SAMPLE_SUFFIXES = ["com", "com", "com", "org", "net", "edu", "co.uk"]


class EmailParser(DictatedParser):
    constraint_keys = ("pattern",)

    def iter_parses(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        if _ADDRESS.fullmatch(written := text.lower().rstrip(".")):  # a written "one" or "dot" is literal
            yield ParsedValue(written)
            return
        units = self.reader.split_units(text)
        address = "".join(_get_characters(units, index) for index in range(len(units))).replace(" ", "")
        if _ADDRESS.fullmatch(address):
            yield ParsedValue(address)

    def sample_value(self, rng: random.Random) -> SampledValue:
        generator = PseudowordGenerator(self.locale.language.cues, True, rng)
        parts = [generator.generate_word() + "y"]
        if rng.random() < 0.6:
            parts += [rng.choice("..._-"), generator.generate_word() + "y"]
        if rng.random() < 0.3:
            parts.append(str(rng.randint(1, 99)))
        host = rng.choice([*_SAMPLE_HOSTS, generator.generate_word() + "y"])
        parts += ["@", host, ".", *re.split(r"(\.)", rng.choice(_SAMPLE_SUFFIXES))]
        address = "".join(parts)
        name_by_symbol = {
            symbol: name for name, symbol in reversed(self.locale.grammar.spelling.symbols.items())
        }
        if not name_by_symbol or rng.random() < 0.3:
            return SampledValue(address, address)
        words = [
            self.reader.dictate_digits(part, rng).replace("-", " ")
            if part.isdigit()
            else name_by_symbol.get(part, part)
            for part in parts
        ]
        if rng.random() < 0.15:
            words[0] = " ".join(parts[0])
        return SampledValue(" ".join(words), address)

    @property
    def vocabulary(self) -> frozenset[str]:
        reader = self.reader
        known_parts = frozenset([*_SAMPLE_HOSTS, *".".join(_SAMPLE_SUFFIXES).split(".")])
        return reader.number_vocabulary | reader.letter_vocabulary | reader.symbol_vocabulary | known_parts


def _get_characters(units: list[Unit], index: int) -> str:
    """Return the characters of one unit. A word such as "mike" or "de" is a letter only among letters."""
    unit = units[index]
    neighbours = units[max(index - 1, 0) : index] + units[index + 1 : index + 2]
    is_lone_letter = unit.kind == "letter" and all(other.kind != "letter" for other in neighbours)
    # The last alternative of a homophone or a letter's name is the word as it is written.
    written = unit.alternatives[-1][0]
    return (
        written.replace("'", "")
        if unit.kind == "word" or (is_lone_letter and written.isalpha())
        else unit.best
    )
