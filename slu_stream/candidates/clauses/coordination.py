"""Expands coordinated values into one clause each: "turn the light, the radio and the fan off".

The words before the first value are shared by all the clauses, and so are those after the last value.
"""

from itertools import pairwise

from slu_stream.candidates.clauses.cue_analysis import MIN_COMMAND_CONFIDENCE, CueAnalyser
from slu_stream.candidates.clauses.ellipsis import MIN_SPLICE_CONFIDENCE, concatenate_tokens, resolve_ellipsis
from slu_stream.candidates.clauses.utterance import Clause, TokenSelection


def expand_coordination(
    analyser: CueAnalyser, joined: Clause, left: Clause, right: TokenSelection
) -> list[Clause] | None:
    """Return a clause for each value of the list in `joined`, which `left` starts and `right` ends."""
    first_tokens, *items = _split_items(analyser, left)
    if items and (
        clauses := _expand_items(analyser, analyser.decode_part(joined, first_tokens), [*items, right])
    ):
        return clauses
    return _expand_items(analyser, analyser.decode_part(joined, left.tokens), [right])


def has_further_item(analyser: CueAnalyser, item: TokenSelection) -> bool:
    """Return whether `item` ends with a value that a conjunction joins to another value of the same slot.

    The list is then expanded at its last item, which may have a suffix that all share.
    """
    full_clause = analyser.utterance.full_clause
    slot = analyser.utterance.find_covering_slot(full_clause, item[-1])
    for cue in analyser.find_cues((item[-1] + 1,)):
        next_slot = analyser.find_leading_slot(full_clause, full_clause.tokens[cue.stop :])
        if slot and next_slot and cue.kinds == {"conjunction"} and not analyser.is_adversative(cue):
            return next_slot.name == slot.name and next_slot is not slot
    return False


def continues_list(analyser: CueAnalyser, left: Clause, right: TokenSelection) -> bool:
    """Return whether `right` starts with another value for the slot that ends `left`."""
    slot = analyser.utterance.find_covering_slot(left, left.tokens[-1])
    if not slot:
        return False
    position = left.tokens.index(analyser.utterance.get_slot_tokens(slot, left.tokens)[0])
    clause = analyser.utterance.decode_selection(concatenate_tokens(analyser, left.tokens[:position], right))
    return clause.intents == left.intents and clause.confidence >= MIN_SPLICE_CONFIDENCE


def _split_items(analyser: CueAnalyser, clause: Clause) -> list[TokenSelection]:
    """Split `clause` at each pause that follows a slot's start, and wherever a slot name repeats."""
    utterance, tokens = analyser.utterance, clause.tokens
    runs = sorted(
        (tokens.index(run[0]), tokens.index(run[-1]) + 1, slot.name)
        for slot in clause.slots
        if (run := utterance.get_slot_tokens(slot, tokens))
    )
    positions = {stop for (_, stop, name), (_, _, next_name) in pairwise(runs) if name == next_name}
    positions.update(
        position
        for position in range(runs[0][0] + 1 if runs else 1, len(tokens))
        if utterance.has_pause_after(tokens[position - 1])
    )
    first, *items = (tokens[start:stop] for start, stop in pairwise([0, *sorted(positions), len(tokens)]))
    items = [
        item if analyser.find_leading_slot(clause, item) else analyser.remove_cues(item) for item in items
    ]
    return [first, *filter(analyser.has_content_words, items)]


def _expand_items(analyser: CueAnalyser, first: Clause, items: list[TokenSelection]) -> list[Clause] | None:
    """Resolve the last item first, since it has the shared suffix that the others lack."""
    utterance = analyser.utterance
    last = resolve_ellipsis(analyser, first, items[-1])
    if not last:
        return None
    suffix = _find_shared_suffix(analyser, first, last, items[-1])
    completed = utterance.decode_selection(first.tokens + suffix)
    if completed.confidence < MIN_COMMAND_CONFIDENCE or (last.slots and not completed.slots):
        return None
    middle = [resolve_ellipsis(analyser, completed, item + suffix) for item in items[:-1]]
    if not all(clause and clause.intents == completed.intents for clause in middle):
        return None
    return [completed, *filter(None, middle), last]


def _find_shared_suffix(
    analyser: CueAnalyser, first: Clause, last: Clause, last_item: TokenSelection
) -> TokenSelection:
    """Return the end of `last_item` that also completes `first`; it is empty if there is none.

    The suffix follows the item's value ("the kitchen and hall lights"), or starts inside that value if
    `first` ends with no exact one ("the front and back door").
    """
    utterance = analyser.utterance
    slot = analyser.find_leading_slot(last, last_item)
    if not slot:
        return ()
    positions = [last_item.index(index) + 1 for index in utterance.get_slot_tokens(slot, last_item)]
    first_slot = utterance.find_covering_slot(first, first.tokens[-1])
    has_exact_value = first_slot and utterance.has_exact_value(first_slot)
    is_parallel = first_slot and first_slot.name == slot.name
    if not is_parallel and (has_exact_value or utterance.is_understood(first)):
        return ()
    for position in reversed(positions[-1:] if has_exact_value else positions):
        suffix = last_item[position:]
        clause = utterance.decode_selection(first.tokens + suffix, has_shared_suffix=True)
        if (
            analyser.has_content_words(suffix)
            and clause.intents == last.intents
            and clause.confidence >= MIN_SPLICE_CONFIDENCE
            and (utterance.is_understood(clause) or not utterance.is_understood(last))
        ):
            return suffix
    return ()
