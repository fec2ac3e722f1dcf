"""In a Home Assistant model, a verb reaches only the devices of its templates, and no command is widened."""

import pytest

from slu_stream.evaluation.actions import DEFAULT_THRESHOLD


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lock the back door", "HassTurnOn name=Back Door"),
        ("could you unlock the back door", "HassTurnOff name=Back Door"),
        ("close the curtains please", "HassTurnOff name=Curtains"),
        ("turn on the kettle", "HassTurnOn name=Kettle"),
        ("turn off the study lights", "HassTurnOff area=study domain=light"),
        ("turn off the lights", "HassTurnOff domain=light"),
    ],
)
def test_command_that_satisfies_the_context_is_confident(small_model, format_frames, text, expected):
    result = small_model("house").parse(text)
    assert format_frames(result) == expected
    assert result.confidence >= DEFAULT_THRESHOLD


@pytest.mark.parametrize(
    "nbest",
    [
        "close the back door",
        "open the back door",
        "shut the back door",
        "unlock the skylight",
        "lock the kettle",
        "please close the back door and open the desk lamp",
        ["close the back door", "clothes the back door"],
    ],
    ids=str,
)
def test_requires_context_forbids_a_device_of_another_domain(parse_frames, nbest):
    assert parse_frames("house", nbest) == ""


@pytest.mark.parametrize(
    "text", ["turn off the back door", "switch off the back door", "turn on the curtains"]
)
def test_excludes_context_forbids_a_device_of_that_domain(parse_frames, text):
    assert parse_frames("house", text) == ""


@pytest.mark.parametrize(
    "text", ["turn off the attic lights", "turn off the lights upstairs", "turn off the lights in the shed"]
)
def test_unknown_word_never_widens_a_command_to_the_whole_house(small_model, text):
    result = small_model("house").parse(text)
    for frame in result.frames:
        assert [slot.value for slot in frame.slots if slot.name in ("name", "area")] == [None]
        assert result.confidence < DEFAULT_THRESHOLD
