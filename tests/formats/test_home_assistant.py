"""Reading Home Assistant sentence files, and parsing with a model trained on them."""

from pathlib import Path

import pytest

import slu_stream
from slu_protocol import Frame, Result, Slot
from slu_stream.candidates.templates import TemplateMatcher
from slu_stream.context import DialogueContext
from slu_stream.errors import DataError, ModelError
from slu_stream.formats.corpora import read_evaluation_examples
from slu_stream.formats.sources import Sources
from slu_stream.model import Model
from slu_stream.text.tokeniser import Tokeniser

NAME_LIST_YAML = """\
lists:
  name:
    values:
      - {in: lamp, out: Lamp, context: {domain: light}}
      - {in: blind, out: Blind, context: {domain: cover}}
"""
GERMAN_YAML = """\
language: de
intents:
  Status:
    data:
      - sentences: ["ist [das] {name} {cover_state:state}"]
        requires_context: {domain: cover}
      - sentences: ["ist [das] {name} {door_state:state}"]
        requires_context: {domain: binary_sensor}
        slots: {device_class: [door, opening]}
  Timer:
    data:
      - sentences:
          - "timer für {1..20:hours} stunden"
          - "timer für {1..20:hours} und eine {half:minutes} volle stunde"
          - "timer für {1..20:minutes} und eine {half:seconds} volle minute"
  Licht:
    data:
      - sentences: ["{area}licht an", "licht an [in der {area}]"]
lists:
  name:
    values:
      - {in: rollo, out: Rollo, context: {domain: cover}}
      - {in: tor, out: Tor, context: {domain: binary_sensor}}
  area: {values: [{in: "küche[n]", out: Küche}, Flur]}
  cover_state: {values: [{in: offen, out: open}]}
  door_state: {values: [{in: offen, out: "on"}]}
  half: {values: [{in: halbe, out: 30}]}
"""


def build_sentence_file(*blocks, language="en"):
    """Return a sentence file whose one intent has `blocks`."""
    return f"language: {language}\nintents:\n  Do:\n    data:\n" + "".join(f"      - {b}\n" for b in blocks)


def read_labelled_texts(path):
    """Return each evaluation example in `path` as its text and its (slot name, value) pairs."""
    return {
        (e.text, *((s.name, s.value) for s in e.frames[0].slots))
        for e in read_evaluation_examples(Path(path))
    }


@pytest.fixture(scope="module")
def german_model(tmp_path_factory):
    path = tmp_path_factory.mktemp("home") / "de.yaml"
    path.write_text(GERMAN_YAML, "utf-8")
    slu_stream.train(path).save(path.with_suffix(".slu"))
    return Model.load(path.with_suffix(".slu"))


def get_slot_values(result):
    return [(slot.name, slot.value) for frame in result.frames for slot in frame.slots]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ist das rollo offen", [("name", "Rollo"), ("state", "open")]),
        (
            "ist das tor offen",
            [("name", "Tor"), ("state", "on"), ("device_class", "door"), ("device_class", "opening")],
        ),
        ("timer für dreizehn stunden", [("hours", 13)]),
        ("küchenlicht an", [("area", "Küche")]),
    ],
)
def test_values_come_from_the_lists_of_the_template_group(german_model, text, expected):
    assert get_slot_values(german_model.parse(text)) == expected


@pytest.mark.parametrize(
    ("unit", "names"), [("stunde", ["hours", "minutes"]), ("minute", ["minutes", "seconds"])]
)
def test_template_alignment_relabels_slots_by_words_outside_the_tagger_window(german_model, unit, names):
    result = german_model.parse(f"timer für 2 und eine halbe volle {unit}")
    assert get_slot_values(result) == list(zip(names, (2, 30)))
    assert [segment.concept for segment in result.segments] == names


@pytest.fixture(scope="module")
def template_matcher(german_model):
    return TemplateMatcher(german_model.data.template_groups, Tokeniser("de"))


@pytest.mark.parametrize(
    ("text", "confidence", "intent", "expected"),
    [
        ("licht an in der küche", 0.99, "Licht", [("area", "Küche")]),
        ("licht an in der werkstatt", 0.99, "Licht", [("area", "werkstatt")]),
        ("licht an sofort", 0.99, "Licht", []),
        ("timer für 3 stunden", 0.6, "Timer", [("hours", 3)]),
        ("timer für 3 stunden", 0.99, "Licht", []),
    ],
)
def test_templates_override_an_incomplete_or_low_confidence_decoding(
    template_matcher, text, confidence, intent, expected
):
    decoded = Result(text, [Frame("Licht", [], confidence)], [])
    result = template_matcher.align_result(decoded, DialogueContext()) or decoded
    template_matcher.apply_groups(result)
    assert (result.frames[0].intent, get_slot_values(result)) == (intent, expected)


@pytest.mark.parametrize(("suffix", "expected"), [("", True), (" und licht an", False), (" nicht", False)])
def test_only_a_complete_template_match_skips_cue_detection(template_matcher, suffix, expected):
    frame = Frame("Timer", [Slot("hours", 3, "3", 10, 11)])
    assert template_matcher.matches_template(Result(f"timer für 3 stunden{suffix}", [frame], [])) == expected


