"""Sampling of text that matches a regular expression."""

import random

_MAX_OPEN_REPEATS = 8
"""For `*` and `+`."""


def sample_matching_text(pattern: str, rng: random.Random) -> str:
    from rstr.xeger import Xeger  # only training samples

    return Xeger(rng, star_plus_limit=_MAX_OPEN_REPEATS).xeger(pattern)
