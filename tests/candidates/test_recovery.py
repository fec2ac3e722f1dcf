"""The second pass recovers garbled entries and openers, and changes no unlisted name or near miss."""

import pytest

ORDER = "order base=frozen yogurt fruit=mango size=large"


def build_hypotheses(template, *variants):
    return [template.format(variant) for variant in variants]


@pytest.mark.parametrize(
    "hypotheses",
    [
        build_hypotheses("can I get a large frozen yogurt {}", "mangle", "mongol", "bangle"),
        build_hypotheses("can I get a large {} mango", "chosen yogurt", "chosen yoga"),
        build_hypotheses("{} a large frozen yogurt mango", "and I get", "can I get"),
        build_hypotheses("{} a large frozen yogurt mango", "I like", "I'm like"),
    ],
)
def test_a_garbled_order_is_recovered_without_confidence(small_model, format_frames, hypotheses):
    result = small_model("juice").parse(hypotheses)
    assert format_frames(result) == ORDER
    assert 0.5 < result.confidence < 0.9


@pytest.mark.parametrize(
    ("hypotheses", "unlisted_name"),
    [
        (["can I get a large frozen yogurt bangle"], "bangle"),
        (build_hypotheses("can I get a large frozen yogurt melon{}", "", "."), "melon"),
        (build_hypotheses("can I get a large frozen yogurt mango with {} milk", "oat", "oak"), "oa"),
        (build_hypotheses("lock the {} door", "barn", "bar"), "bar"),
    ],
)
def test_an_unlisted_name_gets_no_value(small_model, hypotheses, unlisted_name):
    result = small_model("juice").parse(hypotheses)
    slots = [slot for frame in result.frames for slot in frame.slots]
    assert not any(slot.value for slot in slots if unlisted_name in (slot.text or ""))


@pytest.mark.parametrize(
    "hypotheses",
    [
        build_hypotheses("I {} a large mango with granola yesterday", "ordered", "order"),
        build_hypotheses("{} a large frozen yogurt mango", "I had", "can I get"),
        build_hypotheses("{} a large frozen yogurt mango", "I hate", "I hated"),
        build_hypotheses("{} blend a large frozen yogurt mangle", "don't", "do"),
        build_hypotheses("{} lock the back door", "I", "can I"),
    ],
)
def test_a_report_or_a_negation_gives_no_frames(small_model, hypotheses):
    assert small_model("juice").parse(hypotheses).frames == []


def test_a_function_word_between_entries_is_no_slot(parse_frames):
    assert parse_frames("juice", "can I get a twenty ounce of mango") == "order fruit=mango size=twenty ounce"


def test_a_plural_head_is_shared_by_a_list(parse_frames):
    frames = parse_frames("juice", "lock the back and garage doors")
    assert frames == "lock door=back door; lock door=garage door"
