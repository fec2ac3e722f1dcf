"""Runs every example in docs/integrations/recognisers.md, and checks its documented output."""

import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from slu_stream.integrations.recognisers import WebSpeech
from tests.integrations.recognisers.vendors import feed_events
from tests.support import doc_pages

PAGE = "docs/integrations/recognisers.md"

# The browser's lists are array-like: they have a length and indices, but no own properties to serialise.
BROWSER_STUB_SCRIPT = """
const list = (items, more) => Object.create({ ...items, ...more, length: items.length });
const result = (isFinal, transcript) => list([Object.create({ transcript, confidence: 0.5 })], { isFinal });
const recognition = new EventTarget();
const fire = (type, fields) => recognition.dispatchEvent(Object.assign(new Event(type), fields));
forward(recognition, console.log);
fire("start");
fire("result", { results: list([result(true, "yes")]) });
fire("result", { results: list([result(true, "yes"), result(false, " to"), result(false, " vigo")]) });
fire("error", { error: "no-speech" });
fire("end");
"""


@pytest.fixture(autouse=True)
def example_working_directory(trains_model_path, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(doc_pages.ROOT / "examples")
    (tmp_path / "trains.slu").symlink_to(trains_model_path)
    monkeypatch.chdir(tmp_path)


async def test_python_examples_print_documented_output(url, capsys):
    source, namespace = doc_pages.join_code_blocks(PAGE, "python"), {}
    capsys.readouterr()

    exec(compile(source, PAGE, "exec"), namespace)

    assert capsys.readouterr().out.splitlines() == doc_pages.extract_expected_output(source) != []
    [(result, final)] = await namespace["speak"](url, ['{"text": "trains"}', '{"partial": "to vigo"}'])
    assert (result.text, final) == ("trains to vigo", True)


def test_browser_script_output_is_accepted_by_web_speech_adapter(find_program, stream):
    output = subprocess.check_output(
        [find_program("node"), "-e", doc_pages.join_code_blocks(PAGE, "js") + BROWSER_STUB_SCRIPT], text=True
    )

    assert feed_events(WebSpeech(stream), output.splitlines()) == ["yes.", "to vigo", "to vigo."]


def test_shell_commands_decode_synthesised_speech(find_program, monkeypatch, capsys):
    synthesis_command, (_, script, *arguments) = map(
        shlex.split, doc_pages.join_code_blocks(PAGE, "sh").splitlines()
    )
    subprocess.run([find_program(synthesis_command[0]), *synthesis_command[1:]], check=True)
    monkeypatch.syspath_prepend(Path(script).resolve().parent)
    monkeypatch.setattr(sys, "argv", [script, *arguments])

    runpy.run_path(script, run_name="__main__")

    *partials, final = capsys.readouterr().out.splitlines()
    assert final == doc_pages.join_code_blocks(PAGE, "text").strip()
    assert partials and all(line.startswith("so far") for line in partials)
