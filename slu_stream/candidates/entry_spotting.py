"""Fills a frame's closed slots from the lexicon entries in its text, whatever the tagger made of them."""

from slu_protocol import Result, Slot
from slu_stream.candidates.phonetic.exact_names import find_exact_names
from slu_stream.candidates.words.accounting import WordAccountant
from slu_stream.candidates.words.profile import IntentProfile
from slu_stream.candidates.words.scanner import compute_placeholder
from slu_stream.context import DialogueContext
from slu_stream.frames.spans import (
    copy_result,
    get_span,
    list_spoken_slots,
    overlaps_span,
    replace_spoken_slots,
)
from slu_stream.lexicon.linker import Linker
from slu_stream.text.tokeniser import Tokens


class EntrySpotter:
    def __init__(self, accountant: WordAccountant, linker: Linker) -> None:
        self._accountant, self._scanner, self._linker = accountant, accountant.scanner, linker

    def retag_result(self, result: Result, context: DialogueContext) -> Result | None:
        """Return a copy of a single-frame `result` with the longest entries as slots; None if unchanged."""
        profile = self._accountant.get_profile(result.frames) if len(result.frames) == 1 else None
        if profile is None or not profile.closed_slots:
            return None
        keys, starts, ends = tokens = self._scanner.tokeniser.tokenise_text(result.text)
        names_by_run: dict[tuple[int, int], list[str]] = {}
        for name in sorted(profile.closed_slots):
            lexicons = self._linker.list_lexicons(name, context.lexicons)
            for run in find_exact_names([lexicon.value_by_key for lexicon in lexicons], tuple(keys)):
                names_by_run.setdefault(run, []).append(name)

        retagged = copy_result(result)
        tagged_slots = list_spoken_slots(retagged)
        slots = [
            slot for slot in tagged_slots if slot.name not in profile.closed_slots and slot.value is not None
        ]
        for first, stop in sorted(names_by_run, key=lambda run: (run[0] - run[1], run[0])):
            start, end = starts[first], ends[stop - 1]
            names = self._select_names(names_by_run[first, stop], tokens, first, profile)
            if len(names) > 1:
                names = [
                    slot.name
                    for slot in tagged_slots
                    if slot.name in names and overlaps_span(slot, start, end)
                ]
            if len(names) == 1 and not any(overlaps_span(slot, start, end) for slot in slots):
                text = result.text[start:end]
                value = self._linker.link_exact(
                    names[0], self._linker.compute_phrase_key(text), context.lexicons
                )
                is_tagged = (s for s in tagged_slots if (s.name, s.start, s.end) == (names[0], start, end))
                slots.append(next(is_tagged, Slot(names[0], value, text, start, end)))
        slots += [
            slot
            for slot in tagged_slots
            if not any(overlaps_span(other, *get_span(slot)) for other in slots)
            and not self._is_connective(slot, slots, tokens)
        ]
        slots.sort(key=get_span)
        if slots == tagged_slots:
            return None
        replace_spoken_slots(retagged, slots)
        return retagged

    def _is_connective(self, slot: Slot, resolved_slots: list[Slot], tokens: Tokens) -> bool:
        """Return whether a valueless `slot` has only function words, and joins two of `resolved_slots` or is
        the article of one: "triple shot [of] dark roast". Elsewhere it may be a pronoun: "turn [it] off".
        """
        keys, starts, ends = tokens
        indices = [index for index, span in enumerate(zip(starts, ends)) if overlaps_span(slot, *span)]
        slot_keys = {keys[index] for index in indices}
        if slot.value is not None or not indices or not slot_keys <= self._scanner.function_words:
            return False
        follows_slot, precedes_slot = (
            0 <= index < len(keys)
            and any(overlaps_span(other, starts[index], ends[index]) for other in resolved_slots)
            for index in (indices[0] - 1, indices[-1] + 1)
        )
        return precedes_slot and (follows_slot or slot_keys <= self._scanner.determiners)

    def _select_names(
        self, names: list[str], tokens: Tokens, first: int, profile: IntentProfile
    ) -> list[str]:
        """Return those of the slots `names` that the examples have after the preposition before token
        `first`, or else all of them: "from savings".
        """
        previous_words = (key for key in reversed(tokens[0][:first]) if key not in self._scanner.determiners)
        previous_word = next(previous_words, 0)
        return [
            name for name in names if (compute_placeholder(name), previous_word) in profile.slot_contexts
        ] or names
