"""The test harness: simulated speech, frame assertions, recordings and the pytest plugin."""

import os
import subprocess
import sys
from itertools import pairwise

import pytest

from slu_client import Frame, InvalidInputError, Slot, Span, connect
from slu_client.harness import (
    Voice,
    assert_frames,
    assert_same_finals,
    load,
    play,
    play_blocking,
    record,
    save,
)
from slu_protocol import Result
from tests.server.wire import TO_MADRID, TO_VALENCIA

SENTENCES = [TO_MADRID, "我要去北京饭店", "导航到 KFC 北门", "¿Cuánto cuesta ir a Málaga?"]


def get_best_texts(steps):
    return [step.argument[0]["text"] for step in steps]


@pytest.mark.parametrize("sentence", SENTENCES)
def test_simulated_speech_is_deterministic_and_ends_with_the_sentence(sentence):
    steps = Voice(seed=1).say(sentence)
    assert steps == Voice(seed=1).say(sentence) != Voice(seed=2).say(sentence)
    assert [step.call for step in steps] == ["update"] * (len(steps) - 1) + ["finish"]
    assert len(steps) > 4
    assert get_best_texts(steps)[-1] == sentence
    for step in steps:
        texts, scores = zip(*(hypothesis.values() for hypothesis in step.argument))
        assert len(set(texts)) == len(texts) <= 5
        assert list(scores) == sorted(scores, reverse=True)
    assert len(steps[-1].argument) > 1


@pytest.mark.parametrize("sentence", SENTENCES)
def test_partials_are_revised_only_if_revisions_is_positive(sentence):
    def is_append_only(voice):
        return all(
            later.startswith(earlier) for earlier, later in pairwise(get_best_texts(voice.say(sentence)))
        )

    assert is_append_only(Voice(revisions=0))
    assert not is_append_only(Voice(revisions=1))


def test_reference_is_the_second_hypothesis_after_an_error():
    final = Voice(errors=1, confusions={"to": ["two"], "madrid": ["my dread"]}).say("to Madrid")[-1]
    assert [hypothesis["text"] for hypothesis in final.argument[:2]] == ["two my dread", "to Madrid"]


def test_duration_is_inversely_proportional_to_speaking_rate():
    slow, fast = (Voice(syllables_per_second=rate, interval_ms=50).say(TO_MADRID)[:-1] for rate in (3, 6))
    assert sum(step.wait_ms for step in slow) == pytest.approx(2 * sum(s.wait_ms for s in fast), rel=0.1)
    assert {step.wait_ms % 50 for step in slow} == {0}


def test_empty_sentence_gives_an_empty_final():
    assert get_best_texts(Voice().say("")) == [""]


def test_assert_frames_ignores_order_and_spans():
    frames = [
        Frame("go", [Slot("to", "A", "a", 0, 1), Slot("to", "B")], 0.9),
        Frame("go", []),
        Frame("hi", []),
    ]
    assert_frames(Result("", frames, []), "hi", "go", ("go", {"to": ["B", "A"]}))
    assert_frames(Result("", frames, []), "hi", "go", ("go", {"to": "B"}), other_slots=True)
    assert_frames(Result("", [], []))


def test_assert_frames_reports_each_mismatch():
    result = Result("hi two b", [Frame("go", [Slot("to", "B"), Slot("seats", 2)]), Frame("hi", [])], [])
    with pytest.raises(AssertionError) as raised:
        assert_frames(result, ("go", {"to": "A", "price": None}), "bye")
    assert str(raised.value).splitlines() == [
        "wrong frames for 'hi two b'",
        "  expected: go(to='A', price) + bye()",
        "  found:    go(to='B', seats=2) + hi()",
        "  - in go, to is 'B', not 'A'",
        "  - in go, price is missing",
        "  - in go, seats=2 was not expected",
        "  - bye() is missing",
        "  - hi() was not expected",
    ]


def test_assert_frames_checks_the_minimum_confidence():
    result = Result("😀 hi there", [Frame("hi", [])], [], confidence=0.6, unmatched_spans=[Span(5, 10)])
    assert_frames(result, "hi", min_confidence=0.6)
    with pytest.raises(AssertionError) as raised:
        assert_frames(result, "hi", min_confidence=0.9)
    assert str(raised.value).splitlines() == [
        "confidence 0.6 is below min_confidence 0.9 for '😀 hi there'",
        "  - 'there' is unmatched",
    ]


async def test_recording_replays_on_a_server_and_on_a_stream(url, trains_model, tmp_path):
    async with connect(url) as dialogue:
        steps = record(dialogue)
        await dialogue.set_context({"lexicons": {"cities": [{"value": "QXF", "say": ["quexford"]}]}})
        await play(dialogue, Voice().say(TO_VALENCIA), speed=100)
        await dialogue.update("and")
        await dialogue.cancel()
        await dialogue.commit("what time are the trains")
        await dialogue.update("to quexford")
        await dialogue.finish()
    save(steps, tmp_path / "call.jsonl")
    assert load(tmp_path / "call.jsonl") == steps
    async with connect(url) as dialogue:
        assert_same_finals(await play(dialogue, steps), steps)
    assert_same_finals(play_blocking(trains_model.stream(), steps), steps)
    with pytest.raises(AssertionError, match=r"(?s)^final 2: .*destination is None, not 'QXF'"):
        assert_same_finals(play_blocking(trains_model.stream(), steps[1:]), steps)


def test_malformed_recording_error_has_the_line_number(tmp_path):
    (tmp_path / "call.jsonl").write_text('{"call": "cancel"}\n{"call": "shout"}\n')
    with pytest.raises(InvalidInputError, match=r"call\.jsonl, line 2: .*shout"):
        load(tmp_path / "call.jsonl")


EXTERNAL_TEST_MODULE = """
import sys, pytest

def test_plugin_imports_no_sdk_code_until_used():
    assert not {{"slu_client", "websockets", "msgspec"}} & set(sys.modules)

def test_same_model_reuses_one_server(slu_serve):
    from slu_client import sync
    from slu_client.harness import Voice, assert_frames, play_blocking

    assert slu_serve({model!r}) == slu_serve({model!r})
    with sync.connect(slu_serve({model!r})) as dialogue:
        [final] = play_blocking(dialogue, Voice().say("how much is a ticket to valencia"))
    assert_frames(final, ("price", {{"destination": "Valencia"}}), other_slots=True)
    assert not {{"numpy", "slu_stream"}} & set(sys.modules)

def test_startup_error_includes_the_log(slu_serve):
    with pytest.raises(ConnectionError, match="absent.slu"):
        slu_serve("absent.slu")
"""


def test_slu_serve_works_in_an_external_project(trains_model_path, tmp_path):
    (tmp_path / "test_it.py").write_text(EXTERNAL_TEST_MODULE.format(model=str(trains_model_path)))
    process = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "slu_pytest"],
        cwd=tmp_path,
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert "3 passed" in process.stdout, process.stdout + process.stderr
