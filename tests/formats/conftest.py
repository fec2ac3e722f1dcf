"""Fixtures that write and read data files in a temporary working directory."""

from textwrap import dedent

import pytest

from slu_stream.formats.sources import Sources


@pytest.fixture
def file_writer(tmp_path, monkeypatch):
    """A function that writes a file and returns its relative path, as error messages show it."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(dedent(text).encode())
        return name

    return write_file


@pytest.fixture
def domain_reader(file_writer):
    """A function that writes a file and returns the `Domain` read from it."""
    return lambda name, text, language=None: Sources([file_writer(name, text)]).read_domain(language)


@pytest.fixture
def label_extractor():
    """A function that lists a domain's frames as (text, intent, (slot name, span text, value), ...)."""

    def extract_labels(domain):
        return [
            (
                example.text,
                frame.intent,
                *((slot.name, example.text[slot.start : slot.end], slot.value) for slot in frame.slots),
            )
            for example in domain.examples
            for frame in example.frames
        ]

    return extract_labels
