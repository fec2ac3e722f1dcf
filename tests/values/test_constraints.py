"""Constraints choose among the parses of a text, and a value that breaks one is no value."""

import pytest

from tests.values.surface_forms import find_misparses, parse_text, parse_value

OFFICE_HOURS = {"min": "08:00", "max": "19:00"}


@pytest.mark.parametrize(
    ("type_name", "language", "constraints", "texts_by_value"),
    [
        ("number", "en", {"min": 0, "max": 30}, {0: "zero", 30: "thirty", None: "minus one|30.5|thirty one"}),
        ("number", "es", {"min": 0}, {0: "cero", 5000: "cinco mil", None: "menos uno"}),
        ("number", "fr", {"max": 0}, {-3: "moins trois", None: "trois"}),
        ("number", "zh", {"min": 16, "max": 30}, {16: "十六", None: "十五|三十一"}),
        ("ordinal", "en", {"max": 5}, {5: "fifth", None: "sixth"}),
        ("money", "en", {"min": 1, "max": 500}, {500: "$500", None: "ninety cents|$500.01"}),
        ("duration", "en", {"max": 3600}, {3600: "an hour", None: "61 minutes"}),
        ("time", "en", OFFICE_HOURS, {"18:30": "6:30", "08:00": "eight", "19:00": "7", None: "7:30|6 am"}),
        ("time", "es", OFFICE_HOURS, {"18:30": "las seis y media", None: "las diez de la noche"}),
        ("time", "fr", OFFICE_HOURS, {"18:30": "six heures et demie", None: "22h"}),
        ("time", "zh", OFFICE_HOURS, {"18:30": "六点半", None: "早上六点"}),
        ("time", "en", {"min": "22:00", "max": "05:00"}, {"23:00": "eleven", "03:00": "3", None: "noon|8"}),
        (
            "date",
            "en",
            {"min": "2027-02-01", "max": "2027-02-28"},
            {"2027-02-01": "february 1st", "2027-02-28": "february 28", None: "tomorrow|march 1st"},
        ),
        (
            "datetime",
            "en",
            {"max": "2027-01-07"},
            {"2027-01-07T23:00": "tomorrow at 11 pm", None: "friday at noon"},
        ),
        ("digits", "en", {"length": (4, 4)}, {"5062": "fifty sixty two", None: "5 0 6|5 0 6 2 1"}),
        ("digits", "en", {"length": (3, 3)}, {"604": "six hundred four"}),
        ("digits", "en", {"length": (4, 4)}, {"6004": "six hundred four"}),
        ("digits", "es", {"length": (3, 5)}, {"123": "uno dos tres", None: "uno dos|123456"}),
        ("digits", "fr", {"pattern": "0[67][0-9]{2}"}, {"0612": "zéro six douze", None: "zéro cinq douze"}),
        ("digits", "zh", {"length": (4, 4)}, {"1206": "幺二零六", None: "幺二零"}),
        ("code", "en", {"length": (3, 3)}, {"F52": "f fifty two", None: "f five|f five two one"}),
        (
            "email",
            "en",
            {"pattern": r".*@example\.org"},
            {"nora@example.org": "nora at example dot org", None: "nora at example dot com"},
        ),
    ],
)
def test_a_value_satisfies_its_constraints(type_name, language, constraints, texts_by_value):
    assert find_misparses(texts_by_value, type_name, language, **constraints) == []


def test_a_range_that_leaves_one_half_of_the_day_gives_full_confidence():
    assert parse_text("6:30", "time", "en", **OFFICE_HOURS).confidence == 1


@pytest.mark.parametrize(
    ("type_name", "language", "text", "future", "past"),
    [
        ("date", "en", "on saturday", "2027-01-09", "2027-01-02"),
        ("date", "en", "the 20th", "2027-01-20", "2026-12-20"),
        ("date", "en", "october 2nd", "2027-10-02", "2026-10-02"),
        ("date", "en", "tomorrow", "2027-01-07", "2027-01-07"),
        ("date", "en", "may 5th 35", "2035-05-05", "1935-05-05"),
        ("date", "es", "el sábado", "2027-01-09", "2027-01-02"),
        ("date", "es", "el dos de octubre", "2027-10-02", "2026-10-02"),
        ("date", "fr", "samedi", "2027-01-09", "2027-01-02"),
        ("date", "fr", "le deux octobre", "2027-10-02", "2026-10-02"),
        ("date", "zh", "星期六", "2027-01-09", "2027-01-02"),
        ("date", "zh", "十月二号", "2027-10-02", "2026-10-02"),
        ("datetime", "en", "8 pm", "2027-01-06T20:00", "2027-01-05T20:00"),
        ("datetime", "en", "saturday at noon", "2027-01-09T12:00", "2027-01-02T12:00"),
        ("interval", "en", "in october", "2027-10-01/2027-10-31", "2026-10-01/2026-10-31"),
    ],
)
def test_prefer_chooses_the_side_of_today(type_name, language, text, future, past):
    values = [parse_value(text, type_name, language, prefer=prefer) for prefer in (None, "future", "past")]
    assert values == [future, future, past]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", None),
        ("en-US", "2027-05-09"),
        ("en-GB", "2027-09-05"),
        ("en_au", "2027-09-05"),
        ("es", "2027-09-05"),
        ("es-MX", "2027-09-05"),
        ("fr-FR", "2027-09-05"),
    ],
)
def test_the_region_chooses_the_order_of_day_and_month(language, expected):
    assert parse_value("5/9/2027", "date", language) == expected


def test_a_date_that_is_valid_only_in_the_other_order_has_a_lower_confidence():
    foreign, native = (parse_text("5/19", "date", language) for language in ("en-GB", "en-US"))
    assert foreign.value == native.value == "2027-05-19"
    assert foreign.confidence < 0.9 < native.confidence