def test_context_lexicons_add_names(german_model):
    context = {"lexicons": {"name": [{"value": "cover.skylight", "say": ["dachfenster"]}]}}
    assert get_slot_values(german_model.parse("ist das dachfenster offen", context))[0] == (
        "name",
        "cover.skylight",
    )


def test_a_model_with_an_invalid_source_index_is_rejected(german_model, monkeypatch):
    monkeypatch.setattr(german_model.data.template_groups.groups[0], "source_indices", {"name": 99})
    with pytest.raises(ModelError, match="out of range"):
        Model(german_model.data)


def test_contexts_filter_entries_and_keys_that_no_entry_has_are_ignored(file_writer, caplog):
    file_writer("home/names.yaml", NAME_LIST_YAML)
    blocks = [
        "{sentences: ['dim {name}'], requires_context: {domain: [light, fan]}, slots: {on: true, by: 0.5}}",
        "{sentences: ['shut {name}'], excludes_context: {domain: light}}",
        "{sentences: ['start {name}'], name_domains: [vacuum]}",
        "{sentences: [dim], requires_context: {area: {slot: true}}, inferred_domain: light}",
    ]
    file_writer("home/do.yaml", build_sentence_file(*blocks))
    assert read_labelled_texts("home") == {
        ("dim lamp", ("name", "Lamp"), ("on", True), ("by", 0.5)),
        ("shut blind", ("name", "Blind")),
        ("dim", ("domain", "light")),
    }
    assert caplog.messages == ["Not used: sentences that no entry of their lists fits in home/do.yaml"]


def test_block_rules_and_lists_override_shared_ones_and_a_capture_yields_no_slot(file_writer):
    block = "{sentences: [<say>], expansion_rules: {verb: go}, lists: {way: {values: [up]}}}"
    text = build_sentence_file(block) + "expansion_rules: {say: '<verb> {@way}', verb: stay}"
    assert read_labelled_texts(file_writer("do.yaml", text)) == {("go up",)}


def test_the_directory_name_is_the_intent_of_top_level_data(file_writer):
    file_writer("en/HassNevermind/default.yaml", "language: en\ndata: [{sentences: [forget it]}]")
    assert {example.frames[0].intent for example in read_evaluation_examples(Path("en"))} == {"HassNevermind"}


def test_training_examples_cover_every_alternative_and_entry(domain_reader):
    domain = domain_reader(
        "do.yaml", build_sentence_file("{sentences: ['(a|b|c) [d] {name}']}") + NAME_LIST_YAML
    )
    assert {"a", "b", "c", "d", "lamp", "blind"} <= {w for e in domain.examples for w in e.text.split()}


def test_an_undefined_name_list_is_filled_with_placeholder_names(domain_reader):
    domain = domain_reader("do.yaml", build_sentence_file("{sentences: ['start {name}']}"))
    assert (domain.slots["name"].lexicon, domain.lexicons) == ("name", {"name": []})
    assert domain.examples[0].frames[0].slots[0].text in domain.placeholder_names["name"]


def test_one_of_several_languages_must_be_chosen(file_writer):
    file_writer("custom/en/do.yaml", build_sentence_file("{sentences: [go]}"))
    file_writer("custom/de/do.yaml", build_sentence_file("{sentences: [los]}", language="de"))
    with pytest.raises(DataError, match=r"several languages .* --language"):
        Sources(["custom"]).read_domain()
    assert {example.text for example in Sources(["custom"]).read_domain("de").examples} == {"los"}


def test_unknown_and_repeated_keys_are_logged(domain_reader, caplog):
    domain_reader("do.yaml", build_sentence_file("{sentences: [stay], slot: {a: b}, sentences: [go]}"))
    assert caplog.messages == ["Not used: the earlier of two keys 'sentences' in do.yaml; `slot` in do.yaml"]


def test_porting_is_rejected(file_writer):
    with pytest.raises(DataError, match="cannot be ported"):
        slu_stream.train(
            file_writer("do.yaml", build_sentence_file("{sentences: [go]}")), port_to="fr", translators="cat"
        )


@pytest.mark.parametrize(
    ("template", "lists", "error"),
    [
        ("{colr}", "color: {values: [red]}", "5: there is no list 'colr' .* did you mean 'color'"),
        ("<turn> on", "", "5: there is no rule 'turn' under `expansion_rules`"),
        ("(a|b", "", r"5: the `\(` at character 1 is never closed"),
        ("{n}", "n: {range: {from: 2, to: 1}}", "6: the range holds no numbers"),
        ("{n}", "n: {range: {from: 1, to: ten}}", "6: `to` must be a number"),
        ("{n}", "n: {valus: [a]}", "6: a list needs `values`"),
        ("{n}", "n: {values: [{out: a}]}", "6: the key 'in' is missing"),
        ("{n}", "n: {values: ['a {n}']}", "6: a list's value cannot use another list"),
    ],
)
def test_errors_name_file_line_and_cause(domain_reader, template, lists, error):
    with pytest.raises(DataError, match=rf"do\.yaml, line {error}"):
        domain_reader("do.yaml", build_sentence_file(f"sentences: ['{template}']") + f"lists: {{{lists}}}")
