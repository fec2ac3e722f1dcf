"""Learns the `WordModel`: the words and patterns of each intent's examples, and the constraints that
apply.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import accumulate, pairwise
from typing import NamedTuple, get_args

import msgspec

from slu_protocol import Slot
from slu_stream.candidates.generators import GeneratorName
from slu_stream.candidates.words.accounting import extract_pattern, find_slot_contexts
from slu_stream.candidates.words.scanner import (
    PhraseScanner,
    ScannedClause,
    compute_placeholder,
    is_placeholder,
)
from slu_stream.candidates.words.stored import IntentWords, StructuralConstraint, WordModel
from slu_stream.formats.domain import Example
from slu_stream.frames.rules import Rules
from slu_stream.languages import get_language
from slu_stream.languages.word_classes import MARKER_KINDS, MarkerKind
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.dataset import TrainingSet
from slu_stream.training.labelling import LabelledTurn
from slu_stream.values.locale import get_locale

_MAX_STRICT_INTENT_EXAMPLES, _MAX_STRICT_DOMAIN_EXAMPLES = 30, 200
"""An intent with templates is strict up to the first number of written examples. One without is strict if the
whole domain is also within the second: one author's file, and not a sample of callers.
"""
_MAX_MARKED_SHARE = 0.25
"""Markers forbid an intent without templates only if its examples are mostly plain commands, with at most
this share of questions, reports and the like. Callers phrase any other intent too freely.
"""
_MAX_FALSE_REJECTION_RATE = 0.0015
"""Of a corpus's turns. Markers of the other kinds only lower the confidence."""
_FREE_FORM_KINDS: frozenset[MarkerKind] = frozenset(["how_to", "question", "report", "past"])
_LITERAL_KINDS = ("deferral", "condition", "exception", "quotation")
_HOME_ASSISTANT_TARGETS = ("name", "area", "floor")
_CLOCK_TYPES = ("time", "datetime", "interval")


class _ScannedExample(NamedTuple):
    example: Example
    example_index: int
    words: list[str]
    """The text of each symbol, in lower case."""
    scanned: ScannedClause
    slot_names: list[str]


