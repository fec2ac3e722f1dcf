"""Behaviour common to every recogniser adapter, in each event format: dicts, JSON text and SDK objects."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slu_stream import InputError
from slu_stream.integrations.recognisers import RecogniserError
from tests.integrations.recognisers.vendors import VENDORS, collect_finals, feed_events

EVENT_FORMATS = {
    "dicts": lambda vendor, messages: messages,
    "text": lambda vendor, messages: [json.dumps(message) for message in messages],
    "objects": lambda vendor, messages: vendor.to_sdk_objects(messages),
}
CASES = [
    (vendor_class, event_format)
    for vendor_class in VENDORS
    for event_format in EVENT_FORMATS
    if event_format != "objects" or hasattr(vendor_class, "to_sdk_objects")
]


@pytest.fixture(params=CASES, ids=lambda case: f"{case[0].__name__}-{case[1]}")
def formatted_vendor(request):
    """A message builder whose `format_events` converts messages to one of `EVENT_FORMATS`."""
    vendor_class, event_format = request.param
    vendor = vendor_class()
    vendor.format_events = lambda *messages: EVENT_FORMATS[event_format](vendor, messages)
    return vendor


@pytest.fixture(params=VENDORS)
def vendor(request):
    return request.param()


def test_turn_with_revisions_emits_partials_then_final(formatted_vendor, stream):
    adapter = formatted_vendor.adapter_class(stream)
    events = formatted_vendor.format_events(
        formatted_vendor.build_partial("rain"),
        formatted_vendor.build_partial("trains to mad"),
        formatted_vendor.build_final("trains to madrid", "rains to madrid"),
    )
    outcomes = [outcome for event in events for outcome in adapter.feed(event)]

    expected = [("rain", False), ("trains to mad", False), ("trains to madrid", True)]
    assert [(result.text, final) for result, final in outcomes] == expected
    assert [slot.value for slot in outcomes[-1].result.frames[0].slots] == ["Madrid"]


def test_segments_form_one_turn_without_auto_end(formatted_vendor, stream):
    adapter = formatted_vendor.adapter_class(stream, auto_end=False)
    first = formatted_vendor.build_final("train times")
    events = formatted_vendor.format_events(
        first,
        first,
        formatted_vendor.build_final(""),
        formatted_vendor.build_partial("to toledo"),
        formatted_vendor.build_final("to vigo"),
    )

    assert feed_events(adapter, events) == ["train times", "train times to toledo", "train times to vigo"]
    assert [(result.text, final) for result, final in adapter.end_turn()] == [("train times to vigo", True)]
    assert adapter.end_turn() == []


def test_empty_final_retracts_partials_and_emits_no_final(formatted_vendor, stream):
    events = formatted_vendor.format_events(
        formatted_vendor.build_partial(""),
        formatted_vendor.build_final(""),
        formatted_vendor.build_partial("the"),
        formatted_vendor.build_final(""),
        formatted_vendor.build_final("no"),
    )

    assert feed_events(formatted_vendor.adapter_class(stream), events) == ["the", "", "no."]


def test_duplicate_final_is_ignored_but_repeated_words_are_not(formatted_vendor, stream):
    first = formatted_vendor.build_final("yes")
    events = formatted_vendor.format_events(
        first,
        first,
        formatted_vendor.build_final("yes"),
        formatted_vendor.build_partial("yes"),
        formatted_vendor.build_final("yes"),
    )

    assert feed_events(formatted_vendor.adapter_class(stream), events) == ["yes.", "yes.", "yes", "yes."]


def test_end_stream_finalises_last_partial_and_resets_state(vendor, stream):
    adapter = vendor.adapter_class(stream)
    events = [vendor.build_final("yes"), vendor.build_partial("to vigo")]

    for _ in range(2):
        assert feed_events(adapter, events) == ["yes.", "to vigo"]
        assert [(result.text, final) for result, final in adapter.end_stream()] == [("to vigo", True)]


@pytest.mark.parametrize("end_method", ["end_turn", "cancel"])
def test_final_after_turn_end_adds_only_new_words(vendor, stream, end_method):
    adapter = vendor.adapter_class(stream)
    for late_text, expected in ("Yes.", []), ("Yes, to Vigo", ["to Vigo."]):
        assert feed_events(adapter, [vendor.build_partial("yes")]) == ["yes"]
        assert len(getattr(adapter, end_method)()) == (end_method == "end_turn")
        assert feed_events(adapter, [vendor.build_partial("yes"), vendor.build_final(late_text)]) == expected

    assert feed_events(adapter, [vendor.build_final("yes")]) == ["yes."]


def test_repeated_words_after_end_turn_and_silence_start_new_turn(vendor, stream):
    adapter = vendor.adapter_class(stream)
    adapter.feed(vendor.build_partial("yes"))
    adapter.end_turn()

    assert feed_events(
        adapter, [vendor.build_partial(""), vendor.build_partial("yes"), vendor.build_final("yes")]
    ) == ["yes", "yes."]


def test_silence_does_not_expire_turn_context(vendor, trains_model, stream):
    context = {"expect": ["price"]}
    stream.set_context(context)
    events = [
        vendor.build_final(""),
        vendor.build_partial("the"),
        vendor.build_final(""),
        vendor.build_final("to madrid"),
    ]

    assert collect_finals(vendor.adapter_class(stream), events) == [trains_model.parse("to madrid", context)]
    assert trains_model.parse("to madrid", context) != trains_model.parse("to madrid")


@pytest.mark.parametrize(
    "event", ["{", b"\xff", "[]", "[" * 10**4, "null", 7, {"hello": 1}, object()], ids=type
)
def test_invalid_event_is_rejected_and_turn_is_unchanged(vendor, stream, event):
    adapter = vendor.adapter_class(stream, auto_end=False)
    adapter.feed(json.dumps(vendor.build_final("to vigo")).encode())

    with pytest.raises(InputError, match=r"^bad [A-Z][\w ]+ event: "):
        adapter.feed(event)
    assert adapter.end_turn()[0].result.text == "to vigo"


def corrupt_value(value):
    """Return a strategy that replaces `value`, or one nested item of it, with an invalid value."""
    invalid_values = st.sampled_from(
        [None, True, -1, 10**400, float("nan"), "", "x", [], [None], {}, [{}], [[]]]
    )
    if not value or not isinstance(value, dict | list):
        return invalid_values

    def replace_item(key, item):
        copy = value.copy()
        copy[key] = item
        return copy

    keys = value if isinstance(value, dict) else range(len(value))
    return st.one_of(
        invalid_values, *(st.builds(replace_item, st.just(key), corrupt_value(value[key])) for key in keys)
    )


@settings(max_examples=300)
@given(
    st.one_of(
        [
            st.tuples(st.just(vendor_class), corrupt_value(vendor_class().build_final("no", "know")))
            for vendor_class in VENDORS
        ]
    )
)
def test_corrupt_event_raises_only_library_errors_and_does_not_affect_later_turns(trains_model, case):
    vendor_class, event = case
    adapter = vendor_class.adapter_class(trains_model.stream())
    try:
        adapter.feed(event)
    except (InputError, RecogniserError) as error:
        assert str(error)
    adapter.end_stream()

    assert feed_events(adapter, [vendor_class().build_partial("yes")]) == ["yes"]
