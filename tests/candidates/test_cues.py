"""Tests of negation, correction and coordination, none of which occur in the home domains' examples."""

import random
from pathlib import Path

import pytest

import slu_stream
from slu_stream.languages import get_language
from slu_stream.text.tokeniser import Tokeniser

LIGHT, RADIO, TIMER = "turn_on device=light", "turn_on device=radio", "timer length=300"
LIGHT_OFF = "turn_off device=light"
VALENCIA = "trains city=Valencia"

NEGATED = [
    ("en", "Don't turn on the light", ""),
    ("en", "please do not call Anna", ""),
    ("en", "i don't want you to set a timer for five minutes", ""),
    ("en", "don't turn on the light and the radio", ""),
    ("en", "don't turn on the light, turn on the radio", RADIO),
    ("en", "turn on the light but not the radio", LIGHT),
    ("en", "turn on the light and don't call Anna", LIGHT),
    ("en", "don't forget to turn on the light", LIGHT),
    ("en", "call Anna, never mind", ""),
    ("en", "call Anna, no, order a pizza", ""),
    ("en", "turn on the light not now", ""),
    ("es", "llama a Ana, olvídalo", ""),
    ("es", "trenes a Madrid, no a Valencia", ""),
    ("fr", "appelle Anne laisse tomber", ""),
    ("en", "don't turn the light and the radio off", ""),
    ("en", "don't turn on the light, or turn on the radio", ""),
    ("en", "don't call mum but turn on the radio", RADIO),
    ("en", "turn on the light actually don't", ""),
    ("en", "turn on the radio no wait don't turn on the radio", ""),
    ("es", "no enciendas la luz, ni enciendas la radio", ""),
    ("zh", "别把灯和收音机打开", ""),
    ("es", "No enciendas la luz", ""),
    ("es", "no llames a Ana", ""),
    ("es", "no quiero encender la luz", ""),
    ("es", "enciende la luz pero no la radio", LIGHT),
    ("es", "no olvides encender la luz", LIGHT),
    ("fr", "N'allume pas la lumière", ""),
    ("fr", "allume pas la lumière", ""),
    ("fr", "n'appelle pas Anne", ""),
    ("fr", "allume la lumière mais pas la radio", LIGHT),
    ("fr", "n'oublie pas d'allumer la lumière", LIGHT),
    ("zh", "不要打开灯", ""),
    ("zh", "别给妈妈打电话", ""),
    ("zh", "打开灯但是不要打开收音机", LIGHT),
    ("zh", "别忘了打开灯", LIGHT),
    ("plain", "don't turn on the light", ""),
    ("en", "don't call Anna call mum", "call contact=mum"),
    ("en", "don't turn on the light turn on the radio", RADIO),
    ("en", "don't call Anna or call mum", ""),
    ("en", "turn on the light but don't", ""),
    ("en", "Turn on the radio. Don't call Anna.", RADIO),
    ("en", "turn on the light and trains to Valencia, not Madrid", f"{LIGHT}; {VALENCIA}"),
    ("en", "turn on the light but not now", ""),
    ("en", "turn on the light not the radio and the fan", LIGHT),
    ("en", "turn on the light but not the radio and turn on the fan", f"{LIGHT}; turn_on device=fan"),
    ("zh", "灯打不开", ""),
    ("zh", "打开灯，不是收音机", ""),
]
CORRECTED = [
    ("en", "To Madrid, no, to Valencia", VALENCIA),
    ("en", "a train to Madrid, no, to Valencia", VALENCIA),
    ("en", "trains to madrid no to valencia", VALENCIA),
    ("en", "trains to madrid i mean valencia", VALENCIA),
    ("en", "trains to Valencia, not Madrid", VALENCIA),
    ("en", "trains from Paris to Madrid sorry from London", "trains city=Madrid origin=London"),
    ("en", "trains to Paris no to Madrid no wait to Valencia", VALENCIA),
    ("en", "set a timer for ten minutes actually make it five minutes", TIMER),
    ("en", "set a timer for ten no five minutes", TIMER),
    ("en", "turn on the kitchen light no the bedroom light", f"{LIGHT} room=bedroom"),
    ("en", "turn the light off, no, on", LIGHT),
    ("en", "call Anna no wait turn on the radio", RADIO),
    ("en", "sorry turn on the light", LIGHT),
    ("es", "A Madrid, no, a Valencia", VALENCIA),
    ("es", "un tren a Madrid, no, a Valencia", VALENCIA),
    ("es", "trenes a madrid no a valencia", VALENCIA),
    ("es", "enciende la luz perdón la radio", RADIO),
    ("es", "pon un temporizador de diez minutos mejor de cinco minutos", TIMER),
    ("es", "no, enciende la radio", RADIO),
    ("fr", "un train pour Madrid, non, pour Valence", VALENCIA),
    ("fr", "des trains pour madrid non pour valence", VALENCIA),
    ("fr", "allume la lumière pardon la radio", RADIO),
    ("fr", "mets un minuteur de dix minutes ou plutôt cinq minutes", TIMER),
    ("zh", "坐火车去马德里，不对，去瓦伦西亚", VALENCIA),
    ("zh", "坐火车去马德里不去瓦伦西亚", "trains city=Madrid"),
    ("zh", "坐火车去马德里，不，去瓦伦西亚", VALENCIA),
    ("zh", "打开灯不对收音机", RADIO),
    ("zh", "倒计时十分钟改成五分钟", TIMER),
    ("plain", "turn on the light no the radio", "radio_on"),
    ("en", "call Anna and um no sorry call mum", "call contact=mum"),
    ("en", "call Anna, no, um, I mean mum", "call contact=mum"),
    ("en", "call Anna no wait order me a pizza", ""),
    ("en", "Turn off the kitchen, no, the bedroom lights", f"{LIGHT_OFF} room=bedroom"),
    ("en", "turn on the light, no, off", LIGHT_OFF),
    ("en", "turn on the light, I mean in the kitchen", f"{LIGHT} room=kitchen"),
    ("en", "trains not to Madrid but to Valencia", VALENCIA),
    ("en", "call not Anna but mum", "call contact=mum"),
    ("zh", "打开的不是灯是收音机", RADIO),
    ("zh", "不是打开灯，是打开收音机", RADIO),
    ("zh", "打开灯，不是灯，而是收音机", RADIO),
    ("zh", "打开厨房的灯，不对，卧室的灯", f"{LIGHT} room=bedroom"),
]
COORDINATED = [
    ("en", "Turn on the kitchen light and set a timer for five minutes", f"{LIGHT} room=kitchen; {TIMER}"),
    ("en", "turn on the light and the radio", f"{LIGHT}; {RADIO}"),
    ("en", "turn on the light and turn on the radio", f"{LIGHT}; {RADIO}"),
    ("en", "turn on the light and turn off the radio", f"{LIGHT}; turn_off device=radio"),
    ("en", "turn on the light, the radio and the fan", f"{LIGHT}; {RADIO}; turn_on device=fan"),
    ("en", "turn on the light and the radio then call mum", f"{LIGHT}; {RADIO}; call contact=mum"),
    ("en", "turn on the light and order me a pizza", LIGHT),
    ("en", "turn on the light and the fan no the radio", f"{LIGHT}; {RADIO}"),
    ("en", "turn on the light and", LIGHT),
    ("en", "turn the light and the radio off", "turn_off device=light; turn_off device=radio"),
    ("en", "turn the light on and the radio off", f"{LIGHT}; turn_off device=radio"),
    ("en", "turn on the kitchen and bedroom lights", f"{LIGHT} room=kitchen; {LIGHT} room=bedroom"),
    ("zh", "打开灯然后把收音机关掉", f"{LIGHT}; turn_off device=radio"),
    ("es", "Enciende la luz de la cocina y avísame en cinco minutos", f"{LIGHT} room=kitchen; {TIMER}"),
    ("es", "enciende la luz y pon un temporizador de cinco minutos", f"{LIGHT}; {TIMER}"),
    ("es", "enciende la luz y la radio", f"{LIGHT}; {RADIO}"),
    ("es", "enciende la luz y el ventilador", f"{LIGHT}; turn_on device=ventilador"),
    (
        "fr",
        "Allume la lumière de la cuisine et mets un minuteur de 5 minutes",
        f"{LIGHT} room=kitchen; {TIMER}",
    ),
    ("fr", "allume la lumière et la radio", f"{LIGHT}; {RADIO}"),
    ("fr", "allume la lumière puis appelle maman", f"{LIGHT}; call contact=maman"),
    ("fr", "allume la lumière et un minuteur de cinq minutes", f"{LIGHT}; {TIMER}"),
    ("zh", "打开厨房的灯然后定一个五分钟的计时器", f"{LIGHT} room=kitchen; {TIMER}"),
    ("zh", "打开灯和收音机", f"{LIGHT}; {RADIO}"),
    ("zh", "把灯和收音机打开", f"{LIGHT}; {RADIO}"),
    ("plain", "turn on the light and the radio", "light_on; radio_on"),
    ("plain", "turn on the kitchen light and set a timer for five minutes", "light_on; timer"),
    ("en", "turn off the kitchen and bedroom lights", f"{LIGHT_OFF} room=kitchen; {LIGHT_OFF} room=bedroom"),
    (
        "en",
        "turn off the kitchen, bathroom and the bedroom lights",
        f"{LIGHT_OFF} room=kitchen; {LIGHT_OFF} room=bathroom; {LIGHT_OFF} room=bedroom",
    ),
    (
        "en",
        "turn the light and the radio and the fan off",
        f"{LIGHT_OFF}; turn_off device=radio; turn_off device=fan",
    ),
    (
        "en",
        "turn the light, the radio and the fan off",
        f"{LIGHT_OFF}; turn_off device=radio; turn_off device=fan",
    ),
    (
        "en",
        "trains from Paris to Madrid and from London to Valencia",
        "trains city=Madrid origin=Paris; trains city=Valencia origin=London",
    ),
    ("zh", "关掉厨房和卧室的灯", f"{LIGHT_OFF} room=kitchen; {LIGHT_OFF} room=bedroom"),
    ("zh", "把灯、收音机和电视关掉", f"{LIGHT_OFF}; turn_off device=radio; turn_off device=tv"),
    (
        "es",
        "apaga la luz de la cocina y del dormitorio",
        f"{LIGHT_OFF} room=kitchen; {LIGHT_OFF} room=bedroom",
    ),
]
UNMARKED = [
    ("en", "Turn on the radio. Set a timer for five minutes.", f"{RADIO}; {TIMER}"),
    ("en", "Turn off the light. Turn on the radio. Call mum!", f"{LIGHT_OFF}; {RADIO}; call contact=mum"),
    ("en", "turn off the light turn on the radio", f"{LIGHT_OFF}; {RADIO}"),
    ("en", "set a timer for five minutes turn on the radio", f"{TIMER}; {RADIO}"),
    ("en", "I'm terribly bored, turn the radio on.", RADIO),
    ("en", "it's terribly boring turn the radio on", RADIO),
    ("en", "Turn on the radio, I'm terribly bored.", RADIO),
    ("en", "Turn off, light.", LIGHT_OFF),
    ("en", "Turn off. The light.", LIGHT_OFF),
    ("en", "Turn off the light, in the kitchen.", f"{LIGHT_OFF} room=kitchen"),
    ("zh", "打开灯，把温度调到25度。", f"{LIGHT}; heating degrees=25"),
    ("zh", "打开灯把温度调到25度", f"{LIGHT}; heating degrees=25"),
    ("es", "Enciende la radio. Pon un temporizador de cinco minutos.", f"{RADIO}; {TIMER}"),
    ("fr", "Allume la radio. Mets un minuteur de cinq minutes.", f"{RADIO}; {TIMER}"),
]
LITERAL = [
    ("no", "deny"),
    ("no thank you", "deny"),
    ("no that's not right", "deny"),
    ("i don't care", "indifferent"),
    ("i really don't mind", "indifferent"),
    ("please don't disturb me", "silence"),
    ("add eggs and milk", "add item=eggs item=milk"),
    ("add tea and coffee to my list", "add item=coffee item=tea"),
    ("add salt and vinegar crisps", "add item=salt and vinegar crisps"),
    ("remind me to wash and dry the car", "remind task=wash and dry the car"),
    ("don't add milk", ""),
    ("add tea no coffee", "add item=coffee"),
    ("add eggs and read my list", "add item=eggs; read"),
]


