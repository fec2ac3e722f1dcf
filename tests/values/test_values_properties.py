"""Properties that hold for every registered value type in every language that has it."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slu_stream.languages import LANGUAGE_CODES
from slu_stream.values import get_value_parser
from slu_stream.values.locale import get_locale
from slu_stream.values.parser import REFERENCE_CONTEXT, ParseContext
from slu_stream.values.spec import ValueSpec
from slu_stream.values.types import VALUE_TYPES
from tests.values.surface_forms import WEDNESDAY, parse_value

GRAMMAR_LANGUAGES = [language for language in LANGUAGE_CODES if get_locale(language).has_grammar]
TYPE_LANGUAGE_PAIRS = [(type_name, language) for type_name in VALUE_TYPES for language in GRAMMAR_LANGUAGES]
parametrize_type_and_language = pytest.mark.parametrize(("type_name", "language"), TYPE_LANGUAGE_PAIRS)


def get_parser(type_name, language, **constraints):
    return get_value_parser(ValueSpec(type_name, **constraints), language)


def sample_values(parser, count, seed):
    rng = random.Random(seed)
    return [parser.sample_value(rng) for _ in range(count)]


def find_disagreements(parser, samples):
    """Return (text, sampled value, parsed value) for each sample that does not parse back to its value."""
    parses = [parser.parse_value(text, REFERENCE_CONTEXT) for text, _ in samples]
    return [
        (text, value, parse and parse.value)
        for (text, value), parse in zip(samples, parses)
        if not parse or parse.value != value
    ]


def test_four_languages_have_every_type():
    assert {"en", "es", "fr", "zh"} <= set(GRAMMAR_LANGUAGES)
    assert [pair for pair in TYPE_LANGUAGE_PAIRS if get_parser(*pair) is None] == []


@parametrize_type_and_language
def test_a_sample_parses_back_to_its_value(type_name, language):
    parser = get_parser(type_name, language)
    assert find_disagreements(parser, sample_values(parser, 120, seed=0)) == []


@parametrize_type_and_language
def test_upper_case_and_a_full_stop_do_not_change_a_value(type_name, language):
    samples = sample_values(get_parser(type_name, language), 30, seed=4)
    # A name keeps the case in which it is written.
    normalise_case = str.lower if type_name == "name" else str
    actual = {
        text: normalise_case(
            str(parse_value(f" {text.upper()}.", type_name, language, REFERENCE_CONTEXT.now))
        )
        for text, _ in samples
    }
    assert actual == {text: normalise_case(str(value)) for text, value in samples}


@pytest.mark.parametrize("language", GRAMMAR_LANGUAGES)
@pytest.mark.parametrize(
    ("type_name", "constraints"),
    [
        ("digits", {"length": (10, 10)}),
        ("digits", {"pattern": "0[67][0-9]{8}"}),
        ("code", {"length": (5, 6)}),
        ("code", {"pattern": "[A-Z]{2}-[0-9]{3}"}),
        ("date", {"prefer": "past"}),
    ],
)
def test_a_sample_of_a_constrained_type_parses_back_to_its_value(type_name, constraints, language):
    parser = get_parser(type_name, language, **constraints)
    assert find_disagreements(parser, sample_values(parser, 40, seed=5)) == []


@pytest.mark.parametrize("type_name", VALUE_TYPES)
def test_a_seed_determines_the_samples(type_name):
    parser = get_parser(type_name, "en")
    assert sample_values(parser, 5, seed=1) == sample_values(parser, 5, seed=1) != sample_values(parser, 5, 2)


@parametrize_type_and_language
def test_sampled_texts_vary_and_have_a_value(type_name, language):
    parser, rng = get_parser(type_name, language), random.Random(1)
    texts = {parser.sample_text(rng) for _ in range(80)}
    assert len(texts) > 28
    assert {any(map(str.isdigit, text)) for text in texts} == {False, type_name != "name"}
    assert [text for text in sorted(texts) if parser.parse_value(text, REFERENCE_CONTEXT) is None] == []


@parametrize_type_and_language
def test_random_token_sequences_do_not_raise(type_name, language):
    words, rng = sorted(get_parser(type_name, language).vocabulary), random.Random(2)
    numeric_tokens = ["0", "7", "12", "000", "2027", "9" * 20, *":.,-/"]
    for _ in range(150):
        tokens = [
            rng.choice(rng.choice([words, words, numeric_tokens]) or numeric_tokens)
            for _ in range(rng.randint(1, 5))
        ]
        text = rng.choice(["", " "]).join(tokens)
        assert isinstance(parse_value(text, type_name, language), int | float | str | None)


@parametrize_type_and_language
def test_empty_oversized_or_partly_matching_text_has_no_value(type_name, language):
    parser = get_parser(type_name, language)
    text = parser.sample_text(random.Random(3))
    invalid_texts = ["", " . ", "9" * 5000, f"{text} " * 5000, "\ud800\0"]
    if not parser.is_dictated:  # any word may be part of a dictated value
        invalid_texts += [f"{text} banana", f"猫 {text}"]
    assert [text for text in invalid_texts if parser.parse_value(text, ParseContext(WEDNESDAY))] == []


@settings(max_examples=100, deadline=None)
@given(st.text())
def test_arbitrary_text_does_not_raise(text):
    for pair in TYPE_LANGUAGE_PAIRS:
        assert isinstance(parse_value(text, *pair), int | float | str | None)


def test_the_vocabulary_has_value_words_and_no_function_words():
    assert {"six", "quarter", "noon", "pm"} <= get_parser("time", "en").vocabulary
    assert not {"at", "about", "the", "friday"} & get_parser("time", "en").vocabulary
    assert {"mañana", "miércoles", "veintiún"} <= get_parser("date", "es").vocabulary
    assert {"两", "半", "小", "时"} <= get_parser("duration", "zh").vocabulary
    assert get_parser("time", "de") is None
