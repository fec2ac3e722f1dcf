"""Finds the mentions of a text: its lexicon entries, head words and quantities, each with the gap before it.

Invariants: a token belongs to at most one mention or phrase. The longest match wins; at equal length an exact
entry precedes a closed-class phrase, and that precedes an inflected entry.
"""

import functools
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from slu_protocol import Slot, Value
from slu_stream.candidates.orders.phrases import PhraseTable, Stemmer, Words
from slu_stream.candidates.orders.roles import Gap, build_role_table
from slu_stream.candidates.orders.stored import OrderModel
from slu_stream.candidates.words.scanner import PhraseScanner, has_pause
from slu_stream.context import DialogueContext
from slu_stream.frames.resolver import ValueResolver
from slu_stream.languages import get_language
from slu_stream.languages.language import Cues
from slu_stream.languages.order_words.record import WordRole
from slu_stream.languages.word_classes import WordClasses
from slu_stream.lexicon.linker import Lexicon, Lexicons, flatten_entries
from slu_stream.values import get_value_parser
from slu_stream.values.parser import REFERENCE_CONTEXT
from slu_stream.values.spec import ValueSpec

_MAX_NUMBER_WORDS = 4
_EXACT, _PHRASE, _INFLECTED, _LINKED = range(4)
"""The precedence of matches of equal length. A linked match is a slot that the decoder found."""

type _EntryTable = PhraseTable[tuple[list[int], Value]]
"""By stems. A payload is the token keys of a name, and its value."""


class Mention(msgspec.Struct):
    """The tokens `first:stop`, with all that they may mean."""

    first: int
    stop: int
    value_by_lexicon: dict[str, Value] = {}
    head_intents: list[str] = []
    """The intents of which it is a head word."""
    is_quantity: bool = False
    number: int | None = None
    """None for a quantity without a value: "some", "the rest"."""
    is_article: bool = False
    is_remainder: bool = False
    is_approximate: bool = False
    """Whether it is only phonetically similar to its entry."""
    gap: Gap = msgspec.field(default_factory=Gap)
    gap_keys: list[int] = []
    continues_negation: bool = False
    """Whether its negation is that of the previous mention: "no olives or mushrooms"."""


class ScannedOrder(NamedTuple):
    text: str
    words: Words
    roles: list[WordRole | None]
    """For each token. None in a mention, except for an article."""
    mentions: list[Mention]
    last_gap: Gap
    """The words after the last mention."""

    def get_span(self, mention: Mention) -> tuple[int, int]:
        return self.words.starts[mention.first], self.words.ends[mention.stop - 1]


