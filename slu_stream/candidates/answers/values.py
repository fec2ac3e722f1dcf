"""Finds the values of one slot in an answer, with no help from the tagger."""

from collections.abc import Callable
from itertools import combinations, groupby

from slu_protocol import Frame, Result, Slot, Value
from slu_stream.candidates.answers.misheard import MisheardSymbols
from slu_stream.candidates.phonetic.exact_names import find_exact_names
from slu_stream.context import DialogueContext
from slu_stream.frames.resolver import ValueResolver
from slu_stream.frames.typed_slots import TypedSlotResolver
from slu_stream.graph.turn import Turn
from slu_stream.text.tokeniser import Tokens
from slu_stream.values.parser import ParseContext
from slu_stream.values.tokens import normalise_word

_EXACT_CONFIDENCE, _UNLISTED_CONFIDENCE = 0.99, 0.9
_APOSTROPHES = frozenset("'’")
_MAX_GUESSED_NAMES, _MAX_GUESSED_WORDS, _MAX_RUN_WORDS = 50, 8, 3
# Phonetic distances per phone, set on misrecognised answers to a bank's questions.
_MAX_GUESS_DISTANCE, _MIN_GUESS_MARGIN = 0.5, 0.15
GUESS_CONFIDENCE = 0.6
_MIN_VOTE_PROBABILITY = 0.01
"""For a dictation that was asked for. Its confidence is the vote's probability, so a host can read it
back.
"""
_MAX_SEEDS = 4
"""The runs of a type's words that are parsed, which bounds the cost of a long turn."""


