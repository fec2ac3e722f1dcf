"""Groups the mentions of an order into items, by a Viterbi search.

Each mention joins the open item, opens a new one, or is skipped. So an item is a contiguous run of mentions,
and never has an earlier item's size or modifiers.

The costs are in units of one item that opens with no evidence of a boundary. They were set by reading the
errors on pizza and burger orders.
"""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from slu_protocol import Value
from slu_stream.candidates.orders.mentions import Mention
from slu_stream.candidates.orders.stored import ItemIntent, ItemSlot

_BEAM_WIDTH = 32
_NEW_ITEM_COST = 1.0
_QUANTITY_BONUS, _BOUNDARY_BONUS = 0.6, 0.3
"""For an item that opens with a quantity, and for one that opens after a conjunction or a pause."""
_LEADING_MODIFIER_COST = 0.8
"""For an item that opens with a modifier, which may also continue the previous item's list."""
_UNUSUAL_POSITION_COST = 0.3
"""For an attribute on the other side of the head than in the examples, and again across a boundary."""
_DETACHED_COST = 1.2
"""For a head after a boundary, a quantity after the head, or a skipped count of a modifier."""
_CONFLICT_COST = 2.2
"""For a second value of a single-valued slot, or an attribute that directly precedes the next head."""
_SKIP_COST, _ARTICLE_SKIP_COST = 3.0, 0.3
_ELLIPSIS_COST, _HEADLESS_COST = 0.6, 1.6
"""For an item without a head: with a quantity and an attribute or a link ("one with ham"), and otherwise."""
_SELECTOR_BONUS = 0.1

FillerKind = Literal["quantity", "head_word", "head", "attribute", "modifier"]
"""An attribute is a single-valued slot, and a modifier is a repeatable one."""


class Filler(NamedTuple):
    """One meaning of a mention in an item."""

    mention: Mention
    kind: FillerKind
    slot: str = ""
    value: Value | None = None
    is_uncertain: bool = False


class Item(NamedTuple):
    intent: str
    fillers: tuple[Filler, ...]
    is_uncertain: bool = False

    def get_filler(self, *kinds: FillerKind) -> Filler | None:
        return next((filler for filler in self.fillers if filler.kind in kinds), None)

    @property
    def has_head(self) -> bool:
        return self.get_filler("head", "head_word") is not None


class Assignment(NamedTuple):
    """A path of the search. Its last item is the open one."""

    cost: float
    items: tuple[Item, ...]
    skipped: tuple[Mention, ...]
    is_correcting: bool = False
    """Whether a correction cue precedes, with no boundary since."""


