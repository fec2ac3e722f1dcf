"""A projected span is moved to the words that parse as its typed value."""

import pytest

from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.labelling import Mention
from slu_stream.training.porting.typed_spans import ProjectedSlot, snap_to_typed_values
from slu_stream.training.spans import TokenisedSentence
from slu_stream.values import get_value_parser
from slu_stream.values.spec import ValueSpec


@pytest.mark.parametrize(
    ("text", "value", "projected", "expected"),
    [
        ("le train de dix heures", "10:00", {"time": "dix"}, ["dix heures"]),
        (
            "des trains après dix-neuf heures",
            "19:00",
            {"time": "trains", "relation": "après"},
            ["dix-neuf heures", "après"],
        ),
        ("vers dix heures", "10:00", {"time": "heures", "relation": "vers"}, ["dix heures", "vers"]),
        ("dix billets pour dix heures", "10:00", {"time": "heures"}, ["dix heures"]),
        ("le des huit et chambre", "08:15", {"time": "huit et chambre"}, ["huit et chambre"]),
    ],
)
def test_time_slot_snaps_to_the_words_that_parse_as_its_value(text, value, projected, expected):
    sentence = TokenisedSentence(text, Tokeniser("fr"))
    projected_slots = [
        ProjectedSlot(
            Mention("ask", slot, value, range(1), is_unannotated=False), sentence.find_phrase([words])
        )
        for slot, words in projected.items()
    ]
    corrected_slots = snap_to_typed_values(
        sentence, projected_slots, {"time": get_value_parser(ValueSpec("time"), "fr")}
    )
    assert [sentence.get_text(run) for _, run in corrected_slots] == expected