class WordModelLearner:
    """Scans the examples once, for the final model and for the fold models."""

    def __init__(self, training_set: TrainingSet) -> None:
        self._training_set, language = training_set, training_set.language
        self._word_classes = get_language(language).word_classes
        self._scanner = PhraseScanner(
            WordModel(self._word_classes),
            training_set.cues,
            Tokeniser(language),
            language,
            training_set.value_specs,
        )
        day_parts = get_locale(language).grammar.day_parts
        self._day_part_words = sorted(self._scanner.collect_words(list(day_parts)))
        self._examples_by_intent: dict[str, list[_ScannedExample]] = defaultdict(list)
        for turn in training_set.turns:
            scanned = self._scan_example(
                turn.example, turn.example_index, turn.sentence.text, _list_slots(turn)
            )
            for intent in turn.intents:
                self._examples_by_intent[intent or ""].append(scanned)
        for example in training_set.domain.template_examples:
            [frame] = example.frames
            scanned = self._scan_example(example, -1, example.text, frame.slots)
            self._examples_by_intent[frame.intent or ""].append(scanned)
        self._written_count = len(
            {t.example.text for t in training_set.turns if not t.example.is_template_sample}
        )

    def learn_word_model(self, held_out_indices: Collection[int]) -> WordModel:
        """Return the model of all the examples but those whose index is in `held_out_indices`."""
        intents, strict_examples, lone_marker_counts = {}, [], Counter[str]()
        for intent, all_examples in self._examples_by_intent.items():
            examples = [example for example in all_examples if example.example_index not in held_out_indices]
            written_texts = {
                example.example.text for example in all_examples if not example.example.is_template_sample
            }
            has_templates = any(example.example.is_template_sample for example in all_examples)
            is_strict = (
                bool(intent)
                and not self._training_set.domain.machine_translated
                and len(written_texts) <= _MAX_STRICT_INTENT_EXAMPLES
                and (has_templates or self._written_count <= _MAX_STRICT_DOMAIN_EXAMPLES)
            )
            intents[intent] = words = self._learn_intent_words(examples, is_strict)
            if intent:
                words.constraints = self._select_constraints(
                    intent, examples, words, is_strict and has_templates
                )
            strict_examples += examples * is_strict
            # An intent of a small corpus has too few examples to show how freely callers phrase it.
            if not is_strict and (words.constraints or self._training_set.is_small):
                lone_marker_counts.update(_list_lone_marker_kinds(examples))
        reliable_kinds = _select_reliable_kinds(lone_marker_counts, len(self._training_set.turns))
        for words in intents.values():
            words.constraints = [
                kind for kind in words.constraints if words.is_strict or kind in reliable_kinds
            ]
        carrier_words = {
            word
            for example in strict_examples
            for symbol, word in zip(example.scanned.symbols, example.words)
            if not is_placeholder(symbol)
        }
        if not self._scanner.tokeniser.spaced:  # a single character has too many homophones to search for
            carrier_words.update(
                pair for example in strict_examples for pair in _list_character_pairs(example)
            )
        # The synonyms are stored only as far as they apply.
        word_classes = msgspec.structs.replace(self._word_classes, synonyms=[])
        return WordModel(
            word_classes,
            intents,
            self._list_out_of_scope_keys(held_out_indices) if strict_examples else [],
            sorted(carrier_words),
            self._find_synonyms(strict_examples),
        )

    def _list_out_of_scope_keys(self, held_out_indices: Collection[int]) -> list[int]:
        """A Home Assistant domain's `out_of_scope` sentences are generated, so they are left out."""
        domain, turns = self._training_set.domain, self._training_set.turns
        texts = [t.sentence.text for t in turns if not (t.intents or t.example_index in held_out_indices)]
        texts += [] if domain.template_groups.groups else domain.out_of_scope
        keys = set(map(self._scanner.compute_sentence_key, texts))
        in_scope_texts = {turn.sentence.text for turn in turns if turn.intents} if keys else ()
        return sorted(keys.difference(map(self._scanner.compute_sentence_key, in_scope_texts)))

    def _find_synonyms(self, examples: list[_ScannedExample]) -> dict[str, list[str]]:
        """Return `WordModel.carrier_synonyms`. A phrase is in the examples if one has all its words."""
        symbol_sets = {frozenset(example.scanned.symbols) for example in examples}
        synonyms: dict[str, list[str]] = defaultdict(list)
        for group in self._word_classes.synonyms:
            phrase_keys = self._scanner.tokeniser.tokenise_phrases(group).to_tuples()
            carriers = [
                phrase
                for phrase, keys in zip(group, phrase_keys)
                if any(symbols.issuperset(keys) for symbols in symbol_sets)
            ]
            for phrase in group:
                synonyms[phrase] += [carrier for carrier in carriers if carrier != phrase]
        return {phrase: list(dict.fromkeys(carriers)) for phrase, carriers in synonyms.items() if carriers}

    def _scan_example(self, example: Example, index: int, text: str, slots: list[Slot]) -> _ScannedExample:
        scanned = self._scanner.scan_clause(text, slots)
        words = [text[start:end].lower() for start, end in zip(scanned.starts, scanned.ends)]
        return _ScannedExample(example, index, words, scanned, [slot.name for slot in slots])

    def _learn_intent_words(self, examples: list[_ScannedExample], is_strict: bool) -> IntentWords:
        words = IntentWords(
            sorted({symbol for example in examples for symbol in example.scanned.symbols}),
            marker_kinds=sorted({marker.kind for example in examples for marker in example.scanned.markers}),
            repeated_slots=sorted(
                {
                    name
                    for example in examples
                    for name, count in Counter(example.slot_names).items()
                    if count > 1
                }
            ),
            is_strict=is_strict,
        )
        slot_specs = self._training_set.domain.slots
        words.repeated_slots += [name for name, spec in slot_specs.items() if spec.is_multiple]
        if not is_strict:
            if self._training_set.is_small:
                words.examples = [sorted(set(example.scanned.symbols)) for example in examples]
            return words
        # One template with "every" or "after" allows those words, and not every time or condition.
        words.marker_kinds = [kind for kind in words.marker_kinds if kind not in _LITERAL_KINDS]
        distinct = list({tuple(example.scanned.symbols): example for example in examples}.values())
        patterns = [extract_pattern(example.scanned) for example in distinct]
        words.symbols = sorted({*words.symbols, *(symbol for pattern in patterns for symbol in pattern)})
        words.symbols = sorted(
            {*words.symbols, *self._day_part_words * self._has_slot_of_type(words, _CLOCK_TYPES)}
        )
        words.patterns = _select_minimal_patterns(patterns)
        words.closed_slots = self._list_target_slots(examples)
        fragments = {fragment for example in distinct if (fragment := self._find_fragment(example))}
        words.fragments = list(map(list, sorted(fragments)))
        words.verbs = sorted(
            {
                example.scanned.symbols[content[0]]
                for example in distinct
                if (content := example.scanned.content)
                and content[:1] < (example.scanned.function_words[:1] or [len(example.scanned.symbols)])
                and not is_placeholder(example.scanned.symbols[content[0]])
            }
        )
        words.slot_contexts = sorted(
            {
                context
                for example in distinct
                for context in find_slot_contexts(example.scanned, self._scanner.determiners)
            }
        )
        return words

    def _list_target_slots(self, examples: list[_ScannedExample]) -> list[str]:
        names = {name for example in examples for name in example.slot_names}
        if any(example.example.template_group is not None for example in examples):
            return sorted(names.intersection(_HOME_ASSISTANT_TARGETS))
        return sorted(names.intersection(self._training_set.lexicons.closed_slots))

    def _find_fragment(self, example: _ScannedExample) -> tuple[int, ...]:
        """Return the content words before the first slot, if no preposition comes between."""
        symbols, scanned = example.scanned.symbols, example.scanned
        slot_index = next((index for index in scanned.content if is_placeholder(symbols[index])), 0)
        has_preposition = any(
            index < slot_index and symbols[index] not in self._scanner.determiners
            for index in scanned.function_words
        )
        words = [symbols[index] for index in scanned.content if index < slot_index]
        return () if has_preposition else tuple(words)

    def _has_slot_of_type(self, words: IntentWords, types: Collection[str]) -> bool:
        specs = self._training_set.value_specs.items()
        return any(spec.type in types and compute_placeholder(name) in words.symbols for name, spec in specs)

    def _select_constraints(
        self, intent: str, examples: list[_ScannedExample], words: IntentWords, has_templates: bool
    ) -> list[MarkerKind | StructuralConstraint]:
        constraints: list[MarkerKind | StructuralConstraint] = []
        marked_count = sum(
            any(marker.kind in _FREE_FORM_KINDS for marker in example.scanned.markers) for example in examples
        )
        allowed_kinds = {
            *words.marker_kinds,
            *["deferral"] * self._has_slot_of_type(words, (*_CLOCK_TYPES, "date", "duration")),
        }
        # In a question, a time is part of what is asked, and defers nothing: "will it rain tomorrow".
        if any({"question", "deferral"} <= {m.kind for m in e.scanned.markers} for e in examples):
            allowed_kinds.add("deferral")
        if not has_templates and marked_count > _MAX_MARKED_SHARE * len(examples):
            allowed_kinds.update(["question", "report", "deferral"] if words.is_strict else MARKER_KINDS)
        constraints += [kind for kind in MARKER_KINDS if kind not in allowed_kinds]
        if words.is_strict:
            constraints.append("fragment")
            # Word vectors exist to understand words that no example has.
            if not self._training_set.embeddings:
                constraints.append("ambiguous_intent")
                if has_templates:
                    constraints.append("unsupported_intent")
            # The host asks for a required slot, so its absence widens nothing.
            if set(words.closed_slots) - set(self._training_set.domain.required_slots.get(intent, ())):
                constraints.append("widened_target")
        return constraints


