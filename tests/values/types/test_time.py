"""Parts of the day, times without a separator, and hours with no am or pm."""

import pytest

from tests.values.surface_forms import find_misparses, parse_text

SURFACE_FORMS = {
    "en": {
        "08:15": "815|815 am|0815|oh eight fifteen",
        "21:45": "945 pm|2145|945 in the evening|nine forty five at night",
        "04:00": "four in the morning|04:00",
        "14:00": "two in the afternoon|two",
        None: "875|2560",
    },
    "es": {
        "08:15": "815|las 815 de la mañana",
        "21:45": "las 945 de la noche|2145|las diez menos cuarto de la noche",
        "04:00": "las cuatro de la madrugada",
        "14:00": "las dos de la tarde|las dos del mediodía|las dos",
    },
    "fr": {
        "08:15": "815|huit heures et quart du matin",
        "21:45": "2145|dix heures moins le quart du soir",
        "04:00": "quatre heures du matin|04h00",
        "14:00": "deux heures de l'après-midi",
    },
    "zh": {
        "08:15": "815|早上815|早上八點一刻",
        "21:45": "晚上九点四十五|晚上945|晚上九點三刻",
        "04:00": "凌晨四点",
        "13:00": "中午一点",
        "14:00": "下午兩點|两点",
    },
}


@pytest.mark.parametrize("language", SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(language):
    assert find_misparses(SURFACE_FORMS[language], "time", language) == []


@pytest.mark.parametrize(
    ("language", "template"), [("en", "{}:30"), ("es", "{}:30"), ("fr", "{}h30"), ("zh", "{}点半")]
)
def test_a_bare_hour_gets_the_likelier_half_of_the_day_and_a_lower_confidence(language, template):
    parses = [parse_text(template.format(hour), "time", language) for hour in range(1, 13)]
    assert [int(parse.value[:2]) for parse in parses] == [13, 14, 15, 16, 17, 6, 7, 8, 9, 10, 11, 12]
    assert [parse for parse in parses if not 0.5 < parse.confidence < 0.9] == []


@pytest.mark.parametrize(
    ("language", "text"), [("en", "3:30 pm"), ("es", "15:30"), ("fr", "15h30"), ("zh", "下午三点半")]
)
def test_a_stated_half_of_the_day_has_full_confidence(language, text):
    parse = parse_text(text, "time", language)
    assert (parse.value, parse.confidence) == ("15:30", 1)
