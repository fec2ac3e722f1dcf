"""Reads a text as a list of items, and converts them to frames."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from slu_protocol import Frame, Slot, Value
from slu_stream.candidates.orders.assignment import Filler, Item, ItemAssigner
from slu_stream.candidates.orders.mentions import Mention, MentionScanner, ScannedOrder
from slu_stream.candidates.orders.references import resolve_references
from slu_stream.candidates.orders.stored import OrderModel
from slu_stream.candidates.words.scanner import PhraseScanner
from slu_stream.context import DialogueContext
from slu_stream.frames.converter import Schema
from slu_stream.frames.resolver import ValueResolver
from slu_stream.frames.spans import list_slots
from slu_stream.languages.language import Cues
from slu_stream.languages.word_classes import WordClasses
from slu_stream.lexicon.linker import Lexicons
from slu_stream.text.alphabet import fold_text

_PART_CONFIDENCE = 0.8
"""Of each frame and slot, as for any slot that the tagger did not find. A confident result raises it."""


class OrderReading(NamedTuple):
    scanned: ScannedOrder
    items: list[Item]
    frames: list[Frame]
    """One for each of `items`."""
    skipped: list[Mention]
    """The mentions that belong to no item."""
    ambiguity_count: int
    """The number of decisions that may well have another outcome."""


class OrderReader:
    """It holds no dialogue state, so threads may share it."""

    def __init__(
        self,
        model: OrderModel,
        schema: Schema,
        lexicons: Lexicons,
        resolver: ValueResolver,
        scanner: PhraseScanner,
        word_classes: WordClasses,
        cues: Cues,
        language: str,
    ) -> None:
        self.intents, self._schema, self._resolver = model.item_intents, schema, resolver
        self._mention_scanner = MentionScanner(
            model, lexicons, resolver, scanner, word_classes, cues, language
        )
        selector_keys: dict[str, set[int]] = {}
        for item in self.intents.values():
            for name, slot in item.slots.items():
                selector_keys.setdefault(name, set()).update(scanner.collect_words(slot.selectors))
        self._assigner = ItemAssigner(self.intents, lexicons.lexicon_by_slot, selector_keys)
        self._slot_ranks = {name: rank for rank, name in enumerate(schema.slot_order)}

    def read_order(self, text: str, context: DialogueContext, decoded: Iterable[Frame] = ()) -> OrderReading:
        """Return the items of `text`. The `decoded` frames add other spellings, and break ties of intents."""
        decoded = list(decoded)
        scanned = self._mention_scanner.scan_order(text, context, list_slots(decoded))
        assignment = self._assigner.assign_mentions(scanned.mentions, [frame.intent for frame in decoded])
        items, skipped = [], list(assignment.skipped)
        for item in resolve_references(assignment.items):
            if item.has_head or not self.intents[item.intent].has_head_slot:
                items.append(item)
            else:
                skipped += [filler.mention for filler in item.fillers]
        frames = [self._build_frame(item, scanned, context) for item in items]
        ambiguity_count = sum(map(self._count_ambiguities, items)) + _count_dangling_articles(scanned)
        return OrderReading(scanned, items, frames, skipped, ambiguity_count)

    def _count_ambiguities(self, item: Item) -> int:
        count = item.is_uncertain + sum(f.is_uncertain or f.mention.is_approximate for f in item.fillers)
        if self.intents[item.intent].has_head_slot:
            count += item.get_filler("head") is None
        else:
            count += not item.has_head
        for previous, filler in pairwise(item.fillers):
            gap = filler.mention.gap
            if gap.has_disjunction:  # "ham or bacon" is no order
                count += not gap.is_negated
            elif filler.mention.continues_negation:  # "no onions and bacon"
                count += 1
            elif previous.mention.gap.degree and previous.kind == filler.kind == "modifier":
                # "extra onions and bacon"
                shares_lexicon = previous.mention.value_by_lexicon.keys() & filler.mention.value_by_lexicon
                count += bool(shares_lexicon) and not (gap.degree or gap.is_negated or gap.has_link)
        return count

    def _build_frame(self, item: Item, scanned: ScannedOrder, context: DialogueContext) -> Frame:
        intent, slots = self.intents[item.intent], []
        for filler in sorted(item.fillers, key=lambda filler: filler.mention.first):
            start, end = scanned.get_span(filler.mention)
            text, value = scanned.text[start:end], filler.value
            if filler.kind == "quantity":
                if value is None or (
                    filler.mention.is_article and fold_text(text) in intent.unlabelled_articles
                ):
                    continue
                value = self._resolve_quantity(filler, context)
            if filler.kind != "head_word":
                slots.append(Slot(filler.slot, value, text, start, end, _PART_CONFIDENCE))
        defaults: dict[str, Value] = {intent.quantity_slot: 1} if intent.implies_quantity else {}
        for name, value in (defaults | self._schema.defaults.get(item.intent, {})).items():
            if all(slot.name != name for slot in slots):
                slots.append(Slot(name, value, confidence=_PART_CONFIDENCE))
        slots.sort(key=lambda slot: self._slot_ranks.get(slot.name, len(self._slot_ranks)))
        return Frame(item.intent, slots, _PART_CONFIDENCE)

    def _resolve_quantity(self, filler: Filler, context: DialogueContext) -> Value | None:
        """Return the slot's value for the number, or None if it is outside the slot's range or lexicon."""
        assert filler.value is not None
        if parser := self._resolver.parsers.get(filler.slot):
            return filler.value if parser.accepts_value(filler.value) else None
        lexicons = self._resolver.linker.list_lexicons(filler.slot, context.lexicons)
        return next((v for lexicon in lexicons for v in lexicon.values if str(v) == str(filler.value)), None)


def _count_dangling_articles(scanned: ScannedOrder) -> int:
    """Count the articles that no entry follows. Their noun may be an unlisted item: "and a drink"."""
    return sum(
        mention.is_article
        and (
            following is None
            or following.gap.has_conjunction
            or (following.is_article and not following.gap.is_empty)
        )
        for mention, following in pairwise([*scanned.mentions, None])
        if mention
    )
