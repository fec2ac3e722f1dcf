"""Past dates, two-digit years, offsets from a day, and the nth weekday of a month."""

import datetime

import pytest

from tests.values.surface_forms import find_misparses, parse_value

SURFACE_FORMS = {
    "en": {
        "2027-01-04": "the day before yesterday|last monday|two days ago",
        "1987-06-14": "june 14th 87|the fourteenth of june eighty seven|june 14 '87|14/6/87",
        "2004-06-14": "june fourteenth oh four|6/14/04",
        "2027-01-14": "a week from tomorrow|a week after tomorrow",
        "2027-01-22": "two weeks from friday",
        "2027-04-09": "three days before april 12th",
        "2027-04-13": "the second tuesday of april|the 2nd tuesday in april|the day after april 12",
        "2027-04-30": "the last friday of april|the last day of april",
        "2027-02-01": "the first monday of next month",
        None: "the fifth monday of february 2027",
    },
    "es": {
        "2027-01-04": "anteayer|el lunes pasado|hace dos días",
        "1987-06-14": "el catorce de junio del ochenta y siete|14 de junio del 87|14/6/87",
        "2027-01-22": "dos semanas después del viernes",
        "2027-04-09": "tres días antes del 12 de abril",
        "2027-04-13": "el segundo martes de abril",
        "2027-04-30": "el último viernes de abril|el último día de abril",
        "2027-02-01": "el primer lunes del mes que viene",
    },
    "fr": {
        "2027-01-04": "avant-hier|lundi dernier|il y a deux jours",
        "1987-06-14": "le quatorze juin quatre-vingt-sept|14 juin 87|14/06/87",
        "2027-01-15": "vendredi en huit",
        "2027-01-22": "deux semaines après vendredi",
        "2027-04-09": "trois jours avant le 12 avril",
        "2027-04-13": "le deuxième mardi d'avril|le lendemain du 12 avril",
        "2027-04-30": "le dernier vendredi d'avril|le dernier jour d'avril",
        "2027-02-01": "le premier lundi du mois prochain",
    },
    "zh": {
        "2027-01-04": "两天前|兩天前",
        "2026-12-28": "上周一|上週一|上個禮拜一",
        "1987-06-14": "八七年六月十四号|87年6月14日|八七年六月十四號",
        "2027-01-08": "後天",
        "2027-04-09": "四月十二号的前三天|4月12号三天前",
        "2027-04-13": "四月的第二个星期二|4月第2个周二",
        "2027-04-30": "四月最后一个星期五|四月的最后一天",
        "2027-02-01": "下个月的第一个周一",
    },
}


@pytest.mark.parametrize("language", SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(language):
    assert find_misparses(SURFACE_FORMS[language], "date", language) == []


def test_a_weekday_of_this_month_may_precede_today():
    now = datetime.datetime(2029, 8, 25)
    assert parse_value("fourth wednesday of this month", "date", "en", now) == "2029-08-22"
