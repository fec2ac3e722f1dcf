"""Fits the predictors of `stability` and `complete` by replaying held-out turns as streams of partials."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log
from typing import NamedTuple

import numpy as np

from slu_protocol import NBest, Result
from slu_stream.context import DialogueContext
from slu_stream.graph.turn import Turn
from slu_stream.pipeline import Pipeline
from slu_stream.ranking.history import TurnHistory
from slu_stream.ranking.stability import (
    COMPLETE_PREDICTOR,
    FEATURE_EXTRACTORS,
    FRAME_PREDICTOR,
    SLOT_PREDICTOR,
    Predictor,
    StabilityItem,
    StabilityModel,
)
from slu_stream.training.dataset import TrainingSet
from slu_stream.training.labelling import LabelledTurn
from slu_stream.training.logistic import fit_logistic

_PRIOR_WEIGHTS = [
    [-1.5, 0.3, 1.5, 0.2, 0.3, -1.0, 0.2, 1.0],
    [-3.0, 2.0, 0.3, -1.0, 0.3, 2.5, 0.0],
    [-2.5, 0.0, 3.5, 0.4, -1.0, 0.2, 0.0],
]
"""For each predictor: the bias, then a weight per feature of its function in `FEATURE_EXTRACTORS`."""
_MAX_REPLAYED_TURNS = 2_500
_INCOMPLETE_WORD_PROBABILITY, _REVISION_PROBABILITY = 0.4, 0.15
_MAX_TURN_WORDS = 40

Features = tuple[float, ...]


class FoldPipeline(NamedTuple):
    """The pipeline of a cross-validation model, and the turns held out of its training."""

    pipeline: Pipeline
    held_out_turns: list[LabelledTurn]


def build_prior_stability_model(turns: list[LabelledTurn]) -> StabilityModel:
    """Return a model with the prior weights, and end-of-turn log odds estimated from `turns`."""
    word_counts = Counter(word for turn in turns for word in turn.sentence.keys)
    final_word_counts = Counter(turn.sentence.keys[-1] for turn in turns)
    # An unknown word has log odds 0, and add-one smoothing pulls a rare word towards that.
    return StabilityModel(
        _PRIOR_WEIGHTS,
        {},
        {
            word: round(log((final_word_counts[word] + 1) / (count - final_word_counts[word] + 1)), 2)
            for word, count in word_counts.items()
        },
    )


def fit_stability_model(training_set: TrainingSet, fold_pipelines: list[FoldPipeline]) -> StabilityModel:
    """Fit the three predictors and the intent biases on the held-out turns of `fold_pipelines`."""
    samples: dict[int, list[tuple[StabilityItem, Features, bool]]] = defaultdict(list)
    vocabulary = [word for turn in training_set.turns[:3000] for word in turn.sentence.get_token_texts()]
    held_out = [
        (pipeline, turn)
        for pipeline, turns in fold_pipelines
        for turn in turns
        if len(turn.sentence.keys) <= _MAX_TURN_WORDS
    ]
    for pipeline, turn in held_out[:: len(held_out) // _MAX_REPLAYED_TURNS + 1]:
        for kind, item, features, outcome in _replay_turn(
            pipeline, turn, list(_generate_partials(turn, vocabulary, training_set))
        ):
            samples[kind].append((item, features, outcome))
    # The samples of one turn are correlated, so the prior is stronger than for independent samples.
    weights = [
        fit_logistic(
            [sample[1] for sample in samples[kind]],
            [sample[2] for sample in samples[kind]],
            prior,
            prior_precision=4,
        ).tolist()
        for kind, prior in enumerate(_PRIOR_WEIGHTS)
    ]
    weights[FRAME_PREDICTOR][-1] = 1.0
    return StabilityModel(
        weights,
        _fit_intent_bias(samples[FRAME_PREDICTOR], weights[FRAME_PREDICTOR]),
        build_prior_stability_model(training_set.turns).end_of_turn_log_odds,
    )


def _generate_partials(
    turn: LabelledTurn, vocabulary: list[str], training_set: TrainingSet
) -> Iterator[NBest]:
    """Yield the turn's recorded partials, or else simulated ones.

    Those are prefixes of the final text, with a recogniser's typical errors: a wrong last word before it is
    complete, and occasionally a wrong earlier word.
    """
    if turn.example.partials:
        yield from (partial.nbest for partial in turn.example.partials)
        return
    generator = training_set.generator
    final_text = turn.example.nbest[0].text if turn.example.nbest else turn.example.text
    spans, choose = training_set.tokeniser.find_token_spans(final_text), generator.rng.choice
    for index, (start, end) in enumerate(spans):
        if generator.sample_bernoulli(_INCOMPLETE_WORD_PROBABILITY):
            yield final_text[:start] + min(choose(vocabulary), choose(vocabulary), key=len)
        if index and generator.sample_bernoulli(_REVISION_PROBABILITY):
            first, last = choose(spans[max(index - 3, 0) : index])
            yield final_text[:first] + choose(vocabulary) + final_text[last:end]
        yield final_text[:end]


def _replay_turn(
    pipeline: Pipeline, labelled_turn: LabelledTurn, partials: list[NBest]
) -> Iterator[tuple[int, StabilityItem, Features, bool]]:
    """Yield (predictor kind, item, features, outcome) for each prediction that is made on `partials`.

    The outcome is whether the item is in the final result; for `complete`, whether the partial has exactly
    the final result's items.
    """
    calls: list[tuple[int, StabilityItem, Features]] = []

    def wrap_predictor(kind: int, predictor: Predictor) -> Predictor:
        def record_call(item: StabilityItem, inputs: tuple[float, ...]) -> float:
            calls.append((kind, item, FEATURE_EXTRACTORS[kind](*map(float, inputs))))
            return predictor(item, inputs)

        return record_call

    stability_model, turn, context = pipeline.data.stability, Turn(pipeline.graph_builder), DialogueContext()
    history = TurnHistory(
        stability_model,
        [
            wrap_predictor(kind, predictor)
            for kind, predictor in enumerate(stability_model.build_predictors())
        ],
    )
    context.system = labelled_turn.system_frames
    turn.set_hypotheses(labelled_turn.hypotheses)
    final_items = _collect_items(pipeline.compute_result(turn, context))
    for nbest in partials:
        turn.set_hypotheses(nbest)
        calls.clear()
        pipeline.compute_result(turn, context, history=history)
        items = {item for kind, item, _ in calls if kind in (FRAME_PREDICTOR, SLOT_PREDICTOR)}
        for kind, item, features in calls:
            yield (
                kind,
                item,
                features,
                items == final_items if kind == COMPLETE_PREDICTOR else item in final_items,
            )


def _collect_items(result: Result) -> set[StabilityItem]:
    slots = {(frame.intent, slot.name, slot.value) for frame in result.frames for slot in frame.slots}
    return {*slots, *(frame.intent for frame in result.frames)}


def _fit_intent_bias(
    samples: list[tuple[StabilityItem, Features, bool]], weights: list[float]
) -> dict[str, float]:
    """Return each intent's stability bias, from one regularised Newton step."""
    gradient: dict[str, float] = defaultdict(float)
    curvature: dict[str, float] = defaultdict(lambda: 8.0)
    for intent, features, outcome in samples:
        probability = 1 / (1 + np.exp(-np.dot(weights, features)))
        gradient[str(intent or "")] += outcome - probability
        curvature[str(intent or "")] += probability * (1 - probability)
    return {intent: round(float(gradient[intent] / curvature[intent]), 3) for intent in gradient}
