"""Accounts for the words of an order, and finds the near-miss markers that forbid it.

An order is often several sentences, with small talk among them. So a question, a report or a past form
forbids it only where no request governs the first item; a condition or a deferral forbids it anywhere.
"""

from bisect import bisect_left
from typing import NamedTuple

from slu_protocol import Slot, Span
from slu_stream.candidates.orders.reader import OrderReading
from slu_stream.candidates.words.accounting import WordAccountant, group_spans
from slu_stream.candidates.words.profile import IntentProfile
from slu_stream.candidates.words.scanner import Marker, ScannedClause, has_pause, is_placeholder
from slu_stream.languages.order_words.record import WordRole
from slu_stream.languages.word_classes import MarkerKind

_SCOPING_KINDS: frozenset[MarkerKind] = frozenset(
    ["condition", "exception", "deferral", "cancellation", "how_to", "quotation"]
)
_MAX_GOVERNED_DISTANCE = 3
"""The most words between a marker and a request in the same clause, as in "why did my son want to order"."""


class OrderAccount(NamedTuple):
    content_word_count: int
    unmatched_count: int
    unmatched_spans: list[Span]
    has_pending_word: bool
    """Whether the last word of a partial is unknown."""
    marker_count: int
    has_request: bool
    """Whether a request opener or one of the examples' verbs precedes the first item."""
    violation: str | None


def account_order(
    reading: OrderReading, accountant: WordAccountant, profile: IntentProfile, is_final: bool
) -> OrderAccount:
    """Compare the words of `reading`, which has items, with the `profile` of their intents."""
    order = reading.scanned
    mentions = [mention for mention in order.mentions if not mention.is_article]
    spans = [order.get_span(mention) for mention in mentions]
    scanned = accountant.scanner.scan_clause(order.text, [Slot("", None, None, *span) for span in spans])
    token_indices = [bisect_left(order.words.starts, start) for start in scanned.starts]
    roles = [order.roles[min(index, len(order.roles) - 1)] for index in token_indices]
    skipped_starts = {order.get_span(mention)[0] for mention in reading.skipped}
    unmatched = [
        index
        for index in scanned.content
        if scanned.starts[index] in skipped_starts
        or roles[index] == "same_day"
        or not (
            roles[index]
            or is_placeholder(scanned.symbols[index])
            or scanned.symbols[index] in profile.symbols
        )
    ]
    has_pending_word = not is_final and unmatched[-1:] == [len(scanned.symbols) - 1]
    unmatched = unmatched[:-1] if has_pending_word else unmatched

    first_mention = min((filler.mention for filler in reading.items[0].fillers), key=lambda m: m.first)
    item_index = bisect_left(token_indices, first_mention.first)
    request_index = _find_request(scanned, roles[:item_index], order.text, profile)
    markers = [
        marker
        for marker in scanned.markers
        if not all(roles[marker.start : marker.stop]) and _is_unseen_marker(marker, scanned, profile)
    ]
    starts_with_quantity = first_mention.is_quantity and all(roles[:item_index])

    def is_forbidding(marker: Marker) -> bool:
        if marker.kind in _SCOPING_KINDS:
            return True
        if request_index is None:  # a quantity may stand for the request: "two cokes, it's hot"
            return not (starts_with_quantity and marker.is_initial)
        if marker.kind == "report" or marker.start >= item_index:
            return False
        # "Did you get me a coke", but not "how are things? Get me a coke".
        return marker.stop + _MAX_GOVERNED_DISTANCE >= request_index and not has_pause(
            order.text, scanned.ends[marker.stop - 1], scanned.starts[request_index]
        )

    violation: str | None = next((marker.kind for marker in markers if is_forbidding(marker)), None)
    if request_index is None and len(unmatched) >= len(mentions):
        violation = violation or "unsupported_intent"
    return OrderAccount(
        len(scanned.content),
        len(unmatched),
        group_spans(scanned, unmatched),
        has_pending_word,
        len(markers),
        request_index is not None,
        violation,
    )


def _find_request(
    scanned: ScannedClause, roles: list[WordRole | None], text: str, profile: IntentProfile
) -> int | None:
    """Return the index at which the last request starts, among the symbols that `roles` are given for. It is
    an opener, or a verb of the examples at the start of a clause.
    """
    request_index = None
    for index, role in enumerate(roles):
        previous_role = roles[index - 1] if index else "neutral"
        is_initial = previous_role or has_pause(text, scanned.ends[index - 1], scanned.starts[index])
        is_verb = is_initial and scanned.symbols[index] in profile.verbs
        if (role == "opener" or is_verb) and previous_role != "opener":
            request_index = index
    return request_index


def _is_unseen_marker(marker: Marker, scanned: ScannedClause, profile: IntentProfile) -> bool:
    """Return whether the examples lack the words of `marker`. Its kind is not enough, since their "without"
    is an exception and their "I hate" a report.
    """
    is_known = profile.symbols.issuperset(scanned.symbols[marker.start : marker.stop])
    return not is_known or (marker.is_initial and marker.kind not in profile.marker_kinds)
