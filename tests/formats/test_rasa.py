"""Tests of the Rasa reader."""

import pytest

import slu_stream
from slu_stream.errors import DataError
from slu_stream.formats.corpora import read_evaluation_examples
from slu_stream.formats.domain import SlotSpec
from slu_stream.formats.sources import Sources
from slu_stream.lexicon.entries import Entry
from slu_stream.values.spec import ValueSpec


def format_item(kind, name, *examples):
    return f"- {kind}: {name}\n  examples: |\n" + "".join(f"    - {example}\n" for example in examples)


def format_nlu(*items):
    return "nlu:\n" + "".join(items)


@pytest.mark.parametrize(
    ("markup", "slot"),
    [
        ("[NYC](city)", ("city", "NYC", "NYC")),
        ("[NYC](city:New York)", ("city", "NYC", "New York")),
        ('[NYC]{"entity": "city", "value": "New York"}', ("city", "NYC", "New York")),
        ('[NYC]{"entity": "city", "role": "to", "group": "1"}', ("city:to", "NYC", "NYC")),
        ('[NYC][{"entity": "city", "role": "to"}, {"entity": "state"}]', ("city:to", "NYC", "NYC")),
    ],
)
def test_every_annotation_syntax_is_parsed(domain_reader, label_extractor, markup, slot):
    domain = domain_reader("nlu.yml", format_nlu(format_item("intent", "faq/go", f"to {markup} <3 [sic]")))
    assert label_extractor(domain) == [("to NYC <3 [sic]", "faq/go", slot)]


def test_examples_can_have_metadata(domain_reader, label_extractor):
    text = "nlu:\n- intent: hi\n  metadata: {a: b}\n  examples:\n  - text: |\n      hey\n    metadata: {c: d}"
    assert label_extractor(domain_reader("nlu.yml", text)) == [("hey", "hi")]


def test_synonyms_and_lookups_form_one_lexicon_for_all_roles(domain_reader, label_extractor):
    intent = format_item(
        "intent", "go", '[nyc]{"entity": "city", "role": "to"} with [Ann](person)', "[Oslo](city)"
    )
    synonyms = format_item("synonym", "New York", "NYC", "big apple") + format_item(
        "synonym", "Robert", "bob"
    )
    domain = domain_reader(
        "nlu.yml", format_nlu(intent, synonyms, format_item("lookup", "towns", "oslo", "Rome"))
    )
    assert label_extractor(domain)[0][2] == ("city:to", "nyc", "New York")
    assert domain.slots == {"city:to": SlotSpec("city", is_open=True), "city": SlotSpec("city", is_open=True)}
    entries = [Entry("oslo", ["oslo"]), Entry("Rome", ["Rome"]), Entry("New York", ["nyc", "big apple"])]
    assert (domain.lexicons, domain.synonyms) == ({"city": entries}, [Entry("Robert", ["bob"])])


def test_project_reads_data_directory_and_logs_unused_files_once(file_writer, label_extractor, caplog):
    file_writer("bot/config.yml", "recipe: default.v1\nlanguage: es\npipeline:\n")
    file_writer("bot/domain.yml", "version: '3.1'\nintents: [hola]")
    file_writer("bot/endpoints.yml", "# nothing yet")
    file_writer(
        "bot/data/nlu.yml",
        format_nlu(format_item("intent", "hola", "hola"), format_item("regex", "zip", r"\d{5}")),
    )
    file_writer("bot/data/rules.yml", "version: '3.1'\nrules: []")
    file_writer("bot/tests/nlu.yml", format_nlu(format_item("intent", "hola", "held out")))
    file_writer("bot/actions/prices.csv", "text,intent\ntea,2")
    domain = Sources(["bot"]).read_domain()
    assert (domain.language, label_extractor(domain)) == ("es", [("hola", "hola")])
    [line] = caplog.messages
    assert all(name in line for name in ("regexes", "rules.yml", "domain.yml", "tests/nlu.yml", "prices.csv"))


def test_domain_file_can_set_entity_type(file_writer):
    data = file_writer("nlu.yml", format_nlu(format_item("intent", "pay", "pay [ten](amount)")))
    domain = Sources([data], file_writer("types.yaml", "slots: {amount: {type: number}}")).read_domain()
    assert (domain.slots, len(domain.examples)) == ({"amount": SlotSpec(value_spec=ValueSpec("number"))}, 1)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (format_nlu(format_item("intent", "a", "hi", '[x]{"entity": "y"')), "5: in {"),
        (format_nlu(format_item("intent", "a", '[x]{"entiti": "y"}')), "4: .*unknown field `entiti`"),
        (format_nlu(format_item("intent", "a", "[ ](y)")), "4: .*needs both words and an entity"),
        (format_nlu(format_item("intent", "a", "hi"), "    ho\n"), "5: an example must start with `- `"),
        (format_nlu(format_item("intnet", "a", "hi")), "2: unknown key 'intnet'"),
        (format_nlu("- examples: []"), "2: an item under `nlu` needs just one of"),
        (format_nlu(format_item("intent", "a", "hi", "ho").replace("|", ">")), "3: these lines run together"),
    ],
)
def test_errors_name_file_line_and_cause(domain_reader, text, error):
    with pytest.raises(DataError, match=rf"nlu\.yml, line {error}"):
        domain_reader("nlu.yml", text)


def test_real_project_model_reproduces_training_labels(shared_data):
    def normalise_frames(frames):
        return [
            (frame.intent, sorted((slot.name, slot.value.lower()) for slot in frame.slots))
            for frame in frames
        ]

    model, examples = slu_stream.train(shared_data / "rasa"), read_evaluation_examples(shared_data / "rasa")
    correct_count = sum(
        normalise_frames(model.parse(example.text).frames) == normalise_frames(example.frames)
        for example in examples
    )
    assert correct_count >= 0.95 * len(examples)