class ItemAssigner:
    def __init__(
        self,
        intents: Mapping[str, ItemIntent],
        lexicon_by_slot: Mapping[str, str],
        selector_keys: Mapping[str, set[int]],
    ) -> None:
        """`selector_keys` has the token keys of each slot's selectors."""
        self._intents, self._selector_keys = intents, selector_keys
        self._slots_by_lexicon: dict[tuple[str, str], list[tuple[str, ItemSlot]]] = {}
        for intent, item in intents.items():
            for name, slot in item.slots.items():
                self._slots_by_lexicon.setdefault((intent, lexicon_by_slot[name]), []).append((name, slot))

    def assign_mentions(self, mentions: list[Mention], preferred_intents: list[str | None]) -> Assignment:
        """Return the assignment of least cost. `preferred_intents` break ties between intents."""
        intents = sorted(self._intents, key=lambda intent: intent not in preferred_intents)
        beam = [Assignment(0.0, (), ())]
        for mention, following in zip(mentions, [*mentions[1:], None]):
            fillers = {intent: list(self.iter_fillers(mention, intent)) for intent in intents}
            precedes_head = bool(following and following.gap.is_empty and self._is_head(following))
            paths = [
                path for source in beam for path in self._extend(source, mention, fillers, precedes_head)
            ]
            paths += self._open_items(min(map(self._close_item, beam), key=_get_cost), fillers)
            best_by_state: dict[object, Assignment] = {}
            for path in sorted(paths, key=_get_cost):
                best_by_state.setdefault(_get_state(path), path)
            beam = list(best_by_state.values())[:_BEAM_WIDTH]
        return min(map(self._close_item, beam), key=_get_cost)

    def iter_fillers(self, mention: Mention, intent: str) -> Iterator[Filler]:
        """Yield the meanings of `mention` in an item of `intent`, given the words before it."""
        gap = mention.gap
        if mention.is_quantity and not gap.is_negated:
            yield Filler(mention, "quantity", self._intents[intent].quantity_slot, mention.number)
        if intent in mention.head_intents and not gap.is_negated:
            yield Filler(mention, "head_word")
        for lexicon, value in mention.value_by_lexicon.items():
            slots = [
                (name, slot)
                for name, slot in self._slots_by_lexicon.get((intent, lexicon), ())
                if slot.is_negated == gap.is_negated
                and not (slot.selectors and self._selector_keys[name].isdisjoint(mention.gap_keys))
            ]
            slots_of_degree = [(name, slot) for name, slot in slots if slot.degree == gap.degree]
            for name, slot in slots_of_degree or [(name, slot) for name, slot in slots if not slot.degree]:
                kind: FillerKind = (
                    "head" if slot.is_head else "modifier" if slot.is_repeatable else "attribute"
                )
                yield Filler(mention, kind, name, value, is_uncertain=not slots_of_degree)

    def _is_head(self, mention: Mention) -> bool:
        return any(f.kind == "head" for intent in self._intents for f in self.iter_fillers(mention, intent))

    def _extend(
        self, source: Assignment, mention: Mention, fillers: Mapping[str, list[Filler]], precedes_head: bool
    ) -> Iterator[Assignment]:
        """Yield the paths that skip `mention`, or add it to the open item."""
        gap = mention.gap
        is_correcting = gap.is_correction or (source.is_correcting and not gap.has_boundary)
        cost, is_unmatched = _get_skip_cost(mention, source.items[-1] if source.items else None)
        skipped = (*source.skipped, mention) if is_unmatched else source.skipped
        yield Assignment(source.cost + cost, source.items, skipped, is_correcting)
        if not source.items:
            return
        for filler in fillers[source.items[-1].intent]:
            if joined := self._join_item(source.items[-1], filler, is_correcting, precedes_head):
                cost, item = joined
                yield Assignment(
                    source.cost + cost, (*source.items[:-1], item), source.skipped, is_correcting
                )

    def _join_item(
        self, item: Item, filler: Filler, is_correcting: bool, precedes_head: bool
    ) -> tuple[float, Item] | None:
        """Return the cost of adding `filler` to `item` and the new item, or None if it cannot be added."""
        gap, last = filler.mention.gap, item.fillers[-1]
        if filler.kind == "modifier":
            replaces_last = gap.is_correction and last.slot == filler.slot and not gap.has_link
            kept = [
                other
                for other in item.fillers[: -1 if replaces_last else None]
                if other.kind != "modifier"
                or other.value != filler.value
                or (other.slot != filler.slot and not is_correcting)
            ]
            return self._get_selector_cost(item, filler), item._replace(fillers=(*kept, filler))
        rival = item.get_filler("head") if filler.kind == "head" else None
        rival = rival or next((other for other in item.fillers if other.slot == filler.slot), None)
        if rival is None:
            if filler.kind == "quantity" and (gap.has_conjunction or gap.has_link) and not is_correcting:
                return None
            cost = self._get_position_cost(item, filler, is_correcting, precedes_head)
            is_uncertain = item.is_uncertain or cost >= _DETACHED_COST
            return cost, Item(item.intent, (*item.fillers, filler), is_uncertain)
        if filler.kind == "head_word":  # "a pizza with ham on the pizza"
            is_repetition = gap.is_definite or gap.is_empty or is_correcting
            return (_UNUSUAL_POSITION_COST, item) if is_repetition else None
        is_repetition = rival is last and rival.value == filler.value and not gap.has_conjunction
        if is_correcting and filler.mention.is_article and rival.value != filler.value:
            return None if gap.has_addition else (0.0, item._replace(is_uncertain=True))
        if is_correcting or is_repetition:
            fillers = tuple(filler if other is rival else other for other in item.fillers)
            return 0.0, Item(item.intent, fillers, item.is_uncertain or gap.has_addition)
        if filler.kind == "attribute":
            is_list = rival is last and not (item.has_head and precedes_head)  # "chicken and steak burrito"
            is_list = is_list and rival.mention.stop + len(filler.mention.gap_keys) == filler.mention.first
            is_list = is_list and not gap.has_pause
            cost = _UNUSUAL_POSITION_COST if is_list else _CONFLICT_COST
            return cost, Item(item.intent, (*item.fillers, filler), is_uncertain=True)
        return None

    def _get_position_cost(
        self, item: Item, filler: Filler, is_correcting: bool, precedes_head: bool
    ) -> float:
        """Return the cost of a single-valued `filler` whose slot `item` has not filled."""
        gap, has_head = filler.mention.gap, item.has_head
        if is_correcting:
            return 0.0
        if filler.kind == "quantity":
            # Chinese also counts after the head.
            is_adjacent = gap.is_empty and not filler.mention.is_article
            return _DETACHED_COST / 2 if is_adjacent else _DETACHED_COST
        if filler.kind != "attribute":
            is_detached = gap.has_conjunction or gap.has_addition or (has_head and gap.has_boundary)
            is_detached = is_detached or (has_head and item.fillers[-1].kind == "modifier")
            return _DETACHED_COST if is_detached else _UNUSUAL_POSITION_COST * gap.has_pause
        follows_head = self._intents[item.intent].slots[filler.slot].follows_head
        cost = self._get_selector_cost(item, filler)
        if has_head and not follows_head:
            is_detached = gap.has_boundary or filler.mention.first > item.fillers[-1].mention.stop
            cost += _UNUSUAL_POSITION_COST * (1 + is_detached) + _CONFLICT_COST * (
                precedes_head and is_detached
            )
        return cost

    def _get_selector_cost(self, item: Item, filler: Filler) -> float:
        return -_SELECTOR_BONUS if self._intents[item.intent].slots[filler.slot].selectors else 0.0

    def _open_items(self, source: Assignment, fillers: Mapping[str, list[Filler]]) -> Iterator[Assignment]:
        """Yield the paths that open an item after the closed path `source`."""
        for intent, intent_fillers in fillers.items():
            for filler in intent_fillers:
                gap, items = filler.mention.gap, source.items
                cost = _NEW_ITEM_COST - _QUANTITY_BONUS * (filler.kind == "quantity")
                cost -= _BOUNDARY_BONUS * (gap.has_boundary or not items)
                cost += _LEADING_MODIFIER_COST * (filler.kind == "modifier" and bool(items))
                replaces_item = gap.is_correction and bool(items)
                if replaces_item:  # "a coke, no, fries"
                    cost, items = cost + _DETACHED_COST, items[:-1]
                yield Assignment(
                    source.cost + cost, (*items, Item(intent, (filler,), replaces_item)), source.skipped
                )

    def _close_item(self, path: Assignment) -> Assignment:
        """Return `path` with the cost of what its open item lacks. An item of only a quantity is skipped."""
        if not path.items or path.items[-1].has_head:
            return path
        item = path.items[-1]
        if len(item.fillers) == 1 and item.fillers[0].kind == "quantity":
            skipped = (*path.skipped, item.fillers[0].mention)
            return Assignment(path.cost + _SKIP_COST, path.items[:-1], skipped)
        first, *others = item.fillers
        # "One pepperoni" is an item only if no slot has the items' names; otherwise it counts a modifier.
        may_omit_head = not (first.mention.is_article or self._intents[item.intent].has_head_slot)
        is_elliptical = first.kind == "quantity" and (
            others[0].kind == "attribute"
            or others[0].mention.gap.has_link
            or (others[0].mention.gap.is_negated and bool(others[0].mention.gap_keys))
            or (may_omit_head and not first.mention.gap.has_link)
        )
        changes_intent = len(path.items) > 1 and path.items[-2].intent != item.intent
        cost = (_ELLIPSIS_COST if is_elliptical else _HEADLESS_COST) + _SELECTOR_BONUS * changes_intent
        if self._intents[item.intent].has_head_slot and (changes_intent or len(path.items) == 1):
            cost += _ELLIPSIS_COST
        return path._replace(cost=path.cost + cost)


