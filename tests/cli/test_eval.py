"""Tests of `slu-stream eval`."""

import json
import re

import pytest


@pytest.fixture
def lights_model(train_domain, lights_domain):
    train_domain(lights_domain.read_text(), "crf").save(lights_domain.with_suffix(".slu"))
    return lights_domain.with_suffix(".slu")


@pytest.fixture
def half_correct_corpus(tmp_path):
    records = [
        {"text": "turn on the hall light", "nbest": "be quiet", "frames": [{"intent": intent}]}
        for intent in ("stop", "[/hush]\x1b")
    ]
    path = tmp_path / "calls.jsonl"
    path.write_text("\n".join(map(json.dumps, records)))
    return path


def test_piped_report_is_json(cli_runner, lights_model, half_correct_corpus):
    invocation = cli_runner("eval", lights_model, half_correct_corpus)
    report = json.loads(invocation.stdout)
    assert (report["turns"], report["intent"], invocation.stderr) == (2, 50, "")
    assert report["intent_confusions"] == [{"expected": "[/hush]\x1b", "found": "stop", "count": 1}]
    assert "concept_error_rate" not in report
    assert (report["threshold"], report["in_scope_accuracy"]) == (0.9, 50)
    assert report["result_calibration"]["count"] == 2


def test_terminal_report_is_tables(terminal_runner, lights_model, half_correct_corpus):
    output = terminal_runner("eval", lights_model, half_correct_corpus, "--threshold", 0).stdout
    assert re.search(r"Precision at 0 +50\.00 +%\s+Coverage at 0 +50\.00", output)
    assert re.search(r"Result confidence +2 +0\.\d{3}", output)
    assert re.search(r"Intent accuracy +50\.00", output)
    assert re.search(r"stop +1 +50\.0 +100\.0 +66\.7", output)
    assert re.search(r"\[/hush\]\\x1b +stop +1", output)


def test_partials_are_replayed_and_charted(terminal_runner, trains_model_path, tmp_path):
    partial_texts = ["what time", "what time are the trains", "what time are the trains to valencia"]
    record = {
        "text": partial_texts[-1],
        "frames": [{"intent": "timetable", "slots": [{"name": "destination", "value": "Valencia"}]}],
        "partials": [
            {"ms": 300 * index, "nbest": text}
            for index, text in enumerate(partial_texts + partial_texts[-1:] * 2)
        ],
    }
    (tmp_path / "calls.jsonl").write_text(json.dumps(record))
    report_path = tmp_path / "report.html"
    output = terminal_runner(
        "eval", trains_model_path, tmp_path / "calls.jsonl", "--report", report_path
    ).stdout
    assert re.search(r"Median lead on the last partial +600 +ms", output)
    assert re.search(r"Complete +5 +0\.\d{3}", output)
    assert report_path.read_text("utf-8").count("<svg") == 9


@pytest.mark.parametrize("threshold", ["90", "-0.1", "nan"])
def test_threshold_must_be_a_probability(cli_runner, threshold):
    invocation = cli_runner("eval", "absent.slu", "absent.jsonl", "--threshold", threshold)
    assert invocation.exit_code != 0
    assert "--threshold" in invocation.stderr


def test_report_path_must_not_be_an_input(cli_runner, trains_model_path, half_correct_corpus):
    invocation = cli_runner("eval", trains_model_path, half_correct_corpus, "--report", half_correct_corpus)
    assert (invocation.exit_code, "one of the inputs" in invocation.stderr) == (1, True)


def test_domain_file_is_accepted_as_corpus(cli_runner, lights_model, lights_domain):
    report = json.loads(cli_runner("eval", lights_model, lights_domain).stdout)
    assert (report["turns"], report["exact"], report["concept_error_rate"]) == (6, 100, 0)


def test_domain_with_rules_is_rejected(cli_runner, lights_model, lights_domain):
    lights_domain.write_text(lights_domain.read_text() + "rules: {defaults: {stop: {room: hall}}}")
    invocation = cli_runner("eval", lights_model, lights_domain)
    assert invocation.exit_code == 1
    assert "has rules or concepts" in invocation.stderr
