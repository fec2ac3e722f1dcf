"""Tests of which files in a directory are domain_reader, and which are reported as unused."""

import pytest

from slu_stream.errors import DataError
from slu_stream.formats.sources import Sources


@pytest.fixture
def log_directory(file_writer):
    file_writer("logs/calls.jsonl", '{"text": "hi", "frames": []}')
    file_writer("logs/domain.yaml", "language: fr")
    file_writer("logs/broken.yml", "a: [")
    file_writer("logs/more.csv", "bye,stop")
    return "logs"


def test_json_lines_have_priority_and_other_files_are_reported(log_directory, caplog):
    assert [example.text for example in Sources([log_directory]).read_domain().examples] == ["hi"]
    assert caplog.messages == ["Not used: logs/broken.yml; logs/domain.yaml; logs/more.csv"]


def test_explicitly_named_files_are_also_read(log_directory, caplog):
    domain = Sources([log_directory, "logs/more.csv"], "logs/domain.yaml").read_domain()
    assert (domain.language, [example.text for example in domain.examples]) == ("fr", ["hi", "bye"])
    assert caplog.messages == ["Not used: logs/broken.yml"]


def test_csv_and_bio_files_are_read_despite_non_utf8_text_file(file_writer, tmp_path):
    file_writer("data/a.csv", "bye,stop")
    file_writer("data/b.txt", "# intent = go\ngo O")
    (tmp_path / "data/notes.txt").write_bytes("café".encode("latin-1"))
    assert [example.text for example in Sources(["data"]).read_domain().examples] == ["bye", "go"]


def test_empty_corpus_file_is_an_error(log_directory, file_writer):
    with pytest.raises(DataError, match=r"empty\.jsonl holds no records"):
        Sources([log_directory, file_writer("empty.jsonl", "")]).read_domain()


def test_directory_with_only_a_domain_file_is_an_error_with_hint(file_writer):
    file_writer("app/domain.yaml", "intents: {a: {examples: [hi]}}")
    with pytest.raises(DataError, match="name a domain file by itself"):
        Sources(["app"])