@pytest.mark.parametrize(("domain", "text", "expected"), NEGATED)
def test_negated_command_is_dropped(parse_frames, domain, text, expected):
    assert parse_frames(domain, text) == expected


@pytest.mark.parametrize(("domain", "text", "expected"), CORRECTED)
def test_correction_replaces_the_corrected_span(parse_frames, domain, text, expected):
    assert parse_frames(domain, text) == expected


@pytest.mark.parametrize(("domain", "text", "expected"), COORDINATED)
def test_coordinated_commands_yield_one_frame_each(parse_frames, domain, text, expected):
    assert parse_frames(domain, text) == expected


@pytest.mark.parametrize(("domain", "text", "expected"), UNMARKED)
def test_turn_without_cues_is_split_only_if_a_part_is_understood(parse_frames, domain, text, expected):
    assert parse_frames(domain, text) == expected


def test_value_after_but_is_not_a_further_target(parse_frames):
    assert "; turn_off" not in parse_frames("en", "turn off the kitchen lights but the radio")


def test_hundreds_of_corrections_leave_no_retracted_command(parse_frames):
    assert parse_frames("en", "madrid sorry " * 250) == ""
    assert parse_frames("en", "call Anna and " * 100 + "call mum, no") == ""


@pytest.mark.parametrize(("text", "expected"), LITERAL)
def test_cue_words_that_occur_in_examples_are_parsed_literally(parse_frames, text, expected):
    assert parse_frames("shopping", text) == expected


