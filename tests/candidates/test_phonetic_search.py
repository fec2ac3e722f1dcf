"""The phonetic search respells misrecognised words, and leaves different words as they are."""

import functools
import random

import pytest

from slu_stream.candidates.phonetic import PhoneticSearch, Replacement
from slu_stream.candidates.phonetic.search import MAX_SEARCHED_NAMES
from slu_stream.context import DialogueContext
from slu_stream.languages import get_language
from slu_stream.lexicon.entries import Entry, build_entry
from slu_stream.lexicon.linker import Lexicons, Linker
from slu_stream.lexicon.phonetics import PhoneticEncoder
from slu_stream.text.tokeniser import Tokeniser

CARRIERS_AND_NAMES = {
    "en": (
        "turn switch on off the lock unlock set a timer time wake me up send heat get with",
        "fan, heater, night light, A/C, socket 1, socket 2, plug a, plug b, bathroom, bedroom, kitchen, "
        "back door, garage door, sixteen ounce, dark roast, mocha, iced mocha, latte, R&D printer, "
        "a little bit of whole milk, a lot of sugar, Zoe's lamp, notice",
    ),
    "es": ("enciende apaga el la del", "luz, ventilador, enchufe 1, enchufe 2, cocina, baño"),
    "fr": ("allume éteins règle le la l", "lumière, chauffage, ventilateur, télé, prise 1, cuisine"),
    "zh": ("打 开 关 闭 把 计 时", "灯, 空调, 电视, 风扇, 一号插座, 客厅"),
    "de": ("schalte den ein", "Ventilator, Kühlschrank"),
    "ru": ("включи", "вентилятор, обогреватель"),
}


def build_search(language, carriers, names, open_names=()):
    """Return a search of the closed slot `thing`, beside the open slot `contact`, and its linker."""
    tokeniser, language_data = Tokeniser(language), get_language(language)
    entries = {
        "things": [name if isinstance(name, Entry) else build_entry(name) for name in names],
        "contacts": [build_entry(name) for name in open_names],
    }
    lexicons = Lexicons(entries, {"thing": "things", "contact": "contacts"}, {}, ["thing"])
    linker = Linker(lexicons, tokeniser, PhoneticEncoder(language_data))
    protected_words = [*language_data.cues.grammar, *language_data.cues.fillers, *language_data.cues.negation]
    return PhoneticSearch(carriers.split(), protected_words, linker, tokeniser, language), linker


@functools.cache
def get_search(language):
    carriers, names = CARRIERS_AND_NAMES[language]
    return build_search(language, carriers, names.split(", "))[0]


def respell_text(search, text, context=None):
    for hypothesis in search.respell_hypotheses([text], context or DialogueContext()):
        for start, end, replacement, _ in reversed(hypothesis.replacements):
            text = text[:start] + replacement + text[end:]
    return text


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "a 16 ounce dark rose ice mocha", "a sixteen ounce dark roast iced mocha"),
        ("en", "a 16oz mocker.", "a sixteen ounce mocha."),
        ("en", "with lot of sugar", "with a lot of sugar"),
        ("en", "turn on the nightlight", "turn on the night light"),
        ("en", "turn on the AC", "turn on the A/C"),
        ("en", "the r and d printer", "the R&D printer"),
        ("en", "turn on zoes lamp", "turn on Zoe's lamp"),
        ("en", "turn on socket to", "turn on socket 2"),
        ("en", "turn on plug bee", "turn on plug b"),
        ("en", "turn on the heat her", "turn on the heater"),
        ("en", "set a time her", "set a timer"),
        ("en", "un lock the back door", "unlock the back door"),
        ("en", "Un-lock the back door", "unlock the back door"),
        ("en", "urn off the fan", "turn off the fan"),
        ("en", "itch on the heater", "switch on the heater"),
        ("en", "ake me up", "wake me up"),
        ("es", "a paga el bentilador", "apaga el ventilador"),
        ("es", "en siende el enchufe dos", "enciende el enchufe 2"),
        ("fr", "étain le chaud phage", "éteins le chauffage"),
        ("fr", "éteint la télé", "éteins la télé"),
        ("zh", "打开空条", "打开空调"),
        ("zh", "把封善关闭", "把风扇关闭"),
        ("zh", "打开客听的等", "打开客厅的灯"),
        ("zh", "打开1号插座", "打开一号插座"),
        ("de", "schalte den Wentilator ein", "schalte den Ventilator ein"),
        ("ru", "включи обогриватель", "включи обогреватель"),
    ],
)
def test_misrecognised_words_are_respelled(language, text, expected):
    assert respell_text(get_search(language), text) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        *[
            ("en", f"turn on the {name}")
            for name in (
                "oven",
                "dishwasher",
                "phone",
                "fans",
                "cellar door",
                "socket 4",
                "plug d",
                "chicken",
            )
        ],
        ("en", "a sixty ounce matcha with a little bit of oat milk"),
        ("en", "a lot of honey"),
        ("en", "lock the bedroom"),
        ("en", "turn of the fan"),
        ("en", "turn the heat up"),
        ("en", "turn on the uh fan"),
        ("en", "don't turn on the fan"),
        ("en", "not ice"),
        ("en", "i locked the back door"),
        ("en", "i sent a latte"),
        ("en", "get me an itch"),
        ("es", "apaga el horno"),
        ("es", "apaga la bocina"),
        ("es", "apagó los ventiladores"),
        ("fr", "allume le four"),
        ("fr", "règle le radiateur"),
        ("fr", "j'ai éteint les lumières"),
        ("zh", "打开洗衣机"),
        ("zh", "打开电扇"),
        ("zh", "打开七号插座"),
        ("zh", "打开板凳"),
    ],
)
def test_different_words_are_not_respelled(language, text):
    assert get_search(language).respell_hypotheses([text], DialogueContext()) == []


