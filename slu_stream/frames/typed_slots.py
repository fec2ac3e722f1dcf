"""Gives a result's typed slots their values, from their words, their neighbours and the other hypotheses.

For each slot, in order:

1. Its span grows to the whole value, and absorbs any fragment that was tagged separately.
2. It takes the words of the highest hypothesis in which it has a value. A lower one never replaces a value
   that a higher one states, since only the recogniser knows whether "twelve" or "two" was said.
3. Its value is parsed with the sentence's part of the day, and with the other end if it is one end of a
   range. A slot with a lexicon takes the entry that all the hypotheses vote for.
"""

import itertools
import re
from collections.abc import Iterator

import msgspec

from slu_protocol import Result, Slot
from slu_stream.context import DialogueContext
from slu_stream.frames.resolver import ValueResolver
from slu_stream.frames.spans import (
    add_slot,
    align_span,
    get_span,
    list_spoken_slots,
    move_slot,
    rename_slot,
    replace_slot_text,
)
from slu_stream.graph.turn import Turn
from slu_stream.jit.arrays import check_model
from slu_stream.text.sound_tags import mask_sound_tags
from slu_stream.values.day_parts import DayPartFinder
from slu_stream.values.parser import ParseContext, ParsedValue, choose_parse
from slu_stream.values.ranges import RANGE_PARSERS, RangeSplitter, join_range
from slu_stream.values.span_search import SearchRegion, SpanSearch, ValueSpan
from slu_stream.values.spec import ValueSpec
from slu_stream.values.tokens import tokenise_value_text
from slu_stream.values.words import find_words

_MAX_CONTEXT_CHARACTERS = 120
"""How far from a slot the search reads, so that its cost does not grow with the turn."""
_MAX_HYPOTHESES = 20
_LOWER_HYPOTHESIS_CONFIDENCE = 0.7
"""For a value that the first hypothesis lacks. Of real callers' dates, little more than half were correct."""
_CLITIC = re.compile(r"(?<=\w['’])\w\s+")
"""The end of a contraction, which is no letter of the dictation after it: "my name's Ann"."""
_MIN_OPEN_SIMILARITY = 0.9
"""A slot with an open lexicon keeps its own parse unless an entry is at least this similar."""


