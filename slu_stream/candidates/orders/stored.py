"""The structure of a domain's items, as it is stored in a model file."""

from typing import Literal

import msgspec

from slu_stream.frames.converter import Schema
from slu_stream.jit.arrays import check_model
from slu_stream.languages.order_words.record import OrderWords
from slu_stream.lexicon.linker import Lexicons

Degree = Literal["increase", "decrease"]


class ItemSlot(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A slot with a lexicon. The words before an entry select one of the slots that share its lexicon."""

    is_head: bool = False
    """Whether its entry names the item."""
    is_repeatable: bool = False
    follows_head: bool = False
    """Whether the examples often have it after the head."""
    is_negated: bool = False
    degree: Degree | None = None
    selectors: list[str] = []
    """Words of which one must precede the entry, where negation and degree do not identify the slot."""


class ItemIntent(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """An intent whose frame is one item of an order."""

    quantity_slot: str
    slots: dict[str, ItemSlot]
    head_words: list[str] = []
    """Phrases outside the slots that name the item: "pizza"."""
    implies_quantity: bool = False
    """Whether an item without a spoken quantity has the quantity 1."""
    unlabelled_articles: list[str] = []
    """The indefinite articles that the examples do not label as a quantity."""

    @property
    def has_head_slot(self) -> bool:
        return any(slot.is_head for slot in self.slots.values())


class OrderModel(msgspec.Struct, forbid_unknown_fields=True):
    """With no `item_intents`, the generator does not run."""

    item_intents: dict[str, ItemIntent] = {}
    words: OrderWords = OrderWords()

    def validate_names(self, schema: Schema, lexicons: Lexicons) -> None:
        """Raise ModelError if an item has an intent or a slot that the model lacks."""
        for name, intent in self.item_intents.items():
            check_model(name in schema.intents, f"orders.item_intents has the unknown intent {name[:80]!r}")
            untyped_slots = {intent.quantity_slot}.difference(schema.typed_slots)
            for slot in (*untyped_slots, *intent.slots):
                check_model(
                    slot in lexicons.lexicon_by_slot,
                    f"orders.item_intents[{name[:80]!r}] has the slot {slot[:80]!r}, which has no lexicon",
                )
