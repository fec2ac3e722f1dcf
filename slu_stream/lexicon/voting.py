"""Selection of the lexicon entry that a dictation is closest to, over all the recogniser's hypotheses.

Each hypothesis adds exp(similarity / `_TEMPERATURE`) to each entry's score, weighted by its rank. The event
that the caller said something unlisted competes as an entry of a fixed similarity.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from slu_protocol import Value

# Similarities are out of 100. These minimise the log loss on the training turns of the EVI corpus, with the
# caller's entry removed from the lexicon in a tenth of them.
_TEMPERATURE = 4
_RANK_DECAY = 0.7
_UNLISTED_SIMILARITY = 74
_NEGLIGIBLE_SHARE = 1e-4
MIN_PROBABILITY = 0.5
"""An entry must be likelier than all the alternatives together, so a tie has no value."""


class Vote(NamedTuple):
    value: Value
    probability: float
    similarity: float
    """Of the closest hypothesis, from 0 to 1."""


def vote_for_entry(
    spellings_by_rank: Sequence[Sequence[str]],
    names: Sequence[str],
    values: Sequence[Value | None],
    min_probability: float = MIN_PROBABILITY,
) -> Vote | None:
    """Return the best of `values`, which is parallel to `names`. Each hypothesis may have several
    spellings.
    """
    ranks = [rank for rank, spellings in enumerate(spellings_by_rank) if spellings]
    if not (ranks and names):
        return None
    similarities = np.stack(
        [process.cdist(spellings_by_rank[rank], names, scorer=fuzz.ratio).max(axis=0) for rank in ranks]
    )
    weights = _RANK_DECAY ** np.array(ranks, np.float32)
    scores = weights @ np.exp((similarities - 100) / _TEMPERATURE)
    best = int(scores.argmax())
    value = values[best]
    unlisted_score = weights.sum() * np.exp((_UNLISTED_SIMILARITY - 100) / _TEMPERATURE)
    # An entry's other names do not compete with it.
    contenders = np.flatnonzero(scores > _NEGLIGIBLE_SHARE * scores[best]).tolist()
    other_score = sum(float(scores[index]) for index in contenders if values[index] != value)
    probability = float(scores[best] / (scores[best] + other_score + unlisted_score))
    if value is None or probability <= min_probability:
        return None
    return Vote(value, probability, float(similarities[:, best].max()) / 100)
