import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu_stream import Hypothesis, InputError
from slu_stream.graph.hypotheses import MAX_HYPOTHESES, parse_nbest
from tests.graph.graphs import build_graph


def get_weights(nbest):
    """Return the weight of each hypothesis. Each must be a single word."""
    return build_graph(nbest).tokens["weight"].tolist()


def get_weights_by(field, values):
    return get_weights([{"text": "a", field: value} for value in values])


def test_every_nbest_form_is_parsed():
    assert list(parse_nbest("a b").texts) == ["a b"]
    assert parse_nbest([]).texts == [""]
    assert parse_nbest(("a", Hypothesis("b"), {"text": "c", "words": []})).texts == ["a", "b", "c"]


def test_rank_weights_decrease_and_stay_positive():
    weights = get_weights(["a"] * MAX_HYPOTHESES)
    assert all(better > worse > 0 for better, worse in pairwise(weights))


def test_confidences_are_normalised_and_override_scores():
    nbest = [Hypothesis("a", -9.0, 0.6), Hypothesis("b", -1.0, 0.2)]
    assert get_weights(nbest) == pytest.approx([0.75, 0.25])


@given(st.lists(st.integers(-1000, 0), min_size=2, max_size=10), st.integers(-9, 9), st.integers(-9999, 9999))
def test_weights_are_invariant_to_score_scale_and_offset(scores, exponent, offset):
    transformed = [(score + offset) * 10.0**exponent for score in scores]
    assert get_weights_by("score", transformed) == pytest.approx(get_weights_by("score", scores), rel=1e-5)


def test_scores_override_ranks():
    second, best, third = get_weights_by("score", [-101, -100, -120])
    assert best > second > 10 * third


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=10))
def test_finite_scores_give_positive_weights(scores):
    assert all(1e-8 < weight <= 1 for weight in get_weights_by("score", scores))


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("score", [-0.1, -0.1, -0.1]),
        ("score", [-5, None, -1]),
        ("confidence", [0.9, 0.0, 0.0]),
        ("confidence", [0.9, None, None]),
    ],
)
def test_equal_or_missing_values_fall_back_to_rank_weights(field, values):
    assert get_weights_by(field, values) == get_weights(["a"] * 3)


def test_numpy_scalars_are_accepted():
    for scalar_type in (np.float32, np.float64):
        assert get_weights_by("score", map(scalar_type, [-1, -2, -8])) == get_weights_by(
            "score", [-1, -2, -8]
        )
        assert get_weights([Hypothesis("a", confidence=scalar_type(c)) for c in (0.75, 0.25)]) == [0.75, 0.25]


@pytest.mark.parametrize(
    ("nbest", "cause"),
    [
        (None, "array"),
        (b"trains", "array"),
        ({"text": "a"}, "array"),
        (["a", 5], r"nbest\[1\]"),
        ([{"score": 1}], "text"),
        ([{"text": "a", "score": "high"}], r"nbest\[0\].score"),
        ([{"text": "a", "score": 10**400}], "score"),
        ([Hypothesis(None)], r"nbest\[0\].text"),
        (["a", Hypothesis("b", "high")], r"nbest\[1\].score"),
        (["a", {"text": "b", "score": -math.inf}], r"nbest\[1\].score.* finite"),
        ([Hypothesis("a", math.nan)], "finite"),
        ([Hypothesis("a", confidence=math.nan)], "probability"),
        ([{"text": "a", "confidence": 312.5}], "log-likelihood as `score`"),
        (["a"] * (MAX_HYPOTHESES + 1), "limit"),
    ],
)
def test_invalid_nbest_raises_input_error_with_the_cause(nbest, cause):
    with pytest.raises(InputError, match=cause):
        parse_nbest(nbest)
