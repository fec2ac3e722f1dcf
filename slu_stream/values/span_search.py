"""Search for the whole extent of a typed value around the span that a decoder tagged.

A tagger often cuts a value short: "ten dollars | and fifty cents", "five | degrees below zero". The longest
run of words that parses decides the value. Constraints never shorten it, or "one hundred twenty" would become
100. If words of the type remain beside that run, the value is not understood, and there is none.
"""

import functools
import itertools
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from slu_stream.values import get_value_parser
from slu_stream.values.parser import ParseContext, ParsedValue, ValueParser
from slu_stream.values.spec import ValueSpec
from slu_stream.values.tokens import extract_words, normalise_word
from slu_stream.values.words import Word, find_words

_MAX_EXTENSION_WORDS, _MAX_DICTATED_EXTENSION_WORDS = 9, 40
_MAX_HOMOPHONES = 3
_STEM_LENGTH = 3
_INNER_DOT = re.compile(r"(?<=\w)\.(?=[^\W\d])")
_CONSONANTS = set("bcdfghjklmnpqrstvwxz")
_MAX_BRIDGE_WORDS = 2
"""How many function words may lie between a value and a word that puts it in doubt: "the second | of the
week".
"""
# "For to minutes". Set so that it is not confident.
_HOMOPHONE_CONFIDENCE = 0.8


class SearchRegion(NamedTuple):
    """The text around a tagged span, without sound tags. The offsets index `text`."""

    text: str
    start: int
    end: int
    unclaimed_start: int
    unclaimed_end: int
    """The bounds of the text that no other slot has."""


class ValueSpan(NamedTuple):
    """A value's offsets, and its parses before any constraint."""

    start: int
    end: int
    spoken_text: str
    """The text to parse: without fillers, and with number words for their homophones."""
    parses: list[ParsedValue]
    confidence: float


class _Window(NamedTuple):
    """The words `first:stop`."""

    first: int
    stop: int


