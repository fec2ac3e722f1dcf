"""Ellipsis resolution: substitutes a fragment for part of a command, as in "…no, to Valencia" and "…and the
radio".

The fragment is spliced into the command at each plausible position, and each splice is decoded. One that
replaces a slot must keep the intent. Only a word of the fragment may change the intent: a splice that merely
loses the "off" of "turn off" would give the opposite action.
"""

from typing import NamedTuple

from slu_protocol import Slot
from slu_stream.candidates.clauses.cue_analysis import CueAnalyser
from slu_stream.candidates.clauses.utterance import Clause, TokenSelection

# These bound the decodings for one fragment. Set by hand, to cover a value with its function words.
_MAX_FRAGMENT_TOKENS = 12
_MAX_UNANCHORED_TOKENS = 3
_MAX_SPLICE_POSITIONS = 8
MIN_SPLICE_CONFIDENCE = 0.7
"""The confidence that a splice needs. Set by hand, on the domains in tests/domains."""
_MIN_CONFIDENCE_OVER_UNLISTED_NAME = 0.97
"""The confidence from which a change of intent beats a valueless slot. Set as `MIN_SPLICE_CONFIDENCE` was."""
_MIN_UNAMBIGUOUS_CONFIDENCE = 0.9
"""The confidence from which a clause's intent is taken as settled. Set as `MIN_SPLICE_CONFIDENCE` was."""


class _SubstitutionScore(NamedTuple):
    """Ranks a fragment as the replacement of a slot; compared lexicographically."""

    is_anchored: bool
    confidence: float
    token_index: int


def resolve_ellipsis(analyser: CueAnalyser, command: Clause, fragment: TokenSelection) -> Clause | None:
    """Return an understood splice of `fragment` into `command`, or else one that replaces a slot, or None."""
    clause = substitute_slot(analyser, command, fragment)
    if clause and analyser.utterance.is_understood(clause):
        return clause
    tail_clause = _substitute_tail(analyser, command, fragment)
    if (
        clause
        and None not in clause.values
        and not (tail_clause and analyser.utterance.is_understood(tail_clause))
    ):
        return clause
    return tail_clause or clause


def resolve_repair(analyser: CueAnalyser, command: Clause, fragment: TokenSelection) -> Clause | None:
    """As `resolve_ellipsis`, but `fragment` may also replace other words: "turn on the light, no, off"."""
    clause = resolve_ellipsis(analyser, command, fragment)
    if clause and analyser.utterance.is_understood(clause):
        return clause
    # The tagger may take any word for an out-of-lexicon name.
    reworded = _substitute_words(analyser, command, fragment)
    if not (clause and reworded):
        return clause or reworded
    is_certain = (
        None in clause.values
        and reworded.confidence >= _MIN_CONFIDENCE_OVER_UNLISTED_NAME
        and reworded.values == command.values
    )
    return reworded if is_certain or analyser.utterance.is_understood(reworded) else clause


def substitute_slot(analyser: CueAnalyser, command: Clause, fragment: TokenSelection) -> Clause | None:
    """Return `command` with `fragment` replacing the slot with the highest `_SubstitutionScore`.

    Return None if `fragment` is empty, exceeds `_MAX_FRAGMENT_TOKENS` or can replace no slot.
    """
    slots = command.slots if 0 < len(fragment) <= _MAX_FRAGMENT_TOKENS else []
    substitutions = [
        substitution
        for slot in slots
        if (substitution := _try_slot_substitution(slot, analyser, command, fragment))
    ]
    return max(substitutions, key=lambda substitution: substitution[0])[1] if substitutions else None


def _try_slot_substitution(
    slot: Slot, analyser: CueAnalyser, command: Clause, fragment: TokenSelection
) -> tuple[_SubstitutionScore, Clause] | None:
    """Decode `command` with `fragment` replacing the tokens of `slot`, and return the score and the clause.

    Return None unless `fragment` fills a slot of the same name, adds no content word outside its slots, and
    preserves the intents and slot names of `command`. Also return None if an unanchored, inexact value of
    more than two words would replace an exact value.
    """
    utterance, tokens = analyser.utterance, command.tokens
    slot_tokens = utterance.get_slot_tokens(slot, tokens)
    if not slot_tokens:
        return None
    before, after = tokens[: tokens.index(slot_tokens[0])], tokens[tokens.index(slot_tokens[-1]) + 1 :]
    clause = utterance.decode_selection(
        concatenate_tokens(analyser, before, fragment) + after[_count_overlap(analyser, fragment, after) :]
    )
    new_slot = next(
        (s for s in clause.slots if s.name == slot.name and utterance.get_slot_tokens(s, fragment)), None
    )
    if (
        not new_slot
        or clause.intents != command.intents
        or not clause.slot_names >= command.slot_names
        or not analyser.find_unlabelled_words(clause, fragment) <= analyser.get_words(tokens)
    ):
        return None
    anchored = _count_overlap(analyser, before, fragment) > 0
    # An exact value is rarely replaced by a long unknown one: "call Anna, no, order a pizza".
    if (
        utterance.has_exact_value(slot)
        and not (anchored or utterance.has_exact_value(new_slot))
        and len((new_slot.text or "").split()) > 2
    ):
        return None
    return _SubstitutionScore(anchored, round(new_slot.confidence or 0.0, 1), slot_tokens[0]), clause


