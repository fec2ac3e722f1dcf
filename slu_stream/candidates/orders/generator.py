"""Builds the candidate of an order, and decides which other candidates of its text it supersedes."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise

from slu_protocol import Frame, Result, Segment
from slu_stream.candidates.builder import CandidateBuilder, complete_candidate
from slu_stream.candidates.candidate import Candidate, Features
from slu_stream.candidates.orders.accounting import OrderAccount, account_order
from slu_stream.candidates.orders.reader import OrderReader, OrderReading
from slu_stream.candidates.words.scanner import has_pause
from slu_stream.context import DialogueContext
from slu_stream.frames.spans import get_span, list_slots

type TextDecoder = Callable[[str], Result | None]
type _Clause = tuple[int, int, list[Frame]]
"""The offsets and the frames of a clause that has no item."""

_MAX_CHARACTER_COUNT = 1_000
"""About 200 words. It bounds the cost of an update."""
_MAX_OTHER_CLAUSES = 4
_READING_PROBABILITY = 0.9
"""Stands in for the decoder's probability. The features of word accounting then set the confidence."""


class OrderGenerator:
    """It holds no dialogue state, so threads may share it."""

    def __init__(self, reader: OrderReader, builder: CandidateBuilder, intents: list[str]) -> None:
        self._reader, self._builder, self._item_intents = reader, builder, reader.intents
        self.has_other_intents = any(intent not in reader.intents for intent in intents)
        self._profile = builder.accountant.get_profile([Frame(intent, []) for intent in reader.intents])

    def generate_candidates(
        self, rivals: list[Candidate], decode_text: TextDecoder, context: DialogueContext, is_final: bool
    ) -> list[Candidate]:
        """Return the order candidate, if any, of the text that all of `rivals` have. Set `contradicts_order`
        in those that it supersedes.
        """
        source = rivals[0]
        if len(source.result.text) > _MAX_CHARACTER_COUNT or any(map(self._excludes_order, rivals)):
            return []
        candidate = self._build_candidate(source, decode_text, context, is_final)
        if candidate is None:
            for rival in rivals:
                # A corpus model's confidence tolerates unmatched words, but one may be an unlisted item.
                if not rival.is_strict and rival.features.unmatched_words and self._list_items(rival):
                    rival.features.ambiguous_items = 1.0
            return []
        if any(self._is_equivalent(rival, candidate) for rival in rivals):
            return []
        for rival in rivals:
            item_count = len(self._list_items(rival))
            if (
                item_count == len(rival.result.frames)
                or candidate.is_understood
                or (item_count and not rival.is_understood)
            ):
                rival.features.contradicts_order = 1.0
        return [candidate]

    def has_whole_item(self, candidate: Candidate) -> bool:
        """Return whether `candidate` explains every word, and has an item whose quantity or head was
        spoken.
        """
        for item in () if candidate.has_unexplained_content else self._list_items(candidate):
            intent = self._item_intents[item.intent or ""]
            names = {intent.quantity_slot, *(name for name, slot in intent.slots.items() if slot.is_head)}
            if any(slot.name in names and slot.text is not None for slot in item.slots):
                return True
        return False

    def _list_items(self, candidate: Candidate) -> list[Frame]:
        return [frame for frame in candidate.result.frames if frame.intent in self._item_intents]

    def _is_equivalent(self, rival: Candidate, candidate: Candidate) -> bool:
        """Return whether `rival` explains every word with the items of the order `candidate`, and either has
        further frames or is one item without modifiers, which the decoder reads as well.
        """
        items, features = self._list_items(rival), rival.features
        is_inexact = features.unresolved_cue or features.missing_symbols or features.uncertain_values
        if is_inexact or not rival.is_understood:
            return False
        if _count_frames(items) != _count_frames(self._list_items(candidate)):
            return False
        if len(rival.result.frames) > len(candidate.result.frames):
            return not (candidate.violation or candidate.features.ambiguous_items)
        slots = self._item_intents[items[0].intent or ""].slots
        return len(items) == 1 and not any(
            s.name in slots and slots[s.name].is_repeatable for s in items[0].slots
        )

    def _excludes_order(self, rival: Candidate) -> bool:
        """Return whether `rival` is wholly a request of other intents, or has a slot that items lack."""
        items = self._list_items(rival)
        if not items:
            features = rival.features
            is_explained = rival.result.frames and not (rival.violation or rival.has_unexplained_content)
            return bool(is_explained and not (features.missing_symbols or features.remark_words))
        for frame in items:
            intent = self._item_intents[frame.intent or ""]
            for slot in frame.slots:
                is_spoken = slot.start is not None and slot.value is not None
                if is_spoken and slot.name != intent.quantity_slot and slot.name not in intent.slots:
                    return True
        return False

    def _build_candidate(
        self, source: Candidate, decode_text: TextDecoder, context: DialogueContext, is_final: bool
    ) -> Candidate | None:
        text, decoded_frames = source.result.text, source.result.frames
        reading = self._reader.read_order(text, context, decoded_frames)
        if not (reading.items and self._profile):
            return None
        account = account_order(reading, self._builder.accountant, self._profile, is_final)
        clauses: list[_Clause] = []
        if self.has_other_intents and (account.unmatched_count or account.marker_count):
            clauses = list(self._decode_other_clauses(reading, account, decode_text, context))
        if clauses:
            for start, end, _ in clauses:
                text = text[:start] + " " * (end - start) + text[end:]
            reading = self._reader.read_order(text, context, decoded_frames)
            if not reading.items:
                return None
            account = account_order(reading, self._builder.accountant, self._profile, is_final)
        has_other_intent = bool(decoded_frames) and not self._list_items(source) and not clauses
        if _needs_other_generator(reading, account, context, is_final) or (
            has_other_intent
            and (account.violation or account.unmatched_count > source.features.unmatched_words)
        ):
            return None

        generators = (source.generators[0], "order_items")
        result = _build_result(source.result.text, reading, clauses)
        candidate = Candidate(generators, result, _measure_order(reading, account), account.unmatched_spans)
        candidate.content_word_count, candidate.violation = account.content_word_count, account.violation
        candidate.joint_probability = candidate.min_frame_confidence = _READING_PROBABILITY
        for start, end, frames in clauses:
            self._builder.add_clause(candidate, frames, (start, end), context, is_final=True)
        return complete_candidate(candidate, context)

    def _decode_other_clauses(
        self, reading: OrderReading, account: OrderAccount, decode_text: TextDecoder, context: DialogueContext
    ) -> Iterator[_Clause]:
        """Yield the clauses with unmatched words that other intents explain: "and deliver it at six"."""
        order = reading.scanned
        text, (_, _, starts, ends) = order.text, order.words
        boundaries = [
            index
            for index in range(1, len(starts))
            if has_pause(text, ends[index - 1], starts[index]) or order.roles[index] == "conjunction"
        ]
        attempt_count = 0
        for first, stop in pairwise([0, *boundaries, len(starts)]):
            first += order.roles[first] == "conjunction"
            if first == stop or not any(
                span.start < ends[stop - 1] and starts[first] < span.end for span in account.unmatched_spans
            ):
                continue
            if (attempt_count := attempt_count + 1) > _MAX_OTHER_CLAUSES:
                return
            # The whole clause, or else its words after the last entry: "a large pepperoni for delivery".
            tail = max(
                (m.stop for m in order.mentions if first < m.stop < stop and not m.is_quantity), default=first
            )
            for index in dict.fromkeys((first, tail)):
                start, end = starts[index], ends[stop - 1]
                if frames := self._decode_clause(text, start, end, decode_text, context):
                    yield start, end, frames
                    break

    def _decode_clause(
        self, text: str, start: int, end: int, decode_text: TextDecoder, context: DialogueContext
    ) -> list[Frame]:
        """Return the frames of `text[start:end]` if it is wholly a request of other intents, else none."""
        result = decode_text(" " * start + text[start:end])
        if not (result and result.frames) or any(
            frame.intent in self._item_intents for frame in result.frames
        ):
            return []
        # The decoder may have removed the leading spaces.
        offset = end - len(result.text)
        if text[start:end] != result.text.lstrip():
            return []
        for slot in list_slots(result.frames):
            if slot.start is not None and slot.end is not None:
                slot.start, slot.end = slot.start + offset, slot.end + offset
        candidate = Candidate((), Result(text, result.frames, []), Features(), [])
        self._builder.add_clause(candidate, result.frames, (start, end), context, is_final=True)
        is_explained = not (
            candidate.violation or candidate.has_unexplained_content or candidate.features.missing_symbols
        )
        return result.frames if is_explained else []