@pytest.mark.parametrize(
    ("carrier", "text"), [("lock", "unlock"), ("unlock", "lock"), ("activate", "deactivate")]
)
def test_a_word_is_not_respelled_as_its_antonym(carrier, text):
    assert respell_text(build_search("en", carrier, ["door"])[0], f"{text} door") == f"{text} door"


def test_a_tie_between_different_meanings_gives_no_replacement():
    search, _ = build_search("en", "wake make", ["Karl", "Carl"])
    assert search.respell_hypotheses(["ake carle"], DialogueContext()) == []
    search, _ = build_search("en", "call", [Entry("Carl", ["Carl", "Karl"])])
    assert respell_text(search, "call karll") in ("call Carl", "call Karl")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "lock the back and garage doors", "lock the back and garage door"),
        ("en", "get two lattes", "get two latte"),
        ("en", "get 2 dark roast iced mochas", "get 2 dark roast iced mocha"),
        ("es", "enciende dos ventiladores", "enciende dos ventilador"),
        ("en", "turn on all the fans", "turn on all the fans"),
        ("en", "lock the garage doors", "lock the garage doors"),
    ],
)
def test_a_plural_is_an_entry_only_after_a_number_or_as_a_shared_head(language, text, expected):
    assert respell_text(get_search(language), text) == expected


def test_at_most_three_hypotheses_are_returned_in_order_of_cost():
    hypotheses = ["dark rose", "dark roast", "nightlight oven", "nightlight", "ice mocha"]
    results = get_search("en").respell_hypotheses(hypotheses, DialogueContext())
    assert [result.rank for result in results] == [3, 4, 0]
    assert results[0].replacements == [Replacement(0, 10, "night light", 0.0)]


def test_hypotheses_with_the_same_tokens_have_their_own_offsets():
    results = get_search("en").respell_hypotheses(["the AC", "[noise] The, AC."], DialogueContext())
    assert [result.replacements[0][:2] for result in results] == [(4, 6), (13, 15)]


def test_a_dialogue_lexicon_is_searched_only_in_its_dialogue():
    search, linker = build_search("en", "turn on", ["fan"])
    context = DialogueContext()
    context.merge_change({"lexicons": {"things": ["soundbar", "van"]}}, [], linker)
    assert respell_text(search, "turn on sound bar", context) == "turn on soundbar"
    assert respell_text(search, "turn on van", context) == "turn on van"
    assert respell_text(search, "turn on sound bar") == "turn on sound bar"


def test_names_of_an_open_lexicon_are_kept_and_are_no_replacement():
    search, _ = build_search("en", "call", ["fan"], open_names=["Van", "Marco"])
    assert respell_text(search, "call van") == "call van"
    assert respell_text(search, "call marko") == "call marko"


def test_an_oversized_lexicon_is_only_matched_exactly():
    search, _ = build_search(
        "en", "", ["dark roast", *(f"item {index}" for index in range(MAX_SEARCHED_NAMES))]
    )
    assert search.respell_hypotheses(["dark roast", "dark rose"], DialogueContext()) == []


def test_distance_orders_homophones_similar_words_and_unrelated_words():
    compute_distance = get_search("en").compute_distance
    assert compute_distance("2 nights", "two knights") == compute_distance("", "") == 0
    assert 0 < compute_distance("dark rose", "dark roast") < 0.2
    assert 0.6 < compute_distance("fan", "sushi") <= 1


@pytest.mark.parametrize("language", CARRIERS_AND_NAMES)
def test_replacements_of_arbitrary_text_are_ordered_and_in_range(language):
    rng = random.Random(0)
    pieces = [*" ".join(CARRIERS_AND_NAMES[language]).split(), *"'-.¨²%&😀\0hİ封 ", "1.5", "-7", "a" * 200]
    for length in [0, 2000, *range(1, 30)]:
        text = "".join(rng.choice(pieces) + rng.choice(["", " "]) for _ in range(length))
        results = get_search(language).respell_hypotheses([text], DialogueContext())
        replacements = results[0].replacements if results else []
        offsets = [
            0,
            *(offset for replacement in replacements for offset in replacement[:2]),
            len(text),
        ]
        assert offsets == sorted(offsets)
