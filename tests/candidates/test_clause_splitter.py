"""Tests of the clause splitter's token accounting and of literal cues, with a table for a decoder."""

import copy

import pytest

from slu_protocol import Frame, Result, Slot
from slu_stream.candidates.clauses.cues import CueConfig, CueFinder, is_literal_cue
from slu_stream.candidates.clauses.splitter import ClauseSplitter
from slu_stream.formats.sources import Sources
from slu_stream.languages import get_language
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.cue_config import learn_cue_config
from slu_stream.training.labelling import label_examples

CUES = get_language("en").cues
VALUES = ["front door", "back door", "socket 1", "socket 2"]


class TableReader:
    """Decodes a text as its first known verb with the known values in it."""

    accounts_for_words = True

    def __init__(self, budget):
        self.budget = budget

    def decode_text(self, text):
        self.budget -= 1
        return decode_keywords(text) if self.budget >= 0 else None

    def has_exact_value(self, slot):
        return True

    def is_understood(self, clause, text, tokens):
        _, starts, ends = tokens
        words = {text[starts[index] : ends[index]] for index in clause.tokens} - {"the"}
        known_words = {*clause.intents, *(word for value in clause.values for word in value.split())}
        return bool(clause.slots) and words <= known_words


def decode_keywords(text):
    intents = [word for word in text.split() if word in ("lock", "open")]
    slots = [
        Slot("target", value, value, start, start + len(value), 1.0)
        for value in VALUES
        if (start := text.find(value)) >= 0
    ]
    return Result(text, [Frame(intent, slots, 1.0) for intent in intents[:1]], [])


def split_text(text, budget=60):
    """Return the commands, the withdrawn words and the unattached words of the split of `text`."""
    tokeniser, result = Tokeniser("en"), decode_keywords(text)
    tokens = _, starts, ends = tokeniser.tokenise_text(text)
    original = copy.deepcopy(result)
    split = ClauseSplitter(CueConfig(CUES, {}), tokeniser).split_clauses(result, tokens, TableReader(budget))
    assert result == original
    unattached = set(range(len(starts))).difference(
        split.withdrawn_tokens, *(c.tokens for c in split.clauses)
    )
    return (
        [" ".join(clause.intents + clause.values) for clause in split.clauses],
        *(
            " ".join(text[starts[i] : ends[i]] for i in sorted(s))
            for s in (split.withdrawn_tokens, unattached)
        ),
    )


@pytest.mark.parametrize(
    ("text", "commands", "withdrawn", "unattached"),
    [
        ("lock the front door and open socket 1", ["lock front door", "open socket 1"], "and", ""),
        ("lock the front and back door", ["lock front door", "lock back door"], "and", ""),
        ("open socket 1 and 2", ["open socket 1", "open socket 2"], "and", ""),
        ("open socket 1, no, 2", ["open socket 2"], "socket 1 no", ""),
        ("lock the front door, not the back door", ["lock front door"], "not the back door", ""),
        ("do not lock the back door", [], "do not lock the back door", ""),
        ("night time, lock the back door", ["lock back door"], "", "night time"),
        ("lock the back door, and is it raining?", ["lock back door"], "", "and is it raining"),
        ("lock the back door and do not worry", ["lock back door"], "and", "do not worry"),
        ("lock the back door no wait the shed", [], "lock the back door no wait", "the shed"),
    ],
)
def test_each_token_is_attached_withdrawn_or_unattached(text, commands, withdrawn, unattached):
    assert split_text(text) == (commands, withdrawn, unattached)


@pytest.mark.parametrize("budget", range(4))
@pytest.mark.parametrize("ending", [", no, open socket 2", " not now", ", never mind"])
def test_exhausted_budget_leaves_no_cancelled_command(budget, ending):
    commands, _, _ = split_text(f"open socket 1 and lock the back door{ending}", budget)

    assert "lock back door" not in commands


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("don't refill my insulin", True),
        ("don't cancel my insulin", False),
        ("refill my insulin and deliver it", True),
        ("refill my insulin and aspirin", False),
        ("refill between 2 and 7351 days", True),
    ],
)
def test_cue_in_template_is_literal_only_before_its_next_word_or_slot(tmp_path, text, expected):
    (tmp_path / "domain.yaml").write_text(
        """
        intents:
          refill:
            templates:
              - don't (refill|fill|need|want) my {drug}
              - refill my {drug} and (deliver|send|post) it
              - refill between {low} and {high} days
        slots: {drug: {lexicon: drugs}, low: {type: number}, high: {type: number}}
        lexicons: {drugs: [insulin, aspirin]}
        """
    )
    tokeniser = Tokeniser("en")
    finder = CueFinder(CUES, tokeniser)
    turns = label_examples(Sources([], tmp_path / "domain.yaml").read_domain(), tokeniser)
    literal_cues = {"refill": set(learn_cue_config(turns, CUES, finder, tokeniser).literal_cues["refill"])}
    words = tokeniser.tokenise_text(text)[0]
    next_slot = Slot("high", 7351) if "7351" in text else Slot("drug", "aspirin")

    [cue] = finder.find_cues(words)

    assert is_literal_cue(cue, words, [Frame("refill", [])], literal_cues, next_slot) == expected
