"""Corrects the tagger's slots where the templates disagree with them.

The tagger's window is two words each way, so in "2 and a half minutes" it cannot tell the 2 from hours. A
Viterbi search finds the cheapest edit of the slots whose pattern the templates cover, if there is one.
"""

from collections.abc import Iterator

from slu_protocol import Slot, Value
from slu_stream.candidates.templates.coverage import ALL_GROUPS, TemplateCoverage
from slu_stream.candidates.templates.delexicalisation import (
    BOUNDARY_SYMBOL,
    START_STATE,
    Delexicaliser,
    FoldedWord,
    PatternState,
    advance_state,
    join_words,
)
from slu_stream.candidates.templates.stored import parse_number

_RENAME_COST, _ADD_OR_DROP_COST, _ADD_FREE_TEXT_COST, _ENTRY_TO_FREE_TEXT_COST = 10, 20, 25, 35
_KEEP_UNLINKED_COST, _ADD_UNLINKED_COST = 30, 40
_FREE_TEXT_WORD_COST = 1
_MAX_COST = 44
_MAX_WORDS = 24

_Transition = tuple[int, Slot | None, int]
"""(next word index, the slot made of the consumed words if any, cost)."""
_Cells = dict[tuple[PatternState, int], tuple[int, list[Slot]]]
"""For each state and mask of remaining template groups, the minimum cost and the slots of that path."""


class TemplateSlotAligner:
    """Aligns one sentence. `unlinked_slots` are its closed slots that matched no lexicon entry."""

    def __init__(
        self,
        delexicaliser: Delexicaliser,
        text: str,
        words: list[FoldedWord],
        slots: list[Slot],
        unlinked_slots: list[Slot],
    ) -> None:
        self._format_placeholder = delexicaliser.format_placeholder
        self._text = text
        self._words = words
        self._unlinked_slots = unlinked_slots
        self._tagged_slots: dict[int, tuple[int, Slot]] = {}
        """By the index of its first word, each slot with its end index."""
        for slot in slots:
            if word_indices := [
                index for index, word in enumerate(words) if (slot.start or 0) <= word[1] < (slot.end or 0)
            ]:
                self._tagged_slots[word_indices[0]] = word_indices[-1] + 1, slot
        self._is_unalignable = len(self._tagged_slots) < len(slots) or len(words) > _MAX_WORDS

    def align_slots(self, coverage: TemplateCoverage) -> list[Slot] | None:
        """Return the slots of the cheapest alignment with `coverage`, or None if there is none up to
        `_MAX_COST`.
        """
        if self._is_unalignable:
            return None
        columns: list[_Cells] = [{} for _ in range(len(self._words) + 1)]
        columns[0][START_STATE, ALL_GROUPS] = 0, []
        for index, source_cells in enumerate(columns[:-1]):
            for stop, slot, cost in self._generate_transitions(index, coverage) if source_cells else ():
                symbol = self._format_placeholder(slot) if slot else self._words[index][0]
                _relax_cells(source_cells, columns[stop], symbol, slot, cost, coverage)
        final_cells = [
            cell
            for (state, _), cell in columns[-1].items()
            if coverage.trigrams.issuperset(advance_state(state, BOUNDARY_SYMBOL)[0])
        ]
        return min(final_cells, key=lambda cell: cell[0])[1] if final_cells else None

    def _generate_transitions(self, index: int, coverage: TemplateCoverage) -> Iterator[_Transition]:
        word, is_tagged = self._words[index][0], index in self._tagged_slots
        yield index + 1, None, _ADD_OR_DROP_COST * is_tagged
        if is_tagged:
            stop, slot = self._tagged_slots[index]
            yield stop, slot, _KEEP_UNLINKED_COST * (slot in self._unlinked_slots)
            if coverage.is_number(slot):
                yield from self._generate_slot_transitions(
                    coverage.numeric_slots, index, stop, _RENAME_COST, slot.value
                )
        elif parse_number(word) is not None:
            yield from self._generate_slot_transitions(
                coverage.numeric_slots, index, index + 1, _ADD_OR_DROP_COST
            )
        elif index and coverage.is_possible_name(word, self._words[index - 1][0]):
            # Without a slot, "in the attic" would widen a command to the whole house.
            yield from self._generate_slot_transitions(
                coverage.closed_slots, index, index + 1, _ADD_UNLINKED_COST
            )
        for stop in range(
            index + 1, min(index + coverage.max_name_lengths.get(word, 0), len(self._words)) + 1
        ):
            for name, value in coverage.slot_values_by_name.get(
                join_words(self._words[index:stop]), {}
            ).items():
                yield from self._generate_slot_transitions(
                    [name], index, stop, _RENAME_COST if is_tagged else _ADD_OR_DROP_COST, value
                )
        for stop, cost in self._generate_wildcard_runs(index, coverage) if coverage.wildcard_slots else ():
            yield from self._generate_slot_transitions(coverage.wildcard_slots, index, stop, cost)

    def _generate_slot_transitions(
        self, names: list[str], index: int, stop: int, cost: int, value: Value | None = None
    ) -> Iterator[_Transition]:
        start, end = self._words[index][1], self._words[stop - 1][2]
        slot_text = self._text[start:end]
        return (
            (stop, Slot(name, slot_text if value is None else value, slot_text, start, end), cost)
            for name in names
        )

    def _generate_wildcard_runs(self, index: int, coverage: TemplateCoverage) -> Iterator[tuple[int, int]]:
        """Yield the end and cost of each run that may be free text: "play [the kitchen]" need not name an
        area.
        """
        stop, untagged_count, cost = index, 0, 0
        while stop < len(self._words):
            if stop in self._tagged_slots:
                first, (stop, slot) = stop, self._tagged_slots[stop]
                is_wildcard = slot.name in coverage.wildcard_slots
                slot_text = join_words(self._words[first:stop])
                if slot.name in coverage.numeric_slots or (
                    is_wildcard and coverage.is_in_lexicon(slot, slot_text)
                ):
                    return
                cost += (
                    _RENAME_COST if is_wildcard or slot in self._unlinked_slots else _ENTRY_TO_FREE_TEXT_COST
                )
            else:
                stop, untagged_count = stop + 1, untagged_count + 1
            yield stop, (cost or _ADD_FREE_TEXT_COST) + _FREE_TEXT_WORD_COST * untagged_count


def _relax_cells(
    source_cells: _Cells,
    target_cells: _Cells,
    symbol: str,
    slot: Slot | None,
    cost: int,
    coverage: TemplateCoverage,
) -> None:
    for (state, group_mask), (path_cost, path_slots) in source_cells.items():
        trigrams, next_state = advance_state(state, symbol)
        next_mask = group_mask & coverage.groups_by_symbol.get(symbol, 0)
        if next_mask and path_cost + cost <= _MAX_COST and coverage.trigrams.issuperset(trigrams):
            current_cell = target_cells.get((next_state, next_mask))
            if current_cell is None or path_cost + cost < current_cell[0]:
                target_cells[next_state, next_mask] = (
                    path_cost + cost,
                    [*path_slots, slot] if slot else path_slots,
                )
