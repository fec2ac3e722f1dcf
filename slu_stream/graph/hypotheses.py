"""Validation of n-best lists, and computation of each hypothesis's normalised weight."""

import sys
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
import numpy as np

from slu_protocol import NBest
from slu_stream.errors import InputError, LimitError
from slu_stream.jit.arrays import RecordArray
from slu_stream.jit.decorators import jit_inline

MAX_HYPOTHESES = 200

BY_RANK, BY_SCORE, BY_CONFIDENCE = range(3)
"""Weighting modes: the property of the hypotheses from which their weights are computed."""

_MEAN_GAP_PENALTY = 1.5
"""Log-weight penalty, in nats, of a hypothesis whose score trails the best by the list's mean gap."""
_RANK_DECAY = 1.2
"""Exponent of the weighting by rank: the unnormalised weight of rank r, from 1, is `r ** -_RANK_DECAY`."""
_MIN_WEIGHT = 1e-6
_MAX_CONFIDENCE = 1.001
"""Slightly above 1, to tolerate rounding errors."""
_HINT_BY_FIELD = {
    "score": "a score must be finite",
    "confidence": "a confidence must be a probability from 0 to 1 (pass a log-likelihood as `score`)",
}


class _ValidHypothesis(msgspec.Struct, gc=False):
    """A `Hypothesis` with the range of each field, which msgspec checks faster than a Python loop would."""

    text: str
    score: Annotated[float, msgspec.Meta(ge=-sys.float_info.max, le=sys.float_info.max)] | None = None
    confidence: Annotated[float, msgspec.Meta(ge=0, le=_MAX_CONFIDENCE)] | None = None


class _NBestSchema(msgspec.Struct, array_like=True, gc=False):
    """Wrapper for validation: msgspec caches a struct's type information, but would analyse an unwrapped
    union again on every call.
    """

    nbest: list[_ValidHypothesis | str]


class ParsedNBest(msgspec.Struct, gc=False):
    """A validated n-best list. Built on every update, so a struct: a NamedTuple is slower to build."""

    texts: Sequence[str]
    weighting: int
    """One of the weighting modes."""
    values: Sequence[float]
    """The score or the confidence of each text; empty when weighting by rank."""


def parse_nbest(nbest: NBest) -> ParsedNBest:
    """Validate `nbest` and return its texts and weighting. An empty list becomes one empty text.

    The weighting is by confidence if every hypothesis has a non-zero one, else by score if every hypothesis
    has one, else by rank.

    Raises InputError if the list is malformed, and LimitError if it exceeds `MAX_HYPOTHESES`.
    """
    if isinstance(nbest, str):
        return ParsedNBest((nbest,), BY_RANK, ())
    try:
        hypotheses: list[Any] = msgspec.convert((nbest,), _NBestSchema, from_attributes=True).nbest
    except msgspec.ValidationError, TypeError, OverflowError:
        hypotheses = _validate_via_builtins(nbest)
    if len(hypotheses) <= 1:
        first = hypotheses[0] if hypotheses else ""
        return ParsedNBest([first.text if type(first) is _ValidHypothesis else first], BY_RANK, ())
    if len(hypotheses) > MAX_HYPOTHESES:
        raise LimitError(f"{len(hypotheses)} hypotheses are more than the limit of {MAX_HYPOTHESES}")
    try:
        texts = [hypothesis.text for hypothesis in hypotheses]
    except AttributeError:  # a plain string, which has no score
        return ParsedNBest(
            [getattr(hypothesis, "text", hypothesis) for hypothesis in hypotheses], BY_RANK, ()
        )
    if hypotheses[0].confidence and all(confidences := [hypothesis.confidence for hypothesis in hypotheses]):
        return ParsedNBest(texts, BY_CONFIDENCE, confidences)
    scores = [score for hypothesis in hypotheses if (score := hypothesis.score) is not None]
    return (
        ParsedNBest(texts, BY_SCORE, scores) if len(scores) == len(texts) else ParsedNBest(texts, BY_RANK, ())
    )


def _validate_via_builtins(nbest: NBest) -> list[Any]:
    """Validate `nbest` after converting it to builtin types. This is the slow path: `msgspec.convert` alone
    rejects numpy scalars.
    """
    try:
        builtin_nbest = msgspec.to_builtins(nbest, builtin_types=(bytes,), enc_hook=_convert_numpy_scalar)
        return msgspec.convert((builtin_nbest,), _NBestSchema).nbest
    except (msgspec.ValidationError, TypeError) as error:
        message = str(error).replace("$[0]", "nbest")
        hint = _HINT_BY_FIELD.get(message.rpartition(".")[2].rstrip("`"))
        raise InputError(f"bad n-best list: {message}{f'; {hint}' if hint else ''}") from None


def _convert_numpy_scalar(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"nbest is or contains a value of the unsupported type `{type(value).__name__}`")


@jit_inline
def compute_weights(weights: RecordArray, weighting: int, values: RecordArray) -> None:
    """Fill `weights` with one weight per hypothesis, normalised to sum to 1.

    `values` holds the scores or the confidences, according to `weighting`. Recognisers have no common scale
    for scores, so only the gaps to the best score, relative to their mean, are used.
    """
    best_score, mean_gap, total = 0.0, 0.0, 0.0
    if weighting == BY_SCORE:
        best_score = values[0]
        for score in values:
            best_score = max(best_score, score)
        for score in values:
            mean_gap += _compute_score_gap(best_score, score) / (len(values) - 1)
    for rank in range(len(weights)):
        if weighting == BY_CONFIDENCE:
            weights[rank] = max(values[rank], _MIN_WEIGHT)
        elif mean_gap > 1e-300:
            weights[rank] = (
                np.exp(-_MEAN_GAP_PENALTY * (_compute_score_gap(best_score, values[rank]) / mean_gap))
                + _MIN_WEIGHT
            )
        else:
            weights[rank] = (rank + 1.0) ** -_RANK_DECAY if rank else 1.0
        total += weights[rank]
    for rank in range(len(weights)):
        weights[rank] /= total


@jit_inline
def _compute_score_gap(best_score: float, score: float) -> float:
    """Return `best_score - score`, with both clamped so that a sum of gaps cannot overflow."""
    return min(max(best_score, -1e300), 1e300) - min(max(score, -1e300), 1e300)
