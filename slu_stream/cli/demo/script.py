"""Simulated recogniser output for the demo call. The lists are model-written, not decoded from audio."""

from typing import NamedTuple


class ScriptedTurn(NamedTuple):
    """A turn's reference transcript and its successive n-best lists. The last list is the final one."""

    transcript: str
    nbest_lists: list[list[str]]


REFERENCE_TIME = "2027-01-06T09:00:00+01:00"
"""A Wednesday. The call's relative dates are resolved against it."""

CALL_TURNS = [
    ScriptedTurn(
        "hello i'd like the train times to valencia on friday morning",
        [
            ["hello", "yellow"],
            ["hello i'd like", "hello i like", "yellow i'd like"],
            ["hello i'd like the train", "hello i like the rain", "hello i'd like to train"],
            [
                "hello i'd like the train times",
                "hello i like the train times",
                "hello i'd like the rain times",
            ],
            ["hello i'd like the train times to", "hello i'd like the train times two"],
            ["hello i'd like the train times to valencia", "hello i'd like the train times two valencia"],
            [
                "hello i'd like the train times to valencia on friday",
                "hello i'd like the train times to valencia on fry day",
                "hello i like the train times two valencia on friday",
            ],
            [
                "hello i'd like the train times to valencia on friday morning",
                "hello i'd like the train times to valencia on friday mourning",
                "hello i like the train times two valencia on friday morning",
            ],
        ],
    ),
    ScriptedTurn(
        "from madrid",
        [
            ["from", "form"],
            ["from madrid", "from mad rid"],
            ["from madrid", "from mad rid", "form madrid"],
        ],
    ),
    # No hypothesis is correct, but each correct word occurs in one, so the word graph contains the sentence.
    ScriptedTurn(
        "how much is a return in first class",
        [
            ["how", "hal"],
            ["how much is", "how much as", "how match is"],
            ["how much is a return", "how much is a retain", "how match is a return"],
            [
                "how much is a retain in thirst",
                "how match is a return in first",
                "how much is a return in fast",
            ],
            [
                "how much is a retain in thirst glass",
                "how match is a return in first class",
                "how much is a return in first glass",
                "how much is a retain in first class",
                "how much is a return in fast class",
            ],
        ],
    ),
    ScriptedTurn(
        "thank you goodbye",
        [
            ["thank you", "tank you"],
            ["thank you goodbye", "thank you good buy"],
            ["thank you goodbye", "thank you good buy", "tank you goodbye"],
        ],
    ),
]
