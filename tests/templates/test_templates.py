"""Sampling of examples from a domain file's templates."""

import subprocess
import sys
from collections import Counter
from textwrap import dedent

import pytest
from hassil import is_match, parse_sentence

from slu_stream.errors import DataError
from slu_stream.formats.domain import SlotSpec
from slu_stream.formats.sources import Sources
from slu_stream.values import VALUE_TYPES, get_value_parser
from slu_stream.values.spec import ValueSpec


@pytest.fixture
def domain_reader(tmp_path):
    """A function that writes its text as a domain file, and returns the Domain read from it."""

    def read_domain(text, *corpora, language=None):
        (tmp_path / "domain.yaml").write_text(dedent(text), encoding="utf-8")
        return Sources(corpora, tmp_path / "domain.yaml").read_domain(language)

    return read_domain


def build_domain_yaml(template, suffix=""):
    """Return a domain file with one intent and one template, followed by the YAML `rest`."""
    return f"intents:\n  a:\n    templates:\n    - '{template}'\n{suffix}"


def collect_texts(domain):
    return {example.text for example in domain.examples}


def collect_fillers(domain):
    """Return each distinct (slot name, text, value), after checking that spans agree with texts."""
    slots = [(e.text, slot) for e in domain.examples for slot in e.frames[0].slots]
    assert all(text[slot.start : slot.end] == slot.text for text, slot in slots)
    return {(slot.name, slot.text, slot.value) for _, slot in slots}


def count_intents(domain):
    return Counter(example.frames[0].intent for example in domain.examples)


@pytest.mark.parametrize(
    ("template", "language", "sentences"),
    [
        ("[the] light[s] on", "en", {"light on", "lights on", "the light on", "the lights on"}),
        ("turn [it] (on|off)", "en", {"turn on", "turn off", "turn it on", "turn it off"}),
        ("(TV;on) now", "en", {"TV on now", "on TV now"}),
        ("stop|halt", "en", {"stop", "halt"}),
        (r"[ok \(fine\)]", "en", {"ok (fine)"}),
        ("(l’|une )alarme", "fr", {"l’alarme", "une alarme"}),
        ("[请] (打开;灯)", "zh", {"打开灯", "灯打开", "请打开灯", "请灯打开"}),
        ("打开 Apple TV [吧]", "zh-CN", {"打开Apple TV", "打开Apple TV吧"}),
        ("불 [좀] 켜", "ko", {"불 켜", "불 좀 켜"}),
    ],
)
def test_a_small_grammar_yields_exactly_its_sentences(domain_reader, template, language, sentences):
    assert collect_texts(domain_reader(build_domain_yaml(template), language=language)) == sentences


def test_hassil_matches_every_sample(domain_reader):
    template = "[please] ((turn|switch) [the] (lamp|light[s]) o(n|ff);[right] now;[for (me|us)])"
    assert all(
        is_match(text, parse_sentence(template))
        for text in collect_texts(domain_reader(build_domain_yaml(template)))
    )


def test_a_large_grammar_is_covered_deterministically_by_few_sentences(domain_reader):
    rows = " ".join("[" + "|".join(f"w{row}x{index}" for index in range(9)) + "]" for row in range(30))
    deep = "(d0|" + "".join(f"(d{index}|" for index in range(1, 40)) + "d40" + ")" * 40
    domain = domain_reader(build_domain_yaml(f"{rows} <deep>", f"expansions: {{deep: '{deep}'}}"))
    assert len(domain.examples) == 150
    assert len({word for text in collect_texts(domain) for word in text.split()}) == 30 * 9 + 41
    assert domain_reader(build_domain_yaml(f"{rows} <deep>", f"expansions: {{deep: '{deep}'}}")) == domain


def test_intents_are_balanced_and_templates_interleaved(domain_reader):
    domain = domain_reader("""
        intents:
          rich: {templates: ["(a|b|c) [d] (e|f|g) [h]", "(i|j) k"]}
          tiny: {templates: [stop]}
          written: {examples: [hello, hi there]}
        """)
    assert count_intents(domain) == {"rich": 150, "tiny": 150, "written": 150}
    for start in range(0, 450, 45):
        assert any(example.text.endswith("k") for example in domain.examples[start : start + 45])


def test_sentence_counts_grow_with_cover_size_and_imbalance_is_bounded(domain_reader):
    domain = domain_reader(
        build_domain_yaml("|".join(f"w{index}" for index in range(300)), "  b: {templates: [stop]}")
    )
    assert count_intents(domain) == {"a": 900, "b": 300}
    assert len(collect_texts(domain)) == 301


