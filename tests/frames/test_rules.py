"""End-to-end tests of each kind of frame rule, from the domain file to the frames of a result."""

import pytest

DOMAIN = """
intents:
  timetable:
    examples:
      - <hello>(courtesy) <train times>(timetable) <to [leeds](destination)>(to_city)
      - <train times>(timetable) <from [york](origin)>(from_city) <to [london](destination)>(to_city)
      - <train times>(timetable) <to [york](destination)>(to_city) <from [leeds](origin)>(from_city)
      - <yes>(affirmation) <train times>(timetable) <calling at york>(stop)
      - <train times>(timetable) <calling at the capital>(stop) <thanks>(courtesy)
      - <to [york](destination)>(to_city)
  price:
    examples:
      - <how much>(price) <to [leeds](destination)>(to_city) <there and back>(round_trip)
      - <yes>(affirmation) <how much>(price) <for [two](seats:2)>(party)
      - <hello>(courtesy) <how much>(price) <there and back>(round_trip) <for [two](seats:2)>(party)
  affirm:
  bye:
    examples: [<see you>(farewell), <thanks>(courtesy) <see you>(farewell)]
slots:
  origin: {lexicon: cities}
  destination: {lexicon: cities}
  via: {lexicon: cities}
lexicons:
  cities: [Leeds, York, {value: London, say: [the capital]}]
"""


@pytest.fixture
def parse_frames(train_domain, any_decoder):
    def parse_with_rules(text, rules="{}"):
        result = train_domain(f"{DOMAIN}rules: {rules}", any_decoder).parse(text)
        return [(frame.intent, [(slot.name, slot.value) for slot in frame.slots]) for frame in result.frames]

    return parse_with_rules


def test_without_rules_slots_fill_their_intent_in_spoken_order(parse_frames):
    expected = [("timetable", [("destination", "York"), ("origin", "Leeds")])]
    assert parse_frames("train times to york from leeds") == expected


def test_concept_opens_the_only_intent_that_it_cooccurs_with(parse_frames):
    assert parse_frames("see you") == [("bye", [])]


def test_isolated_slot_opens_its_majority_intent(parse_frames):
    assert parse_frames("to york") == [("timetable", [("destination", "York")])]


def test_values_come_from_the_lexicon_and_from_the_examples(parse_frames):
    assert parse_frames("train times to The Capital") == [("timetable", [("destination", "London")])]
    assert parse_frames("how much for two") == [("price", [("seats", 2)])]


def test_drop_prevents_a_concept_from_opening_a_frame(parse_frames):
    assert parse_frames("see you", "{drop: [farewell]}") == []


def test_drop_removes_a_slot(parse_frames):
    expected = [("timetable", [("destination", "York")])]
    assert parse_frames("train times to york from leeds", "{drop: [origin]}") == expected


def test_open_creates_a_separate_frame_for_a_concept(parse_frames):
    text = "yes how much for two"
    assert parse_frames(text) == [("price", [("seats", 2)])]
    assert parse_frames(text, "{open: {affirmation: affirm}}") == [("affirm", []), ("price", [("seats", 2)])]


def test_fill_uses_the_lexicon_match_in_the_concept_span(parse_frames):
    assert parse_frames("train times calling at the capital", "{fill: {stop: via}}") == [
        ("timetable", [("via", "London")])
    ]


def test_fill_assigns_a_constant_value(parse_frames):
    rules = "{fill: {round_trip: {slot: trip, value: return}}}"
    assert parse_frames("how much there and back", rules) == [("price", [("trip", "return")])]


def test_order_puts_the_named_slots_first(parse_frames):
    expected = [("timetable", [("origin", "Leeds"), ("destination", "York")])]
    assert parse_frames("train times to york from leeds", "{order: [origin]}") == expected


def test_defaults_fill_only_missing_slots_of_their_intent(parse_frames):
    rules = "{defaults: {price: {seats: 1}}}"
    assert parse_frames("how much", rules) == [("price", [("seats", 1)])]
    assert parse_frames("how much for two", rules) == [("price", [("seats", 2)])]
    assert parse_frames("train times", rules) == [("timetable", [])]