class SpanSearch:
    """Finds the values of one slot. Its `preceding_words` and `following_words` are those of the examples."""

    def __init__(
        self, parser: ValueParser, preceding_words: Collection[str], following_words: Collection[str]
    ) -> None:
        self._parser, self._preceding, self._following = parser, set(preceding_words), set(following_words)
        cues, grammar = parser.locale.language.cues, parser.locale.grammar
        self._function_words = _normalise_phrases(grammar.function_words)
        self._bridge_words = self._function_words - {grammar.number_words.connector}
        self._vocabulary = _normalise_phrases(parser.vocabulary)
        self._fillers = {word for word in map(normalise_word, cues.fillers) if word not in self._vocabulary}
        self._stop_words = _normalise_phrases([*cues.grammar, *cues.politeness, *grammar.function_words])
        self._clitics = frozenset(self._stop_words)
        if parser.is_dictated:  # outside a contraction, the "s" of "it's" is a spelled letter
            self._stop_words -= _CONSONANTS
            self._preceding -= _CONSONANTS
            self._following -= _CONSONANTS
        droppable = _normalise_phrases(cues.politeness) if parser.spec.type == "name" else self._stop_words
        self._conjunctions = _normalise_phrases(cues.conjunction)
        self._droppable = (droppable | self._preceding | self._following) - self._vocabulary
        self._markers = _normalise_phrases(grammar.spelling.example_markers)
        self._symbols = (_normalise_phrases(grammar.spelling.symbols) & self._vocabulary) | {"@", "."}
        self._homophones = {
            normalise_word(word): number for word, number in grammar.number_homophones.items()
        }
        self._time_words = _list_time_words(parser) - self._stop_words
        self._time_unit_stems = {word[:_STEM_LENGTH] for word in self._following & self._time_words}
        # Cached, since successive partials repeat the same text.
        self.find_span = functools.lru_cache(256)(self._find_span)

    def _find_span(self, region: SearchRegion, context: ParseContext) -> ValueSpan | None:
        """Return the longest span that parses and covers the tagged one, apart from its stop words."""
        text, words = self._remove_fillers(region.text)
        inside = [
            index for index, word in enumerate(words) if word.start < region.end and word.end > region.start
        ]
        if not inside:
            return None
        tagged = _Window(inside[0], inside[-1] + 1)
        window, span = self._search_windows(text, words, tagged, context) or (tagged, None)
        if span is None or self._has_leftover_words(words, window, region):
            return None
        if self._parser.is_dictated or any(
            word.text in self._conjunctions
            for word in words[tagged.first : window.first] + words[window.stop : tagged.stop]
        ):
            return span
        if window.first >= tagged.first and window.stop <= tagged.stop:
            return span._replace(start=min(span.start, region.start), end=max(span.end, region.end))
        return span._replace(end=max(span.end, region.end) if window.stop == tagged.stop else span.end)

    def _remove_fillers(self, text: str) -> tuple[str, list[Word]]:
        """Return `text` with fillers and a dictation's contractions masked, and its remaining words."""
        words = find_words(text)
        spans = [(word.start, word.end) for word in words if word.text in self._fillers]
        if self._parser.is_dictated:
            spans += [
                (first.start, second.end)
                for first, second in itertools.pairwise(words)
                if text[first.end : second.start] in ("'", "’") and {first.text, second.text} <= self._clitics
            ]
        if self._parser.spec.type == "email":
            dots = [Word(".", *match.span()) for match in _INNER_DOT.finditer(text)]
            words = sorted(words + dots, key=lambda word: word.start)
        for start, end in spans:
            text = text[:start] + " " * (end - start) + text[end:]
        return text, [word for word in words if not text[word.start].isspace()]

    def _search_windows(
        self, text: str, words: list[Word], tagged: _Window, context: ParseContext
    ) -> tuple[_Window, ValueSpan] | None:
        core = self._strip_droppable(words, tagged)
        if self._parser.is_dictated:  # a stop word would become part of the value
            tagged = core
        parse_window = functools.partial(self._parse_window, text, words, context)
        inner_windows = _list_windows(tagged, core)
        inner = next(((window, span) for window in inner_windows if (span := parse_window(window))), None)
        for window in _list_windows(self._extend_window(words, tagged), core):
            if window in inner_windows or not (inner is None or self._is_informative(words, window, tagged)):
                continue
            span = parse_window(window) or self._parse_with_homophones(
                text, words, window, context, bool(inner)
            )
            if span and (inner is None or self._improves_on(span, inner[1], words, window, tagged)):
                return self._trim_window(words, window, tagged, span, parse_window)
        return inner or next(
            (
                (window, span)
                for window in inner_windows
                if (span := self._parse_with_homophones(text, words, window, context, False))
            ),
            None,
        )

    def _strip_droppable(self, words: list[Word], window: _Window) -> _Window:
        """Return `window` without its outer stop words, or a tail that one of them starts: "six | is
        fine".
        """
        kept = [index for index in range(*window) if words[index].text not in self._droppable]
        last = max((index for index in kept if self._is_value_word(words[index].text)), default=None)
        if last is not None and last + 1 not in kept and not self._parser.is_dictated:
            kept = kept[: kept.index(last) + 1]
        return _Window(kept[0], kept[-1] + 1) if kept else window

    def _extend_window(self, words: list[Word], window: _Window) -> _Window:
        """Return `window` with the adjacent words that could be part of a value."""
        limit = _MAX_DICTATED_EXTENSION_WORDS if self._parser.is_dictated else _MAX_EXTENSION_WORDS
        first, stop = window
        while first > max(window.first - limit, 0) and self._may_be_in_value(words, first - 1, first):
            first -= 1
        while stop < min(window.stop + limit, len(words)) and self._may_be_in_value(words, stop, stop - 1):
            stop += 1
        return _Window(first, stop)

    def _may_be_in_value(self, words: list[Word], index: int, inner_index: int) -> bool:
        word = words[index].text
        if self._is_value_word(word) or (word in self._homophones and self._parser.spec.type != "name"):
            return True
        if not self._parser.is_dictated:
            return word in self._function_words
        is_example = word in self._markers or (index > 0 and words[index - 1].text in self._markers)
        return (
            is_example or words[inner_index].text in self._symbols or _are_joined(words, index, inner_index)
        )

    def _is_value_word(self, word: str) -> bool:
        return word in self._vocabulary or not word[-1].isalpha()

    def _is_informative(self, words: list[Word], window: _Window, tagged: _Window) -> bool:
        """Return whether each side on which `window` exceeds `tagged` adds more than stop words."""
        left, right = words[window.first : tagged.first], words[tagged.stop : window.stop]
        if self._parser.is_dictated:
            # After a symbol, a stop word is part of the value: "punto es".
            ends_after_symbol = len(right) > 0 and words[window.stop - 2].text in self._symbols
            edges = left[:1] + ([] if ends_after_symbol else right[-1:])
            return not any(word.text in self._stop_words for word in edges)
        return all(
            not side or any(word.text not in self._function_words for word in side) for side in (left, right)
        )

    def _improves_on(
        self, span: ValueSpan, inner: ValueSpan, words: list[Word], window: _Window, tagged: _Window
    ) -> bool:
        """Return whether the longer `span` replaces the tagged words' own parse, `inner`."""
        if span.parses == inner.parses:
            return False
        has_same_values = [parse.value for parse in span.parses] == [parse.value for parse in inner.parses]
        # The template's own words are not the value's: "{count} dozen eggs".
        ends_in_template = (window.first < tagged.first and words[window.first].text in self._preceding) or (
            window.stop > tagged.stop and words[window.stop - 1].text in self._following
        )
        if ends_in_template and not has_same_values:
            return False
        added = words[window.first : tagged.first] + words[tagged.stop : window.stop]
        return (
            not self._parser.is_dictated
            or any(self._is_numeral(word.text) for word in added)
            or self._parser.choose_valid_parse(span.parses) is not None
        )

    def _trim_window(
        self,
        words: list[Word],
        window: _Window,
        tagged: _Window,
        span: ValueSpan,
        parse_window: _WindowParser,
    ) -> tuple[_Window, ValueSpan]:
        """Drop the added words that leave the parses unchanged, such as a preposition."""
        while True:
            first, stop = window
            shorter = [_Window(first + 1, stop)] * (first < tagged.first) + [_Window(first, stop - 1)] * (
                stop > tagged.stop
            )
            for candidate in shorter:
                if (other := parse_window(candidate)) and other.parses == span.parses:
                    window, span = candidate, other
                    break
            else:
                return window, span

    def _parse_window(
        self, text: str, words: list[Word], context: ParseContext, window: _Window
    ) -> ValueSpan | None:
        start, end = words[window.first].start, words[window.stop - 1].end
        parses = self._parser.list_parses(text[start:end], context)
        return ValueSpan(start, end, text[start:end], parses, 1.0) if parses else None

    def _parse_with_homophones(
        self, text: str, words: list[Word], window: _Window, context: ParseContext, has_other_parse: bool
    ) -> ValueSpan | None:
        """Parse `window` with number words for as few homophones as possible."""
        start, end = words[window.first].start, words[window.stop - 1].end
        indices = [
            index
            for index in range(*window)
            if words[index].text in self._homophones
            and self._may_be_number(words, index, window, has_other_parse)
        ]
        for subset in _iter_subsets(indices[:_MAX_HOMOPHONES]):
            spoken_text = text[start:end]
            for word in (words[index] for index in reversed(subset)):
                number_word = self._homophones[word.text]
                spoken_text = (
                    spoken_text[: word.start - start] + number_word + spoken_text[word.end - start :]
                )
            if parses := self._parser.list_parses(spoken_text, context):
                return ValueSpan(start, end, spoken_text, parses, _HOMOPHONE_CONFIDENCE)
        return None

    def _may_be_number(self, words: list[Word], index: int, window: _Window, has_other_parse: bool) -> bool:
        """Return whether a homophone may be a number word: "for | to minutes", but not "thirty | to John"."""
        word = words[index].text
        next_word = words[index + 1].text if index + 1 < len(words) else None
        if has_other_parse:
            is_before_unit = next_word in self._following and next_word not in self._stop_words
            return is_before_unit or (
                word not in self._stop_words and (next_word is not None or word != "too")
            )
        if index == window.first and word in self._preceding:
            return index > 0 and words[index - 1].text in self._preceding
        return True

    def _has_leftover_words(self, words: list[Word], window: _Window, region: SearchRegion) -> bool:
        """Return whether a word of the type is beside `window`, and neither in a slot nor in the examples
        there.
        """
        if self._parser.is_dictated:
            return False
        before = [
            word.text for word in reversed(words[: window.first]) if word.start >= region.unclaimed_start
        ]
        after = [word.text for word in words[window.stop :] if word.end <= region.unclaimed_end]
        return (
            self._starts_with_value_word(before, self._preceding)
            or self._starts_with_value_word(after, self._following)
            or any(map(self._is_other_time_unit, after[:1]))
        )

    def _is_other_time_unit(self, word: str) -> bool:
        """Return whether the examples count one unit of time and `word` is another: "{count} days",
        "months".
        """
        stems = self._time_unit_stems
        return bool(stems) and word in self._time_words and word[:_STEM_LENGTH] not in stems

    def _starts_with_value_word(self, words: list[str], template_words: set[str]) -> bool:
        for distance, word in enumerate(words[: _MAX_BRIDGE_WORDS + 1]):
            if word in template_words and word not in self._bridge_words:
                return False
            if self._is_numeral(word):
                # "One" is also an article or a pronoun.
                return distance == 0 and not self._parser.locale.numeral_parser.is_word_for_one(word)
            if word not in self._bridge_words:
                # A Chinese character of the vocabulary is as often part of another word.
                is_content_word = self._parser.locale.language.spaced and word not in self._stop_words
                return is_content_word and word in self._vocabulary
        return False

    def _is_numeral(self, word: str) -> bool:
        return word[-1].isdigit() or (
            self._parser.locale.has_grammar and self._parser.locale.numeral_parser.is_numeral(word)
        )


