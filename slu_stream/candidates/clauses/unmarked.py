"""Splits a clause that is not understood where no cue forces a split: "it's freezing turn the heater on".

Every split here needs a part that is understood. The other part is a second command, or is left unattached.
"""

from collections.abc import Iterator
from itertools import islice

from slu_stream.candidates.clauses.cue_analysis import CueAnalyser
from slu_stream.candidates.clauses.utterance import Clause, TokenSelection

# These bound the cost of a turn that is not understood. Set by hand, to fit two short commands.
_MAX_CLAUSE_TOKENS = 24
_MAX_POSITIONS = 4
_MIN_COMMAND_TOKENS = 2


def split_unmarked(analyser: CueAnalyser, clause: Clause) -> list[Clause] | None:
    """Return the understood commands in the two parts of `clause`, or None if it has no such parts."""
    utterance, tokens = analyser.utterance, clause.tokens
    if (
        not utterance.accounts_for_words
        or len(tokens) > _MAX_CLAUSE_TOKENS
        or utterance.is_understood(clause)
    ):
        return None
    if trimmed := _remove_remark(analyser, clause):
        return [trimmed]
    for position in _find_positions(analyser, clause):
        right = utterance.decode_selection(tokens[position:])
        if not analyser.is_understood_command(right) or analyser.is_negated(right):
            continue
        left = utterance.decode_selection(tokens[:position])
        if _is_complete_command(analyser, left):
            if right.intents != left.intents or utterance.words[tokens[position]] in analyser.get_words(
                left.tokens
            ):
                return [left, right]
            continue
        is_supported = right.intents == clause.intents if clause.frames else right.slots
        if is_supported and can_omit_tokens(analyser, clause, left.tokens, right):
            return [right]
    return None


def split_negation_scope(analyser: CueAnalyser, negated: Clause) -> Clause | None:
    """Return the command that follows the negated one in "don't call Anna call John", or None."""
    utterance, tokens = analyser.utterance, negated.tokens
    for position in (
        _find_positions(analyser, negated)
        if utterance.accounts_for_words and len(tokens) <= _MAX_CLAUSE_TOKENS
        else ()
    ):
        right = utterance.decode_selection(tokens[position:])
        if ends_negation_scope(analyser, right) and utterance.is_understood(right):
            left = utterance.decode_selection(analyser.remove_cues(tokens[:position]))
            if (
                not _ends_with_link(analyser, left)
                and _is_complete_command(analyser, left)
                and not analyser.is_negated(right)
            ):
                return right
    return None


def ends_negation_scope(analyser: CueAnalyser, clause: Clause) -> bool:
    """Return whether `clause` starts with its own verb. A function word may extend a negation: "or call"."""
    return (
        analyser.has_content_words(clause.tokens[:1])
        and analyser.is_command(clause)
        and not analyser.find_leading_slot(clause, clause.tokens)
    )


def can_omit_tokens(analyser: CueAnalyser, clause: Clause, omitted: TokenSelection, retained: Clause) -> bool:
    """Return whether the tokens `omitted` of `clause` have no value that `retained` would lack."""
    return not any(
        slot.name not in retained.slot_names
        and slot.value is not None
        and analyser.utterance.get_slot_tokens(slot, omitted)
        for slot in clause.slots
    )


def _ends_with_link(analyser: CueAnalyser, clause: Clause) -> bool:
    """Return whether a function word follows the last value of `clause`: "…call Anna or"."""
    tail_start = max((analyser.utterance.get_slot_range(slot).stop for slot in clause.slots), default=None)
    tail = tuple(i for i in clause.tokens if i >= tail_start) if tail_start else clause.tokens[-1:]
    return not analyser.stop_words.isdisjoint(analyser.get_words(tail))


def _is_complete_command(analyser: CueAnalyser, clause: Clause) -> bool:
    """Return whether `clause` is an understood command of several content words; one may be chance."""
    content_words = analyser.get_words(clause.tokens) - analyser.stop_words
    return (
        len(content_words) > 1 and analyser.is_understood_command(clause) and not analyser.is_negated(clause)
    )


def _remove_remark(analyser: CueAnalyser, clause: Clause) -> Clause | None:
    """Return the understood command before the first pause or conjunction: "refill it, and can I…"."""
    utterance, tokens = analyser.utterance, clause.tokens
    cues = [cue for cue in analyser.find_cues(tokens) if not analyser.is_literal(cue, clause)]
    if any(cue.kinds != {"conjunction"} for cue in cues):
        return None
    cue_starts = {cue.start for cue in cues}
    for position in range(1, len(tokens)):
        if tokens[position] in cue_starts or utterance.has_pause_after(tokens[position - 1]):
            if not analyser.has_content_words(tokens[:position]):
                continue
            command = utterance.decode_selection(tokens[:position])
            has_other_slot = any(
                utterance.get_slot_tokens(slot, tokens[position:])
                and (slot.value is not None or not command.slots)
                for slot in clause.slots
            )
            if analyser.is_understood_command(command) and not has_other_slot:
                return command
    return None


def _find_positions(analyser: CueAnalyser, clause: Clause) -> Iterator[int]:
    """Return at most `_MAX_POSITIONS` distinct indices into `clause.tokens` at which a command may start."""
    tokens, max_position = clause.tokens, len(clause.tokens) - _MIN_COMMAND_TOKENS
    positions = (
        position
        for position in dict.fromkeys(_generate_positions(analyser, clause, max_position))
        if 0 < position <= max_position and analyser.has_content_words(tokens[:position])
    )
    return islice(positions, _MAX_POSITIONS)


def _generate_positions(analyser: CueAnalyser, clause: Clause, max_position: int) -> Iterator[int]:
    """Yield the first repeated content word, the slots' ends, then the start of the longest suffix that the
    frames account for. Without frames, yield the ends of the shortest preambles instead of the last two.
    """
    utterance, tokens = analyser.utterance, clause.tokens
    seen_words: set[int] = set()
    for position, word in enumerate(map(utterance.words.__getitem__, tokens)):
        if word in seen_words and word not in analyser.stop_words:
            yield position
            break
        seen_words.add(word)
    if not clause.frames:
        yield from range(_MIN_COMMAND_TOKENS, len(tokens))
        return
    # The whole's frames are usually those of one part, which shows where to split without any decoding.
    for slot in clause.slots:
        for index in utterance.get_slot_tokens(slot, tokens)[-1:]:
            if (position := tokens.index(index) + 1) <= max_position and any(
                utterance.accounts_for_tokens(clause, analyser.remove_cues(part))
                for part in (tokens[:position], tokens[position:])
            ):
                yield position
    for position in range(1, max_position + 1):
        if analyser.has_content_words(tokens[position - 1 : position]) and utterance.accounts_for_tokens(
            clause, tokens[position:]
        ):
            yield position
            return
