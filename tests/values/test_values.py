"""Parsing of the basic forms of numbers, ordinals, times, dates and durations in each language."""

import datetime

import pytest

from slu_stream.values import get_value_parser
from slu_stream.values.spec import ValueSpec
from tests.values.surface_forms import find_misparses, parse_value

# The surface forms of each value, separated by `|`. Those under None must not parse.
SURFACE_FORMS = {
    ("number", "en"): {
        1: "one|1|One.",
        105: "a hundred and five|one hundred five|about 105",
        1000: "1,000|a thousand",
        -5: "minus five|-5|−5|negative 5",
        2.5: "2.5|two point five|two and a half",
        0.05: ".05|point oh five|zero point zero five",
        1_100_000: "1.1 million|one point one million|1,100,000",
        5: "5%",
        None: "5 6|2,5|1,00|10²|and|a|third|five apples|1.2.3|6:35|5-6|1234567890123456",
    },
    ("number", "es"): {
        21: "veintiuno|veintiún|VEINTIUNA|veintiun",
        1000: "1.000|mil|1 000",
        2.5: "2,5|2.5|dos coma cinco|dos y medio",
        -35: "menos treinta y cinco",
        None: "treinta y|dos y tres|seis treinta y cinco",
    },
    ("number", "fr"): {
        90: "quatre-vingt-dix|nonante",
        71: "soixante et onze",
        0: "zéro|zero",
        1000: "1\u202f000",
    },
    ("number", "zh"): {
        2: "两|二|２|两个",
        105: "一百零五|一 百 零 五|幺零五",
        250: "两百五|二百五十",
        15000: "一万五|1.5万|一点五万",
        3.14: "三点一四",
        -5: "负五|零下五",
        None: "三四|十十|三四十|百百|二十三四|万万|几",
    },
    ("ordinal", "en"): {
        3: "3rd|the third one",
        21: "twenty first|21ST",
        101: "a hundred and first",
        None: "three|3",
    },
    ("ordinal", "es"): {3: "tercera|el tercer|3.º|3ª", 13: "decimotercero|décimo tercero", 11: "undécima"},
    ("ordinal", "fr"): {1: "première|1er|1ère", 2: "second|deuxième|2e", 21: "vingt et unième"},
    ("ordinal", "zh"): {3: "第三个|第3|第三首", None: "三个|第零"},
    ("time", "en"): {
        "06:35": "6:35|six thirty five|6 35|at about 6.35|twenty five to seven|six thirty-five AM",
        "18:35": "6:35 p.m.|6:35PM|635 pm|18:35|eighteen thirty five",
        "17:00": "five p. m.|5 o'clock in the afternoon|seventeen hundred hours",
        "06:45": "quarter to seven",
        "06:05": "six oh five|6:05|five past six",
        "18:30": "half past six in the evening",
        "12:00": "noon|12 pm|twelve",
        "00:00": "midnight|12 am|twelve at night|24:00",
        "12:45": "quarter to one|quarter to one pm",
        "23:45": "quarter to midnight|quarter to twelve at night",
        "11:45": "quarter to twelve in the morning|quarter to noon",
        "02:00": "two at night",
        None: "25:00|6:60|6:5|15 am|evening|before six|ten hours|10-11|quarter to twelve pm|six tomorrow",
    },
    ("time", "es"): {
        "06:35": "seis treinta y cinco|a las seis y treinta y cinco",
        "06:45": "las siete menos cuarto|cuarto para las siete",
        "13:30": "la una y media de la tarde",
        "12:00": "mediodía|doce de la mañana",
        "20:05": "las veinte y cinco",
        "10:06": "diez y seis",
    },
    ("time", "fr"): {
        "06:35": "six heures trente-cinq|sept heures moins vingt-cinq",
        "18:35": "18h35|18 h 35|dix-huit heures trente-cinq|six heures trente-cinq du soir",
        "12:30": "midi et demi",
        "21:00": "vingt et une heures",
        "13:05": "une heure cinq|1h05",
        "01:05": "une heure cinq du matin|01h05",
    },
    ("time", "zh"): {
        "06:35": "六点三十五|6点35分|六 点 三 十 五|6：35",
        "15:30": "下午三点半",
        "14:15": "两点一刻",
        "02:15": "凌晨两点一刻",
        "07:55": "差五分八点|八点差五分",
        "00:05": "晚上十二点零五分|零点五分",
        None: "三四点钟|二十五点|上午十五点",
    },
    ("date", "en"): {
        "2027-01-06": "today|wednesday|this wednesday|january sixth",
        "2027-01-07": "tomorrow|Tomorrow's|tomorrow, thursday",
        "2027-01-08": "the day after tomorrow|on friday|next friday|the 8th",
        "2027-01-09": "in three days|3 days from now",
        "2027-01-13": "next wednesday|in a week",
        "2027-01-15": "friday next week",
        "2026-12-30": "last wednesday|a week ago",
        "2027-03-03": "march third|the 3rd of march 2027|March 3, 2027|march third twenty twenty seven",
        "2027-03-20": "march twenty two thousand twenty seven|3/20|20/3/2027|2027-03-20",
        "2028-01-05": "january fifth",
        "2028-02-29": "february 29th",
        None: "february 30|february 29 2027|3/4/2027|march|next week|monday march third|march 2027|mondays",
    },
    ("date", "es"): {
        "2027-01-08": "pasado mañana|el viernes que viene",
        "2027-03-01": "el primero de marzo|uno de marzo de dos mil veintisiete|1/3/2027",
        "2027-01-11": "lunes de la semana que viene",
        None: "por la mañana|31 de abril",
    },
    ("date", "fr"): {
        "2027-01-08": "après-demain|vendredi prochain",
        "2027-08-01": "le 1er août|premier aout",
    },
    ("date", "zh"): {
        "2027-01-15": "下周五|下个星期五",
        "2027-01-04": "这周一|前天",
        "2027-03-03": "三月三号|二零二七年三月三日|二〇二七年3月3日",
        "2027-01-09": "三天后|周六",
        None: "下周|二月三十号",
    },
    ("duration", "en"): {
        5400: "an hour and a half|one and a half hours|1.5 hours|for 90 minutes|1 hour and 30 minutes|1h30",
        90: "90 seconds|a minute and a half|one minute thirty",
        20: "twenty second",
        900: "a quarter of an hour",
        360: "0.1 hours",
        0.5: "half a second",
        None: "five|minutes|two months|-5 minutes|a few minutes|five or six minutes",
    },
    ("duration", "es"): {
        1800: "media hora",
        5400: "hora y media|una hora y treinta",
        1260: "veintiún minutos",
    },
    ("duration", "fr"): {900: "un quart d'heure|un quart d’heure", 5400: "une heure et demie|1h30"},
    ("duration", "zh"): {
        5400: "一个半小时|1.5小时|九十分钟",
        3900: "一小时零五分",
        None: "八点二十分|三四天",
    },
}


@pytest.mark.parametrize(("type_name", "language"), SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(type_name, language):
    assert find_misparses(SURFACE_FORMS[type_name, language], type_name, language) == []


@pytest.mark.parametrize(
    ("text", "today", "expected"),
    [
        ("the 31st", datetime.date(2027, 2, 1), "2027-03-31"),
        ("in a month", datetime.date(2027, 1, 31), None),
        ("in two months", datetime.date(2027, 11, 30), "2028-01-30"),
        ("monday next week", datetime.date(2027, 1, 10), "2027-01-11"),
        ("tomorrow", datetime.date.max, None),
        ("last friday", datetime.date.min, None),
    ],
)
def test_relative_dates_across_calendar_boundaries(text, today, expected):
    assert parse_value(text, "date", "en", datetime.datetime.combine(today, datetime.time())) == expected


def test_a_regional_tag_has_a_parser_and_an_unsupported_language_has_none():
    assert parse_value("两", "number", "zh-CN") == 2
    assert get_value_parser(ValueSpec("number"), "de") is None


def test_an_unknown_type_raises_an_error_that_names_it():
    with pytest.raises(ValueError, match="'colour'"):
        get_value_parser(ValueSpec("colour"), "en")
