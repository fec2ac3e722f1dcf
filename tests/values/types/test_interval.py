"""Ranges of times and dates, and named periods."""

import pytest

from tests.values.surface_forms import find_misparses

SURFACE_FORMS = {
    "en": {
        "14:00/17:00": "from two to five pm|between 2 and 5 pm|2-5 pm|2 pm until five",
        "11:00/13:00": "from eleven to one pm|between 11 and 1",
        "08:00/10:00": "from eight to ten in the morning",
        "22:00/06:00": "from 10 pm to 6 am",
        "2027-04-12/2027-04-16": "from april 12th to the 16th|april 12 to 16|the 12th to the 16th of april",
        "2027-12-28/2028-01-09": "from december 28 to january 9",
        "2027-01-08/2027-01-11": "from friday to monday",
        "2027-01-11/2027-01-17": "next week",
        "2027-01-09/2027-01-10": "this weekend",
        "2026-12-01/2026-12-31": "last month",
        "2027-01-07T14:00/2027-01-07T17:00": "tomorrow from two to five pm",
        None: "from two to|between friday and banana",
    },
    "es": {
        "14:00/17:00": "de dos a cinco de la tarde|entre las 2 y las 5 de la tarde|de 14:00 a 17:00",
        "20:00/22:00": "de ocho a diez de la noche",
        "2027-04-12/2027-04-16": "del doce al dieciséis de abril|desde el 12 de abril hasta el 16",
        "2027-01-11/2027-01-17": "la semana que viene|la próxima semana",
        "2027-01-09/2027-01-10": "este fin de semana",
        "2026-12-01/2026-12-31": "el mes pasado",
        "2027-01-07T14:00/2027-01-07T17:00": "mañana de dos a cinco de la tarde",
    },
    "fr": {
        "14:00/17:00": "de 14h à 17h|entre deux et cinq heures de l'après-midi|de quatorze à dix-sept heures",
        "20:00/22:00": "de huit heures à dix heures du soir",
        "2027-04-12/2027-04-16": "du douze au seize avril|du 12 avril au 16",
        "2027-01-11/2027-01-17": "la semaine prochaine",
        "2027-01-09/2027-01-10": "ce week-end",
        "2026-12-01/2026-12-31": "le mois dernier",
        "2027-01-07T14:00/2027-01-07T17:00": "demain de 14h à 17h",
    },
    "zh": {
        "14:00/17:00": "下午两点到五点|从下午2点到5点|下午两点到五点之间|下午两到五点",
        "20:00/22:00": "晚上八点到十点",
        "2027-04-12/2027-04-16": "四月十二号到十六号|4月12日至16日",
        "2027-01-11/2027-01-17": "下周|下个星期",
        "2027-01-09/2027-01-10": "这个周末",
        "2026-12-01/2026-12-31": "上个月",
        "2027-01-07T14:00/2027-01-07T17:00": "明天下午两点到五点",
    },
}


@pytest.mark.parametrize("language", SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(language):
    assert find_misparses(SURFACE_FORMS[language], "interval", language) == []