def test_slot_references_are_filled_from_lexicons_ranges_and_examples(domain_reader, tmp_path):
    corpus = tmp_path / "calls.jsonl"
    corpus.write_text('{"text": "jazz", "frames": [{"slots": [{"name": "music", "start": 0, "end": 4}]}]}')
    domain = domain_reader(
        """
        intents:
          play:
            examples: ["play [hits](music:pop)"]
            templates: ["[play] {music} <where> [and {rooms:other}] at {10..20,10:volume}"]
        expansions:
          where: in [the] { room }
        slots: {room: {lexicon: rooms}}
        lexicons: {rooms: [{value: living_room, say: lounge}]}
        """,
        corpus,
    )
    rooms = {(slot, text, "living_room") for slot in ("room", "other") for text in ("lounge", "living room")}
    music = {("music", "hits", "pop"), ("music", "jazz", "jazz")}
    assert collect_fillers(domain) == rooms | music | {("volume", "10", 10), ("volume", "20", 20)}
    assert (domain.slots["other"], domain.slots["volume"]) == (
        SlotSpec("rooms"),
        SlotSpec(value_spec=ValueSpec("number", 10, 20)),
    )


@pytest.mark.parametrize(
    "type_name", [type_name for type_name in VALUE_TYPES if get_value_parser(ValueSpec(type_name), "zh")]
)
def test_typed_slots_are_filled_in_the_requested_language(domain_reader, type_name):
    domain = build_domain_yaml("{x}", f"language: en\nslots: {{x: {{type: {type_name}}}}}")
    texts_by_language = {
        code: {words for _, words, _ in collect_fillers(domain_reader(domain, language=code))}
        for code in ("zh", "fi")
    }
    assert any("一" <= character <= "鿿" for words in texts_by_language["zh"] for character in words)
    # The dictated types need no grammar. The others fall back to digits.
    is_expected_text = str.isascii if VALUE_TYPES[type_name].is_dictated else str.isdigit
    assert all(map(is_expected_text, texts_by_language["fi"]))
    assert min(map(len, texts_by_language.values())) > 10


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (build_domain_yaml("turn (on|off"), r"4: the `\(` at character 6 is never closed"),
        (build_domain_yaml("([a) b]"), r"4: the `\[` at character 2 is never closed"),
        (build_domain_yaml("on] it"), "4: the `]` at character 3 closes nothing"),
        (build_domain_yaml("a () b"), "4: a group is empty"),
        (build_domain_yaml("(a|b;c)"), "4: .*mixes"),
        (build_domain_yaml("(" * 2000 + "a" + ")" * 2000), "4: .*nested too deeply"),
        (build_domain_yaml("to {city}"), "4: nothing fills {city}"),
        (
            build_domain_yaml("{who}", "slots: {who: {lexicon: all}}\nlexicons: {all: []}"),
            "4: nothing fills {who}",
        ),
        (
            build_domain_yaml("{town:to}", "lexicons: {towns: [York]}"),
            "4: there is no lexicon 'town'.*mean 'towns'",
        ),
        (build_domain_yaml("{9..1:n}"), "4: the range 9..1 holds no numbers"),
        (build_domain_yaml("{@n}"), "4: write a slot as"),
        (build_domain_yaml("to [York](city)", "slots: {city: }"), "4: a template writes a slot as {city}"),
        (
            build_domain_yaml("<trun> it", "expansions: {turn: turn}"),
            "4: there is no rule 'trun'.*mean 'turn'",
        ),
        (
            build_domain_yaml("<x>", "expansions:\n  x: a <y>\n  y: b [<x>]"),
            "7: the rule <x> contains itself: x > y > x",
        ),
        (build_domain_yaml("<x>", "expansions:\n  x: (a"), "6: .*never closed"),
        (
            "intents:\n  a:\n    templates:\n    - [please] stop",
            "4: not valid YAML.*quotes around a template",
        ),
        ("intents:\n  a:\n    templates:\n    - {room}", "4: expected text.*put quotes"),
    ],
    ids=lambda value: value[-30:],
)
def test_errors_name_file_line_and_cause(domain_reader, text, error):
    with pytest.raises(DataError, match=rf"domain\.yaml, line {error}"):
        domain_reader(text)


def test_a_domain_without_templates_does_not_import_hassil(tmp_path):
    (tmp_path / "plain.yaml").write_text("intents: {a: {examples: [hi]}}")
    program = (
        "import sys; from slu_stream.formats.sources import Sources\n"
        "Sources(['plain.yaml']).read_domain(); assert 'hassil' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
