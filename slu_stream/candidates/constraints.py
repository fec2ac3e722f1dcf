"""The rules that forbid a clause's frames.

A forbidden candidate still competes, and if it wins the result has no frames. Otherwise the runner-up would
turn a forbidden request into a wrong action.
"""

from collections.abc import Collection

from slu_protocol import Frame
from slu_stream.candidates.words.accounting import ClauseAccount, WordAccountant
from slu_stream.candidates.words.profile import NO_GAP
from slu_stream.candidates.words.scanner import compute_placeholder, is_placeholder
from slu_stream.context import DialogueContext
from slu_stream.frames.spans import list_slots

LOW_CONFIDENCE, DISALLOWED, NEGATION, ENTRY_CONTEXT = "low_confidence", "allow", "negation", "entry_context"
OUT_OF_SCOPE = "out_of_scope"
INCOHERENT = ("fragment", "unsupported_intent", "ambiguous_intent")

_MIN_CONFIDENCE_WITH_UNKNOWN_VERB = 0.8
"""Above it, the slots alone identify the intent: "head to the gym". The result is still not confident."""
_EXPECTED_THRESHOLD_FACTOR = 0.5
"""For an intent that the dialogue expects. The threshold is fitted on turns without that prior."""


def is_below_threshold(frames: list[Frame], threshold: float, context: DialogueContext) -> bool:
    """Return whether there are `frames`, and none reaches the decoder's rejection `threshold`."""
    for frame in frames:
        factor = _EXPECTED_THRESHOLD_FACTOR if frame.intent in context.expect else 1.0
        if (frame.confidence or 0.0) >= factor * threshold:
            return False
    return bool(frames)


def is_prompted(frames: list[Frame], context: DialogueContext) -> bool:
    """Return whether the context expects one of the intents of `frames`, or the system has just used one."""
    intents = [*context.expect, *(frame.intent for frame in context.system)]
    return any(frame.intent in intents for frame in frames)


def filter_allowed(frames: list[Frame], context: DialogueContext) -> list[Frame]:
    return [
        frame
        for frame in frames
        if context.allow is None or frame.intent is None or frame.intent in context.allow
    ]


class WordConstraints:
    """The constraints that compare a clause with its intent's examples."""

    def __init__(
        self, accountant: WordAccountant, typed_slots: Collection[str], is_home_assistant: bool
    ) -> None:
        self._is_home_assistant = is_home_assistant
        self._accountant = accountant
        self._typed_placeholders = set(map(compute_placeholder, typed_slots))

    def find_violation(
        self, account: ClauseAccount, frames: list[Frame], context: DialogueContext, is_final: bool
    ) -> str | None:
        constraints = account.profile.constraints
        for marker in account.markers:
            if marker.kind in constraints:
                return marker.kind
        if "widened_target" in constraints and self._may_widen_target(account, frames):
            return "widened_target"
        # An answer is often a fragment, and the question has settled its intent.
        if is_prompted(frames, context) and any(frame.slots for frame in frames):
            return None
        if (
            is_final
            and "fragment" in constraints
            and _is_fragment(account, self._accountant.scanner.tokeniser.spaced)
        ):
            return "fragment"
        if is_final and "unsupported_intent" in constraints and self._is_unsupported(account, frames):
            return "unsupported_intent"
        if is_final and "ambiguous_intent" in constraints and self._has_rival_intent(account):
            return "ambiguous_intent"
        return None

    def _may_widen_target(self, account: ClauseAccount, frames: list[Frame]) -> bool:
        """Return whether an unmatched word may be what should have narrowed the command: "the upstairs
        lights".

        One between a content word and a function word is more like a particle: "push it back to four". In
        Home Assistant, where a command with no target reaches the whole house, any word may be.
        """
        scanned, target_slots = account.scanned, account.profile.closed_slots
        if any(slot.name in target_slots and slot.start is not None for slot in list_slots(frames)):
            return False
        return any(
            self._is_home_assistant
            or index + 1 not in scanned.function_words
            or (index > 0 and scanned.symbols[index - 1] in self._accountant.scanner.determiners)
            for index in account.unmatched
        )

    def _is_unsupported(self, account: ClauseAccount, frames: list[Frame]) -> bool:
        """Return whether too few words are the intent's, or another word replaces its object: "cancel the
        alarm" for "cancel the timer".
        """
        content, unmatched, gap = account.scanned.content, account.unmatched, account.gap
        matched_count = len(content) - len(unmatched)
        if gap == NO_GAP:
            return len(unmatched) > matched_count + 1
        replaces_only_verb = gap == (0, True, ()) and unmatched == content[:1] and matched_count
        if replaces_only_verb and (frames[0].confidence or 0.0) >= _MIN_CONFIDENCE_WITH_UNKNOWN_VERB:
            return False
        has_matched_word = account.scanned.has_request_opener or any(
            symbol in account.profile.symbols and not is_placeholder(symbol) for symbol in account.pattern
        )
        replaces_object = (
            unmatched and unmatched[-1] != content[0] and not self._typed_placeholders.issuperset(gap.objects)
        )
        replaces_verb_and_lacks_object = unmatched and gap.lacks_head and gap.objects
        return bool(
            not has_matched_word
            or len(unmatched) >= matched_count > 0
            or replaces_object
            or replaces_verb_and_lacks_object
        )

    def _has_rival_intent(self, account: ClauseAccount) -> bool:
        """Return whether another intent explains an inexact clause as well: "kill the lights" has no word
        that tells on from off.
        """
        if account.gap == NO_GAP and not account.unmatched:
            return False
        symbols = frozenset(account.pattern)
        unmatched_count, gap = len(symbols - account.profile.symbols), account.gap[:2]
        if account.gap == NO_GAP and account.unmatched[:1] == account.scanned.content[:1]:
            # An unknown verb may reverse the intent's own: "lift the block on my card".
            unmatched_count, gap = unmatched_count + 1, (0, True)
        return any(
            rival is not account.profile
            and all(symbol in rival.symbols for symbol in symbols if is_placeholder(symbol))
            and len(symbols - rival.symbols) <= unmatched_count
            and rival.find_smallest_gap(symbols)[:2] <= gap
            for rival in self._accountant.strict_profiles
        )


def _is_fragment(account: ClauseAccount, spaced: bool) -> bool:
    """Return whether the clause stops before its object: "turn on", "set a timer for"."""
    scanned = account.scanned
    ends_with_function_word = (
        spaced and account.gap.objects and scanned.function_words[-1:] > scanned.content[-1:]
    )
    return account.gap != NO_GAP and bool(
        ends_with_function_word
        or tuple(account.pattern) in account.profile.fragments
        or (len(account.pattern) == 1 and account.pattern[0] in account.profile.verbs)
    )
