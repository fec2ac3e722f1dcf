"""Tests of YAML domain files, under both PyYAML loaders."""

from textwrap import dedent

import pytest
import yaml

from slu_protocol import Slot
from slu_stream.errors import DataError
from slu_stream.formats import yaml_nodes
from slu_stream.formats.domain import SlotSpec
from slu_stream.formats.domain_file import read_domain
from slu_stream.formats.sources import Sources
from slu_stream.frames.rules import FillRule, Rules
from slu_stream.lexicon.entries import Entry
from slu_stream.values.spec import ValueSpec

TRIPS_YAML = """\
intents:
  go:
    examples: ["<hi>(courtesy) to [Leeds](city) <and back>(both_ways)"]
"""


@pytest.fixture(autouse=True, params=["libyaml if available", "pure Python"])
def yaml_loader(request, monkeypatch):
    if request.param == "pure Python":
        monkeypatch.setattr(yaml_nodes, "_LOADER", yaml.BaseLoader)


@pytest.fixture
def domain_writer(tmp_path):
    def write_file(text, name="domain.yaml"):
        (tmp_path / name).write_text(dedent(text), encoding="utf-8")
        return tmp_path / name

    return write_file


def test_yaml_booleans_and_times_are_read_as_text(domain_writer):
    domain = read_domain(
        domain_writer("""
        language: no
        intents:
          yes:
            examples: [yes, on, null, 18:35, 12, "at [six](time)"]
        """)
    )
    assert domain.language == "no"
    assert [example.text for example in domain.examples] == ["yes", "on", "null", "18:35", "12", "at six"]
    assert {example.frames[0].intent for example in domain.examples} == {"yes"}
    assert domain.examples[-1].frames[0].slots == [Slot("time", "six", "six", 3, 6)]


def test_entries_merge_all_surface_forms_of_a_value(domain_writer):
    domain = read_domain(
        domain_writer("""
        slots:
          room: {lexicon: things}
          free:
        lexicons:
          things:
            - off
            - 007
            - "12"
            - {value: 2, say: two}
            - {value: living_room, say: [living room, lounge]}
            - {value: living_room, say: [front room]}
        """)
    )
    assert domain.slots == {"room": SlotSpec("things"), "free": SlotSpec()}
    assert domain.lexicons["things"] == [
        Entry("off", ["off"]),
        Entry("007", ["007"]),
        Entry("12", ["12"]),
        Entry(2, ["2", "two"]),
        Entry("living_room", ["living room", "lounge", "front room"]),
    ]


def test_lexicon_path_is_relative_to_domain_file(domain_writer):
    lexicon_path = domain_writer("\ufeffLeón \r\n\r\n北京\r\nLeón", "places.txt")
    path = domain_writer("lexicons: {places: {file: places.txt}}")
    assert read_domain(path).lexicons == {"places": [Entry("León", ["León"]), Entry("北京", ["北京"])]}
    assert Sources([], path).list_files() == [path, lexicon_path]


def test_slot_types_and_cues_are_parsed(domain_writer):
    domain = read_domain(
        domain_writer("slots: {at: {type: time}}\ncues: {correction: [no, I mean], negation: []}")
    )
    assert domain.slots == {"at": SlotSpec(value_spec=ValueSpec("time"))}
    assert domain.cues == {"correction": ["no", "I mean"], "negation": []}