class MentionScanner:
    """It holds no dialogue state, so threads may share it."""

    def __init__(
        self,
        model: OrderModel,
        lexicons: Lexicons,
        resolver: ValueResolver,
        scanner: PhraseScanner,
        word_classes: WordClasses,
        cues: Cues,
        language: str,
    ) -> None:
        self.stemmer = Stemmer(scanner.tokeniser, model.words.suffixes)
        self.role_table = build_role_table(model.words, word_classes, cues, self.stemmer)
        self._resolver, self._function_words = resolver, scanner.function_words
        self._number_parser = get_value_parser(ValueSpec("number"), language)
        self._numerals = scanner.collect_words(
            sorted(get_language(language).numeral_words | self._get_number_vocabulary())
        )
        self._parse_number = functools.lru_cache(1024)(self._compute_number)
        self._get_dialogue_table = functools.lru_cache(64)(self._build_dialogue_table)

        self._lexicon_by_slot = {
            slot: lexicons.lexicon_by_slot[slot]
            for item in model.item_intents.values()
            for slot in item.slots
        }
        self._negatable_lexicons = {
            lexicons.lexicon_by_slot[name]
            for item in model.item_intents.values()
            for name, slot in item.slots.items()
            if slot.is_negated
        }
        entries = {name: list(lexicons.entries.get(name, ())) for name in self._lexicon_by_slot.values()}
        for slot, name in self._lexicon_by_slot.items():
            entries[name] += lexicons.synonyms.get(slot, ())
        self._entry_tables = {name: self._build_table(*flatten_entries(e)) for name, e in entries.items()}
        self._head_table, self._quantity_table = PhraseTable[str](), PhraseTable[int]()
        for intent, item in model.item_intents.items():
            for phrase in item.head_words:
                self._head_table.add_phrase(self.stemmer.split_words(phrase).stems, intent)
        quantities = list(model.words.quantities.items())
        for slot in sorted({item.quantity_slot for item in model.item_intents.values()}):
            names, values = flatten_entries(lexicons.entries.get(lexicons.lexicon_by_slot.get(slot, ""), []))
            quantities += [(name, int(str(v))) for name, v in zip(names, values) if str(v).isdecimal()]
        for phrase, number in quantities:
            self._quantity_table.add_phrase(self.stemmer.split_words(phrase).keys, number)

    def scan_order(
        self, text: str, context: DialogueContext, tagged_slots: Iterable[Slot] = ()
    ) -> ScannedOrder:
        """Return the mentions of `text`. `tagged_slots` are the decoder's, which may link other spellings."""
        words = self.stemmer.split_words(text)
        matches = self._find_entries(words, context)
        for first, stop, numbers in self._quantity_table.iter_matches(words.keys):
            # A single numeral may be part of a longer number, so it is matched afterwards.
            if stop - first > 1 or words.keys[first] not in self._numerals:
                matches.setdefault((first, stop, _EXACT), Mention(first, stop, is_quantity=True))
                matches[first, stop, _EXACT].number = numbers[-1]
        role_by_run = {run[:2]: run[2][-1] for run in self.role_table.iter_matches(words.keys)}
        covered_indices = {i for run in (*matches, *role_by_run) for i in range(run[0], run[1])}
        for mention in self._convert_tagged_slots(tagged_slots, words, covered_indices, context):
            matches[mention.first, mention.stop, _LINKED] = mention

        roles: list[WordRole | None] = [None] * len(words.keys)
        is_free, mentions = [True] * len(words.keys), []
        runs = [*matches, *((first, stop, _PHRASE) for first, stop in role_by_run)]
        for first, stop, precedence in sorted(runs, key=lambda run: (run[0] - run[1], run[2], run[0])):
            if not all(is_free[first:stop]):
                continue
            is_free[first:stop] = [False] * (stop - first)
            role, match = role_by_run.get((first, stop)), matches.get((first, stop, precedence))
            if role in ("indefinite", "remainder") and (match is None or match.is_quantity):
                match = match or Mention(first, stop, is_quantity=True)
                match.is_article, match.is_remainder = role == "indefinite", role == "remainder"
                if match.is_article and match.number is None:
                    match.number = self._parse_number(text[words.starts[first] : words.ends[stop - 1]])
            elif match:
                role = None
            roles[first:stop] = [role] * (stop - first)
            mentions += [match] if match else []
        mentions += self._find_numbers(text, words, is_free)
        mentions.sort(key=lambda mention: mention.first)
        return ScannedOrder(text, words, roles, mentions, self._add_gaps(text, words, roles, mentions))

    def _find_entries(self, words: Words, context: DialogueContext) -> dict[tuple[int, int, int], Mention]:
        """Return the entries and head words by (first, stop, precedence)."""
        tables = list(self._entry_tables.items())
        tables += [
            (name, self._get_dialogue_table(lexicon))
            for name, lexicon in context.lexicons.items()
            if name in self._entry_tables
        ]
        mentions: dict[tuple[int, int], Mention] = {}
        exact_runs = set()
        for name, table in tables:
            for first, stop, entries in table.iter_matches(words.stems):
                exact_values = [value for keys, value in entries if keys == words.keys[first:stop]]
                if exact_values:
                    exact_runs.add((first, stop))
                elif self._function_words.issuperset(words.keys[first:stop]):
                    continue
                mention = mentions.setdefault((first, stop), Mention(first, stop))
                mention.value_by_lexicon[name] = exact_values[0] if exact_values else entries[0][1]
        for first, stop, intents in self._head_table.iter_matches(words.stems):
            mentions.setdefault((first, stop), Mention(first, stop)).head_intents = intents
        return {(*run, _EXACT if run in exact_runs else _INFLECTED): m for run, m in mentions.items()}

    def _convert_tagged_slots(
        self, slots: Iterable[Slot], words: Words, covered_indices: Collection[int], context: DialogueContext
    ) -> Iterator[Mention]:
        """Yield the linked `slots` that explain a token outside `covered_indices`. An approximate link must
        not contain a covered token, since "grilled onions" is then "onions" and an unmatched word.
        """
        for slot in slots:
            if slot.name not in self._lexicon_by_slot or slot.value is None or not slot.text:
                continue
            indices = [
                i for i, start in enumerate(words.starts) if (slot.start or 0) <= start < (slot.end or 0)
            ]
            covered_count = sum(index in covered_indices for index in indices)
            if covered_count == len(indices):
                continue
            is_exact = self._resolver.has_exact_value(slot.name, slot.text, context)
            if is_exact or not covered_count:
                value_by_lexicon = {self._lexicon_by_slot[slot.name]: slot.value}
                yield Mention(indices[0], indices[-1] + 1, value_by_lexicon, is_approximate=not is_exact)

    def _find_numbers(self, text: str, words: Words, is_free: list[bool]) -> Iterator[Mention]:
        """Yield the longest numbers among the free tokens, from left to right."""
        is_numeral = [
            is_unclaimed and (key in self._numerals or text[start:end].isdecimal())
            for is_unclaimed, key, start, end in zip(is_free, words.keys, words.starts, words.ends)
        ]
        next_index = 0
        for first in range(len(is_numeral)):
            if first < next_index or not is_numeral[first]:
                continue
            for stop in range(min(first + _MAX_NUMBER_WORDS, len(is_numeral)), first, -1):
                start, end = words.starts[first], words.ends[stop - 1]
                is_one_run = all(is_numeral[first:stop]) and not has_pause(text, start, end)
                if is_one_run and (number := self._parse_number(text[start:end])):
                    yield Mention(first, stop, is_quantity=True, number=number)
                    next_index = stop
                    break

    def _add_gaps(
        self, text: str, words: Words, roles: list[WordRole | None], mentions: list[Mention]
    ) -> Gap:
        """Set the gap of each of `mentions`, and return the gap after the last."""
        previous = None
        for index, mention in enumerate(mentions):
            first = previous.stop if previous else 0
            mention.gap = gap = read_gap(text, words, roles, first, mention.first)
            mention.gap_keys = words.keys[first : mention.first]
            if previous and previous.is_article and previous.gap.is_negated and not gap.has_boundary:
                gap.is_negated, previous.gap.is_negated = True, False  # "not a thin crust"
            elif previous and self._is_negatable(mention) and _continues_negation(previous, gap):
                gap.is_negated = mention.continues_negation = True
            elif previous and previous.gap.is_negated and not self._is_negatable(previous):
                gap.is_negated = gap.is_negated or not (gap.has_boundary or gap.has_link)  # "no large coke"
            following = mentions[index + 1 : index + 2] if mention.is_article else []
            is_bare_negation = previous and gap.is_negated and len(mention.gap_keys) == 1
            if is_bare_negation and mention.is_quantity and not any(map(self._is_negatable, following)):
                gap.is_negated, gap.is_correction = False, True  # "two no three"
            previous = mention
        return read_gap(text, words, roles, previous.stop if previous else 0, len(roles))

    def _is_negatable(self, mention: Mention) -> bool:
        return not self._negatable_lexicons.isdisjoint(mention.value_by_lexicon)

    def _get_number_vocabulary(self) -> frozenset[str]:
        return self._number_parser.vocabulary if self._number_parser else frozenset()

    def _compute_number(self, text: str) -> int | None:
        parse = self._number_parser and self._number_parser.parse_value(text, REFERENCE_CONTEXT)
        return parse.value if parse and isinstance(parse.value, int) and parse.value > 0 else None

    def _build_dialogue_table(self, lexicon: Lexicon) -> _EntryTable:
        return self._build_table(lexicon.names, lexicon.values)

    def _build_table(self, names: Sequence[str], values: Sequence[Value]) -> _EntryTable:
        table: _EntryTable = PhraseTable()
        for words, value in zip(map(self.stemmer.split_words, names), values):
            table.add_phrase(words.stems, (words.keys, value))
        return table


def read_gap(text: str, words: Words, roles: Sequence[WordRole | None], first: int, stop: int) -> Gap:
    """Return the gap of the tokens `first:stop`, with the punctuation on both sides of them."""
    gap = Gap()
    for index in range(first, min(stop + 1, len(roles))):
        if index and has_pause(text, words.ends[index - 1], words.starts[index]):
            gap.add_pause()
        if index < stop:
            gap.add_role(roles[index])
    return gap


def _continues_negation(previous: Mention, gap: Gap) -> bool:
    """Return whether `gap` only continues a list that `previous` is a negated member of."""
    return previous.gap.is_negated and (
        gap.has_disjunction or not (gap.has_link or gap.has_addition or gap.degree or gap.is_negated)
    )
