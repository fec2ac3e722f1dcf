"""Values that depend on the words around their slot. The current date is Wednesday 6 January 2027."""

import pytest


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "wake me up tonight at nine", "alarm day=2027-01-06 time=21:00"),
        ("en", "wake me up tomorrow morning at five", "alarm day=2027-01-07 time=05:00"),
        ("es", "despiértame esta noche a las nueve", "alarm day=2027-01-06 time=21:00"),
        ("fr", "réveille-moi demain soir à neuf heures", "alarm day=2027-01-07 time=21:00"),
        ("zh", "明晚九点叫我起床", "alarm day=2027-01-07 time=21:00"),
    ],
)
def test_the_part_of_the_day_in_a_date_applies_to_the_time(parse_frames, language, text, expected):
    assert parse_frames(language, text) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "set the heating to twelve degrees below zero"),
        ("es", "pon la calefacción a doce grados bajo cero"),
        ("fr", "mets le chauffage à douze degrés en dessous de zéro"),
        ("zh", "把温度调到零下十二度"),
    ],
)
def test_a_sign_outside_the_digits_is_part_of_one_value(parse_frames, language, text):
    assert parse_frames(language, text) == "heating degrees=-12"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "set a timer for to minutes", "timer length=120"),
        ("en", "set a timer for for minutes", "timer length=240"),
        ("en", "wake me up at ate thirty am", "alarm time=08:30"),
        ("en", "set the heating to twenty won degrees", "heating degrees=21"),
        ("es", "pon un temporizador de dose minutos", "timer length=720"),
        ("fr", "mets le chauffage à vin degrés", "heating degrees=20"),
        ("fr", "lance un minuteur de cette minutes", "timer length=420"),
        ("zh", "把温度调到二十无度", "heating degrees=25"),
    ],
)
def test_a_homophone_in_the_position_of_a_number_is_that_number(parse_frames, language, text, expected):
    assert parse_frames(language, text) == expected
