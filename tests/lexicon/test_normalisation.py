"""Names link however their numbers, punctuation and spaces are written."""

import pytest

from slu_stream.languages import get_language
from slu_stream.lexicon.entries import Entry
from slu_stream.lexicon.linker import Lexicons, Linker
from slu_stream.lexicon.normalisation import NameNormaliser
from slu_stream.lexicon.phonetics import PhoneticEncoder
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.values.locale import get_locale
from tests.values.call_models import parse_only_slot

STATIONS = {
    "en": ["Radio 4", "Jazz & Blues", "Soundwave", "Night Owl", "Hits-24"],
    "es": ["Radio 4", "Onda Sur", "Megaéxitos"],
    "fr": ["Radio 4", "Ondes-du-Sud", "Mégatubes"],
    "zh": ["音乐4台", "交通广播"],
}


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "radio four", "Radio 4"),
        ("en", "jazz and blues", "Jazz & Blues"),
        ("en", "hits twenty four", "Hits-24"),
        ("en", "sound wave", "Soundwave"),
        ("en", "nightowl", "Night Owl"),
        ("en", "radio five", None),
        ("es", "radio cuatro", "Radio 4"),
        ("es", "mega éxitos", "Megaéxitos"),
        ("es", "ondasur", "Onda Sur"),
        ("fr", "radio quatre", "Radio 4"),
        ("fr", "ondes du sud", "Ondes-du-Sud"),
        ("fr", "méga tubes", "Mégatubes"),
        ("zh", "音乐四台", "音乐4台"),
        ("zh", "音乐五台", None),
    ],
)
def test_a_name_links_to_its_entry(language, text, expected):
    entries = [Entry(name, [name]) for name in STATIONS[language]]
    lexicons = Lexicons({"stations": entries}, {"station": "stations"}, {})
    linker = Linker(lexicons, Tokeniser(language), PhoneticEncoder(get_language(language)))
    assert linker.link_normalised("station", text, {}) == expected


def test_a_slot_links_a_number_in_words_only_to_the_same_number():
    assert [parse_only_slot("zh", f"收听音乐{number}台").value for number in "四五"] == ["音乐4台", None]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("call studio nine", "Studio-9"),
        ("call bell and sons", "Bell & Sons"),
        ("call sun flower", "Sunflower"),
    ],
)
def test_a_slot_links_to_an_entry_of_the_dialogue(parse_frames, text, name):
    assert parse_frames("en", text, lexicons={"contacts": [name]}) == f"call contact={name}"


@pytest.mark.parametrize(("name", "other_name"), [("dose 1.5", "dose 15"), ("-2", "2"), ("C++", "C")])
def test_significant_punctuation_distinguishes_names(name, other_name):
    normaliser = NameNormaliser(get_locale("en"))
    assert normaliser.normalise_name(name) != normaliser.normalise_name(other_name)