def _get_skip_cost(mention: Mention, item: Item | None) -> tuple[float, bool]:
    """Return the cost of leaving `mention` out of the open `item`, and whether it is then unmatched."""
    gap, last_kind = mention.gap, item.fillers[-1].kind if item else None
    if mention.is_article:
        quantity = item.get_filler("quantity") if item else None
        may_open_part = mention.number == 1 and quantity and (quantity.mention.number or 0) > 1
        is_adjacent = last_kind != "modifier" and not (gap.has_link or gap.has_conjunction)
        return _DETACHED_COST if may_open_part and is_adjacent else _ARTICLE_SKIP_COST, False
    if mention.number == 1 and item and not item.has_head and last_kind == "attribute" and gap.is_empty:
        return _ARTICLE_SKIP_COST, False  # the pronoun of "a large one"
    if mention.number and (gap.has_link or last_kind == "modifier"):  # "with two shots"
        return _DETACHED_COST, mention.number > 1
    return _SKIP_COST, True


def _get_cost(path: Assignment) -> float:
    return round(path.cost, 6)


def _get_state(path: Assignment) -> object:
    """Return a key for what the later costs of `path` mostly depend on."""
    if not path.items:
        return None
    item = path.items[-1]
    return item.intent, frozenset(filler.slot for filler in item.fillers), path.is_correcting