type _WindowParser = Callable[[_Window], ValueSpan | None]


def _normalise_phrases(phrases: Iterable[str]) -> set[str]:
    return set(map(normalise_word, extract_words(" ".join(phrases))))


def _list_time_words(parser: ValueParser) -> set[str]:
    """Return the words of dates and durations if `parser` reads plain numbers, which may count their
    units.
    """
    if parser.spec.type != "number":
        return set()
    others = (get_value_parser(ValueSpec(name), parser.locale.language.code) for name in ("date", "duration"))
    words = _normalise_phrases(word for other in others if other for word in other.vocabulary)
    return words - _normalise_phrases(parser.vocabulary)


def _list_windows(outer: _Window, inner: _Window) -> list[_Window]:
    """Return the windows that contain `inner` and lie within `outer`, the longest first."""
    firsts, stops = range(outer.first, inner.first + 1), range(inner.stop, outer.stop + 1)
    windows = itertools.starmap(_Window, itertools.product(firsts, stops))
    return sorted(windows, key=lambda window: window.first - window.stop)


def _are_joined(words: list[Word], index: int, other_index: int) -> bool:
    """Return whether two adjacent words touch, as in "b47"."""
    return (
        words[min(index, other_index)].end == words[max(index, other_index)].start
        and words[index].text.isascii()
    )


def _iter_subsets(items: list[int]) -> Iterator[tuple[int, ...]]:
    for size in range(1, len(items) + 1):
        yield from itertools.combinations(items, size)
