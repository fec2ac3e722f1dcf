"""Strings of digits, as callers group them."""

import pytest

from tests.values.surface_forms import find_misparses

SURFACE_FORMS = {
    "en": {
        "0381": "oh three eight one|zero 3 8 1|0381|03 81|0-3-8-1",
        "7729": "double seven two nine|double 7 29|seventy seven twenty nine",
        "6663": "triple six three",
        "8004": "eight hundred four|800 4",
        "4613": "forty six thirteen|46 thirteen",
        "2125550148": "(212) 555-0148|212.555.0148|two one two, five five five, oh one four eight",
        "9245": "nine to four five|nine two for five",
        None: "banana|oh well|5 banana 6",
    },
    "es": {
        "0381": "cero tres ocho uno|cero tres ochenta y uno|03 81",
        "7729": "doble siete dos nueve|setenta y siete veintinueve",
        "612345": "seiscientos doce, trescientos cuarenta y cinco|612 345|seis doce treinta y cuatro cinco",
        None: "plátano|5 plátano 6",
    },
    "fr": {
        "0381": "zéro trois huit un|zéro trois quatre-vingt-un|03.81",
        "7729": "deux fois sept deux neuf|double sept vingt-neuf|soixante-dix-sept vingt-neuf",
        "0671924015": "zéro six soixante et onze quatre-vingt-douze quarante, quinze|06 71 92 40 15",
        None: "banane|5 banane 6",
    },
    "zh": {
        "0381": "零三八一|零三八幺|〇三八一|03 81|０３８１",
        "6663": "三个六三",
        "13900271186": "幺三九零零二七幺幺八六|139 0027 1186|139零零27幺幺86",
        None: "香蕉|五香蕉六",
    },
}


@pytest.mark.parametrize("language", SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(language):
    assert find_misparses(SURFACE_FORMS[language], "digits", language) == []
