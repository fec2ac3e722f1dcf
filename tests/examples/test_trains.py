"""Tests of the train domains on held-out sentences. All labels are model-written."""

from pathlib import Path

import pytest

import slu_stream
from slu_stream.formats.domain_file import read_domain
from tests.support import example_models

TRAINS = Path(__file__).parents[2] / "examples" / "trains"
TABLE_1 = "hola buenos días quería saber los horarios de trenes para ir a Madrid"
WEDNESDAY = {"now": "2027-01-06T09:00:00+01:00"}

HELD_OUT = {
    "en": {
        "good evening can you tell me the train times to burgos": "timetable(destination=Burgos)",
        "when is the next train from seville to malaga": "timetable(origin=Sevilla, destination=Málaga)",
        "are there trains on monday afternoon": "timetable(date=2027-01-11, period=afternoon)",
        "what time does it arrive in bilbao": "arrival(destination=Bilbao)",
        "how much is a ticket to leon": "price(destination=León, class=second)",
        "what's the fare in business class for a return": "price(class=first, trip=return)",
        "how much does a single to murcia cost": "price(destination=Murcia, class=second, trip=single)",
        "yes how much is it": "affirm() price(class=second)",
        "how long does the ave take": "duration(train=AVE)",
        "what type of train is it": "train_type()",
        "can i bring my bike": "services(service=bicycles)",
        "i'd like to book a ticket to granada for sunday": "book(destination=Granada, date=2027-01-10)",
        "to toledo from cadiz": "inform(origin=Cádiz, destination=Toledo)",
        "to madrid from barcelona": "inform(origin=Barcelona, destination=Madrid)",
        "no from santander": "deny() inform(origin=Santander)",
        "on tuesday evening": "inform(date=2027-01-12, period=evening)",
        "after six": "inform(relation=after, time=06:00)",
        "yeah that's right": "affirm()",
        "nope thanks": "deny()",
        "thanks bye": "goodbye()",
    },
    "es": {
        "buenas noches me puede decir los horarios a burgos": "timetable(destination=Burgos)",
        "cuándo sale el próximo tren de sevilla a málaga": "timetable(origin=Sevilla, destination=Málaga)",
        "hay trenes mañana por la mañana": "timetable(date=2027-01-07, period=morning)",
        "a qué hora llega a bilbao": "arrival(destination=Bilbao)",
        "cuánto cuesta un billete a león": "price(destination=León, class=second)",
        "cuál es el precio en preferente ida y vuelta": "price(class=first, trip=return)",
        "sí cuánto cuesta": "affirm() price(class=second)",
        "cuánto tarda el ave": "duration(train=AVE)",
        "de qué tipo es el tren": "train_type()",
        "puedo llevar mi perro": "services(service=pets)",
        "quiero reservar un billete a granada para el domingo": "book(destination=Granada, date=2027-01-10)",
        "a toledo desde cádiz": "inform(origin=Cádiz, destination=Toledo)",
        "a madrid desde barcelona": "inform(origin=Barcelona, destination=Madrid)",
        "no desde santander": "deny() inform(origin=Santander)",
        "el martes por la noche": "inform(date=2027-01-12, period=night)",
        "después de las seis": "inform(relation=after, time=06:00)",
        "sí eso es": "affirm()",
        "no no gracias": "deny()",
        "gracias hasta luego": "goodbye()",
    },
}
LEXICON_ONLY = ["Ciudad Real", "Cuenca", "Segovia", "Tarragona", "Vigo"]


@pytest.fixture(scope="module")
def domains():
    return {language: read_domain(TRAINS / f"{language}.yaml") for language in HELD_OUT}


@pytest.fixture(scope="module")
def models(trains_model):
    return {"en": trains_model, "es": example_models.get_spanish_trains_model()}


def format_frames(result):
    return " ".join(
        f"{frame.intent}({', '.join(f'{slot.name}={slot.value}' for slot in frame.slots)})"
        for frame in result.frames
    )


def collect_schema_names(domain):
    frames = [frame for example in domain.examples for frame in example.frames]
    return {
        "intents": {frame.intent for frame in frames},
        "slots": {slot.name for frame in frames for slot in frame.slots},
        "concepts": {segment.concept for example in domain.examples for segment in example.segments},
        "values": {(name, entry.value) for name, entries in domain.lexicons.items() for entry in entries},
    }


def test_table_1_of_calvo_et_al_is_reproduced(models):
    result = slu_stream.train(domain=TRAINS / "es.yaml", decoder="concepts").parse(TABLE_1)
    assert [(result.text[segment.start : segment.end], segment.concept) for segment in result.segments] == [
        ("hola buenos días", "courtesy"),
        ("quería saber", "query"),
        ("los horarios de trenes para ir", "timetable"),
        ("a Madrid", "destination_city"),
    ]
    assert (
        format_frames(result) == format_frames(models["es"].parse(TABLE_1)) == "timetable(destination=Madrid)"
    )


@pytest.mark.parametrize(
    ("language", "sentence"),
    [(language, sentence) for language in HELD_OUT for sentence in HELD_OUT[language]],
)
def test_held_out_sentence_is_parsed_correctly(models, language, sentence):
    assert format_frames(models[language].parse(sentence, WEDNESDAY)) == HELD_OUT[language][sentence]


@pytest.mark.parametrize("city", LEXICON_ONLY)
@pytest.mark.parametrize(("language", "prefix"), [("en", "train times to"), ("es", "horarios de trenes a")])
def test_a_city_is_learnt_from_the_lexicon_alone(models, domains, language, prefix, city):
    assert not any(city.lower() in example.text for example in domains[language].examples)
    assert (
        format_frames(models[language].parse(f"{prefix} {city.lower()}")) == f"timetable(destination={city})"
    )


@pytest.mark.parametrize("language", HELD_OUT)
def test_held_out_sentences_occur_in_no_example(domains, language):
    training_texts = {example.text for example in domains[language].examples}
    assert not training_texts & {TABLE_1.lower(), *HELD_OUT[language]}


def test_both_languages_share_schema_names_and_rules(domains):
    assert collect_schema_names(domains["en"]) == collect_schema_names(domains["es"])
    assert domains["en"].rules == domains["es"].rules
