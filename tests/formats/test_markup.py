"""Tests of the inline markup parser."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu_protocol import Frame, Segment, Slot
from slu_stream.errors import DataError
from slu_stream.formats.markup import parse_markup


def test_concepts_can_contain_slots():
    example = parse_markup(
        "<hola buenos días>(courtesy) <quería saber>(query) <los horarios de trenes para ir>(timetable) "
        "<a [Madrid](destination)>(destination_city)",
        "timetable",
    )
    assert example.text == "hola buenos días quería saber los horarios de trenes para ir a Madrid"
    assert [(segment.concept, example.text[segment.start : segment.end]) for segment in example.segments] == [
        ("courtesy", "hola buenos días"),
        ("query", "quería saber"),
        ("timetable", "los horarios de trenes para ir"),
        ("destination_city", "a Madrid"),
    ]
    assert example.frames == [Frame("timetable", [Slot("destination", "Madrid", "Madrid", 63, 69)])]


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("(n)", "ten"),
        ("(n:10)", 10),
        ("(n: a few )", "a few"),
        ("(n:18:35)", "18:35"),
        ("(n:007)", "007"),
        ("(n:0)", 0),
        ('{"entity": "n"}', "ten"),
        ('{"entity": "n", "value": 10}', 10),
        ('{"entity": "n", "value": "10"}', "10"),
    ],
)
def test_slot_value_defaults_to_slot_text(label, value):
    example = parse_markup(f"wait [ten]{label} minutes", "timer")
    assert example.text == "wait ten minutes"
    assert example.frames[0].slots == [Slot("n", value, "ten", 5, 8)]
    assert example.segments == []


def test_spans_exclude_surrounding_whitespace():
    example = parse_markup("< to[ Leeds ](city)>(goal)now", "go")
    assert example.segments == [Segment("goal", 1, 9)]
    assert example.frames[0].slots == [Slot("city", "Leeds", "Leeds", 4, 9)]


def test_parentheses_and_escaped_brackets_are_literal():
    example = parse_markup(r"(um) \[noise\] 1 \< 2 [a\]b](x) AC\DC", "say")
    assert example.text == r"(um) [noise] 1 < 2 a]b AC\DC"
    assert example.frames[0].slots[0].text == "a]b"


@pytest.mark.parametrize(
    ("markup", "cause"),
    [
        ("to [Leeds(city)", r"unbalanced `\[` at character 4"),
        ("to Leeds](city)", "unbalanced `]`"),
        ("to [Leeds] (city)", r"\[words\]\(slot\)"),
        ("to [Leeds](city", "unbalanced"),
        ("[a [b](x)](y)", "unbalanced"),
        ("[a <b>(x)](y)", "unbalanced"),
        ("<hello there", "never closed"),
        ("<hello> there", "unbalanced `>`"),
        ("hello>(courtesy)", "closes no"),
        ("<a <b>(x)>(y)", "inside another concept"),
        ("to [ ](city)", "both words and a name"),
        ("<hello>()", "both words and a name"),
        ('[a]{"value": 1}', "missing required field `entity`"),
        ('[a]{"entity": "x", "rol": "y"}', "unknown field `rol`"),
        ("[a]{entity: x}", "malformed"),
        (" ", "no words"),
    ],
)
def test_invalid_markup_is_an_error(markup, cause):
    with pytest.raises(DataError, match=cause):
        parse_markup(markup, "any")


@given(st.lists(st.sampled_from([*"[]<>(){}\\: a字", "](s)", ">(c)", "[b](s)"])).map("".join))
def test_arbitrary_markup_is_rejected_or_has_consistent_spans(markup):
    try:
        example = parse_markup(markup, "any")
    except DataError:
        return
    assert all(example.text[slot.start : slot.end] == slot.text for slot in example.frames[0].slots)
    bounds = [offset for segment in example.segments for offset in (segment.start, segment.end)]
    assert bounds == sorted(bounds)
    assert max(bounds, default=0) <= len(example.text)
