"""Learns the frame schema and the slots' synonyms from labelled turns, independently of the decoder."""

from collections import Counter, defaultdict
from collections.abc import Collection

import msgspec

from slu_protocol import Value
from slu_stream.formats.domain import Domain, SlotSpec
from slu_stream.frames.abbreviations import get_last_word
from slu_stream.frames.converter import Schema
from slu_stream.frames.labels import Label
from slu_stream.frames.rules import Rules
from slu_stream.frames.spans import list_slots
from slu_stream.frames.typed_slots import TypedSlot
from slu_stream.lexicon.entries import Entry, format_value
from slu_stream.lexicon.linker import Lexicons
from slu_stream.text.alphabet import fold_text
from slu_stream.training.labelling import LabelledTurn
from slu_stream.values import get_value_parser
from slu_stream.values.parser import REFERENCE_CONTEXT


def learn_schema(
    turns: list[LabelledTurn], labels: list[Label], rules: Rules, typed_slots: dict[str, TypedSlot]
) -> Schema:
    """Build the schema, ranking each slot's intents by a weighted count of its mentions."""
    intent_weights: dict[str, Counter[str | None]] = defaultdict(Counter)
    for turn in turns:
        # Turns that consist mostly of slots are the best evidence of the intent that a slot implies.
        slot_token_count = sum(len(mention.run) for mention in turn.mentions)
        has_only_slots = all(
            labelled_run.label.slot or labelled_run.label.concept in rules.drop
            for labelled_run in turn.labelled_runs
        )
        for mention in turn.mentions:
            intent_weights[mention.name][mention.intent] += (
                1 + 100 * has_only_slots + (100 * slot_token_count // len(turn.sentence.keys)) ** 2 // 100
            )
    intents_by_slot = {
        slot: [intent for intent, _ in intents.most_common()] for slot, intents in intent_weights.items()
    }
    intents = list(
        dict.fromkeys([*(name for turn in turns for name in turn.intents if name), *rules.open.values()])
    )
    return Schema(
        labels,
        intents,
        intents_by_slot,
        _find_intents_requiring_slot(turns),
        typed_slots,
        rules.order,
        rules.defaults,
    )


def learn_abbreviations(turns: list[LabelledTurn], slots: Collection[str]) -> dict[str, list[str]]:
    """Return `Schema.abbreviations` for `slots`: the last words whose period most annotated spans include."""
    balance: Counter[tuple[str, str]] = Counter()
    for turn in turns:
        text = turn.example.text
        for slot in list_slots(turn.example.frames):
            if slot.name in slots and slot.end is not None:
                span_text = text[slot.start : slot.end]
                if span_text.endswith("."):
                    balance[slot.name, get_last_word(span_text[:-1])] += 1
                elif text.startswith(".", slot.end):
                    balance[slot.name, get_last_word(span_text)] -= 1
    abbreviations = defaultdict(list)
    for (slot_name, word), margin in balance.items():
        if word and margin > 0:
            abbreviations[slot_name].append(word)
    return dict(abbreviations)


def _find_intents_requiring_slot(turns: list[LabelledTurn]) -> list[str]:
    """Return the intents that never occur without a slot, and of whose turns at least 5% have only slot
    tokens or an unannotated slot, as logs do.
    """
    slotless_intents, intent_counts, slot_only_counts = set(), Counter[str | None](), Counter[str | None]()
    for turn in turns:
        intent_counts.update(turn.intents)
        slotless_intents |= set(turn.intents) - {mention.intent for mention in turn.mentions}
        has_only_slots = all(labelled_run.label.slot for labelled_run in turn.labelled_runs)
        slot_only_counts.update(
            {mention.intent for mention in turn.mentions if has_only_slots or mention.is_unannotated}
        )
    return [
        intent
        for intent in intent_counts
        if intent
        and intent not in slotless_intents
        and slot_only_counts[intent] >= intent_counts[intent] / 20
    ]


def learn_lexicons(
    turns: list[LabelledTurn], domain: Domain, abbreviated_slots: Collection[str] = ()
) -> Lexicons:
    """Return the domain's lexicons, with a synonym for each slot text whose most frequent value is not the
    text itself. In `abbreviated_slots`, a value that only adds a period to the text is no synonym.
    """
    parsers = {
        name: get_value_parser(spec.value_spec, domain.language or "en")
        for name, spec in domain.slots.items()
        if spec.value_spec
    }
    value_counts: dict[tuple[str, str], Counter[Value | None]] = defaultdict(Counter)
    for turn in turns:
        for mention in turn.mentions:
            text = turn.sentence.get_text(mention.run) if mention.run else ""
            parser = parsers.get(mention.name)
            # Text that parses needs no synonym, and a relative date such as "payday" has no fixed value.
            if text and not (
                parser and (parser.depends_on_now or parser.list_parses(text, REFERENCE_CONTEXT))
            ):
                adds_period = mention.name in abbreviated_slots and mention.value == f"{text}."
                value = None if mention.value == text or adds_period else mention.value
                value_counts[mention.name, fold_text(text)][value] += 1
    synonyms = defaultdict(list)
    for (slot, text), values in value_counts.items():
        if (value := values.most_common(1)[0][0]) is not None:
            synonyms[slot].append(Entry(value, [text]))
    lexicon_by_slot = {mention.name: mention.name for turn in turns for mention in turn.mentions}
    for slot in lexicon_by_slot if domain.synonyms else ():
        synonyms[slot] += domain.synonyms
    lexicon_by_slot |= {name: spec.lexicon for name, spec in domain.slots.items() if spec.lexicon}
    closed_slots = [
        name for name, spec in settle_open_slots(turns, domain).items() if spec.lexicon and not spec.is_open
    ]
    return Lexicons(domain.lexicons, lexicon_by_slot, dict(synonyms), closed_slots)


def settle_open_slots(turns: list[LabelledTurn], domain: Domain) -> dict[str, SlotSpec]:
    """Return the domain's slots, with `is_open` set by the examples wherever the domain left it out.

    A lexicon is open if a written example gives its slot a value that it lacks.
    """
    lexicon_values = {
        name: {fold_text(format_value(entry.value)) for entry in domain.lexicons.get(spec.lexicon, ())}
        for name, spec in domain.slots.items()
        if spec.lexicon and spec.is_open is None
    }
    incomplete_slots = {
        mention.name
        for turn in turns
        for mention in turn.mentions
        if turn.example.group is None
        and mention.run
        and mention.value is not None
        and mention.name in lexicon_values
        and fold_text(format_value(mention.value)) not in lexicon_values[mention.name]
    }
    return domain.slots | {
        name: msgspec.structs.replace(domain.slots[name], is_open=name in incomplete_slots)
        for name in lexicon_values
    }
