"""Amounts, dictations, ranges and constraints end to end. The current date is Wednesday 6 January 2027."""

import pytest

from tests.values.call_models import format_call, parse_only_slot


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "my extension is double seven oh three", "phone extension=7703"),
        ("en", "my extension is forty six uh thirteen", "phone extension=4613"),
        ("en", "track parcel k as in king t five eight", "order parcel=KT58"),
        ("en", "my surname is Carr, K E R R", "introduce surname=Kerr"),
        ("en", "my surname's Kerr", "introduce surname=Kerr"),
        ("en", "write to nora dot kerr at example dot org", "mail address=nora.kerr@example.org"),
        ("en", "remind me tomorrow evening at 6:20", "remind moment=2027-01-07T18:20"),
        ("en", "i am away from april 12th to the 16th", "away period=2027-04-12/2027-04-16"),
        ("es", "mi extensión es setenta y siete cero tres", "phone extension=7703"),
        ("fr", "mon poste est le soixante-dix-sept zéro trois", "phone extension=7703"),
        ("zh", "我的分机是七七零幺", "phone extension=7701"),
    ],
)
def test_a_typed_slot_has_its_value(language, text, expected):
    assert format_call(language, text) == expected


@pytest.mark.parametrize(
    ("language", "text", "unit"),
    [
        ("en", "pay eighteen pounds seventy five", "GBP"),
        ("en", "pay 18.75", None),
        ("es", "paga dieciocho euros con setenta y cinco", "EUR"),
        ("fr", "paie 18,75 €", "EUR"),
        ("zh", "支付十八块七毛五", "CNY"),
    ],
)
def test_an_amount_has_the_spoken_currency_as_its_unit(language, text, unit):
    slot = parse_only_slot(language, text)
    assert (slot.value, slot.unit) == (18.75, unit)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "reserve the hall from 7 to 9 pm"),
        ("en", "reserve the hall from seven pm to nine"),
        ("es", "reserva la sala de siete a nueve de la noche"),
        ("fr", "réserve la salle de sept heures à neuf heures du soir"),
        ("zh", "预订晚上七点到九点的会议室"),
    ],
)
def test_one_part_of_the_day_applies_to_both_slots_of_a_range(language, text):
    assert format_call(language, text) == "reserve end=21:00 start=19:00"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("volume ten", "volume level=10"),
        ("volume eleven", "volume level=None"),
        ("pay six thousand pounds", "pay amount=None"),
        ("my extension is seven oh three", "phone extension=None"),
        ("track parcel k five eight", "order parcel=None"),
        ("show receipts from saturday", "history day=2027-01-02"),
        ("show receipts from 5/9/2026", "history day=2026-09-05"),
    ],
)
def test_the_constraints_and_the_region_of_the_domain_apply(text, expected):
    assert format_call("en", text) == expected
