"""Personal names, said or spelled. A spelling replaces the said word that it resembles: "Smith, S M Y T
H".
"""

import itertools
import random
import re
from collections.abc import Iterator

from rapidfuzz import fuzz

from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.values.dictation import DictatedParser, Unit
from slu_stream.values.parser import ParseContext, ParsedValue, SampledValue
from slu_stream.values.tokens import IDEOGRAPHS, normalise_text

_MIN_SPELLING_SIMILARITY = 50
"""Out of 100. A spelling that is less like every said word is a further part of the name."""
_MIN_SPELLED_LETTERS = 3
"""Fewer single letters are initials or particles: "J K Rowling", "Ortega y Gasset"."""
_NUMERIC_NAME_CHARACTERS = "一二三五九百万元月天"
"""Characters of given names that are also words of other types."""
_HYPHEN = re.compile(r" ?- ?")
_SPACE_BETWEEN_IDEOGRAPHS = re.compile(f"(?<=[{IDEOGRAPHS}]) (?=[{IDEOGRAPHS}])")
# Chinese is spelled by naming a word that has the character: 伟大的伟.
_CHARACTER_EXAMPLE = re.compile(
    rf"(?<=[,，、\s])(?=[{IDEOGRAPHS}]*?([{IDEOGRAPHS}])[{IDEOGRAPHS}]*的\1)[{IDEOGRAPHS}]+"
)


class NameParser(DictatedParser):
    constraint_keys = ("lexicon", "open")

    def iter_parses(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        if any(map(str.isdigit, text)):
            return
        text = _apply_character_examples(text)
        words: list[str] = []
        units = self.reader.split_units(text, read_numbers=False)
        for is_spelled, group in itertools.groupby(_mark_spelled_units(units), key=lambda item: item[0]):
            run = [unit for _, unit in group]
            if is_spelled:
                spellings = "".join(unit.best for unit in run if unit.text != "-").split()
                for spelling in spellings:
                    words = _apply_spelling(words, spelling)
            else:
                kept = (unit for unit in run if unit.text not in (".", ",", "，"))
                words += [unit.best if unit.best in ("-", "'") else unit.text for unit in kept]
        name = _HYPHEN.sub("-", _SPACE_BETWEEN_IDEOGRAPHS.sub("", " ".join(words))).strip("-")
        if any(map(str.isalpha, name)):
            yield ParsedValue(name.title() if name.islower() else name)

    def sample_value(self, rng: random.Random) -> SampledValue:
        language = self.locale.language
        generator = PseudowordGenerator(language.cues, language.spaced, rng)
        if not language.spaced:
            name = "".join(
                rng.choice(_NUMERIC_NAME_CHARACTERS)
                if index and rng.random() < 0.1
                else generator.generate_word()[0]
                for index in range(rng.choice((2, 3, 3, 3, 4)))
            )
            return SampledValue(name, name)
        name = " ".join(
            generator.generate_word() + rng.choice("aeiy") for _ in range(rng.choice((1, 2, 2)))
        ).title()
        return SampledValue(self.dictate_text(name, rng), name)

    def dictate_text(self, name: str, rng: random.Random) -> str:
        """Return `name` as it is said, with its last word spelled instead or as well in some samples."""
        *first_words, last_word = name.split()
        style = rng.random()
        if style < 0.7 or not self.locale.language.spaced:
            return name
        spelling = self.reader.dictate_letters(last_word, rng)
        would_replace = len(_apply_spelling(first_words, last_word)) == len(first_words)
        return f"{name}, {spelling}" if style < 0.85 or would_replace else " ".join([*first_words, spelling])

    @property
    def vocabulary(self) -> frozenset[str]:
        spelling = self.locale.grammar.spelling
        words = self.reader.letter_vocabulary.union(spelling.repeaters)
        if spelling.counter and self.locale.language.spaced:  # "deux l"
            words |= {self.locale.numeral_parser.speller.spell_cardinal(2)}
        return words


def _mark_spelled_units(units: list[Unit]) -> list[tuple[bool, Unit]]:
    """Pair each unit with whether it is in a run of enough letters to be a spelling."""
    marked = []
    for is_letter_run, group in itertools.groupby(units, key=lambda unit: unit.kind in ("letter", "symbol")):
        run = list(group)
        letters = [unit for unit in run if unit.kind == "letter"]
        # "Mike" and "Oscar" are names, unless every letter is spelled so.
        if (
            is_letter_run
            and len(letters) > _MIN_SPELLED_LETTERS
            and all(len(unit.text) == 1 for unit in letters[1:])
            and len(run[0].text.split()) == 1
            and len(run[0].text) > 2
        ):
            marked.append((False, run.pop(0)))
        letter_count = sum(len(unit.best) for unit in run if unit.kind == "letter")
        is_whole_spelling = (
            len(run) == len(units) and letter_count == 2 and all(len(unit.text) == 1 for unit in run)
        )
        marked += [
            (is_letter_run and (letter_count >= _MIN_SPELLED_LETTERS or is_whole_spelling), unit)
            for unit in run
        ]
    return marked


def _apply_spelling(words: list[str], spelling: str) -> list[str]:
    """Return `words` with `spelling` in place of the run that it resembles most, or else appended."""
    runs = [
        (start, stop)
        for start in range(len(words))
        for stop in range(start + 1, min(start + 3, len(words)) + 1)
    ]
    letters = normalise_text(spelling)
    similarities = [
        fuzz.ratio(letters, "".join(filter(str.isalpha, normalise_text("".join(words[slice(*run)])))))
        for run in runs
    ]
    similarity, (start, stop) = max(zip(similarities, runs), default=(0, (0, 0)))
    if similarity == 100:  # the said words also have their accents and capitals
        return words
    capitalised = spelling if words and "".join(words).islower() else spelling.title()
    if similarity < _MIN_SPELLING_SIMILARITY:
        return [*words, capitalised]
    return [*words[:start], capitalised, *words[stop:]]


def _apply_character_examples(text: str) -> str:
    """Remove the examples of characters from `text`, and put each character in place of its homophone."""
    examples = [match[1] for match in _CHARACTER_EXAMPLE.finditer(text)]
    if not examples:
        return text
    from pypinyin import lazy_pinyin

    name = _CHARACTER_EXAMPLE.sub("", text)
    for character in examples:
        homophones = [other for other in name if lazy_pinyin(other) == lazy_pinyin(character)]
        if homophones and character not in name:
            name = name.replace(homophones[0], character, 1)
    return name