class TypedSlot(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A typed slot as a model file holds it."""

    spec: ValueSpec
    preceding_words: list[str] = []
    following_words: list[str] = []
    """The normalised words that the examples have just before and just after it, outside any slot."""
    range_end: str | None = None
    """The slot that ends a range which this one starts: "from {start} to {end}"."""


class TypedSlotResolver:
    def __init__(self, typed_slots: dict[str, TypedSlot], resolver: ValueResolver) -> None:
        self._typed_slots, self._resolver, self._parsers = typed_slots, resolver, resolver.parsers
        self._searches = {
            name: SpanSearch(parser, typed_slots[name].preceding_words, typed_slots[name].following_words)
            for name, parser in self._parsers.items()
        }
        self._range_ends = {
            name: end for name in self._parsers if (end := typed_slots[name].range_end) is not None
        }
        for name, end in self._range_ends.items():
            type_name = typed_slots[name].spec.type
            check_model(
                type_name in RANGE_PARSERS
                and end in self._parsers
                and typed_slots[end].spec.type == type_name,
                f"the slot {name!r} of type {type_name!r} cannot start a range that {end!r} ends",
            )
        self._range_starts = {end: name for name, end in self._range_ends.items()}
        self._splitter = RangeSplitter(resolver.locale.grammar.ranges)
        self._day_part_finder = DayPartFinder(resolver.locale.grammar)

    def resolve_slots(self, result: Result, slots: list[Slot], turn: Turn, context: DialogueContext) -> None:
        """Set the value, unit and confidence of the typed `slots` of `result`, and correct their spans."""
        parse_context = ParseContext(context.get_now())
        hypotheses = turn.list_hypotheses(_MAX_HYPOTHESES)
        span_by_slot: dict[int, ValueSpan | None] = {}
        # The longest first, so that it absorbs the fragments.
        for slot in sorted(slots, key=lambda slot: -len(slot.text or "")):
            if any(slot is other for other in list_spoken_slots(result)):
                span = self._extend_slot(result, slot, parse_context)
                if len(hypotheses) > 1 and not self._resolver.has_entries(slot.name, context):
                    span = self._choose_hypothesis(result, slot, span, hypotheses, parse_context)
                span_by_slot[id(slot)] = span
                self._split_range(result, slot, span_by_slot, parse_context)
        slots = [slot for slot in list_spoken_slots(result) if id(slot) in span_by_slot]
        parse_by_slot: dict[int, ParsedValue | None] = {}
        for first, second in itertools.pairwise(slots):
            if self._name_range_ends(result, first, second):
                parse_by_slot |= self._parse_range(result, first, second, span_by_slot, parse_context)
        for slot in slots:
            span = span_by_slot[id(slot)]
            if id(slot) in parse_by_slot:
                parse = parse_by_slot[id(slot)]
            else:
                parse = span and self._choose_parse(result, slot, span, parse_context)
            if self._resolver.has_entries(slot.name, context):
                parse = self._vote_for_entry(result, slot, parse, hypotheses, context)
            if parse:
                confidence = round(parse.confidence * (span.confidence if span else 1), 3)
                slot.value, slot.unit, slot.confidence = (
                    parse.value,
                    parse.unit,
                    min(slot.confidence or 0, confidence),
                )

    def _extend_slot(self, result: Result, slot: Slot, context: ParseContext) -> ValueSpan | None:
        """Move `slot` to its value's span. It may absorb whole slots that have no value of their own."""
        others = [other for other in list_spoken_slots(result) if other is not slot]
        barriers = [
            other
            for other in others
            if other.name != slot.name and self._has_standalone_value(other, context)
        ]
        span = self._find_span(result.text, slot.name, *get_span(slot), barriers, others, context)
        if span is None and self._parsers[slot.name].spec.type == "email":  # any part of it is a valid name
            barriers = [other for other in barriers if not self._resolver.is_dictated(other.name)]
            span = self._find_span(result.text, slot.name, *get_span(slot), barriers, others, context)
        if span and any(start < edge < end for start, end in map(get_span, others) for edge in span[:2]):
            span = self._find_span(result.text, slot.name, *get_span(slot), others, others, context)
        if span:
            move_slot(result, slot, span.start, span.end)
        return span

    def _has_standalone_value(self, slot: Slot, context: ParseContext) -> bool:
        if parser := self._parsers.get(slot.name):
            return parser.parse_value(mask_sound_tags(slot.text or ""), context) is not None
        return slot.value not in (None, slot.text)

    def _find_span(
        self,
        text: str,
        name: str,
        start: int,
        end: int,
        barriers: list[Slot],
        others: list[Slot],
        context: ParseContext,
    ) -> ValueSpan | None:
        """Search around `text[start:end]`, as far as the nearest of `barriers` on either side."""
        low, high = _find_gap(text, start, end, barriers)
        for clitic in _CLITIC.finditer(text, low, end) if self._parsers[name].is_dictated else ():
            if clitic.start() <= start and clitic.end() < end:
                low, start = clitic.end(), max(start, clitic.end())
        unclaimed_low, unclaimed_high = _find_gap(text, start, end, others)
        region = SearchRegion(
            mask_sound_tags(text[low:high]),
            start - low,
            end - low,
            max(unclaimed_low - low, 0),
            unclaimed_high - low,
        )
        span = self._searches[name].find_span(region, context)
        return span and span._replace(start=span.start + low, end=span.end + low)

    def _choose_hypothesis(
        self, result: Result, slot: Slot, span: ValueSpan | None, hypotheses: list[str], context: ParseContext
    ) -> ValueSpan | None:
        """Give `slot` the words of the first hypothesis that has a value of the right format there."""
        parser = self._parsers[slot.name]
        is_literal = span is not None and span.confidence == 1
        if span and is_literal and result.text == hypotheses[0] and parser.choose_valid_parse(span.parses):
            return span
        for rank, text in enumerate(_iter_aligned_texts(result, slot, hypotheses)):
            other = self._find_span(text, slot.name, 0, len(text), [], [], context)
            # A value out of range was still said, so a lower hypothesis must not replace it.
            has_value = other and any(parser.spec.has_valid_format(parse.value) for parse in other.parses)
            if other and has_value and other.confidence == 1:  # a homophone counts only in the decoded text
                if not span or other.parses != span.parses:
                    replace_slot_text(result, slot, text[other.start : other.end])
                return other._replace(confidence=_LOWER_HYPOTHESIS_CONFIDENCE if rank else 1)
        return span

    def _vote_for_entry(
        self,
        result: Result,
        slot: Slot,
        parse: ParsedValue | None,
        hypotheses: list[str],
        context: DialogueContext,
    ) -> ParsedValue | None:
        """Return the lexicon entry that the hypotheses are closest to, or `parse` if the lexicon is open."""
        parser = self._parsers[slot.name]
        texts = _iter_aligned_texts(result, slot, hypotheses) if len(hypotheses) > 1 else [slot.text or ""]
        spellings = [parser.list_spellings(mask_sound_tags(text)) for text in texts]
        vote = self._resolver.linker.link_dictation(slot.name, spellings, context.lexicons)
        is_open = slot.name not in self._resolver.linker.closed_slots
        if is_open and not (vote and vote.similarity >= _MIN_OPEN_SIMILARITY):
            return parse
        return vote and ParsedValue(vote.value, 1.0, vote.probability)

    def _name_range_ends(self, result: Result, first: Slot, second: Slot) -> bool:
        """Return whether two adjacent slots are a range's ends. If so, name them in that order."""
        start_name = self._range_starts.get(first.name, first.name)
        end_name = self._range_ends.get(start_name)
        between = mask_sound_tags(result.text[first.end : second.start])
        is_list = (
            first.name == second.name
            and between.strip().lower() in self._resolver.locale.language.cues.conjunction
        )
        if end_name is None or second.name not in (start_name, end_name) or is_list:
            return False
        if not self._splitter.is_connector(between):
            return False
        rename_slot(result, first, start_name)
        rename_slot(result, second, end_name)
        return True

    def _split_range(
        self, result: Result, slot: Slot, span_by_slot: dict[int, ValueSpan | None], context: ParseContext
    ) -> None:
        """Split a lone end of a range whose words are both ends: "from | ten to eleven" is not 10:50."""
        first_name = self._range_starts.get(slot.name, slot.name)
        second_name = self._range_ends.get(first_name)
        if (
            second_name is None
            or sum(other.name in (first_name, second_name) for other in list_spoken_slots(result)) > 1
        ):
            return
        text, offset = mask_sound_tags(slot.text or ""), slot.start or 0
        parser = self._parsers[first_name]
        iter_ranges = RANGE_PARSERS[parser.spec.type]
        splits = [
            split
            for split in self._splitter.iter_splits(text)
            if any(iter_ranges(parser, self._parsers[second_name], *split.get_texts(text), context))
        ]
        if len(splits) != 1 or self._follows_preposition(result.text[:offset], first_name):
            return
        slot.name, (first, second) = first_name, splits[0]
        second_slot = Slot(
            second_name, None, text[second], offset + second.start, offset + second.stop, slot.confidence
        )
        second_slot.text = result.text[slice(*get_span(second_slot))]
        move_slot(result, slot, offset + first.start, offset + first.stop)
        add_slot(result, second_slot, slot)
        for part, end in ((first, slot), (second, second_slot)):
            span_by_slot[id(end)] = ValueSpan(*get_span(end), text[part], [], 1.0)

    def _follows_preposition(self, text_before: str, name: str) -> bool:
        """Return whether the examples have the last word before this slot, other than to open a range:
        "at".
        """
        last_words = [word.text for word in find_words(text_before[-_MAX_CONTEXT_CHARACTERS:])[-1:]]
        is_known = any(word in self._typed_slots[name].preceding_words for word in last_words)
        return is_known and not self._splitter.openers.match_at(last_words, 0)

    def _choose_parse(
        self, result: Result, slot: Slot, span: ValueSpan, context: ParseContext
    ) -> ParsedValue | None:
        parser = self._parsers[slot.name]
        if parser.depends_on_day_part and len(span.parses) > 1:
            return parser.parse_value(span.spoken_text, self._add_day_part(result, *get_span(slot), context))
        return parser.choose_valid_parse(span.parses)

    def _add_day_part(self, result: Result, start: int, end: int, context: ParseContext) -> ParseContext:
        """Return `context` with the part of the day that is named between this time and any other."""
        times = [
            slot
            for slot in list_spoken_slots(result)
            if (parser := self._parsers.get(slot.name)) and parser.depends_on_day_part
        ]
        low, high = _find_gap(result.text, start, end, times)
        sides = (
            tokenise_value_text(mask_sound_tags(side))
            for side in (result.text[low:start], result.text[end:high])
        )
        return context._replace(day_part=self._day_part_finder.find_hint(*sides))

    def _parse_range(
        self,
        result: Result,
        first: Slot,
        second: Slot,
        span_by_slot: dict[int, ValueSpan | None],
        context: ParseContext,
    ) -> dict[int, ParsedValue | None]:
        """Return the parses of a range's two ends by the slots' ids, or none if they form no range."""
        start, end = get_span(first)[0], get_span(second)[1]
        slots, spans = (first, second), [span_by_slot[id(first)], span_by_slot[id(second)]]
        texts = [
            span.spoken_text if span else mask_sound_tags(slot.text or "") for slot, span in zip(slots, spans)
        ]
        parsers = [self._parsers[slot.name] for slot in slots]
        context = self._add_day_part(result, start, end, context)
        ranges = list(
            RANGE_PARSERS[parsers[0].spec.type](parsers[0], parsers[1], texts[0], texts[1], context)
        )
        valid = [
            ends
            for ends in ranges
            if all(parser.accepts_value(parse.value) for parser, parse in zip(parsers, ends))
        ]
        best = choose_parse(map(join_range, valid or ranges))
        if best is None:
            return {}
        return {
            id(slot): best._replace(value=value) if parser.accepts_value(value) else None
            for slot, parser, value in zip(slots, parsers, str(best.value).split("/"))
        }


def _iter_aligned_texts(result: Result, slot: Slot, hypotheses: list[str]) -> Iterator[str]:
    """Yield the text of each hypothesis that aligns with the span of `slot`; empty where none does."""
    words = find_words(mask_sound_tags(result.text))
    for hypothesis in hypotheses:
        offsets = align_span(words, *get_span(slot), find_words(mask_sound_tags(hypothesis)))
        yield hypothesis[slice(*offsets)] if offsets else ""


def _find_gap(text: str, start: int, end: int, slots: list[Slot]) -> tuple[int, int]:
    """Return the bounds of the text around `start:end` that none of `slots` has."""
    low, high = max(start - _MAX_CONTEXT_CHARACTERS, 0), min(end + _MAX_CONTEXT_CHARACTERS, len(text))
    for other_start, other_end in map(get_span, slots):
        if other_end <= start:
            low = max(low, other_end)
        elif other_start >= end:
            high = min(high, other_start)
    return low, high
