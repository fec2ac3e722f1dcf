"""Resolves the items that refer to an earlier item.

Invariant: only a part of an item inherits its attributes and modifiers ("two large pizzas, one with ham and
one with tuna"). A further item without a head inherits the head alone ("a large coke and two small").
"""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from slu_stream.candidates.orders.assignment import Filler, Item


def resolve_references(items: Sequence[Item]) -> list[Item]:
    """Return `items` with each partitioned item replaced by its parts, and each omitted head filled in."""
    resolved: list[Item] = []
    index = 0
    while index < len(items):
        item = items[index]
        parts = list(takewhile(partial(_may_be_part, whole=item), items[index + 1 :]))
        if partition := _partition_item(item, parts):
            resolved += partition
            index += len(parts)
        elif (antecedent_index := _find_antecedent(item, resolved)) is not None:
            antecedent = resolved[antecedent_index]
            fillers = [filler for filler in item.fillers if filler.kind in ("attribute", "modifier")]
            resolved[antecedent_index] = Item(item.intent, (*antecedent.fillers, *fillers), is_uncertain=True)
        else:
            item = _inherit_head(item, resolved[-1]) if resolved else item
            if index + 1 < len(items) and _shares_next_head(item, items[index + 1]):
                next_item = items[index + 1]
                is_uncertain = item.is_uncertain or item.intent != next_item.intent
                item = _inherit_head(Item(next_item.intent, item.fillers, is_uncertain), next_item)
            resolved.append(item)
        index += 1
    return resolved


def _get_number(item: Item) -> int | None:
    quantity = item.get_filler("quantity")
    return quantity.mention.number if quantity else None


def _may_be_part(item: Item, whole: Item) -> bool:
    """Return whether `item` starts with a quantity, and has no head and no attribute that `whole` has."""
    attributes = {filler.slot for filler in whole.fillers if filler.kind == "attribute"}
    return (
        item.intent == whole.intent
        and not item.has_head
        and item.fillers[0].kind == "quantity"
        and attributes.isdisjoint(filler.slot for filler in item.fillers)
    )


def _partition_item(whole: Item, parts: list[Item]) -> list[Item]:
    """Return the items into which `parts` divide the quantity of `whole`; none if they do not divide it."""
    quantity, total = whole.get_filler("quantity"), _get_number(whole) or 0
    if not (parts and quantity and total > 1):
        return []
    numbers = [0 if part.fillers[0].mention.is_remainder else _get_number(part) or 1 for part in parts]
    remainder = total - sum(numbers)
    if remainder > 0 and numbers[-1] == 0:
        numbers[-1], remainder = remainder, 0
    first_gap = parts[0].fillers[0].mention.gap
    is_complete = remainder == 0 and len(parts) > 1
    is_additional = first_gap.has_conjunction or first_gap.has_addition
    if not all(numbers) or not (is_complete or (remainder > 0 and not is_additional)):
        return []
    shared = tuple(filler for filler in whole.fillers if filler is not quantity)
    items = []
    if remainder:
        items.append(Item(whole.intent, (quantity._replace(value=remainder), *shared), is_uncertain=True))
    for part, number in zip(parts, numbers):
        own_values = {filler.value for filler in part.fillers[1:]}
        inherited = [f for f in shared if f.kind != "modifier" or f.value not in own_values]
        fillers = (part.fillers[0]._replace(value=number), *inherited, *part.fillers[1:])
        items.append(Item(whole.intent, fillers, whole.is_uncertain or part.is_uncertain))
    return items


def _get_head(item: Item) -> Filler | None:
    return item.get_filler("head") or item.get_filler("head_word")


def _find_antecedent(item: Item, earlier_items: list[Item]) -> int | None:
    """Return the index of the item that a definite head names again: "and no onions on the burger"."""
    head = _get_head(item)
    if head is None or not head.mention.gap.is_definite or item.get_filler("quantity"):
        return None
    for index, earlier in reversed(list(enumerate(earlier_items))):
        earlier_head = _get_head(earlier)
        if earlier.intent == item.intent and earlier_head and earlier_head.value == head.value:
            return index
    return None


def _shares_next_head(item: Item, next_item: Item) -> bool:
    """Return whether `item` only has slots that the next item has too: "a large and a small coke"."""
    return (
        not item.has_head
        and next_item.has_head
        and item.fillers[-1].kind == "attribute"
        and {filler.slot for filler in item.fillers} <= {filler.slot for filler in next_item.fillers}
    )


def _inherit_head(item: Item, neighbour: Item) -> Item:
    head = _get_head(neighbour)
    if item.has_head or head is None or neighbour.intent != item.intent or not item.get_filler("quantity"):
        return item
    is_uncertain = item.is_uncertain or not item.get_filler("attribute")
    return Item(item.intent, (*item.fillers, head), is_uncertain)
