"""Typed values that are read over all of the recogniser's hypotheses."""

import pytest

from tests.values.call_models import format_call, parse_only_slot


@pytest.mark.parametrize(
    ("language", "prefix"),
    [
        ("en", "my extension is "),
        ("es", "mi extensión es "),
        ("fr", "mon poste est le "),
        ("zh", "我的分机是"),
    ],
)
def test_a_lower_hypothesis_gives_the_value_that_has_the_right_length(language, prefix):
    assert format_call(language, prefix + "703", prefix + "7703") == "phone extension=7703"


def test_a_lower_hypothesis_gives_the_code_that_matches_the_pattern():
    assert format_call("en", "track parcel katie 58", "track parcel k t 58") == "order parcel=KT58"


def test_a_lower_hypothesis_does_not_replace_a_valid_value():
    assert format_call("en", "my extension is 7703", "my extension is 7709") == "phone extension=7703"


def test_a_lower_hypothesis_does_not_replace_a_value_that_is_out_of_range():
    assert format_call("en", "volume twelve", "volume two") == "volume level=None"


def test_a_dictated_code_is_its_lexicon_entry_as_written():
    assert parse_only_slot("en", "collect from depot l s six two q t").value == "LS6 2QT"


def test_hypotheses_that_each_have_an_error_vote_for_the_entry():
    texts = [f"collect from depot {code}" for code in ("b t 4 8 h n", "b d 4 8 h m", "p d 4 8 h n")]
    assert parse_only_slot("en", *texts).value == "BD4 8HN"


def test_a_code_that_resembles_no_entry_has_no_value():
    assert format_call("en", "collect from depot h d 1 2 y b") == "depot depot=None"
