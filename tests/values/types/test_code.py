"""Codes of letters and digits."""

import pytest

from tests.values.surface_forms import find_misparses, parse_value

SURFACE_FORMS = {
    "en": {
        "KT58": "KT58|kt 58|k t five eight|K-T-5-8|kilo tango fifty eight"
        "|k as in king t as in table five eight",
        "RR07": "double r oh seven|r r zero seven|r for romeo r for romeo 07",
        "B047": "b oh 47",
        "QJ339": "cue jay double three nine|Q J 3 39",
        None: "-|猫",
    },
    "es": {
        "KT58": "kt 58|ka te cinco ocho|k de kilo t de toledo cincuenta y ocho",
        "JM07": "jota eme cero siete|j de jaén m de madrid 07",
        "WY4": "uve doble i griega cuatro",
    },
    "fr": {
        "KT58": "kt 58|k t cinq huit|k comme kilo t comme thomas cinquante-huit",
        "RR07": "double r zéro sept",
        "WY4": "double v i grec quatre",
    },
    "zh": {"KT58": "KT58|k t 五八|KT五十八|ＫＴ５８", "G1207": "G幺二零七|g 1207"},
}


@pytest.mark.parametrize("language", SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(language):
    assert find_misparses(SURFACE_FORMS[language], "code", language) == []


@pytest.mark.parametrize(
    ("text", "pattern", "expected"),
    [
        ("m oh four", "[A-Z][0-9]{2}", "M04"),
        ("m oh four", "[A-Z]{2}[0-9]", "MO4"),
        ("x z three one six", "[A-Z]{2}-[0-9]{3}", "XZ-316"),
        ("x z dash 316", "[A-Z]{2}-[0-9]{3}", "XZ-316"),
        ("l s six two q t", "[A-Z]{2}[0-9] [0-9][A-Z]{2}", "LS6 2QT"),
        ("x three one six", "[A-Z]{2}-[0-9]{3}", None),
    ],
)
def test_the_pattern_chooses_the_characters_and_the_separators(text, pattern, expected):
    assert parse_value(text, "code", "en", pattern=pattern) == expected
