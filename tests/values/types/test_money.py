"""Amounts of money and their currencies."""

import pytest

from tests.values.surface_forms import find_misparses, parse_text, parse_value

SURFACE_FORMS = {
    "en": {
        63: "sixty three dollars|$63|63 bucks|sixty three|63 euros|£63",
        18.75: "$18.75|eighteen dollars and seventy five cents|18 dollars 75|eighteen pounds seventy five",
        0.4: "forty cents|40 cents",
        2300: "$2,300|twenty three hundred dollars|two thousand three hundred dollars",
        1_500_000: "1.5 million dollars|$1.5 million",
        None: "dollars|a few dollars|five or six dollars|ten apples",
    },
    "es": {
        63: "sesenta y tres euros|63 €|63 pesos|sesenta y tres",
        18.75: "18,75 €|dieciocho euros con setenta y cinco|18 euros y 75 céntimos"
        "|dieciocho con setenta y cinco",
        0.4: "cuarenta céntimos|40 centavos",
        2300: "2.300 euros|dos mil trescientos dólares",
        1_000_000: "un millón de euros",
        None: "euros|varios euros",
    },
    "fr": {
        63: "soixante-trois euros|63 €|63€",
        18.75: "18,75 €|dix-huit euros soixante-quinze|18 euros et 75 centimes|18€75",
        0.4: "quarante centimes",
        2300: "2 300 euros|deux mille trois cents euros",
        1_000_000: "un million d'euros",
        None: "euros|quelques euros",
    },
    "zh": {
        63: "六十三块|63元|六十三块钱|¥63",
        18.75: "十八块七毛五|18.75元|十八元七角五分",
        6.5: "六块五|六块半",
        0.4: "四毛|四毛钱",
        2300: "两千三百元|两千三|2300块",
        None: "块钱|几块钱|三四块",
    },
}


@pytest.mark.parametrize("language", SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(language):
    assert find_misparses(SURFACE_FORMS[language], "money", language) == []


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "nine dollars", "USD"),
        ("en", "£9", "GBP"),
        ("en", "nine quid", "GBP"),
        ("en", "9 euros", "EUR"),
        ("en", "nine yen", "JPY"),
        ("en", "nine canadian dollars", "CAD"),
        ("en", "nine", None),
        ("en-AU", "nine dollars", "AUD"),
        ("en-GB", "nine dollars", "USD"),
        ("en-GB", "nine", None),
        ("es", "nueve euros", "EUR"),
        ("es", "nueve dólares", "USD"),
        ("es", "nueve pesos", None),
        ("es-MX", "nueve pesos", "MXN"),
        ("es-AR", "$9", "ARS"),
        ("fr", "9 €", "EUR"),
        ("fr", "neuf francs suisses", "CHF"),
        ("fr-CA", "neuf dollars", "CAD"),
        ("zh", "九块", "CNY"),
        ("zh", "九美元", "USD"),
        ("zh", "9欧元", "EUR"),
        ("zh-TW", "九塊", "TWD"),
    ],
)
def test_the_unit_is_the_spoken_currency_in_the_region(language, text, expected):
    parse = parse_text(text, "money", language)
    assert (parse.value, parse.unit) == (9, expected)


def test_a_range_chooses_whether_two_numbers_are_units_and_cents():
    assert parse_value("fourteen ninety five", "money", "en", max=100) == 14.95
    assert parse_value("fourteen ninety five", "money", "en", min=100) == 1495


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("2,400 pesos", "es-MX", 2400),
        ("$1,234.50", "es-MX", 1234.5),
        ("18,75 pesos", "es-MX", 18.75),
        ("2.400 euros", "es-ES", 2400),
        ("2,400 euros", "es-ES", None),
        ("2,400 pesos", "es", None),
        ("2.400 dollars", "en", None),
    ],
)
def test_region_decides_the_separators_and_three_decimals_have_no_value(text, language, expected):
    assert parse_value(text, "money", language) == expected
