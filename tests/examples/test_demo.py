"""Tests of the `demo` command's output and of its dialogue manager."""

from unittest import mock

import pytest
from click.testing import CliRunner

from slu_protocol import Frame, Result, Slot
from slu_stream.cli import main
from slu_stream.cli.demo.manager import DialogueManager


@pytest.fixture(scope="module")
def transcript(trains_model):
    """The demo's stdout, using the cached trains model. test_install.py covers the demo's training step."""

    def fit_stub(domain, options, progress):
        progress("Fitting", 0)
        progress("Fitting", 1)
        return trains_model

    with mock.patch("slu_stream.training.api.fit_model", fit_stub):
        result = CliRunner().invoke(main, ["demo"], env={"COLUMNS": "120"}, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def get_rows(transcript, label):
    """Return the text after `label` in each transcript line that starts with it."""
    lines = (line.strip() for line in transcript.splitlines())
    return [line.removeprefix(label).strip() for line in lines if line.startswith(f"{label}  ")]


def build_frame(intent, **slots):
    return Frame(intent, [Slot(name, value) for name, value in slots.items()])


def build_result(*frames, confidence=1.0):
    return Result("", list(frames), [], confidence=confidence)


def test_partial_frames_appear_before_the_turn_ends(transcript):
    first_turn_partials = transcript.partition("n-best  ")[0]
    partial_frames = get_rows(first_turn_partials, "forming")
    assert "timetable(destination=Valencia)" in partial_frames
    assert partial_frames[-1] == "timetable(destination=Valencia, date=2027-01-08, period=morning)"


def test_nbest_list_corrects_a_one_best_error(transcript):
    [one_best_parse], [nbest_parse] = get_rows(transcript, "1-best alone"), get_rows(transcript, "all 5")
    assert nbest_parse == "price(class=first, trip=return)"
    assert one_best_parse != nbest_parse


def test_the_manager_answers_every_turn(transcript):
    assert get_rows(transcript, "manager") == [
        '"Where are you leaving from?"',
        '"From Madrid to Valencia: trains leave at 07:10, 09:40, 11:25."',
        '"A first class return costs 124 euros."',
        '"Goodbye, and have a good journey."',
    ]


def test_piped_output_has_no_escape_codes(transcript):
    assert "\x1b" not in transcript


def test_manager_handles_unscripted_dialogues():
    manager = DialogueManager()
    assert manager.generate_response(build_result()) == "Sorry, I didn't catch that."
    assert (
        manager.generate_response(build_result(build_frame("price", **{"class": "second"})))
        == "Where are you going?"
    )
    journey = build_frame("inform", origin="Madrid", destination="Vigo")
    assert manager.generate_response(build_result(journey)) == "I have no trains from Madrid to Vigo."
    correction = build_result(build_frame("deny"), build_frame("inform", destination="Valencia"))
    assert manager.generate_response(correction) == "A second class single costs 39 euros."
    assert manager.generate_response(build_result(build_frame("timetable", period="night"))).endswith(
        "nothing leaves then."
    )


def test_manager_ignores_a_result_of_low_confidence():
    manager = DialogueManager()
    doubtful_result = build_result(build_frame("inform", destination="Vigo"), confidence=0.4)
    assert manager.generate_response(doubtful_result) == "Sorry, I didn't catch that."
    assert manager.generate_response(build_result(build_frame("timetable"))) == "Where are you going?"