def test_rules_are_parsed(domain_writer):
    rules = """\
    slots: {seats: , home: }
    rules:
      drop: [courtesy]
      open: {city: go}
      fill: {city: home, both_ways: {slot: trip, value: return}}
      order: [trip, city]
      defaults: {go: {seats: 1}}
    """
    assert Sources([domain_writer(TRIPS_YAML + dedent(rules))]).read_domain().rules == Rules(
        drop=["courtesy"],
        open={"city": "go"},
        fill={"city": FillRule("home"), "both_ways": FillRule("trip", "return")},
        order=["trip", "city"],
        defaults={"go": {"seats": 1}},
    )


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("language: en\nintent: {}", "line 2: unknown key 'intent'; the keys here are language, intents"),
        ("intents:\n  a:\n  b:\n  a:", "line 4: duplicate key 'a'"),
        ("intents:\n  a:\n    example: []", "line 3: unknown key 'example'"),
        ("intents:\n  a:\n    - hi", "line 3: the sentences of 'a' belong under `examples:`"),
        ("intents:\n  a:\n    examples: hi", "line 3: expected a list, found text"),
        ("intents:\n  a:\n    examples:\n    - hi\n    - to [x(y)", "line 5: unbalanced"),
        ("intents:\n  a:\n    examples:\n    - [x](y) now", "line 4: not valid YAML.*put quotes"),
        ("intents:\n  a:\n    examples:\n    - note: milk", "line 4: expected text.*put quotes"),
        ("intents:\n\ta:", "line 2: not valid YAML.*not tabs"),
        ("language:\xa0en\nslots: {}", "line 2: not valid YAML.*no-break space"),
        ("slots: {\n", "line 1: not valid YAML"),
        ("# é\nlanguage: e\x00n", r"line 2: .*U\+0000"),
        ("language:", "line 1: expected text, found nothing"),
        ("slots:\n  <<: {a: }", "line 2: merge keys"),
        ("slots:\n  a: {lexicon: room}\nlexicons: {rooms: []}", "line 2: .*no lexicon 'room'.*mean 'rooms'"),
        ("lexicons:\n  a: {file: missing.txt}", r"line 2: cannot read .*missing\.txt"),
        ("lexicons:\n  a: [{say: [x]}]", "line 2: the key 'value' is missing"),
        ("rules:\n  fill: {a: {value: 1}}", "line 2: the key 'slot' is missing"),
        ("slots:\n  a: {type: numbr}", "line 2: there is no type 'numbr' among .*did you mean 'number'"),
        ("slots:\n  a: {type: time, lexicon: b}", "line 2: the type time takes no `lexicon`"),
        ("cues:\n  negations: [not]", "line 2: unknown key 'negations'; the keys here are negation, "),
        ("cues:\n  negation: not", "line 2: expected a list, found text"),
        ("- a", "line 1: expected `key: value` pairs, found a list"),
        ("# nothing", "is empty"),
    ],
)
def test_errors_name_file_line_and_cause(domain_writer, text, error):
    with pytest.raises(DataError, match=rf"domain\.yaml,? {error}"):
        read_domain(domain_writer(text))


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        ("drop: [curtesy]", "concept 'curtesy'.*did you mean 'courtesy'"),
        ("open: {courtesy: greet}", "intent 'greet'"),
        ("fill: {both_ways: town}", "slot 'town'"),
        ("order: [courtesy]", "slot 'courtesy'"),
        ("defaults: {stay: {city: York}}", "intent 'stay'"),
        ("defaults: {go: {town: York}}", "slot 'town'"),
    ],
)
def test_rule_with_unknown_name_is_rejected(domain_writer, rule, error):
    with pytest.raises(DataError, match=f"line 5: a rule names the {error}"):
        Sources([], domain_writer(f"{TRIPS_YAML}rules:\n  {rule}")).read_domain()


def test_rule_can_reference_name_from_corpus(domain_writer):
    corpus = domain_writer('{"text": "stay", "frames": [{"intent": "stay"}]}', "calls.jsonl")
    domain = Sources(
        [[corpus], str(corpus)], domain_writer(f"{TRIPS_YAML}rules: {{open: {{city: stay}}}}")
    ).read_domain()
    assert [example.frames[0].intent for example in domain.examples] == ["go", "stay", "stay"]


def test_language_precedence_is_argument_then_file_then_english(domain_writer):
    assert Sources([domain_writer(TRIPS_YAML)]).read_domain().language == "en"
    spanish_sources = Sources([domain_writer(f"{TRIPS_YAML}language: es")])
    assert (spanish_sources.read_domain().language, spanish_sources.read_domain("fr").language) == (
        "es",
        "fr",
    )


def test_training_requires_examples_and_rejects_multiple_domains(domain_writer):
    with pytest.raises(DataError, match="nothing to train on"):
        Sources([])
    with pytest.raises(DataError, match=r"domain\.yaml has no examples"):
        Sources([domain_writer("language: en")]).read_domain()
    with pytest.raises(DataError, match="one domain file"):
        Sources([domain_writer(TRIPS_YAML, "other.yml")], domain_writer(TRIPS_YAML))
