"""Tests of the BIO reader."""

import pytest

from slu_stream.errors import DataError

CITY = ("city", "New York", "New York")


@pytest.mark.parametrize(
    ("name", "text", "intent"),
    [
        ("a.conll", "-DOCSTART- -X- O O\n\nto TO B-PP O\nNew NNP B-NP I-city\nYork NNP I-NP I-city", None),
        ("a.txt", "O\tto\r\nB-city\tNew\r\nE-city\tYork\r\n", None),
        ("a.tsv", "word\ttag\nto\tO\nNew\tB-city\nYork\tL-city", None),
        ("a.bio", "# text: to New York\n# intent: go\n1 to O\n2 New B-city\n3 York I-city", "go"),
        ("a.txt", "to O\nNew B-city\nYork I-city\ngo\n\n", "go"),
        ("a.conll", "1\tto\tgo\tO\n2\tNew\tgo\tB-city\n3\tYork\tgo\tI-city", "go"),
    ],
)
def test_column_layouts_are_detected(domain_reader, label_extractor, name, text, intent):
    assert label_extractor(domain_reader(name, text)) == [("to New York", intent, CITY)]


def test_adjacent_slots_are_separate_and_hash_can_be_a_word(domain_reader, label_extractor):
    domain = domain_reader("a.conll", "# O\nOslo B-city\nRome B-city\n\nhello O")
    assert label_extractor(domain) == [
        ("# Oslo Rome", None, ("city", "Oslo", "Oslo"), ("city", "Rome", "Rome"))
    ]
    assert domain.examples[1].frames == []


def test_chinese_is_joined_without_spaces(domain_reader, label_extractor):
    domain = domain_reader("a.bio", "去 O\n北 B-city\n京 I-city", "zh")
    assert label_extractor(domain) == [("去北京", None, ("city", "北京", "北京"))]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("to O\nOslo city\nnow O", "2: 'city' is not a tag"),
        ("to O\nOslo\nnow O", "2: expected 2 columns, found 1"),
        ("to O\nOslo B-city\nnow\n\nto O\nRome B-city", "5: this sentence has no intent"),
    ],
)
def test_errors_name_file_line_and_cause(domain_reader, text, error):
    with pytest.raises(DataError, match=rf"a\.conll, line {error}"):
        domain_reader("a.conll", text)
