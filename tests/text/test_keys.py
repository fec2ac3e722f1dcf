"""Tests of token hash keys and of the hash index."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from slu_stream.text.keys import build_index, look_up_key
from slu_stream.text.tokeniser import Tokeniser

# Multiples of a large power of two all collide in one bucket.
keys = st.integers(-(2**63), 2**63 - 1) | st.integers(-8, 8).map(lambda n: (n << 32) - 1)


@given(st.lists(keys, unique=True), st.lists(keys))
def test_index_maps_keys_to_positions_and_absent_keys_to_minus_one(indexed_keys, other_keys):
    index = build_index(np.array(indexed_keys, np.int64))
    positions = {key: n for n, key in enumerate(indexed_keys)}
    for key in indexed_keys + other_keys:
        assert look_up_key(index, key) == positions.get(key, -1)


def test_phrase_hash_is_compatible_with_saved_models():
    assert Tokeniser("en").tokenise_phrases(["to Málaga"]).keys.tolist() == [3323777290913583917]
