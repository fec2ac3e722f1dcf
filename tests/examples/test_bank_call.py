"""The bank example, in process and through a server, and its forms in the harness and on the command line."""

import asyncio
import io
import json
import runpy

import pytest

from slu_client import connect
from slu_client.harness import Voice, assert_tasks, play_call, play_call_blocking
from slu_stream.server import serve
from tests.cli.conftest import cli_runner, terminal_runner
from tests.support import doc_pages, example_models

__all__ = ["cli_runner", "terminal_runner"]

TURNS = [
    ("How can I help?", Voice(seed=1).say("i want to transfer fifty dollars")),
    ("Which account should it go to?", "savings"),
    ("And which should it come from?", "uh, my checking"),
    ("Is that right?", "no, sixty dollars"),
]
TRANSFER = ("transfer", {"amount": 60, "from_account": "checking", "to_account": "savings"})


@pytest.fixture
async def url():
    async with serve({"bank": example_models.get_bank_model()}) as url:
        yield url


@pytest.fixture
def run_example(monkeypatch):
    def run_script(*arguments):
        monkeypatch.setattr("sys.argv", ["call.py", *map(str, arguments)])
        runpy.run_path(str(example_models.EXAMPLES / "bank_call/call.py"))["main"]()

    return run_script


async def test_example_prints_the_documented_call_in_process_and_through_a_server(url, run_example, capsys):
    for source in (example_models.get_bank_model.path(), url):
        await asyncio.to_thread(run_example, source)
        assert capsys.readouterr().out == doc_pages.join_code_blocks("examples/README.md", "text")


def test_interactive_example_exits_with_an_error_at_end_of_input(run_example, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("yes\ncheck my balance\n"))
    with pytest.raises(SystemExit, match="1"):
        run_example(example_models.get_bank_model.path(), "--interactive")
    output = capsys.readouterr()
    assert "Which account?" in output.out
    assert "ended before a task was confirmed" in output.err


async def test_harness_plays_a_call_in_process_and_through_a_server(url):
    async with connect(url) as dialogue:
        state = await play_call(dialogue, TURNS[:2])
        assert state.frames[0].missing_slots == ["from_account"]
        assert await play_call(dialogue, TURNS[2:], state) is state
    assert state.frames == play_call_blocking(example_models.get_bank_model().stream(), TURNS).frames
    assert_tasks(state, TRANSFER, "deny")
    assert_tasks(state, ("transfer", {"amount": 60}), other_slots=True, other_intents=True)
    with pytest.raises(AssertionError, match=r"(?s)^wrong tasks.*- deny\(\) was not expected"):
        assert_tasks(state, TRANSFER)


@pytest.mark.parametrize("command", ["parse", "replay"])
async def test_prompt_of_a_record_applies_to_that_record_only(url, cli_runner, tmp_path, command):
    model, context = example_models.get_bank_model(), {"prompt": "Which account should it go to?"}
    records = [{"text": "savings", "frames": [], "context": context}, {"text": "savings", "frames": []}]
    (tmp_path / "turns.jsonl").write_text("\n".join(map(json.dumps, records)))
    source = url if command == "replay" else example_models.get_bank_model.path()
    invocation = await asyncio.to_thread(cli_runner, command, source, tmp_path / "turns.jsonl")
    frames = [json.loads(line)["frames"] for line in invocation.stdout.splitlines()]
    assert frames == [model.parse("savings", record.get("context")).to_dict()["frames"] for record in records]
    assert frames[0][0]["missing_slots"] == ["amount", "from_account"]


def test_terminal_output_shows_missing_and_multiple_slots_and_additions(terminal_runner):
    stdin = "transfer ten dollars\nand get alerts for fees"
    output = terminal_runner("parse", example_models.get_bank_model.path(), stdin=stdin).stdout
    lines = doc_pages.strip_scores(output).splitlines()
    assert {"    missing from_account, to_account", "  alerts  addition", "    event[] = fees"} <= set(lines)
