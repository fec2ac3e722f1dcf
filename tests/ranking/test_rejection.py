"""Noisy commands are parsed and out-of-scope input is rejected, with no training examples of either."""

import pytest

KITCHEN = "turn_on device=light room=kitchen"
NOISY_COMMANDS = [
    ("en", "um turn on the uh kitchen light", KITCHEN),
    ("en", "could you please turn on the kitchen light for me", KITCHEN),
    ("en", "turn on the kitchin light", KITCHEN),
    ("en", "set a time her for five minutes", "timer length=300"),
    ("en", "hey set a timer for five minutes thanks", "timer length=300"),
    ("en", "what's the whether like in London", "weather city=London"),
    ("es", "eh enciende la mmm luz de la cocina", KITCHEN),
    ("es", "oye puedes encender la luz de la cocina por favor", KITCHEN),
    ("es", "enciende la luz de la cosina", KITCHEN),
    ("es", "pon un temporizado de cinco minutos", "timer length=300"),
    ("fr", "euh allume la euh lumière de la cuisine", KITCHEN),
    ("fr", "tu peux allumer la lumière de la cuisine s'il te plaît", KITCHEN),
    ("fr", "allume la lumière de la cuizine", KITCHEN),
    ("fr", "mais un minuteur de cinq minutes", "timer length=300"),
    ("zh", "嗯打开那个厨房的灯", KITCHEN),
    ("zh", "请帮我打开厨房的灯好吗", KITCHEN),
    ("zh", "打开除房的灯", KITCHEN),
    ("zh", "定一个五分钟的记时器", "timer length=300"),
    ("plain", "um could you switch on the light please", "light_on"),
    ("plain", "turn off the lamp", "light_off"),
    ("plain", "switch on the radio", "radio_on"),
    ("plain", "start a timer for twenty minutes", "timer"),
    ("plain", "will it snow tomorrow", "weather"),
]
OUT_OF_SCOPE = {
    "en": "who won the football last night|order me a pizza|what is the capital of peru|i had a lovely day"
    "|set the table for dinner|how do i bake bread|my sister lives in London|open the garage door"
    "|uh|hmm um|asdf qwer|the|tur|set a ti|wea|turn",
    "es": "quién ganó el partido anoche|pídeme una pizza|cuál es la capital de perú|he tenido un buen día"
    "|pon la mesa para cenar|cómo se hace el pan|mi hermana vive en Londres|abre la puerta del garaje"
    "|eh|mmm em|asdf qwer|la|enci|pon un tem|despi",
    "fr": "qui a gagné le match hier soir|commande une pizza|quelle est la capitale du pérou"
    "|j'ai passé une bonne journée|mets la table pour le dîner|comment faire du pain|ma sœur habite à Londres"
    "|ouvre la porte du garage|euh|hum ben|asdf qwer|la|allu|mets un mi|réve",
    "zh": "昨晚的球赛谁赢了|帮我点一份披萨|秘鲁的首都是哪里|我今天过得很开心|怎么做面包|我姐姐住在北京"
    "|讲个笑话|嗯|呃啊|asdf qwer|的|打|把|设",
    "plain": "who won the football last night|order me a pizza|what is the capital of peru|i had a lovely day"
    "|set the table for dinner|how do i bake bread|tell me a joke|turn left at the corner"
    "|uh|asdf|the|tur|swi",
}


@pytest.mark.parametrize(("domain", "text", "expected"), NOISY_COMMANDS)
def test_fillers_politeness_and_one_misrecognised_word_are_tolerated(parse_frames, domain, text, expected):
    assert parse_frames(domain, text) == expected


@pytest.mark.parametrize(
    ("domain", "text"),
    [(domain, text) for domain in OUT_OF_SCOPE for text in OUT_OF_SCOPE[domain].split("|")],
)
def test_out_of_scope_text_noise_and_truncated_words_yield_no_frames(parse_frames, domain, text):
    assert parse_frames(domain, text) == ""
