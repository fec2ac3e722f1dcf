"""Tests of Chinese word segmentation."""

import sys

import pytest

from slu_stream import DataError
from slu_stream.text.segmenter import load_segmenter
from slu_stream.text.tokeniser import Tokeniser


def split_tokens(text, unit="word"):
    return [text[start:end] for start, end in Tokeniser("zh", unit).find_token_spans(text)]


def test_chinese_is_split_into_characters_unless_unit_is_word():
    assert split_tokens("附近的银行", None) == list("附近的银行")
    assert split_tokens("附近的银行") == ["附近", "的", "银行"]


def test_segmenter_does_not_affect_latin_words_numbers_and_punctuation():
    assert split_tokens("🚆北京，KFC 6:35的银行。") == ["🚆", "北京", "KFC", "6:35", "的", "银行"]


def test_word_key_is_independent_of_position():
    tokeniser = Tokeniser("zh", "word")
    phrases = tokeniser.tokenise_phrases(["", "银", "行", "银行", "附近的银行"])
    assert phrases.starts.tolist() == [0, 0, 1, 2, 3, 6]
    assert phrases.words[2] == phrases.words[5] == tokeniser.scan_text("银行")["key"][0]
    assert len(set(phrases.words.tolist())) == 5


def test_language_without_a_segmenter_raises_an_error_suggesting_char():
    with pytest.raises(DataError, match="'char'"):
        Tokeniser("ja", "word")


def test_missing_segmenter_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "jieba", None)
    with pytest.raises(DataError, match="zh-words"):
        load_segmenter.__wrapped__("zh")
