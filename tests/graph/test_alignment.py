import random
from itertools import pairwise

import pytest
from hypothesis import given
from rapidfuzz.distance import Levenshtein

from tests.graph.graphs import (
    build_graph,
    contains_path,
    get_final_node,
    get_hypothesis_columns,
    get_token_keys,
)
from tests.support.strategies import sentence_nbest_lists, sentences


def assert_valid_alignment(texts):
    graph = build_graph(texts)
    rows = get_hypothesis_columns(graph)
    assert [len(row) for row in rows] == [len(get_token_keys(text)) for text in texts]
    assert all(left < right for row in rows for left, right in pairwise(row))
    assert {column for row in rows for column in row} == set(range(get_final_node(graph)))
    assert all(contains_path(graph, text) for text in texts)


def count_edits(one, other):
    """Columns in which two aligned texts differ."""
    graph = build_graph([one, other])
    upper, lower = (
        dict(zip(row, get_token_keys(text))) for row, text in zip(get_hypothesis_columns(graph), (one, other))
    )
    return sum(upper.get(column) != lower.get(column) for column in range(get_final_node(graph)))


def test_later_hypothesis_reuses_inserted_columns():
    graph = build_graph(["a b e", "a b c d e", "x d e", "b"])
    assert get_hypothesis_columns(graph)[:2] == [[0, 1, 4], [0, 1, 2, 3, 4]]
    assert get_hypothesis_columns(graph)[2][1:] == [3, 4]
    assert get_hypothesis_columns(graph)[3] == [1]


@given(sentence_nbest_lists)
def test_columns_are_increasing_and_non_empty(texts):
    assert_valid_alignment(texts)


@given(sentences, sentences)
def test_pairwise_alignment_has_minimum_edit_distance(one, other):
    assert count_edits(one, other) == Levenshtein.distance(get_token_keys(one), get_token_keys(other))


@pytest.mark.parametrize("seed", range(40))
def test_long_hypotheses_of_unequal_length_align(seed):
    rng = random.Random(seed)
    vocabulary = "abcdefghijklmnopqrstuvwxyz"[: rng.choice([2, 5, 26])]
    lengths = rng.choices([1, 2, 3, 24, 25, 49, 50, 51, 52, 75, 130, 700], k=rng.randint(2, 6))
    assert_valid_alignment([" ".join(rng.choices(vocabulary, k=length)) for length in lengths])


def test_banded_alignment_is_optimal_for_scattered_edits():
    rng = random.Random(0)
    words = [str(number) for number in range(1500)]
    changed = [
        new for word in words for new in rng.choices([[word], [], ["x"], [word, "x"]], [30, 1, 1, 1])[0]
    ]
    assert count_edits(" ".join(words), " ".join(changed)) == Levenshtein.distance(words, changed)