def _substitute_tail(analyser: CueAnalyser, command: Clause, fragment: TokenSelection) -> Clause | None:
    """Return the first well-formed clause in which `fragment` replaces the end of `command`.

    The replaced part starts at a slot ("send $10 to Anna and $25 to Peter"), or else at one of the last
    tokens ("turn off socket 1 and 2").
    """
    utterance, tokens = analyser.utterance, command.tokens
    if len(fragment) > _MAX_FRAGMENT_TOKENS:
        return None
    slot_positions = sorted(
        tokens.index(index) for slot in command.slots for index in utterance.get_slot_tokens(slot, tokens)[:1]
    )
    min_position = max(len(tokens) - _MAX_UNANCHORED_TOKENS, *slot_positions[:1], 1)
    for position in dict.fromkeys([*slot_positions, *range(len(tokens) - 1, min_position - 1, -1)]):
        if not (slot_positions or analyser.has_content_words(tokens[:position])):
            continue
        clause = utterance.decode_selection(concatenate_tokens(analyser, tokens[:position], fragment))
        if (
            clause.confidence >= MIN_SPLICE_CONFIDENCE
            and _is_parallel(analyser, command, tokens[position:], clause, fragment)
            and (utterance.is_understood(clause) or _has_same_structure(analyser, command, clause))
        ):
            return clause
    return None


def _has_same_structure(analyser: CueAnalyser, command: Clause, clause: Clause) -> bool:
    """Return whether `clause` has exact values for the slots of `command`, and its intents if those are
    settled. This is the evidence that remains in a domain where few clauses count as understood.
    """
    return (
        clause.confidence >= _MIN_UNAMBIGUOUS_CONFIDENCE
        and (clause.intents == command.intents or command.confidence < _MIN_UNAMBIGUOUS_CONFIDENCE)
        and clause.slot_names >= command.slot_names > set()
        and not clause.has_repeated_slot
        and all(map(analyser.utterance.has_exact_value, clause.slots))
    )


def _is_parallel(
    analyser: CueAnalyser, command: Clause, removed: TokenSelection, clause: Clause, fragment: TokenSelection
) -> bool:
    """Return whether `fragment` has the role in `clause` that the tokens `removed` had in `command`."""
    added_words = analyser.find_unlabelled_words(clause, fragment)
    starts_with_value = analyser.find_leading_slot(clause, fragment) is not None
    has_new_intent = command.frames and clause.intents != command.intents
    has_new_words = not added_words <= analyser.get_words(command.tokens)
    if has_new_intent and analyser.find_unlabelled_words(command, removed) and not has_new_words:
        return False  # only the loss of a word changed the intent
    if analyser.find_leading_slot(command, removed) and not starts_with_value:
        return False
    # "…the fan and the kitchen lights" names its object in other terms; "…and from Paris" names none.
    return clause.slot_names >= command.slot_names or bool(starts_with_value and added_words)


def _substitute_words(analyser: CueAnalyser, command: Clause, fragment: TokenSelection) -> Clause | None:
    """Return the best splice that changes the intent or adds a slot: "turn the light on, no, off"."""
    if not command.frames or len(fragment) > _MAX_FRAGMENT_TOKENS or not analyser.has_content_words(fragment):
        return None
    splices = [
        s for s in _generate_splices(analyser, command.tokens, fragment) if set(s) & set(command.tokens)
    ]
    splices.append(concatenate_tokens(analyser, command.tokens, fragment))
    changed = [
        clause
        for clause in map(analyser.utterance.decode_selection, splices)
        if clause.slot_names > command.slot_names
        or (clause.intents != command.intents and analyser.find_unlabelled_words(clause, fragment))
    ]
    best = max(changed, key=lambda clause: (len(clause.slots), clause.confidence), default=None)
    return best if best and best.confidence >= MIN_SPLICE_CONFIDENCE else None


def _generate_splices(
    analyser: CueAnalyser, tokens: TokenSelection, fragment: TokenSelection
) -> list[TokenSelection]:
    """Splice at the last occurrence of the fragment's first word; failing that, try a short fragment at each
    of the last positions.
    """
    words = analyser.utterance.words
    anchors = [index for index in range(1, len(tokens)) if words[tokens[index]] == words[fragment[0]]]
    if anchors:
        return [tokens[: anchors[-1]] + fragment]
    positions = range(len(tokens))[-_MAX_SPLICE_POSITIONS:] if len(fragment) <= _MAX_UNANCHORED_TOKENS else ()
    return [tokens[:index] + fragment + tokens[index + len(fragment) :] for index in positions]


def concatenate_tokens(
    analyser: CueAnalyser, first: TokenSelection, second: TokenSelection
) -> TokenSelection:
    """Concatenate two selections, keeping their overlap once."""
    return first[: len(first) - _count_overlap(analyser, first, second)] + second


def _count_overlap(analyser: CueAnalyser, first: TokenSelection, second: TokenSelection) -> int:
    """Return how many words end `first` and also start `second`."""
    first_words, second_words = (
        [analyser.utterance.words[index] for index in tokens] for tokens in (first, second)
    )
    return next(
        (
            size
            for size in range(min(len(first_words), len(second_words)), 0, -1)
            if first_words[-size:] == second_words[:size]
        ),
        0,
    )
