"""Tests of the segments, tags and slot spans of a result."""

import json

import slu_stream
from slu_stream import Segment

DOMAIN = """
intents:
  timetable:
    examples:
      - <hello>(courtesy) <train times>(timetable) <to [new york](destination)>(to_city)
      - <train times>(timetable) <to [leeds](destination)>(to_city)
rules:
  drop: [courtesy]
  defaults: {timetable: {destination: Leeds}}
"""


def test_dropped_concept_remains_in_segments_and_tags(train_domain, any_decoder):
    result = train_domain(DOMAIN, any_decoder).parse("Hello, train times to New York!")
    assert result.segments == [
        Segment("courtesy", 0, 5),
        Segment("timetable", 7, 18),
        Segment("to_city", 19, 30),
    ]
    assert result.tags == [
        ("Hello", "B-courtesy"),
        ("train", "B-timetable"),
        ("times", "I-timetable"),
        ("to", "B-to_city"),
        ("New", "I-to_city"),
        ("York", "I-to_city"),
    ]
    (slot,) = result.frames[0].slots
    assert (slot.value, slot.text, slot.start, slot.end) == ("New York", "New York", 22, 30)


def test_default_slot_has_no_span(train_domain, any_decoder):
    (frame,) = train_domain(DOMAIN, any_decoder).parse("train times").to_dict()["frames"]
    assert frame["slots"][0].keys() == {"name", "value", "confidence"}


def test_entity_only_model_has_a_null_intent(tmp_path, any_decoder):
    slots = [{"name": "place", "start": 2, "end": 4}]
    records = [
        {"text": f"我去{city}", "frames": [{"intent": None, "slots": slots}]} for city in ("北京", "上海")
    ]
    (tmp_path / "places.jsonl").write_text("\n".join(map(json.dumps, records)))
    model = slu_stream.train(tmp_path / "places.jsonl", language="zh", decoder=any_decoder)
    result = model.parse("我去 上海。")
    assert [(frame.intent, [slot.text for slot in frame.slots]) for frame in result.frames] == [
        (None, ["上海"])
    ]
    assert result.tags == [("我", "O"), ("去", "O"), ("上", "B-place"), ("海", "I-place")]
