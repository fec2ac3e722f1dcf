"""Dates with a time."""

import pytest

from tests.values.surface_forms import find_misparses

SURFACE_FORMS = {
    "en": {
        "2027-01-07T16:20": "tomorrow at 4:20 pm|4:20 pm tomorrow|tomorrow afternoon at four twenty",
        "2027-01-06T21:00": "tonight at nine|nine tonight|9 pm|this evening at 9",
        "2027-01-07T01:00": "tonight at one",
        "2027-01-07T06:00": "6 am|tomorrow morning at six",
        "2027-02-09T12:00": "february ninth at noon|noon on the 9th of february",
        "2027-01-06T09:40": "in forty minutes|40 minutes from now",
        "2027-01-06T07:00": "two hours ago",
        None: "tomorrow|february 30 at noon|tomorrow at 25:00",
    },
    "es": {
        "2027-01-07T16:20": "mañana a las cuatro y veinte de la tarde|mañana por la tarde a las 4:20",
        "2027-01-06T21:00": "esta noche a las nueve|a las 21:00",
        "2027-01-07T06:00": "mañana a las seis de la mañana|a las seis de la mañana",
        "2027-02-09T12:00": "el nueve de febrero a mediodía",
        "2027-01-06T09:40": "dentro de cuarenta minutos|en 40 minutos",
        None: "mañana|el 30 de febrero a mediodía",
    },
    "fr": {
        "2027-01-07T16:20": "demain à 16h20|seize heures vingt demain"
        "|demain après-midi à quatre heures vingt",
        "2027-01-06T21:00": "ce soir à neuf heures|21h",
        "2027-01-07T06:00": "demain matin à six heures",
        "2027-02-09T12:00": "le neuf février à midi",
        "2027-01-06T09:40": "dans quarante minutes",
        None: "demain|le 30 février à midi",
    },
    "zh": {
        "2027-01-07T16:20": "明天下午四点二十|明天16:20",
        "2027-01-06T21:00": "今晚九点|晚上9点",
        "2027-01-07T06:00": "明早六点|明天早上6点",
        "2027-02-09T12:00": "二月九号中午十二点",
        "2027-01-06T09:40": "四十分钟后|40分钟以后",
        None: "明天|二月三十号中午十二点",
    },
}


@pytest.mark.parametrize("language", SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(language):
    assert find_misparses(SURFACE_FORMS[language], "datetime", language) == []
