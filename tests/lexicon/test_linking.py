"""Tests of exact and fuzzy linking of slot text to lexicon values."""

import pytest

from slu_stream.context import DialogueContext
from slu_stream.frames.resolver import ValueResolver
from slu_stream.languages import get_language
from slu_stream.lexicon.entries import Entry
from slu_stream.lexicon.linker import Lexicons, Linker
from slu_stream.lexicon.phonetics import PhoneticEncoder
from slu_stream.text.tokeniser import Tokeniser


def build_link_function(entries, language="en", learned=()):
    """Return a function that maps slot text to (value, similarity)."""
    tokeniser = Tokeniser(language)
    entries = [Entry(entry, [entry]) if isinstance(entry, str) else entry for entry in entries]
    lexicons = Lexicons({"names": entries}, {"name": "names"}, {"name": list(learned)})
    resolve_value = ValueResolver(
        Linker(lexicons, tokeniser, PhoneticEncoder(get_language(language))), {}, language
    ).resolve_value
    return lambda words, slot="name": resolve_value(
        slot, words, int(tokeniser.tokenise_phrases([words]).keys[0]), DialogueContext()
    )


def test_every_synonym_links_with_similarity_one():
    link = build_link_function([Entry("living_room", ["living room", "lounge"]), Entry(2, ["a couple"])])
    assert [link("Living-Room"), link("LOUNGE")] == [("living_room", 1)] * 2
    assert link("a couple") == (2, 1)


@pytest.mark.parametrize(("text", "name"), [("mad rid", "Madrid"), ("malaga", "Málaga")])
def test_name_that_differs_only_in_spaces_or_accents_links_with_similarity_one(text, name):
    assert build_link_function([name, "Leeds"])(text) == (name, 1)


def test_lexicon_entries_override_learned_entries():
    link = build_link_function(["York"], learned=[Entry("New York", ["york", "the big apple"])])
    assert [link("york"), link("the big apple")] == [("York", 1), ("New York", 1)]


def test_slot_without_a_lexicon_returns_its_text():
    assert build_link_function(["York"])("york", slot="other") == ("york", 0)


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        ("en", "filadelfia", "Philadelphia"),
        ("en", "mad ridd", "Madrid"),
        ("en", "barcelonna", "Barcelona"),
        ("en", "manchaster", "Manchester"),
        ("en", "mallaga", "Málaga"),
        ("es", "balencia", "Valencia"),
        ("zh", "背景饭店", "北京饭店"),
        ("zh", "宗山公园", "中山公园"),
        ("zh", "兰京路", "南京路"),
    ],
)
def test_misrecognised_name_is_linked_with_similarity_below_one(language, text, name):
    value, similarity = build_link_function([name, "Leeds", "上海火车站"], language)(text)
    assert value == name
    assert 0.5 < similarity < 1


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [
        ("en", "unlock", "lock"),
        ("en", "lock", "unlock"),
        ("en", "unlock the front door of the garage", "lock the front door of the garage"),
        ("en", "deactivate", "activate"),
        ("en", "decrease", "increase"),
        ("en", "bedroom light off", "bedroom light on"),
        ("en", "conference room 102", "conference room 101"),
        ("en", "conference room 11", "conference room 1"),
        ("en", "conference room", "conference room 1"),
        ("en", "platform sixty", "platform sixteen"),
        ("en", "south kensington station", "north kensington station"),
        ("en", "austria", "australia"),
        ("en", "boston", "austin"),
        ("en", "gambia", "zambia"),
        ("en", "york", "new york"),
        ("zh", "第二人民医院", "第一人民医院"),
        ("zh", "地铁2号线", "地铁3号线"),
        ("zh", "南京饭店", "北京饭店"),
        ("zh", "上海南站", "上海东站"),
        ("zh", "中国兴业银行", "中国农业银行"),
        ("en", "-5 degrees", "5 degrees"),
    ],
)
def test_out_of_lexicon_name_is_returned_verbatim(language, text, name):
    assert build_link_function([name], language)(text) == (text, 0)


def test_best_match_needs_a_margin_over_other_values():
    assert build_link_function(["Marlena"])("marlina")[0] == "Marlena"
    assert build_link_function(["Marlena", "Marlana"])("marlina") == ("marlina", 0)
    assert build_link_function([Entry("Marlena", ["Marlena", "Marlana"])])("marlina")[0] == "Marlena"


def test_character_overlap_breaks_ties_between_homophones():
    assert build_link_function(["礼想家园", "理想佳苑"], "zh")("理想佳院")[0] == "理想佳苑"


def test_name_is_linked_in_a_large_lexicon_despite_a_prefix_or_suffix_error():
    syllables = ["ba", "do", "fi", "gu", "la", "me", "no", "pi", "ro", "su", "ta", "vi"]
    link = build_link_function(
        [a + b + c for a in syllables for b in syllables for c in syllables] + ["Wolverhampton"]
    )
    assert link("walverhampton")[0] == link("wolverhamptan")[0] == "Wolverhampton"


@pytest.mark.parametrize("language", ["en", "zh", "xx"])
@pytest.mark.parametrize("words", ["%", "🚆", "york " * 100])
def test_symbols_and_very_long_text_are_returned_verbatim(language, words):
    for entries in ([], ["...", "York"]):
        assert build_link_function(entries, language)(words) == (words, 0)