def _needs_other_generator(
    reading: OrderReading, account: OrderAccount, context: DialogueContext, is_final: bool
) -> bool:
    """Return whether the text is better left to the other generators."""
    order, is_single = reading.scanned, len(reading.items) == 1
    first_index = min(filler.mention.first for filler in reading.items[0].fillers)
    is_retracted = is_final and order.last_gap.is_correction
    is_negated = any(mention.gap.is_negated and mention.first < first_index for mention in reading.skipped)
    # After a modifier, a last negation more probably has an unlisted modifier as its object.
    is_cancelled = is_final and order.last_gap.is_negated and not reading.items[0].get_filler("modifier")
    is_answer = len(order.mentions) == 1 and bool(context.system)
    is_mostly_unknown = account.unmatched_count > max(len(order.mentions), 1) and not account.violation
    if "unsupported" in order.roles or is_retracted or is_negated:
        return True
    return is_single and (is_cancelled or is_answer or is_mostly_unknown)


def _measure_order(reading: OrderReading, account: OrderAccount) -> Features:
    order = reading.scanned
    slots = [slot for slot in list_slots(reading.frames) if slot.start is not None]
    # "The coke" without a request refers to an item that is already in the order.
    is_reference = not account.has_request and any(
        filler.mention.gap.is_definite and filler.kind in ("head", "head_word")
        for filler in reading.items[0].fillers
    )
    has_open_cue = order.last_gap.is_negated or order.last_gap.is_correction
    return Features(
        spoken_slots=len(slots),
        valueless_slots=sum(slot.value is None for slot in slots),
        unmatched_words=account.unmatched_count,
        pending_words=account.has_pending_word,
        unseen_markers=account.marker_count,
        ambiguous_items=reading.ambiguity_count + is_reference + has_open_cue + bool(reading.skipped),
    )


def _build_result(text: str, reading: OrderReading, clauses: list[_Clause]) -> Result:
    """Return the frames in the order of the text, with a segment for each slot."""
    frames_by_start = [
        (reading.scanned.get_span(item.fillers[0].mention)[0], frame)
        for item, frame in zip(reading.items, reading.frames)
    ]
    frames_by_start += [(start, frame) for start, _, frames in clauses for frame in frames]
    frames = [frame for _, frame in sorted(frames_by_start, key=lambda pair: pair[0])]
    name_by_span = {get_span(slot): slot.name for slot in list_slots(frames) if slot.start is not None}
    return Result(text, frames, [Segment(name, *span) for span, name in sorted(name_by_span.items())])


def _count_frames(frames: list[Frame]) -> Counter[object]:
    return Counter(
        (frame.intent, frozenset((slot.name, slot.value) for slot in frame.slots)) for frame in frames
    )
