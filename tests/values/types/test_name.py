"""Personal names, said or spelled."""

import pytest

from tests.values.surface_forms import find_misparses

SURFACE_FORMS = {
    "en": {
        "Hartley": "hartley|Hartley.|h a r t l e y|H-A-R-T-L-E-Y|Hartly, H A R T L E Y",
        "Webb": "w e double b|w as in water e b as in boy b as in boy",
        "Nora Kerr": "nora kerr|Nora Carr, K E R R|nora k e r r",
        "Oscar Lind": "oscar lind",
        "O'Dwyer": "O'Dwyer|o apostrophe d w y e r",
        "Lloyd-Price": "Lloyd-Price|lloyd hyphen price",
        None: "42|...",
    },
    "es": {
        "Vega": "vega|v e g a|uve e ge a|Bega, v de valencia e g a",
        "Inés Roldán": "inés roldán|Inés Roldán, r o l d a n",
        "Juan de la Torre": "Juan de la Torre",
    },
    "fr": {
        "Perrot": "perrot|p e deux r o t|Perreau, p e r r o t|p comme pierre e r r o t",
        "Anne-Laure Giraud": "anne-laure giraud|anne trait d'union laure giraud",
    },
    "zh": {"周晓梅": "周晓梅|周 晓 梅|周小梅，拂晓的晓", None: "123"},
}


@pytest.mark.parametrize("language", SURFACE_FORMS)
def test_surface_forms_parse_to_their_values(language):
    assert find_misparses(SURFACE_FORMS[language], "name", language) == []
