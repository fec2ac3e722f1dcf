"""Email addresses, written or said."""

import pytest

from tests.values.surface_forms import find_misparses

SURFACE_FORMS = {
    "en": {
        "nora.kerr@example.org": "Nora.Kerr@example.org|nora dot kerr at example dot org"
        "|nora.kerr at example.org",
        "tk_84@example.com": "t k underscore eighty four at example dot com|tk_84@example.com.",
        "mike-b@mail.example.net": "mike dash b at mail dot example dot net",
        "one.dot@example.com": "one.dot@example.com",
        None: "nora at example|nora dot kerr|at example dot com|a at b at example dot com",
    },
    "es": {
        "ines.roldan@example.es": "inés punto roldán arroba example punto es|ines.roldan arroba example.es",
        "tk_84@example.com": "te ka guion bajo ochenta y cuatro arroba example punto com",
        None: "inés arroba example",
    },
    "fr": {
        "luc.giraud@example.fr": "luc point giraud arobase example point fr|luc.giraud arobase example.fr",
        "tk_84@example.com": "t k tiret du bas quatre-vingt-quatre arobase example point com",
        "anne-laure@example.fr": "anne tiret laure arobase example point f r",
        None: "luc arobase example",
    },
    "zh": {
        "zhou84@example.cn": "zhou八四艾特example点cn|zhou84 at example 点 cn|zhou84@example.cn",
        "t_k@example.com": "t下划线k艾特example点com",
        None: "zhou艾特example",
    },
}


@pytest.mark.parametrize("language", SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(language):
    assert find_misparses(SURFACE_FORMS[language], "email", language) == []
