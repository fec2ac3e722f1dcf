"""The Spanish train domain, ported to French. All labels are model-written."""

from pathlib import Path

import pytest

from slu_stream.formats.domain_file import read_domain
from slu_stream.training.porting.parallel import read_parallel_file
from tests.support import example_models
from tests.support.corpora import get_slots_by_intent
from tests.support.translation_cache import translation_cache  # noqa: F401

TRAINS = Path(__file__).parents[2] / "examples" / "trains"
WEDNESDAY = {"now": "2027-01-06T09:00:00+01:00"}
CALVO_SENTENCE = "le prix du billet de train de six heures trente-cinq"

HELD_OUT = {
    "bonjour je voudrais les horaires des trains pour Madrid": {"timetable": {"destination": "Madrid"}},
    "combien coûte un billet pour séville": {"price": {"destination": "Sevilla", "class": "second"}},
    "à quelle heure arrive le train à bilbao": {"arrival": {"destination": "Bilbao"}},
    "je voudrais réserver deux billets pour barcelone demain": {
        "book": {"destination": "Barcelona", "date": "2027-01-07", "passengers": 2}
    },
    "de valence à saragosse": {"inform": {"origin": "Valencia", "destination": "Zaragoza"}},
    "un aller-retour en première classe": {"inform": {"class": "first", "trip": "return"}},
    "est-ce que je peux prendre mon vélo": {"services": {"service": "bicycles"}},
    "combien de temps dure le voyage": {"duration": {}},
    "à madrid non pardon à tolède": {"inform": {"destination": "Toledo"}},
    "les horaires pour Tarragona": {"timetable": {"destination": "Tarragona"}},
    "le trois mars le matin": {"inform": {"date": "2027-03-03", "period": "morning"}},
    "à sept heures et quart": {"inform": {"time": "07:15"}},
    "avant vingt et une heures": {"inform": {"relation": "before", "time": "21:00"}},
}


@pytest.fixture(scope="module")
def model():
    return example_models.get_french_trains_model()


def test_sentence_of_calvo_et_al_parses_as_price(model):
    result = model.parse(CALVO_SENTENCE)
    assert get_slots_by_intent(result) == {"price": {"time": "06:35", "class": "second"}}
    time = result.frames[0].slots[0]
    assert result.text == CALVO_SENTENCE
    assert time.text == CALVO_SENTENCE[time.start : time.end] == "six heures trente-cinq"


@pytest.mark.parametrize("sentence", HELD_OUT)
def test_held_out_french_sentence_is_parsed_correctly(model, sentence):
    assert get_slots_by_intent(model.parse(sentence, WEDNESDAY)) == HELD_OUT[sentence]


def test_parallel_file_translates_examples_and_contains_no_test_sentence():
    spanish, french = map(set, zip(*read_parallel_file(TRAINS / "fr.tsv")))
    assert spanish <= {example.text for example in read_domain(TRAINS / "es.yaml").examples}
    assert not french & {sentence.lower() for sentence in [CALVO_SENTENCE, *HELD_OUT]}