class ValueSpotter:
    def __init__(
        self,
        resolver: ValueResolver,
        typed_slot_resolver: TypedSlotResolver,
        compute_distance: Callable[[str, str], float],
    ) -> None:
        self._compute_distance = compute_distance
        self._misheard_symbols = MisheardSymbols(resolver.locale, compute_distance)
        self.resolver, self._linker = resolver, resolver.linker
        self._typed_slot_resolver = typed_slot_resolver
        self._vocabularies = {
            name: frozenset(map(normalise_word, parser.vocabulary))
            for name, parser in resolver.parsers.items()
        }

    def takes_any_words(self, name: str) -> bool:
        """Return whether only the question can show that words are a value of the slot `name`."""
        if parser := self.resolver.parsers.get(name):
            return parser.is_dictated and parser.spec.type != "digits"
        return name not in self._linker.closed_slots

    def find_listed_values(
        self, name: str, text: str, tokens: Tokens, turn: Turn, context: DialogueContext
    ) -> list[Slot]:
        """Return the typed values or the exact lexicon entries in `text`. An unfinished value has none."""
        if name in self.resolver.parsers:
            if self.takes_any_words(name):
                return []
            seeds = self._list_typed_runs(name, text, tokens)
            slots = [self._resolve_typed_slot(name, text, *seed, turn, context) for seed in seeds]
            return list({(slot.start, slot.end): slot for slot in slots}.values())
        keys, starts, ends = tokens
        tables = [lexicon.value_by_key for lexicon in self._linker.list_lexicons(name, context.lexicons)]
        return [
            self._link_slot(name, text, starts[first], ends[stop - 1], context)
            for first, stop in find_exact_names([*tables, self._linker.synonyms_by_slot.get(name, {})], keys)
        ]

    def read_whole_value(
        self, name: str, text: str, start: int, end: int, turn: Turn, context: DialogueContext
    ) -> Slot:
        """Return `text[start:end]` as the slot `name`. It has no value if it is none of the slot's."""
        if name in self.resolver.parsers:
            return self._resolve_typed_slot(name, text, start, end, turn, context)
        return self._link_slot(name, text, start, end, context)

    def guess_value(
        self, name: str, text: str, start: int, end: int, context: DialogueContext
    ) -> Slot | None:
        """Return the value that `text[start:end]` sounds most like, if it stands out. Only a direct question
        makes so distant a match probable.
        """
        words, parser = text[start:end], self.resolver.parsers.get(name)
        value = None
        if parser is None:
            value = self._guess_entry(name, words, context)
        elif parser.spec.type == "digits" and parser.spec.length:
            parse = parser.parse_value(
                self._misheard_symbols.respell_digits(words, parser), ParseContext(context.get_now())
            )
            value = parse and parse.value
        return None if value is None else Slot(name, value, words, start, end, GUESS_CONFIDENCE)

    def _guess_entry(self, name: str, text: str, context: DialogueContext) -> Value | None:
        lexicons, words = self._linker.list_lexicons(name, context.lexicons), text.split()
        if (
            sum(len(lexicon.names) for lexicon in lexicons) > _MAX_GUESSED_NAMES
            or len(words) > _MAX_GUESSED_WORDS
        ):
            return None
        runs = [
            " ".join(words[first:stop])
            for first, stop in combinations(range(len(words) + 1), 2)
            if stop - first <= _MAX_RUN_WORDS
        ]
        distances: dict[Value, float] = {}
        for lexicon in lexicons:
            for entry_name, value in zip(lexicon.names, lexicon.values):
                distances[value] = min(
                    distances.get(value, 1.0), *(self._compute_distance(run, entry_name) for run in runs)
                )
        best, second, *_ = *sorted(distances.values()), 1.0, 1.0
        is_clear = best <= _MAX_GUESS_DISTANCE and second - best >= _MIN_GUESS_MARGIN
        # Entries that differ by a number sound alike, but are not.
        has_number = any(
            character.isdigit() for lexicon in lexicons for character in "".join(lexicon.value_by_normal_form)
        )
        return min(distances, key=distances.__getitem__) if is_clear and not has_number else None

    def has_dictated_entries(self, name: str, context: DialogueContext) -> bool:
        return name in self.resolver.parsers and self.resolver.has_entries(name, context)

    def vote_for_entry(self, slot: Slot, texts: list[str], context: DialogueContext) -> None:
        """Give `slot` the entry that `texts`, one for each hypothesis, are closest to."""
        parser = self.resolver.parsers[slot.name]
        spellings_by_text = {
            text: [*parser.list_spellings(text), text, *self._misheard_symbols.list_spellings(text, parser)]
            if text
            else []
            for text in set(texts)
        }
        spellings = [list(dict.fromkeys(spellings_by_text[text])) for text in texts]
        vote = self._linker.link_dictation(slot.name, spellings, context.lexicons, _MIN_VOTE_PROBABILITY)
        if vote and slot.name in self._linker.closed_slots:
            slot.value, slot.confidence = vote.value, round(min(vote.probability, _EXACT_CONFIDENCE), 4)

    def is_type_word(self, name: str, text: str, start: int, end: int) -> bool:
        """Return whether `text[start:end]` is a number or a word of the slot's type, outside a
        contraction.
        """
        word = normalise_word(text[start:end])
        is_contracted = not _APOSTROPHES.isdisjoint((text[start - 1 : start], text[end : end + 1]))
        return (
            name in self._vocabularies
            and not is_contracted
            and (word[:1].isdigit() or word in self._vocabularies[name])
        )

    def _list_typed_runs(self, name: str, text: str, tokens: Tokens) -> list[tuple[int, int]]:
        """Return the offsets of each run of the type's own words, other than function words."""
        runs, function_words = [], self.resolver.locale.grammar.function_words
        for is_run, group in groupby(
            zip(*tokens[1:]),
            lambda span: (
                self.is_type_word(name, text, *span) and text[slice(*span)].lower() not in function_words
            ),
        ):
            if is_run:
                spans = list(group)
                runs.append((spans[0][0], spans[-1][1]))
        # A dictation may have misheard words within it.
        is_dictated = self.resolver.is_dictated(name)
        return (
            runs[-_MAX_SEEDS:] + [(runs[0][0], runs[-1][1])] * (is_dictated and len(runs) > 1) if runs else []
        )

    def _resolve_typed_slot(
        self, name: str, text: str, start: int, end: int, turn: Turn, context: DialogueContext
    ) -> Slot:
        slot = Slot(name, None, text[start:end], start, end, _EXACT_CONFIDENCE)
        result = Result(text, [Frame(None, [slot])], [])
        self._typed_slot_resolver.resolve_slots(result, [slot], turn, context)
        if result.text != text:  # the value is from a lower hypothesis
            slot.text, slot.start, slot.end = text[start:end], start, end
        return slot

    def _link_slot(self, name: str, text: str, start: int, end: int, context: DialogueContext) -> Slot:
        words = text[start:end]
        value, similarity = self.resolver.resolve_value(
            name, words, self._linker.compute_phrase_key(words), context
        )
        if similarity:
            return Slot(name, value, words, start, end, round(_EXACT_CONFIDENCE * similarity**2, 4))
        return Slot(
            name,
            None if name in self._linker.closed_slots else value,
            words,
            start,
            end,
            _UNLISTED_CONFIDENCE,
        )
