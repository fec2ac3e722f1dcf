"""When a lower hypothesis may replace the recogniser's first."""

import pytest


@pytest.mark.parametrize(
    ("language", "hypotheses", "expected"),
    [
        ("en", ["tern own the ray dio", "turn on the radio"], "turn_on device=radio"),
        ("en", ["set a time off or ten minutes", "set a timer for ten minutes"], "timer length=600"),
        ("es", ["a paga la rabio", "apaga la radio"], "turn_off device=radio"),
        ("fr", ["a lune la rade yo", "allume la radio"], "turn_on device=radio"),
        ("zh", ["大概收银机", "打开收音机"], "turn_on device=radio"),
    ],
)
def test_lower_hypothesis_replaces_nonsense(parse_frames, language, hypotheses, expected):
    assert parse_frames(language, hypotheses) == expected


@pytest.mark.parametrize(
    ("language", "first_text", "lower_text"),
    [
        ("en", "turn off the radio", "turn on the radio"),
        ("en", "turn on the bathroom light", "turn on the bedroom light"),
        ("en", "set a timer for twelve minutes", "set a timer for two minutes"),
        ("en", "set the heating to thirteen", "set the heating to thirty"),
        ("es", "pon un temporizador de doce minutos", "pon un temporizador de dos minutos"),
        ("fr", "mets un minuteur de douze minutes", "mets un minuteur de deux minutes"),
        ("zh", "倒计时十四分钟", "倒计时四十分钟"),
    ],
)
def test_lower_hypothesis_never_replaces_an_equally_good_request(
    parse_frames, language, first_text, lower_text
):
    for first, lower in ((first_text, lower_text), (lower_text, first_text)):
        # The lower hypotheses agree, so they outweigh the first in the word graph.
        hypotheses = [first, lower, f"{lower}.", lower.capitalize()]
        assert parse_frames(language, hypotheses) == parse_frames(language, first) != ""


def test_lower_hypothesis_never_changes_a_number_beside_a_misrecognised_word(parse_frames):
    hypotheses = ["set a timber for twelve minutes", "set a timer for two minutes"]
    assert parse_frames("en", hypotheses) == "timer length=720"


@pytest.mark.parametrize(
    ("language", "hypotheses"),
    [
        ("en", ["don't turn on the radio", "do turn on the radio", "turn on the radio"]),
        ("en", ["do not call Anna", "do now call Anna", "call Anna"]),
        ("es", ["no apagues la radio", "apaga la radio"]),
        ("fr", ["n'allume pas la radio", "allume la radio"]),
        ("zh", ["不要打开收音机", "要打开收音机", "打开收音机"]),
    ],
)
def test_lower_hypothesis_never_drops_a_negation(parse_frames, language, hypotheses):
    assert parse_frames(language, hypotheses) == ""


def test_lower_hypothesis_never_turns_a_question_into_a_command(parse_frames):
    assert parse_frames("en", ["is the radio on", "switch the radio on"]) == ""