def test_offsets_refer_to_the_span_retained_after_correction(small_model):
    result = small_model("en").parse("Trains to Valencia, no, to Madrid, sorry, to Valencia")

    assert [(slot.start, slot.end) for frame in result.frames for slot in frame.slots] == [(45, 53)]
    assert [token for token, tag in result.tags if tag != "O"] == ["Valencia"]


def test_domain_overrides_only_the_cue_lists_that_it_defines(tmp_path, format_frames):
    domain_text = (Path(__file__).parents[1] / "domains/plain.yaml").read_text("utf-8")
    (tmp_path / "custom.yaml").write_text(
        domain_text + "cues:\n  correction: [belay that]\n  negation: []\n", "utf-8"
    )
    slu_stream.train(domain=tmp_path / "custom.yaml").save(tmp_path / "custom.slu")
    parse = slu_stream.Model.load(tmp_path / "custom.slu").parse

    assert format_frames(parse("turn on the light belay that turn on the radio")) == "radio_on"
    assert format_frames(parse("don't turn on the light")) == "light_on"
    assert format_frames(parse("turn on the light and the radio")) == "light_on; radio_on"


def test_unknown_cue_list_name_raises_data_error(tmp_path):
    (tmp_path / "custom.yaml").write_text("intents: {hello: {examples: [hi]}}\ncues:\n  negations: [nay]\n")

    with pytest.raises(slu_stream.DataError, match=r"custom\.yaml.*3.*negations"):
        slu_stream.train(domain=tmp_path / "custom.yaml")


@pytest.mark.parametrize("language", ["en", "es", "fr", "zh"])
def test_random_sequences_of_cues_and_commands_yield_valid_offsets(small_model, format_frames, language):
    rng = random.Random(0)
    cues = get_language(language).cues
    stream = small_model(language).stream(alternatives=1)
    commands = [command for domain, command, _ in CORRECTED + COORDINATED if domain == language]
    words = [word for command in commands for word in (command if language == "zh" else command.split())]
    token_pools = [
        words,
        words,
        commands,
        cues.negation,
        cues.correction,
        cues.conjunction,
        cues.exceptions,
        ",.İ",
    ]
    for length in [*range(1, 21)] * 10 + [100, 500, 2000]:
        text = " ".join(rng.choice(rng.choice(token_pools)) for _ in range(length))
        stream.update(text[: Tokeniser(language, None).find_token_spans(text + " end")[:2000][-1][1]])
        format_frames(stream.finish())
