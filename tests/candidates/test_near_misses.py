"""A near miss yields no frames although no example shows one, and a polite request is still confident."""

import pytest

from slu_stream.evaluation.actions import DEFAULT_THRESHOLD
from tests.values.call_models import get_call_model

NEAR_MISSES = {
    "question": {
        "en": ["is the kitchen light on", "why is the radio off", "who turned on the fan"],
        "es": ["está encendida la luz de la cocina", "por qué se apaga la radio"],
        "fr": ["est-ce que la lumière de la cuisine est allumée", "pourquoi tu coupes la radio"],
        "zh": ["厨房的灯开着吗", "为什么关掉收音机"],
    },
    "report": {
        "en": ["my son turns the radio on", "the fan won't switch off"],
        "es": ["mi hijo siempre enciende la radio", "la luz se apaga sola"],
        "fr": ["mon fils allume la radio", "la lumière s'allume toute seule"],
        "zh": ["他总是打开电视", "风扇关不掉"],
    },
    "past": {
        "en": ["i switched off the bedroom lamp", "we called Anna yesterday"],
        "es": ["ayer apagué la luz del salón", "ya llamé a Ana"],
        "fr": ["j'ai allumé la lampe du salon", "hier on a appelé Anne"],
        "zh": ["我已经关掉卧室的灯了", "昨天给小明打过电话"],
    },
    "condition": {
        "en": ["turn on the fan if it gets hot", "when i get home, switch on the lights"],
        "es": ["enciende el ventilador si hace calor", "cuando llegue a casa, enciende la luz"],
        "fr": ["allume le ventilateur s'il fait chaud", "quand je rentre, allume la lumière"],
        "zh": ["如果太热就打开风扇", "我到家的时候打开灯"],
    },
    "how_to": {
        "en": ["how do i turn off the radio", "show me how to set a timer for ten minutes"],
        "es": ["cómo puedo apagar la radio"],
        "fr": ["comment faire pour éteindre la radio"],
        "zh": ["怎么关掉收音机"],
    },
    "cancellation": {
        "en": ["cancel the timer for ten minutes", "delete my alarm for seven am"],
        "es": ["cancela el temporizador de diez minutos"],
        "fr": ["annule le minuteur de dix minutes"],
        "zh": ["取消十分钟的计时器"],
    },
    "deferral": {
        "en": ["turn off the radio in ten minutes", "switch on the fan tomorrow", "call Anna later"],
        "es": ["apaga la radio en diez minutos", "llama a Ana más tarde"],
        "fr": ["éteins la radio dans dix minutes", "appelle Anne demain"],
        "zh": ["十分钟以后关掉收音机", "明天给小明打电话"],
    },
    "exception": {
        "en": ["turn off everything except the fan", "switch off the lights apart from the kitchen"],
        "es": ["apaga todo menos el ventilador"],
        "fr": ["éteins tout sauf le ventilateur"],
        "zh": ["除了风扇都关掉"],
    },
    "relative_change": {
        "en": ["set the heating two degrees warmer", "raise the temperature by three degrees"],
        "es": ["pon la calefacción dos grados más", "sube la temperatura tres grados"],
        "fr": ["monte le chauffage de deux degrés"],
        "zh": ["把温度调高两度"],
    },
    "fragment": {
        "en": ["turn on the", "set a timer for", "switch off"],
        "es": ["enciende la", "pon un temporizador de"],
        "fr": ["allume la", "mets un minuteur de"],
        "zh": ["打开", "把温度调到"],
    },
}
UNLISTED_DEVICES = {
    "en": ["turn on the dishwasher", "switch off the kitchen oven"],
    "es": ["enciende el lavavajillas"],
    "fr": ["allume le four"],
    "zh": ["打开洗碗机"],
}
REQUESTS = {
    "en": [
        "could you turn on the kitchen light",
        "would you mind turning on the kitchen light",
        "i was wondering if you could switch on the kitchen light, thanks",
        "good morning, um, turn on the uh kitchen light please",
        "it's dark in here, turn on the kitchen light",
    ],
    "es": [
        "puedes encender la luz de la cocina",
        "te importaría encender la luz de la cocina",
        "buenos días, eh, enciende la luz de la cocina por favor",
    ],
    "fr": [
        "pourrais-tu allumer la lumière de la cuisine",
        "est-ce que tu peux allumer la lumière de la cuisine",
        "bonjour, euh, allume la lumière de la cuisine s'il te plaît",
    ],
    "zh": ["你能帮我打开厨房的灯吗", "麻烦把厨房的灯打开好吗", "你好，嗯，请打开厨房的灯，谢谢"],
}


def list_cases(texts_by_language):
    return [(language, text) for language, texts in texts_by_language.items() for text in texts]


@pytest.mark.parametrize(
    ("kind", "language", "text"),
    [(kind, *case) for kind, texts in NEAR_MISSES.items() for case in list_cases(texts)],
)
def test_near_miss_yields_no_frames(parse_frames, kind, language, text):
    assert parse_frames(language, text) == ""


@pytest.mark.parametrize(("language", "text"), list_cases(UNLISTED_DEVICES))
def test_unlisted_device_gets_no_value_and_is_not_confident(small_model, language, text):
    result = small_model(language).parse(text)
    for frame in result.frames:
        assert [slot.value for slot in frame.slots if slot.name == "device"] == [None]
        assert result.confidence < DEFAULT_THRESHOLD


@pytest.mark.parametrize(("language", "text"), list_cases(REQUESTS))
def test_polite_question_preamble_or_filler_is_confident(small_model, format_frames, language, text):
    result = small_model(language).parse(text)
    assert format_frames(result) == "turn_on device=light room=kitchen"
    assert result.confidence >= DEFAULT_THRESHOLD


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("what is the weather in Paris", "weather city=Paris"),
        ("wake me up tomorrow at seven am", "alarm day=2027-01-07 time=07:00"),
        ("set a timer for ten minutes", "timer length=600"),
    ],
)
def test_marker_is_allowed_where_the_examples_of_the_intent_have_its_kind(parse_frames, text, expected):
    assert parse_frames("en", text) == expected


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "shut off the radio", "turn_off device=radio"),
        ("en", "activate the fan", "turn_on device=fan"),
        ("en", "dial Anna", "call contact=Anna"),
        ("es", "desconecta la radio", "turn_off device=radio"),
        ("fr", "désactive la radio", "turn_off device=radio"),
        ("zh", "开启收音机", "turn_on device=radio"),
    ],
)
def test_synonym_of_a_verb_selects_its_intent(small_model, format_frames, language, text, expected):
    result = small_model(language).parse(text)
    assert (format_frames(result), result.text) == (expected, text)


def test_concept_decoder_has_the_same_constraints_and_confidence(format_frames):
    model = get_call_model("en")
    result = model.parse("could you invite Nora please")
    assert format_frames(result) == "invite guest=Nora"
    assert result.confidence >= DEFAULT_THRESHOLD
    for text in ("how do i invite Nora", "if it rains, invite Nora"):
        assert model.parse(text).frames == []
