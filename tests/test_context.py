"""Tests of the dialogue context: per-dialogue lexicons, and expected and allowed intents."""

from typing import NamedTuple

import pytest

from slu_stream import InputError, LimitError


class LanguageCase(NamedTuple):
    """Command templates and names in one language. Of the names, only `lexicon_name` is in the domain."""

    language: str
    call: str
    name: str
    nickname: str
    lexicon_name: str
    turn_on: str
    device: str


LANGUAGE_CASES = [
    LanguageCase("en", "call {}", "Priya Raman", "big sis", "Anna", "turn on the {}", "coffee machine"),
    LanguageCase("es", "llama a {}", "Íñigo Ruiz", "mi jefe", "Ana", "enciende la {}", "cafetera eléctrica"),
    LanguageCase(
        "fr", "appelle {}", "Maël Kerbrat", "mon patron", "Anne", "allume la {}", "guirlande lumineuse"
    ),
    LanguageCase("zh", "给{}打电话", "欧阳娜", "老板", "小明", "打开{}", "咖啡机"),
]


@pytest.fixture(params=LANGUAGE_CASES, ids=lambda language_case: language_case.language)
def language_case(request):
    return request.param


@pytest.fixture
def stream(small_model, language_case):
    stream = small_model(language_case.language).stream()
    stream.set_context(
        {"lexicons": {"contacts": [{"value": 17, "say": [language_case.name, language_case.nickname]}]}}
    )
    return stream


def test_context_names_and_synonyms_extend_the_model_lexicon(stream, language_case, format_frames):
    for name, value in [
        (language_case.name, 17),
        (language_case.nickname, 17),
        (language_case.lexicon_name, language_case.lexicon_name),
    ]:
        assert format_frames(stream.finish(language_case.call.format(name))) == f"call contact={value}"


@pytest.mark.parametrize(
    ("language", "command", "lexicon", "name"),
    [
        ("en", "call", "contacts", "the boss"),
        ("es", "enciende la", "devices", "máquina de café"),
        ("fr", "appelle", "contacts", "Maël Le Goff"),
        ("fr", "allume la", "devices", "machine à café"),
    ],
)
def test_context_name_may_contain_function_words(small_model, language, command, lexicon, name):
    result = small_model(language).parse(f"{command} {name}", {"lexicons": {lexicon: [name]}})

    assert [slot.value for frame in result.frames for slot in frame.slots] == [name]


def test_lexicons_merge_by_name(stream, language_case, format_frames):
    stream.set_context({"lexicons": {"devices": [{"value": "plug3", "say": [language_case.device]}]}})
    assert (
        format_frames(stream.finish(language_case.turn_on.format(language_case.device)))
        == "turn_on device=plug3"
    )
    assert format_frames(stream.finish(language_case.call.format(language_case.name))) == "call contact=17"

    stream.set_context({"lexicons": {"contacts": [{"value": 18, "say": [language_case.nickname]}]}})
    assert (
        format_frames(stream.finish(language_case.call.format(language_case.nickname))) == "call contact=18"
    )
    assert "17" not in format_frames(stream.finish(language_case.call.format(language_case.name)))


@pytest.mark.parametrize("cleared", [None, {"contacts": None}, {"contacts": []}])
def test_a_lexicon_can_be_cleared(stream, language_case, format_frames, cleared):
    stream.set_context({"lexicons": cleared})

    assert "17" not in format_frames(stream.finish(language_case.call.format(language_case.name)))
    assert (
        format_frames(stream.finish(language_case.call.format(language_case.lexicon_name)))
        == f"call contact={language_case.lexicon_name}"
    )


def test_context_lexicon_is_isolated_from_other_dialogues(small_model, stream, language_case, format_frames):
    shared_model, text = small_model(language_case.language), language_case.call.format(language_case.name)

    assert format_frames(stream.update(text)) == "call contact=17"
    assert "17" not in format_frames(shared_model.stream().finish(text)) + format_frames(
        shared_model.parse(text)
    )


@pytest.mark.parametrize(
    ("context_update", "error", "cause"),
    [
        ({"lexicons": {"contacts": None, "pets": ["Rex"]}}, InputError, "pets.*contacts"),
        ({"lexicons": {"contacts": "Rex"}}, InputError, "lexicons"),
        ({"lexicons": {"contacts": [{"say": ["Rex"]}]}}, InputError, "value"),
        ({"lexicons": {"devices": ["x"] * 100_000}}, LimitError, "100,000"),
        ({"lexicons": {"devices": ["x" * 5_000_001]}}, LimitError, "5,000,000"),
        ({"lexicons": None, "allow": ["dance"]}, InputError, "dance"),
        ({"lexicons": None, "expect": ["dance"]}, InputError, "dance"),
        ({"lexicons": None, "now": "2027-01-06T09:00"}, InputError, "offset"),
    ],
)
def test_invalid_context_leaves_the_stream_unchanged(
    stream, language_case, format_frames, context_update, error, cause
):
    with pytest.raises(error, match=cause):
        stream.set_context(context_update)

    assert format_frames(stream.finish(language_case.call.format(language_case.name))) == "call contact=17"


def test_cue_words_in_a_context_name_are_parsed_literally(parse_frames):
    contacts = {"contacts": ["Marks and Spencer", "Doctor No"]}

    assert parse_frames("en", "call marks and spencer", lexicons=contacts) == "call contact=Marks and Spencer"
    assert parse_frames("en", "call doctor no", lexicons=contacts) == "call contact=Doctor No"


def test_only_allowed_intents_are_returned_until_allow_is_cleared(stream, language_case, format_frames):
    text = language_case.call.format(language_case.name)
    stream.set_context({"allow": ["timer", "trains"]})
    assert [
        format_frames(stream.update(text)),
        format_frames(stream.finish()),
        format_frames(stream.finish(text)),
    ] == ["", "", ""]

    for allowed in (["call"], None):
        stream.set_context({"allow": allowed})
        assert format_frames(stream.finish(text)) == "call contact=17"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "the kitchen light"),
        ("es", "la luz de la cocina"),
        ("fr", "la lumière de la cuisine"),
        ("zh", "厨房的灯"),
    ],
)
@pytest.mark.parametrize("intent", ["turn_on", "turn_off"])
def test_expected_intent_resolves_ambiguity_for_one_turn(small_model, format_frames, language, text, intent):
    stream = small_model(language).stream()
    stream.set_context({"expect": [intent]})

    assert format_frames(stream.finish(text)) == f"{intent} device=light room=kitchen"
    assert stream.finish(text).to_dict() == small_model(language).parse(text).to_dict()


def test_expected_intent_does_not_override_an_unambiguous_command(stream, language_case, format_frames):
    stream.set_context({"expect": ["timer"]})

    assert format_frames(stream.finish(language_case.call.format(language_case.name))) == "call contact=17"
