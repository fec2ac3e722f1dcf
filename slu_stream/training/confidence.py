"""Fits the confidence model on the whole pipeline's output for held-out turns.

A large corpus is a sample of real traffic, so every weight is fitted. A small domain's held-out turns are
easier than real ones, and include no near misses. It keeps the prior's slopes, and they can only lower its
bias.
"""

from collections import defaultdict
from math import exp, log
from typing import NamedTuple

import numpy as np

from slu_protocol import Frame
from slu_stream.candidates.candidate import Features
from slu_stream.context import DialogueContext
from slu_stream.graph.turn import Turn
from slu_stream.ranking.confidence import PRIOR_CONFIDENCE_WEIGHTS, ConfidenceWeights, get_winner_kind
from slu_stream.text.alphabet import fold_text
from slu_stream.training.augmentation.out_of_scope import MIN_OUT_OF_SCOPE_EXAMPLES
from slu_stream.training.dataset import TrainingSet
from slu_stream.training.labelling import LabelledTurn
from slu_stream.training.logistic import fit_logistic
from slu_stream.training.stability import FoldPipeline

_MAX_HELD_OUT_TURNS = 3_000
_PRIOR_PRECISION = 4.0
_LARGE_CORPUS_PRIOR = {
    "bias": 0.0,
    "joint_log_odds": 0.8,
    "intent_log_odds": 0.0,
    "spoken_slots": 0.0,
    "further_frames": 0.0,
    "unmatched_words": -0.2,
    "unmatched_share": -1.0,
    "pending_words": -0.5,
    "unseen_markers": -0.5,
    "valueless_slots": -2.0,
    "repeated_slots": -1.0,
    "ambiguous_items": -6.0,
    "disallowed_frames": -3.0,
}
_CONFIDENT_LOG_ODDS = log(0.9 / 0.1)
_NEAR_MISS_QUANTILE = 0.25
"""Requests for intents that a small corpus lacks score like this lowest share of its correct held-out
results, which therefore must not be confident. Set on ten banking intents, with five more as near misses.
"""
_REJECTION_QUANTILE = 0.06
"""The share of a small corpus's correct held-out results that is given up to reject such requests
outright.
"""
_MAX_REJECTION_LOGIT = 0.1
"""Before the shift of the bias. A well separated corpus needs to give up fewer."""
_MIN_QUANTILE_SAMPLES = 40


class _Sample(NamedTuple):
    features: Features
    is_correct: bool


def fit_confidence_weights(
    training_set: TrainingSet, fold_pipelines: list[FoldPipeline]
) -> ConfidenceWeights:
    samples, prior = _collect_samples(fold_pipelines), PRIOR_CONFIDENCE_WEIGHTS
    strict = _lower_bias(prior.strict, samples["strict"])
    out_of_scope_count = sum(not turn.intents for turn in training_set.turns)
    if not training_set.is_small or out_of_scope_count >= 5 * MIN_OUT_OF_SCOPE_EXAMPLES:
        corpus = _fit_weights(_LARGE_CORPUS_PRIOR, samples["corpus"])
        has_corpus_intents = len(samples["corpus"]) > len(samples["strict"])
        no_action = _fit_weights(prior.no_action, samples["no_action"] * has_corpus_intents)
        return ConfidenceWeights(strict, corpus, no_action)

    corpus, min_confidence = _lower_bias(prior.corpus, samples["corpus"]), 0.0
    correct_samples = [sample for sample in samples["corpus"] if sample.is_correct]
    # A corpus with only entities has no intent that a near miss could be mistaken for.
    if len(correct_samples) >= _MIN_QUANTILE_SAMPLES and training_set.has_intents:
        logits = _tabulate_features(corpus, correct_samples) @ np.array(list(corpus.values()))
        shift = min(_CONFIDENT_LOG_ODDS - float(np.quantile(logits, _NEAR_MISS_QUANTILE)), 0.0)
        corpus["bias"] += shift
        rejection_logit = min(float(np.quantile(logits, _REJECTION_QUANTILE)), _MAX_REJECTION_LOGIT) + shift
        min_confidence = 1 / (1 + exp(-rejection_logit))
    return ConfidenceWeights(strict, corpus, prior.no_action, min_confidence)


def _collect_samples(fold_pipelines: list[FoldPipeline]) -> dict[str, list[_Sample]]:
    """Return the winner of each distinct held-out turn, by its kind."""
    samples: dict[str, list[_Sample]] = defaultdict(list)
    held_out = [
        (pipeline, turn)
        for pipeline, turns in fold_pipelines
        for turn in {turn.example_index: turn for turn in turns}.values()
    ]
    for pipeline, labelled_turn in held_out[:: len(held_out) // _MAX_HELD_OUT_TURNS + 1]:
        turn, context = Turn(pipeline.graph_builder), DialogueContext()
        context.system = labelled_turn.system_frames
        turn.set_hypotheses(labelled_turn.hypotheses)
        winner = pipeline.rank_candidates(turn, context)[0]
        frames = [] if winner.violation else winner.result.frames
        is_order = any(frame.intent in pipeline.data.orders.item_intents for frame in frames)
        is_correct = _is_correct(frames, labelled_turn, is_order)
        samples[get_winner_kind(winner)].append(_Sample(winner.features, is_correct))
    return samples


def _tabulate_features(weights: dict[str, float], samples: list[_Sample]) -> np.ndarray:
    rows = [[getattr(sample.features, name) for name in weights] for sample in samples]
    return np.array(rows, np.float64).reshape(-1, len(weights))


def _fit_weights(prior: dict[str, float], samples: list[_Sample]) -> dict[str, float]:
    outcomes = [sample.is_correct for sample in samples]
    fitted = fit_logistic(
        _tabulate_features(prior, samples), outcomes, list(prior.values()), _PRIOR_PRECISION
    )
    return dict(zip(prior, fitted.tolist()))


def _lower_bias(prior: dict[str, float], samples: list[_Sample]) -> dict[str, float]:
    """Return `prior` with the bias that fits `samples`, if that is lower."""
    logits = _tabulate_features(prior, samples) @ np.array(list(prior.values()))
    outcomes = [sample.is_correct for sample in samples]
    [shift] = fit_logistic(np.ones(len(samples)), outcomes, [0.0], _PRIOR_PRECISION, logits)
    return prior | {"bias": prior["bias"] + min(float(shift), 0.0)}


def _is_correct(frames: list[Frame], turn: LabelledTurn, is_order: bool) -> bool:
    """Return whether `frames` have the intents and slots of `turn`. A slot may match by value or by text.

    A template group's fixed slots are not among a turn's mentions, so they are not compared. Nor is the
    implied quantity of an order's item.
    """
    has_fixed_slots = is_order or turn.example.template_group is not None
    mentions = [mention for mention in turn.mentions if mention.run or not is_order]
    slots = [
        (frame.intent, slot)
        for frame in frames
        for slot in frame.slots
        if not (has_fixed_slots and slot.start is None)
    ]
    if {frame.intent for frame in frames} != set(turn.intents) or len(slots) != len(mentions):
        return False
    return all(
        any(
            (intent, slot.name) == (mention.intent, mention.name)
            and (
                _fold_value(slot.value) == _fold_value(mention.value)
                or (
                    bool(mention.run)
                    and _fold_value(slot.text) == _fold_value(turn.sentence.get_text(mention.run))
                )
            )
            for intent, slot in slots
        )
        for mention in mentions
    )


def _fold_value(value: object) -> str:
    return "".join(fold_text(str(value)).split())
