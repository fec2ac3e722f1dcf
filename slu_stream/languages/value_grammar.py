"""The records that hold a language's grammar of typed values."""

from collections.abc import Callable

import msgspec


class ValuePatterns(msgspec.Struct, frozen=True):
    """The patterns of one type in one language, in the syntax of `values/patterns.py`."""

    alternatives: list[str]
    """Joined with `|`. Repeating an alternative raises its probability in samples."""
    rules: dict[str, str] = {}
    """The pattern of each `<name>`."""
    prefix: str = ""
    """Words, such as prepositions, that a slot's span may include. Like `suffix`, parsed but never sampled.
    """
    suffix: str = ""


DIGIT_BY_DIGIT = "digit-by-digit"
"""The name of a rule set that is not in CLDR: unicode-rbnf drops the zeros from Chinese years."""


NUMERIC_DATES = """{year}+-+{mm}+-+{dd} | ~ {year} (/ | -) {month} (/ | -) {day} | ~ {first} / {second}
    | ~ ({first} (/ | - | .) {second} | {four_digits}) [/ | - | .] {year}
    | ~ {first} (/ | - | .) {second} (/ | - | .) {short_year} | ~ {eight_digits}"""
"""The patterns of dates in digits, which every language shares. The locale orders `first` and `second`."""


class NumberWords(msgspec.Struct, frozen=True):
    """How a language spells numbers: the names of its CLDR rule sets, and the words that they lack."""

    cardinal_rule_sets: list[str]
    """The first is the default for samples."""
    decimal_point_words: list[str]
    rule_set_by_field: dict[str, str] = {}
    """Overrides the default rule set, for agreement: "una hora", "两点"."""
    ordinal_rule_sets: list[str] = []
    ordinal_suffixes: list[str] = []
    """The suffixes that may follow an ordinal's digits."""
    format_ordinal: Callable[[int], str] = str
    extra_cardinals: str = ""
    """Further cardinal words, separated by whitespace."""
    synonyms: dict[str, str] = {}
    """Maps a cardinal word to the form that text2num accepts."""
    extra_ordinals: dict[str, int] = {}
    connector: str = ""
    """Occurs only inside a number: "and"."""
    article: str = ""
    """Means "one" at the start of a longer number: "a hundred"."""
    zero_words: list[str] = []
    decimal_comma: bool = False


class SpellingWords(msgspec.Struct, frozen=True):
    """How callers dictate digits, codes, names and addresses."""

    letter_names: dict[str, str] = {}
    """The letter of each spoken name, as recognisers write it: "bee", "double you"."""
    example_markers: list[str] = []
    """Join a letter to a word that starts with it: "as in"."""
    repeaters: dict[str, int] = {}
    """How often each repeats the next symbol: "double"."""
    counter: str = ""
    """Stands between a repeat count and its symbol: the 个 of 四个八."""
    symbols: dict[str, str] = {}
    """The punctuation mark of each spoken name: "dot"."""
    carriers: frozenset[str] = frozenset()
    """Words in a dictation that are no part of the value: "capital", "spelled"."""
    splits_round_hundreds: bool = False
    """Whether "nine hundred four" is likelier 900, 4 than 904, which would have the connector."""


class RangeWords(msgspec.Struct, frozen=True):
    """The words around the two ends of a range of times or dates."""

    openers: list[str] = []
    connectors: list[str] = []
    closers: list[str] = []
    samples: dict[str, list[str]] = {}
    """For "time" and "date", the format strings with which training writes a range."""
    date_markers: frozenset[str] = frozenset()
    """Articles which show that bare numbers are days and not hours: "du 3 au 7"."""


class ValueGrammar(msgspec.Struct, frozen=True):
    """A language's number words, and its patterns for each value type."""

    number_words: NumberWords
    patterns_by_type: dict[str, ValuePatterns]
    function_words: frozenset[str]
    """Excluded from a type's vocabulary: too frequent to be evidence of a value."""
    word_separator: str = " "
    spelling: SpellingWords = SpellingWords()
    ranges: RangeWords = RangeWords()
    day_parts: dict[str, str] = {}
    """Phrases anywhere in a sentence that settle an hour's half of the day, with their keys in
    `values/day_parts.py`. An empty key marks a phrase that settles nothing: "good morning"."""
    likely_day_parts: dict[str, str] = {}
    """Likewise, for phrases that only make a part of the day likelier: "breakfast"."""
    number_homophones: dict[str, str] = {}
    """The number word that a recogniser may have written as each of these words."""
    time_preposition: str = ""
    """Stands between a date and its time in samples: "at"."""
    date_order: str = ""
    """The order of day and month in digits, "dm" or "md", where the language tag has no region."""


def invert_phrases(phrases_by_key: dict[str, str]) -> dict[str, str]:
    """Map each of the comma-separated phrases of a key to that key."""
    return {
        " ".join(phrase.split()): key
        for key, phrases in phrases_by_key.items()
        for phrase in phrases.split(",")
    }


def enumerate_names(field: str, names: str, start: int = 1) -> str:
    """Return a pattern that sets `field` to `start`, `start + 1`, ... for the comma-separated `names`."""
    return " | ".join(f"({name}) {{{field}={number}}}" for number, name in enumerate(names.split(","), start))
