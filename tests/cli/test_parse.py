"""Tests of `slu-stream parse`."""

import json
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from slu_protocol import ConceptArc, Frame, RankedCandidate, Result, Row, Slot, Span, Steps, WordArc
from slu_stream.cli import parse
from slu_stream.cli.candidates import format_candidates
from slu_stream.cli.pretty import PrettyWriter
from tests.support import doc_pages

SENTENCE = "train times to madrid"


def decode_results(invocation):
    return [json.loads(line) for line in invocation.stdout.splitlines()]


@pytest.fixture
def parse_process(trains_model_path):
    """A `parse` process that has answered one line while its input is still open."""
    command = [sys.executable, "-m", "slu_stream", "parse", trains_model_path]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as process, ThreadPoolExecutor() as reader:
        try:
            process.stdin.write(f"{SENTENCE}\n".encode())
            assert json.loads(reader.submit(process.stdout.readline).result(timeout=120))["text"] == SENTENCE
            yield process
        finally:
            process.kill()


def test_results_match_library_in_input_order(cli_runner, trains_model, trains_model_path):
    nbest = [{"text": "trains to mad rid", "score": -1}, {"text": "trains to madrid", "score": -1.1}]
    context = {"system": [{"intent": "request", "slots": [{"name": "origin"}]}]}
    records = [{"text": "ignored", "nbest": nbest}, {"text": "león", "context": context}]
    lines = [SENTENCE, "", *map(json.dumps, records), "león"]
    expected = [(SENTENCE,), ("",), (nbest,), ("león", context), ("león",)]
    invocation = cli_runner("parse", trains_model_path, stdin="\n".join(lines))
    assert decode_results(invocation) == [trains_model.parse(*arguments).to_dict() for arguments in expected]
    assert (invocation.exit_code, invocation.stderr) == (0, "")


@pytest.mark.parametrize("chunk_bytes", [1, 5, 4096])
def test_line_splitting_is_independent_of_chunk_size(
    cli_runner, trains_model_path, tmp_path, monkeypatch, chunk_bytes
):
    monkeypatch.setattr(parse, "CHUNK_BYTES", chunk_bytes)
    (tmp_path / "in.txt").write_bytes("\ufeffto málaga\r\n\r\n北京\nyes".encode())
    invocation = cli_runner("parse", trains_model_path, tmp_path / "in.txt")
    assert [result["text"] for result in decode_results(invocation)] == ["to málaga", "", "北京", "yes"]


def test_context_applies_to_one_record_only(cli_runner, trains_model, trains_model_path):
    context = {"allow": ["timetable"], "lexicons": {"cities": [{"value": "QX", "say": ["quexford"]}]}}
    second_sentence = "how much is a ticket to quexford"
    lines = json.dumps({"text": "trains to quexford", "context": context}) + f"\n{second_sentence}"
    first, second = decode_results(cli_runner("parse", trains_model_path, stdin=lines))
    assert first["frames"][0]["slots"][0]["value"] == "QX"
    assert second == trains_model.parse(second_sentence).to_dict()


def test_alternatives_option_matches_library(cli_runner, trains_model, trains_model_path):
    [result] = decode_results(cli_runner("parse", trains_model_path, "--alternatives", 2, stdin=SENTENCE))
    assert result == trains_model.parse(SENTENCE, alternatives=2).to_dict()
    assert len(result["alternatives"]) == 2


def test_pretty_writer_shows_typed_values_and_alternatives(capsys):
    slots = [Slot("at", "18:35", "six thirty five"), Slot("seats", 2, "2"), Slot("day", None, "someday")]
    alternative = Frame("price", slots[1:2], 0.12)
    PrettyWriter(tags=False).write_result(Result("…", [Frame("book", slots)], [], alternatives=[alternative]))
    assert capsys.readouterr().out.splitlines()[2:] == [
        '    at = 18:35  "six thirty five"',
        "    seats = 2",
        '    day = ?  "someday"',
        "  or price  12%  seats = 2",
    ]


def test_pretty_writer_shows_unmatched_words_and_the_confidence(capsys):
    result = Result("😀 hi \x1b[2J", [Frame("hi", [])], [], confidence=0.42, unmatched_spans=[Span(5, 9)])
    PrettyWriter(tags=False).write_result(result)
    assert capsys.readouterr().out.splitlines()[1:] == ["  hi", '  unmatched "\\x1b[2J"', "  confidence  42%"]


def test_tags_option_adds_one_tag_per_token(cli_runner, trains_model, trains_model_path):
    [result] = decode_results(cli_runner("parse", trains_model_path, "--tags", stdin=SENTENCE))
    assert [tuple(pair) for pair in result["tags"]] == trains_model.parse(SENTENCE).tags
    assert [token for token, _ in result["tags"]] == SENTENCE.split()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": ', "JSON object"),
        (b"le\xf3n", "not UTF-8"),
        (b'{"nbest": [{"text": "a", "score": "nan"}]}', "finite"),
    ],
)
def test_invalid_line_is_reported_after_preceding_results(cli_runner, trains_model_path, line, cause):
    invocation = cli_runner("parse", trains_model_path, stdin=b"yes\n" + line + b"\nno\n")
    assert invocation.exit_code == 1
    assert [result["text"] for result in decode_results(invocation)] == ["yes"]
    assert invocation.stderr.startswith("Error: standard input, line 2: ")
    assert cause in invocation.stderr