def select_generators(word_model: WordModel, rules: Rules) -> list[GeneratorName]:
    """Return the optional generators. They rely on word accounting, so a domain of mostly corpus intents,
    where unmatched words are normal, has none. Forcing another intent would undo a `drop` rule.
    """
    if not any(words.is_strict for words in word_model.intents.values()):
        return []
    return [name for name in get_args(GeneratorName) if not (rules.drop and name == "other_intent")]


def _list_lone_marker_kinds(examples: list[_ScannedExample]) -> list[str]:
    """Return the kinds that only one of an intent's `examples` has, so that the others would forbid it."""
    counts = Counter(
        kind for example in examples for kind in {marker.kind for marker in example.scanned.markers}
    )
    return [kind for kind, count in counts.items() if count == 1]


def _select_reliable_kinds(lone_marker_counts: Counter[str], example_count: int) -> set[str]:
    """Return the kinds that together forbid at most `_MAX_FALSE_REJECTION_RATE` of left-out examples."""
    kinds = sorted(MARKER_KINDS, key=lone_marker_counts.__getitem__)
    totals = accumulate(lone_marker_counts[kind] for kind in kinds)
    return {kind for kind, total in zip(kinds, totals) if total <= _MAX_FALSE_REJECTION_RATE * example_count}


def _list_character_pairs(example: _ScannedExample) -> list[str]:
    return [
        example.words[first] + example.words[second]
        for first, second in pairwise(example.scanned.content)
        if second == first + 1
        and not any(is_placeholder(example.scanned.symbols[index]) for index in (first, second))
    ]


def _list_slots(turn: LabelledTurn) -> list[Slot]:
    return [
        Slot(mention.name, None, None, *turn.sentence.get_offsets(mention.run))
        for mention in turn.mentions
        if mention.run
    ]


def _select_minimal_patterns(patterns: list[list[int]]) -> list[list[int]]:
    """Return the patterns whose symbols include no other pattern's. Only those can be nearest to a clause."""
    minimal: dict[frozenset[int], list[int]] = {}
    for symbols, pattern in sorted(
        {frozenset(p): p for p in patterns}.items(), key=lambda item: len(item[0])
    ):
        if symbols and not any(other <= symbols for other in minimal):
            minimal[symbols] = pattern
    return list(minimal.values())
