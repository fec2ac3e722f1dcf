"""Sound tags are not words: they change no frame, and offsets stay valid."""

import random

import pytest

from slu_stream.text.sound_tags import mask_sound_tags, remove_sound_tags
from tests.values.call_models import format_call

SOUND_TAGS = ["[noise]", "<unk>", "(music)", "[BLANK_AUDIO]", "(door closes)", "*cough*", "♪", "（笑）"]
# Chinese has spaces here only to mark where a tag may be inserted.
SENTENCES = {
    "en": ["turn on the kitchen light", "wake me up tomorrow at six thirty five pm", "call John Smith"],
    "es": ["pon un temporizador de cuarenta y siete minutos", "qué tiempo hará el tres de marzo"],
    "fr": ["mets le chauffage à vingt et un degrés", "réveille-moi demain à sept heures"],
    "zh": ["打开 厨房 的 灯", "明天 下午 三点 半 叫 我 起床"],
}


@pytest.mark.parametrize("language", SENTENCES)
def test_tags_at_random_positions_change_no_frame(parse_frames, language):
    rng, separator = random.Random(0), "" if language == "zh" else " "
    for sentence in SENTENCES[language]:
        expected = parse_frames(language, separator.join(sentence.split()))
        assert "=" in expected and "None" not in expected
        for _ in range(25):
            words = sentence.split()
            for tag in rng.choices(SOUND_TAGS, k=rng.randint(1, 3)):
                words.insert(rng.randint(0, len(words)), tag)
            text = separator.join(words)
            assert parse_frames(language, text) == expected, text  # it also validates the offsets


def test_offsets_refer_to_the_text_with_its_tags(small_model):
    text = "[noise] turn on the <unk> radio (music)"
    result = small_model("en").parse(text)
    [slot] = result.frames[0].slots
    assert (result.text, slot.start, slot.end) == (text, 26, 31)


@pytest.mark.parametrize("text", [*SOUND_TAGS, "[turn on the radio]", "[noise] <unk>"])
def test_a_turn_of_only_tags_has_no_frames(parse_frames, text):
    assert parse_frames("en", text) == ""


def test_a_tag_is_not_part_of_a_dictated_or_open_value():
    assert format_call("en", "my extension is 77 [noise] 03") == "phone extension=7703"
    assert format_call("en", "invite Gudrun <unk>") == "invite guest=Gudrun"


@pytest.mark.parametrize("text", ["(212) 555-0148", "3 < 4 and 5 > 2", "2 * 3 * 4", "an [unclosed bracket"])
def test_other_brackets_and_symbols_are_kept(text):
    assert mask_sound_tags(text) == remove_sound_tags(text) == text
