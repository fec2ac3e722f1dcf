"""The example language and value type of CONTRIBUTING.md work with only the documented registration."""

import sys
from types import ModuleType

import pytest

import slu_stream
from slu_stream import languages, values
from slu_stream.values.locale import get_locale
from slu_stream.values.parser import REFERENCE_CONTEXT
from slu_stream.values.spec import ValueSpec
from tests.support import doc_pages

PORTUGUESE_SOURCE, SHARE_SOURCE = doc_pages.get_code_blocks("CONTRIBUTING.md", "python")


def build_module(source):
    module = ModuleType("contributed")
    exec(source, vars(module))
    return module


def clear_parser_caches():
    values.get_value_parser.cache_clear()
    get_locale.cache_clear()


@pytest.fixture
def parse_slot_values(tmp_path):
    """A function that trains on one template with a typed slot, and returns a sentence's slot values."""

    def train_and_parse(language, template, type, sentence):
        path = tmp_path / "domain.yaml"
        path.write_text(f"intents:\n  set:\n    templates: ['{template}']\nslots:\n  x: {{type: {type}}}\n")
        model = slu_stream.train(domain=path, language=language, decoder="concepts")
        [frame] = model.parse(sentence).frames
        return [slot.value for slot in frame.slots]

    yield train_and_parse
    clear_parser_caches()


@pytest.fixture
def portuguese_language(monkeypatch):
    monkeypatch.setitem(sys.modules, "slu_stream.languages.pt", build_module(PORTUGUESE_SOURCE))
    monkeypatch.setattr(languages, "LANGUAGE_CODES", (*languages.LANGUAGE_CODES, "pt"))
    clear_parser_caches()


@pytest.fixture
def share_type(monkeypatch):
    monkeypatch.setitem(values.VALUE_TYPES, "share", build_module(SHARE_SOURCE).ShareParser)


@pytest.mark.usefixtures("portuguese_language")
def test_contributed_language_has_cues_and_only_the_value_types_that_it_defines(parse_slot_values):
    assert parse_slot_values("pt", "volume {x}", "number", "volume dez quer dizer volume vinte e dois") == [
        22
    ]
    number_parser = values.get_value_parser(ValueSpec("number"), "pt")
    assert number_parser.parse_value("seis vírgula cinco", REFERENCE_CONTEXT).value == 6.5
    assert values.get_value_parser(ValueSpec("date"), "pt") is None


@pytest.mark.usefixtures("share_type")
def test_contributed_value_type_is_parsed_only_in_the_languages_that_it_defines(parse_slot_values):
    assert parse_slot_values("en", "dim it to {x}", "share", "dim it to twenty percent") == [0.2]
    assert values.get_value_parser(ValueSpec("share"), "fr") is None