def test_invalid_model_error_names_the_file(cli_runner, lights_domain):
    invocation = cli_runner("parse", lights_domain, stdin="hi")
    assert invocation.exit_code == 1
    assert str(lights_domain) in invocation.stderr


def test_terminal_output_shows_frames_and_escapes_user_text(terminal_runner, trains_model_path):
    lines = f"{SENTENCE}\n\n[/bold] :smile: \x1b[2J\n"
    output = terminal_runner("parse", trains_model_path, "--tags", stdin=lines).stdout
    assert output.startswith(f"{SENTENCE}\n  timetable")
    assert "destination = Madrid" in output
    assert "train/B-" in output
    assert "nothing understood" in output
    assert "[/bold] :smile: \\x1b[2J" in output
    assert "\x1b" not in output


def test_explain_option_matches_library(cli_runner, trains_model, trains_model_path):
    nbest, context = ["trains to mad rid", "trains to madrid"], {"allow": ["price"]}
    lines = json.dumps({"nbest": nbest, "context": context}) + "\n\n"
    explanations = decode_results(cli_runner("parse", trains_model_path, "--explain", stdin=lines))
    assert explanations == [
        trains_model.explain(nbest, context).to_dict(),
        trains_model.explain("").to_dict(),
    ]
    [full_explanation] = decode_results(
        cli_runner("parse", trains_model_path, "--explain", "--tags", "--alternatives", 1, stdin=SENTENCE)
    )
    assert full_explanation["result"].keys() >= {"tags", "alternatives"}


def test_terminal_explanation_matches_docs(terminal_runner, trains_model_path):
    session = doc_pages.join_code_blocks("docs/inspector.md", "console")
    record, expected_output = re.fullmatch(
        r"\$ echo '(.*?)' .*? --explain\n(.*)", session, re.DOTALL
    ).groups()
    output = terminal_runner("parse", trains_model_path, "--explain", stdin=record).stdout
    assert doc_pages.strip_scores(output) == doc_pages.strip_scores(expected_output)


def test_terminal_explanation_escapes_user_text(capsys):
    word = "[/bold]\x1b[2J"
    concepts = [ConceptArc(0, 1, word, word * 2, [word], -1.0, won) for won in (True, False)]
    steps = Steps([Row([word], 1.0)], 2, [WordArc(0, 1, word, 1.0, True)], concepts)
    PrettyWriter(tags=False).write_result(Result("", [], []), steps=steps)
    output = capsys.readouterr().out
    assert (output.count("[/bold]\\x1b[2J"), output.count("\x1b")) == (10, 0)


def format_candidate_lines(*candidates):
    return [line.plain.strip() for line in format_candidates(candidates)][1:]


def test_terminal_candidates_give_the_reason_for_the_winner():
    frames = [Frame("go", [Slot("to", "York")])]
    terms = {"bias": 1.0, "decoder": 2.0, "unmatched": -0.5}
    winner = RankedCandidate(["decoder", "split"], "york \x1b", frames, [Span(5, 6)], 2.5, terms)
    runner_up = RankedCandidate(["no_action"], "fork", [], [], 0.0, {"bias": 1.0, "reject": -1.0})
    assert format_candidate_lines(winner, runner_up) == [
        "*   2.50  go(to='York')",
        '"york \\x1b", from decoder + split',
        'unmatched "\\x1b"',
        "decoder +2.00, bias +1.00, unmatched -0.50",
        "0.00  no action",
        '"fork", from no_action',
        "bias +1.00, reject -1.00",
        "the first wins by 2.50: decoder +2.00, reject +1.00, unmatched -0.50",
    ]
    assert format_candidate_lines(winner)[-1] == "the only candidate wins"
    winner.violation = "negation"
    assert (
        format_candidate_lines(winner, runner_up)[-1]
        == "no action: the best candidate is forbidden by negation"
    )


def test_sigint_exits_with_130_and_no_message(parse_process):
    parse_process.send_signal(signal.SIGINT)
    assert (parse_process.wait(timeout=60), parse_process.stderr.read()) == (130, b"")


def test_broken_pipe_prints_no_error(parse_process):
    parse_process.stdout.close()
    parse_process.stdin.write(b"yes\n")
    parse_process.wait(timeout=60)
    assert parse_process.stderr.read() == b""


def test_too_many_alternatives_is_a_usage_error(cli_runner, trains_model_path):
    invocation = cli_runner("parse", trains_model_path, "--alternatives", 21, stdin="hello\n")
    assert invocation.exit_code == 2
    assert "--alternatives" in invocation.stderr
