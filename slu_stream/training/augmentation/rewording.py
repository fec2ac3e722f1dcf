"""Replaces the text of a labelled turn, and realigns its labels with the new tokens."""

from collections.abc import Mapping
from difflib import SequenceMatcher

import msgspec
from rapidfuzz import fuzz

from slu_protocol import Value
from slu_stream.formats.domain import Example
from slu_stream.lexicon.phonetics import PhoneticEncoder
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.labelling import OUTSIDE, SYNTHETIC_ID, LabelledRun, LabelledTurn
from slu_stream.training.spans import TokenisedSentence

_MIN_PHONETIC_SIMILARITY = 55


def rewrite_turn(
    turn: LabelledTurn,
    replacements: Mapping[range, str],
    values: Mapping[range, Value | None],
    tokeniser: Tokeniser,
    insertions: Mapping[int, str] = {},
) -> LabelledTurn:
    """Return a synthetic copy of `turn`, with the text in `replacements` and the slot values in `values`,
    both keyed by run.

    `insertions[n]` is unlabelled text to insert before labelled run n, or after the last if n is their count.
    """
    run_texts = [
        (
            labelled_run,
            replacements[labelled_run.run]
            if labelled_run.run in replacements
            else turn.sentence.get_text(labelled_run.run),
        )
        for labelled_run in turn.labelled_runs
    ]
    for index in sorted(insertions, reverse=True):
        run_texts.insert(index, (LabelledRun(range(-index - 2, -index - 1), OUTSIDE), insertions[index]))
    text, offsets = "", {}
    for labelled_run, run_text in run_texts:
        text += " " if text and run_text and (tokeniser.spaced or run_text[0].isascii()) else ""
        offsets[labelled_run.run] = len(text), len(text) + len(run_text)
        text += run_text
    sentence = TokenisedSentence(text, tokeniser)
    new_runs, next_token = {}, 0
    for old_run, span in offsets.items():
        new_runs[old_run] = range(next_token, max(next_token, sentence.find_overlapping_tokens(*span).stop))
        next_token = new_runs[old_run].stop
    mentions = [
        msgspec.structs.replace(
            mention, run=new_runs.get(mention.run, range(0)), value=values.get(mention.run, mention.value)
        )
        for mention in turn.mentions
    ]
    labelled_runs = [
        LabelledRun(new_runs[labelled_run.run], labelled_run.label)
        for labelled_run, _ in run_texts
        if new_runs[labelled_run.run]
    ]
    example = Example(text, [], context=turn.example.context, id=SYNTHETIC_ID)
    return LabelledTurn(
        example,
        sentence,
        turn.intents,
        mentions,
        labelled_runs,
        turn.example_index,
        turn.has_concepts,
        turn.rule_intents,
    )


def project_onto_hypothesis(
    turn: LabelledTurn, tokeniser: Tokeniser, encoder: PhoneticEncoder
) -> LabelledTurn | None:
    """Return the recogniser's first hypothesis with the transcript's labels.

    Return None if it is missing or equals the transcript, or if any slot sounds too different in it.
    """
    if not turn.example.nbest:
        return None
    hypothesis = TokenisedSentence(turn.example.nbest[0].text, tokeniser)
    if not hypothesis.keys or hypothesis.keys == turn.sentence.keys:
        return None
    # Map each token boundary of the transcript to one of the hypothesis.
    slot_ends = {labelled_run.run.stop for labelled_run in turn.labelled_runs if labelled_run.label.slot}
    boundaries = [0] * (len(turn.sentence.keys) + 1)
    for _, start, stop, first, last in SequenceMatcher(
        None, turn.sentence.keys, hypothesis.keys, False
    ).get_opcodes():
        if start == stop and start not in slot_ends:
            boundaries[start] = (
                last if start else 0
            )  # inserted words join the previous run, unless it is a slot
        for index in range(start + 1, stop + 1):
            boundaries[index] = first + round((index - start) * (last - first) / (stop - start))
    boundaries[-1] = len(hypothesis.keys)
    new_runs = {
        labelled_run.run: range(boundaries[labelled_run.run.start], boundaries[labelled_run.run.stop])
        for labelled_run in turn.labelled_runs
    }
    replacements = {old_run: hypothesis.get_text(run) if run else "" for old_run, run in new_runs.items()}
    for labelled_run in turn.labelled_runs:
        reference_sound, hypothesis_sound = (
            "".join(encoder.encode_text(text))
            for text in (turn.sentence.get_text(labelled_run.run), replacements[labelled_run.run])
        )
        if (
            labelled_run.label.slot
            and fuzz.ratio(reference_sound, hypothesis_sound) < _MIN_PHONETIC_SIMILARITY
        ):
            return None
    return rewrite_turn(turn, replacements, {}, tokeniser)
