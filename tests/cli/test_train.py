"""Tests of `slu-stream train`."""

import pytest

import slu_stream


def test_domain_and_corpus_train_one_model(cli_runner, lights_domain, tmp_path):
    corpus, output = tmp_path / "calls.jsonl", tmp_path / "home.slu"
    corpus.write_text('{"text": "good night", "frames": [{"intent": "sleep", "slots": []}]}\n' * 2)
    invocation = cli_runner("train", corpus, "--domain", lights_domain, "--language", "nl", "-o", output)
    assert (invocation.exit_code, invocation.stdout) == (0, "")
    assert invocation.stderr.startswith(f"Wrote {output}: 8 examples, nl")
    model = slu_stream.Model.load(output)
    assert model.language == "nl"
    assert model.parse("good night").frames[0].intent == "sleep"
    assert model.parse("turn on the hall light").frames[0].slots[0].value == "hall"


def test_command_and_library_train_the_same_model(cli_runner, lights_domain, tmp_path):
    cli_runner(
        "train", lights_domain, "--decoder", "concepts", "--unit", "char", "-o", tmp_path / "command.slu"
    )
    fractions = []
    model = slu_stream.train(
        domain=lights_domain,
        decoder="concepts",
        unit="char",
        progress=lambda stage, fraction: fractions.append(fraction),
    )
    sentence = "light the kitchen"
    assert slu_stream.Model.load(tmp_path / "command.slu").parse(sentence) == model.parse(sentence)
    assert model.parse(sentence).tags[0][0] == "l"
    assert fractions
    assert all(0 <= fraction <= 1 for fraction in fractions)


def test_terminal_shows_progress(terminal_runner, lights_domain, tmp_path, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    invocation = terminal_runner("train", lights_domain, "-o", tmp_path / "home.slu")
    assert "%" in invocation.stderr
    assert invocation.stdout == ""


def test_invalid_option_error_names_the_option(cli_runner, lights_domain):
    assert "concepts" in cli_runner("train", lights_domain, "--decoder", "magic", "-o", "home.slu").stderr
    with pytest.raises(slu_stream.DataError, match=r"'magic'.*decoder"):
        slu_stream.train(lights_domain, decoder="magic")


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("missing/home.slu", "No such file"),
        (".", "not a regular file"),
        ("home.yaml", "one of the inputs"),
        ("rooms.txt", "one of the inputs"),
        ("logs/../logs/calls.jsonl", "one of the inputs"),
    ],
)
def test_output_path_is_validated_before_reading_corpus(cli_runner, tmp_path, output, cause):
    files = {"home.yaml": "lexicons: {r: {file: rooms.txt}}", "rooms.txt": "hall", "logs/calls.jsonl": "{"}
    (tmp_path / "logs").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    invocation = cli_runner(
        "train", tmp_path / "logs", "--domain", tmp_path / "home.yaml", "-o", tmp_path / output
    )
    assert invocation.exit_code == 1
    assert cause in invocation.stderr
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_invalid_corpus_preserves_existing_model(cli_runner, tmp_path):
    corpus, output = tmp_path / "calls.jsonl", tmp_path / "home.slu"
    corpus.write_text('{"text": "hi"}')
    output.write_text("old")
    invocation = cli_runner("train", corpus, "-o", output)
    assert invocation.exit_code == 1
    assert invocation.stderr == f"Error: {corpus}, line 1: Object missing required field `frames`\n"
    assert output.read_text() == "old"
