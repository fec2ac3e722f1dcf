"""Learns the structure of one item intent from its examples: its quantity, head, attributes and modifiers."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

import msgspec

from slu_stream.candidates.orders.roles import Gap
from slu_stream.candidates.orders.stored import ItemIntent, ItemSlot
from slu_stream.candidates.words.scanner import PhraseScanner
from slu_stream.languages.order_words.record import OrderWords
from slu_stream.training.dataset import TrainingSet
from slu_stream.training.orders.examples import ExampleToken, ItemExample

# The shares are of an intent's frames. They were set on pizza, burger and model-written menus.
_MIN_COUNTED_SHARE = 0.15
"""With a quantity before the head. A template may have an article or nothing in its place."""
_MIN_HEAD_SHARE = 0.85
_MIN_FOLLOWING_SHARE = 0.2
_MIN_HEAD_WORD_SHARE = 0.02
_MAX_MARKED_SHARE = 0.5
"""With a question or a cancellation before the item: "how much are two cokes", "remove one coke"."""
_MAX_LEXICON_ENTRIES = 5_000
"""A larger lexicon is no menu, and its table would slow the loading of the model."""


class StructureLearner:
    def __init__(
        self,
        training_set: TrainingSet,
        scanner: PhraseScanner,
        order_words: OrderWords,
        quantity_slots: set[str],
    ) -> None:
        self._training_set, self._scanner, self._quantity_slots = training_set, scanner, quantity_slots
        lexicons = training_set.lexicons
        self._destination_keys = self._scanner.collect_words(order_words.destination_words)
        self._lexicon_by_slot = {
            slot: name
            for slot, name in lexicons.lexicon_by_slot.items()
            if 0 < len(lexicons.entries.get(name, ())) <= _MAX_LEXICON_ENTRIES
            and slot not in quantity_slots
            and slot not in training_set.value_specs
        }

    def learn_item(self, examples: list[ItemExample]) -> ItemIntent | None:
        """Return the structure of the intent that has these `examples`, or None if it counts nothing."""
        quantity_counts = Counter(
            slot for example in examples for slot in self._quantity_slots if self._list_core(example, slot)
        )
        if not quantity_counts or sum(e.is_marked for e in examples) > _MAX_MARKED_SHARE * len(examples):
            return None
        quantity_slot = min(quantity_counts, key=lambda slot: (-quantity_counts[slot], slot))
        slots = self._learn_slots(examples)
        cores = [core for example in examples if (core := self._list_core(example, quantity_slot))]
        if not slots or len(cores) < _MIN_COUNTED_SHARE * len(examples):
            return None
        phrase_counts = Counter(phrase for core in cores if (phrase := self._find_head_word(core)))
        head_words = sorted(
            p for p, count in phrase_counts.items() if count >= _MIN_HEAD_WORD_SHARE * len(cores)
        )
        if sum(core[-1].slot is None for core in cores) < _MIN_HEAD_SHARE * len(cores):
            for name in self._select_head_slots(examples, slots):
                slots[name].is_head = True
        item = ItemIntent(quantity_slot, slots, head_words)
        # A number before a unit counts no item: "set the {device} to {level} percent".
        if not (item.has_head_slot or (head_words and self._starts_with_quantity(examples, item))):
            return None
        self._learn_positions(examples, item)
        self._add_unseen_slots(slots)
        item.implies_quantity = all(quantity_slot in example.slot_names for example in examples)
        item.unlabelled_articles = _list_unlabelled_articles(examples, quantity_slot)
        return item

    def _list_core(self, example: ItemExample, quantity_slot: str) -> list[ExampleToken]:
        """Return the lexicon slots and content words that follow the quantity, up to the first modifier."""
        names = [token.slot for token in example.tokens]
        if quantity_slot not in names:
            return []
        core: list[ExampleToken] = []
        for token in example.tokens[names.index(quantity_slot) + 1 :]:
            is_function_word = not token.slot and token.key in self._scanner.function_words
            if token.slot and token.slot not in self._lexicon_by_slot:
                break
            if not token.slot and (
                token.role not in (None, "neutral") or token.key in self._destination_keys
            ):
                break
            if (
                is_function_word
                and core
                and core[-1].slot
                and not token.role
                and self._scanner.tokeniser.spaced
            ):
                # "Two cans of coke" continues, but "two cokes in the basket" does not.
                following = example.tokens[example.tokens.index(token) + 1 :][:1]
                if not (following and following[0].slot):
                    break
            if token.slot or not (token.role or is_function_word):
                core.append(token)
        return core

    def _find_head_word(self, core: list[ExampleToken]) -> str:
        """Return the first run of words in `core`."""
        words: list[str] = []
        for token in core:
            if token.slot is None:
                words.append(token.text)
            elif words:
                break
        return (" " if self._scanner.tokeniser.spaced else "").join(words)

    def _learn_slots(self, examples: list[ItemExample]) -> dict[str, ItemSlot]:
        """Return the lexicon slots that belong to one item, with the words that select each."""
        gaps_by_slot: dict[str, list[tuple[Gap, list[ExampleToken]]]] = defaultdict(list)
        repeated_lexicons = set()
        for example in examples:
            preceding: list[ExampleToken] = []
            for token in example.tokens:
                if token.gap and token.slot in self._lexicon_by_slot:
                    gaps_by_slot[token.slot].append((token.gap, preceding[-2:]))
                preceding = [] if token.slot else [*preceding, token]
            repeated_lexicons |= {
                self._lexicon_by_slot.get(name)
                for name, count in Counter(example.slot_names).items()
                if count > 1
            }
        slots = {}
        for name, gaps in sorted(gaps_by_slot.items()):
            destination_count = sum(
                any(token.key in self._destination_keys and token.role != "opener" for token in tokens)
                for _, tokens in gaps
            )
            if 2 * destination_count <= len(gaps):
                [((is_negated, degree), _)] = Counter((g.is_negated, g.degree) for g, _ in gaps).most_common(
                    1
                )
                is_repeatable = is_negated or bool(degree) or self._lexicon_by_slot[name] in repeated_lexicons
                is_repeatable = is_repeatable or 2 * sum(gap.has_link for gap, _ in gaps) > len(gaps)
                slots[name] = ItemSlot(is_repeatable=is_repeatable, is_negated=is_negated, degree=degree)
        for name, slot in slots.items():
            words_by_rival = {
                other_name: {token.text for _, tokens in gaps_by_slot[other_name] for token in tokens}
                for other_name, other in slots.items()
                if self._lexicon_by_slot[other_name] == self._lexicon_by_slot[name]
                and (other.is_negated, other.degree) == (slot.is_negated, slot.degree)
            }
            own_words = words_by_rival.pop(name).difference(*words_by_rival.values())
            if words_by_rival and all(
                own_words & {t.text for t in tokens} for _, tokens in gaps_by_slot[name]
            ):
                slot.selectors = sorted(own_words)
        return slots

    def _select_head_slots(self, examples: list[ItemExample], slots: dict[str, ItemSlot]) -> list[str]:
        """Return slots that exclude each other and together fill most examples, larger lexicons first."""
        entries = self._training_set.lexicons.entries
        indices_by_slot = {
            name: {index for index, example in enumerate(examples) if name in example.slot_names}
            for name in sorted(slots, key=lambda name: -len(entries[self._lexicon_by_slot[name]]))
            if not slots[name].is_repeatable
        }
        for first_name, first_indices in indices_by_slot.items():
            names, covered = [first_name], set(first_indices)
            for name, indices in indices_by_slot.items():
                if covered.isdisjoint(indices) and len(covered) < _MIN_HEAD_SHARE * len(examples):
                    names.append(name)
                    covered |= indices
            if len(covered) >= _MIN_HEAD_SHARE * len(examples):
                return names
        return []

    def _starts_with_quantity(self, examples: list[ItemExample], item: ItemIntent) -> bool:
        counted = [example for example in examples if item.quantity_slot in example.slot_names]
        leading_count = sum(example.slot_names[0] == item.quantity_slot for example in counted)
        has_modifiers = any(slot.is_repeatable for slot in item.slots.values())
        return has_modifiers and leading_count >= _MIN_HEAD_SHARE * len(counted)

    def _learn_positions(self, examples: list[ItemExample], item: ItemIntent) -> None:
        head_texts = {word for phrase in item.head_words for word in (phrase[-1], *phrase.split())}
        total_counts, following_counts = Counter[str](), Counter[str]()
        for example in examples:
            is_after_head = False
            for token in example.tokens:
                if token.slot in item.slots:
                    total_counts[token.slot] += 1
                    following_counts[token.slot] += is_after_head
                    is_after_head = is_after_head or item.slots[token.slot].is_head
                elif not item.has_head_slot:
                    is_after_head = is_after_head or token.text in head_texts
        for name, slot in item.slots.items():
            slot.follows_head = following_counts[name] >= _MIN_FOLLOWING_SHARE * total_counts[name]

    def _add_unseen_slots(self, slots: dict[str, ItemSlot]) -> None:
        """Add each declared slot without examples whose name has the affixes of other slots: `not_topping`
        and `extra_topping` beside `topping` explain `not_extra_topping`, and `not_rice` beside `rice`.
        """
        plain_names = [name for name, slot in slots.items() if not (slot.is_negated or slot.degree)]

        def find_affix(name: str) -> frozenset[str]:
            for plain_name in plain_names:
                is_variant = self._lexicon_by_slot[plain_name] == self._lexicon_by_slot[name]
                if is_variant and _split_name(plain_name) < _split_name(name):
                    return _split_name(name) - _split_name(plain_name)
            return frozenset()

        slot_by_affix = {find_affix(name): slot for name, slot in slots.items() if name not in plain_names}
        labelled_names = {mention.name for turn in self._training_set.turns for mention in turn.mentions}
        for name in sorted(self._lexicon_by_slot.keys() - labelled_names):
            affix = find_affix(name)
            sources = {other: slot for other, slot in slot_by_affix.items() if other and other <= affix}
            if sources and affix == frozenset().union(*sources):
                slots[name] = ItemSlot(
                    is_repeatable=True,
                    is_negated=any(slot.is_negated for slot in sources.values()),
                    degree=next((slot.degree for slot in sources.values() if slot.degree), None),
                )


def demote_shared_heads(items: dict[str, ItemIntent]) -> None:
    """Make an attribute of a head slot that several intents share, if other head words tell them apart:
    "burrito de {filling}" and "taco de {filling}".
    """
    head_slots = {
        intent: {name for name, slot in item.slots.items() if slot.is_head} for intent, item in items.items()
    }
    for intent, item in items.items():
        for other_intent, other in items.items():
            if item.head_words and other.head_words and set(item.head_words).isdisjoint(other.head_words):
                for name in head_slots[intent] & head_slots[other_intent]:
                    item.slots[name] = msgspec.structs.replace(
                        item.slots[name], is_head=False, follows_head=True
                    )


def _list_unlabelled_articles(examples: Collection[ItemExample], quantity_slot: str) -> list[str]:
    balance = Counter[str]()
    for example in examples:
        has_quantity = quantity_slot in example.slot_names
        for token in example.tokens:
            if token.slot == quantity_slot:
                balance[token.text] -= 1
            elif token.role == "indefinite" and not has_quantity:
                balance[token.text] += 1
    return sorted(article for article, count in balance.items() if count > 0)


def _split_name(name: str) -> frozenset[str]:
    return frozenset(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+", name))
