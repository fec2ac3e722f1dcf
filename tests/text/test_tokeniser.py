"""Tests of token boundaries, offsets and key normalisation."""

import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu_stream import InputError
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.text.tokens import MAX_WORD_CHARACTERS
from tests.support.strategies import any_text

ENGLISH, CHINESE, LETTERS = Tokeniser("en"), Tokeniser("zh-CN", "char"), Tokeniser("en", "char")
tokenisers = st.sampled_from([ENGLISH, CHINESE, LETTERS])


def split_tokens(tokeniser, text):
    return [text[start:end] for start, end in tokeniser.find_token_spans(text)]


def get_token_keys(text):
    return ENGLISH.scan_text(text)["key"].tolist()


@pytest.mark.parametrize(
    ("tokeniser", "text", "expected"),
    [
        (ENGLISH, "  Hello,\tworld!\n", "Hello world"),
        (ENGLISH, "what's twenty-one", "what s twenty one"),
        (ENGLISH, "at 6:35, or 7.", "at 6:35 or 7"),
        (ENGLISH, "-1.5 to 3-4", "-1.5 to 3 4"),
        (ENGLISH, "6pm 50% $5", "6 pm 50 % $ 5"),
        (ENGLISH, "six p. m.", "six p. m."),
        (ENGLISH, "plan B.", "plan B"),
        (ENGLISH, "cafe\u0301s a\0b \ufeffc", "cafe\u0301s a b c"),
        (ENGLISH, "go🚆🚆北京", "go 🚆 🚆 北 京"),
        (ENGLISH, "नमस्ते दुनिया", "नमस्ते दुनिया"),
        (CHINESE, "去KFC，北 京12号\U00020000", "去 KFC 北 京 12 号 \U00020000"),
        (LETTERS, "to 12", "t o 1 2"),
        (ENGLISH, " …?! \u0301", ""),
    ],
)
def test_text_is_split_into_expected_tokens(tokeniser, text, expected):
    assert split_tokens(tokeniser, text) == expected.split()


@pytest.mark.parametrize(
    ("text", "variant"),
    [
        ("MADRID!", "madrid"),
        ("Straße", "STRASSE"),
        ("ＫＦＣ１２", "kfc 12"),
        ("ﬁrst", "first"),
        ("málaga", "ma\u0301laga"),
        ("한국", unicodedata.normalize("NFD", "한국")),
        ("what’s", "what's"),
        ("6 p.m.", "6 p m"),
        ("北 京", "北京"),
    ],
)
def test_equivalent_spellings_have_equal_keys(text, variant):
    assert get_token_keys(text) == get_token_keys(variant)


def test_distinct_texts_have_distinct_keys():
    distinct_texts = [
        "ab",
        "ba",
        "a b",
        "b a",
        "si",
        "sí",
        "5",
        "-5",
        "1.5",
        "15",
        "\U00020000",
        "\U00020001",
        "",
    ]
    assert len(set(ENGLISH.tokenise_phrases(distinct_texts).keys.tolist())) == len(distinct_texts)


def test_overlong_word_is_one_token_keyed_by_its_prefix():
    stem = "ß" * MAX_WORD_CHARACTERS
    assert ENGLISH.find_token_spans(stem + "a") == [(0, MAX_WORD_CHARACTERS + 1)]
    assert get_token_keys(stem + "a") == get_token_keys(stem + "b")


@given(tokenisers, any_text)
def test_offsets_slice_each_token_out_of_the_raw_text(tokeniser, text):
    tokens = tokeniser.scan_text(text)
    for token in tokens:
        assert tokeniser.scan_text(text[token["start"] : token["end"]])["key"].tolist() == [token["key"]]
    assert all(before["end"] <= after["start"] for before, after in pairwise(tokens))
    assert "".join(text[token["lead"] : token["tail"]] for token in tokens) == (text if len(tokens) else "")


@given(tokenisers, any_text)
def test_tokens_cover_every_letter_and_digit(tokeniser, text):
    covered = {index for start, end in tokeniser.find_token_spans(text) for index in range(start, end)}
    assert {index for index, char in enumerate(text) if char.isalnum() and char != "ʼ"} <= covered


@given(st.lists(any_text, max_size=4))
def test_phrase_key_is_independent_of_adjacent_phrases(texts):
    assert ENGLISH.tokenise_phrases(texts).keys.tolist() == [
        ENGLISH.tokenise_phrases([text]).keys[0] for text in texts
    ]


def test_lone_surrogate_raises_input_error():
    with pytest.raises(InputError, match="surrogate"):
        ENGLISH.scan_text("a\ud800")


@given(tokenisers, any_text)
def test_single_text_methods_agree_with_the_batch_methods(tokeniser, text):
    assert tokeniser.encode_text(text) == tokeniser.encode_texts([text])
    assert tokeniser.compute_phrase_key(text) == tokeniser.tokenise_phrases([text]).keys[0]
