"""Signs, decimals, fractions and dozens."""

import pytest

from tests.values.surface_forms import find_misparses, parse_text

SURFACE_FORMS = {
    "en": {
        -12: "twelve below zero|twelve degrees below zero|minus 12|negative twelve",
        12: "plus twelve|a dozen|one dozen",
        -1.5: "minus one and a half|minus one point five",
        0.75: "three quarters|3/4|point seven five",
        3.25: "three and a quarter|3 point 25|three point twenty five|3 1/4",
        0.5: "a half|half|½",
        6: "half a dozen|a half dozen",
        36: "three dozen|3 dozen",
        None: "dozens|3/0|+12",
    },
    "es": {
        -12: "doce bajo cero|doce grados bajo cero|menos 12",
        12: "una docena",
        0.75: "tres cuartos|cero coma setenta y cinco",
        3.25: "tres y cuarto|tres coma veinticinco|3 punto 25",
        6: "media docena",
        36: "tres docenas",
        None: "docenas",
    },
    "fr": {
        -12: "douze en dessous de zéro|douze degrés sous zéro|moins 12",
        12: "une douzaine",
        0.75: "trois quarts|zéro virgule soixante-quinze",
        3.5: "trois et demi|3 virgule 5",
        6: "une demi-douzaine",
        36: "trois douzaines",
        None: "des douzaines",
    },
    "zh": {
        -12: "零下十二|零下12度|负12",
        12: "一打",
        0.75: "四分之三|零点七五",
        0.5: "一半|二分之一",
        6: "半打",
        36: "三打",
        20_000: "兩萬",
        -2.5: "負二點五",
    },
}


@pytest.mark.parametrize("language", SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(language):
    assert find_misparses(SURFACE_FORMS[language], "number", language) == []


def test_grouped_digits_are_one_number_with_a_lower_confidence():
    grouped, full = (
        parse_text(text, "number", "en") for text in ("six thirty five", "six hundred thirty five")
    )
    assert grouped.value == full.value == 635
    assert grouped.confidence < 0.9 < full.confidence
