"""Calibration of the CRF decoder on the held-out turns of its fold models.

In order: the bias of the out-of-scope class, the intent and slot confidence models with the rejection
threshold, and the slot value classifier. Each step decodes with the results of those before it.
`fold_models[0]` is the final model: it has no held-out turns, and receives the same parameters as the others.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from slu_stream.context import DialogueContext
from slu_stream.decoders.crf.analysis import TurnAnalysis
from slu_stream.decoders.crf.confidence import extract_intent_features, extract_slot_features, find_span_end
from slu_stream.decoders.crf.decoder import CrfDecoder
from slu_stream.decoders.crf.tables import Calibration, CrfModel
from slu_stream.frames.resolver import ValueResolver
from slu_stream.graph.turn import Turn
from slu_stream.jit.arrays import FloatArray
from slu_stream.jit.boxes import unbox_content
from slu_stream.training.augmentation.out_of_scope import MIN_OUT_OF_SCOPE_EXAMPLES
from slu_stream.training.crf.targets import TargetEncoder
from slu_stream.training.dataset import FoldModel, TrainingSet
from slu_stream.training.labelling import LabelledTurn
from slu_stream.training.logistic import fit_logistic

UNCALIBRATED = Calibration(
    0.7, np.array([0, 1, 0, 0, 0, 0], np.float32), np.array([0, 1, 0, 0], np.float32), 0.0
)
"""The initial calibration, and the prior of the fit: a confidence is the raw probability."""
# Prior weights, in the order of `SlotValueClassifier._extract_features`. They favour tagged spans,
# the network's role values, and lexicon matches for a probable role.
VALUE_CLASSIFIER_PRIOR = [-4, 1, 4, 0.5, 0, 0, 0, 6, 1, 0, 0, 2, 0, 1, 0, 0, 0, -1] + [0] * 9

_OUT_OF_SCOPE_RATE = 0.08
"""The assumed fraction of real traffic that is out of scope, however few such examples a corpus has."""
_MAX_FALSE_REJECTION_RATE = 0.001
"""The fraction of turns that may be wrongly rejected, where there are too few out-of-scope examples."""
_MIN_TURNS_WITH_OUTLIER = 100
"""From this many held-out turns, one may be wrongly rejected, so that no single turn lowers the threshold."""
_BIAS_SHIFT_GRID, _BIAS_SHIFT_TEMPERATURE = np.arange(-2, 6, 0.1), 0.4
"""The shifts of the out-of-scope logit to search, and the temperature of the sigmoid that smooths the search.
"""
_VECTOR_QUALITY_BIAS_SCALE = 3.5
"""With poor vectors, a request with an unknown word resembles the synthetic out-of-scope examples of common
words. To offset that, the out-of-scope logit is lowered by this times (1 - `vector_weight`).
"""
_MAX_THRESHOLD = 0.85
_THRESHOLD_TEMPERATURE = 0.04
"""The temperature of the sigmoid that smooths the threshold search, in units of confidence."""
_FALLBACK_MAX_THRESHOLD, _FALLBACK_MAX_THRESHOLD_WITH_VECTORS = 0.4, 0.2
"""The highest threshold where there are too few out-of-scope examples. It is lower for a small domain with
vectors, whose synthetic out-of-scope examples are better.
"""


def calibrate_models(
    fold_models: list[FoldModel[CrfModel]], targets: TargetEncoder, training_set: TrainingSet
) -> None:
    """Fit the calibration and any slot value classifier on held-out turns, and set them on every model.

    A model with a slot value classifier gets no out-of-scope bias shift, and a rejection threshold of 0.
    """
    if not targets.roles:
        _adjust_out_of_scope_bias(fold_models, targets, training_set)
    intent_rows, intent_row_flags = [], []
    slot_rows: list[tuple[float, ...]] = []
    for fold_model, decoder, labelled_turn, turn, context in _iter_held_out_turns(
        fold_models, training_set, training_set.resolver, include_synthetic=True
    ):
        analysis, intent_names = decoder.analyse_turn(turn, context), fold_model.model.list_intents()
        for intent_index in decoder.intents_by_class[analysis.turn_class].tolist():
            if intent_index >= 0:
                intent_rows.append(
                    (
                        *extract_intent_features(analysis, decoder.intents_by_class, intent_index),
                        intent_names[intent_index] in labelled_turn.intents,
                    )
                )
                intent_row_flags.append((labelled_turn.is_original, not labelled_turn.intents))
        slot_rows += _iter_slot_rows(analysis, turn, labelled_turn, targets)
    intent_weights = _fit_confidence_weights(intent_rows, UNCALIBRATED.intent)
    threshold = 0.0
    if intent_rows and not targets.roles:
        turns = [turn for fold_model in fold_models for turn in fold_model.held_out_turns]
        fallback_max_threshold = (
            _FALLBACK_MAX_THRESHOLD_WITH_VECTORS
            if training_set.embeddings and training_set.is_small
            else _FALLBACK_MAX_THRESHOLD
        )
        is_real, is_out_of_scope = np.array(intent_row_flags).T
        threshold = _select_rejection_threshold(
            np.array(intent_rows)[is_real],
            intent_weights,
            is_out_of_scope[is_real],
            turns,
            fallback_max_threshold,
        )
    calibration = Calibration(
        UNCALIBRATED.inverse_temperature,
        intent_weights,
        _fit_confidence_weights(slot_rows, UNCALIBRATED.slot),
        threshold,
    )
    for fold_model in fold_models:
        fold_model.model.calibration = calibration

    weights = _fit_value_classifier_weights(fold_models, targets, training_set) if targets.roles else []
    for fold_model in fold_models:
        if fold_model.model.value_classifier:
            fold_model.model.value_classifier.weights = weights


def _adjust_out_of_scope_bias(
    fold_models: list[FoldModel[CrfModel]], targets: TargetEncoder, training_set: TrainingSet
) -> None:
    """Shift the bias of the out-of-scope class in every model, in place.

    Synthetic examples teach that class its weights, but their number says nothing of its prior. So the shift
    is fitted to real out-of-scope examples if there are enough. Otherwise only a small domain with vectors
    gets one, from the embeddings' `vector_weight`.
    """
    turns = [turn for fold_model in fold_models for turn in fold_model.held_out_turns]
    out_of_scope_weight = _compute_out_of_scope_weight(turns)
    if [] not in targets.classes or len(targets.classes) < 2:
        return
    out_of_scope_class = targets.classes.index([])
    if out_of_scope_weight is not None:
        shift = _search_bias_shift(
            fold_models, targets, training_set, out_of_scope_class, out_of_scope_weight
        )
    else:
        shift = (
            _VECTOR_QUALITY_BIAS_SCALE * (training_set.embeddings.vector_weight - 1)
            if training_set.embeddings and training_set.is_small
            else 0.0
        )
    for fold_model in fold_models:
        fold_model.model.network.bias[out_of_scope_class] += shift


def _search_bias_shift(
    fold_models: list[FoldModel[CrfModel]],
    targets: TargetEncoder,
    training_set: TrainingSet,
    out_of_scope_class: int,
    out_of_scope_weight: float,
) -> float:
    """Return the shift in `_BIAS_SHIFT_GRID` with the highest smoothed gain on the held-out turns.

    Rejecting an out-of-scope turn gains `out_of_scope_weight`; rejecting a correctly classified one loses 1.
    """
    margins, rejection_gains = [], []
    for _, decoder, labelled_turn, turn, context in _iter_held_out_turns(
        fold_models, training_set, training_set.resolver, include_synthetic=False
    ):
        logits = decoder.analyse_turn(turn, context).logits
        in_scope_logits = np.where(np.arange(len(logits)) == out_of_scope_class, -np.inf, logits)
        margins.append(in_scope_logits.max() - logits[out_of_scope_class])
        expected_class = targets.get_class_index(labelled_turn)
        rejection_gains.append(
            out_of_scope_weight
            if expected_class == out_of_scope_class
            else -float(expected_class == in_scope_logits.argmax())
        )
    rejection_probabilities = 1 / (
        1 + np.exp((np.array(margins)[:, None] - _BIAS_SHIFT_GRID).clip(-20, 20) / _BIAS_SHIFT_TEMPERATURE)
    )
    return float(_BIAS_SHIFT_GRID[np.argmax(rejection_gains @ rejection_probabilities)])


def _compute_out_of_scope_weight(turns: list[LabelledTurn]) -> float | None:
    """Return the weight, at least 1, that brings the out-of-scope `turns` up to `_OUT_OF_SCOPE_RATE`.

    Return None if there are too few of them.
    """
    out_of_scope_count = sum(not turn.intents for turn in turns)
    if out_of_scope_count < MIN_OUT_OF_SCOPE_EXAMPLES:
        return None
    return max(
        1.0,
        _OUT_OF_SCOPE_RATE
        / (1 - _OUT_OF_SCOPE_RATE)
        * (len(turns) - out_of_scope_count)
        / out_of_scope_count,
    )


def _iter_held_out_turns(
    fold_models: list[FoldModel[CrfModel]],
    training_set: TrainingSet,
    resolver: ValueResolver,
    include_synthetic: bool,
) -> Iterator[tuple[FoldModel[CrfModel], CrfDecoder, LabelledTurn, Turn, DialogueContext]]:
    """Yield (fold model, its decoder, labelled turn, input turn, context) for each usable held-out turn.

    The input turn is one reused object, valid until the next iteration. With `include_synthetic`, a small
    training set also yields the variants and out-of-scope examples that were generated from the held-out
    turns.
    """
    turn = Turn(training_set.builder)
    for fold_model in fold_models:
        held_out_origins = {labelled_turn.example_index for labelled_turn in fold_model.held_out_turns}
        decoder = CrfDecoder(fold_model.model, fold_model.labels, training_set.builder, resolver)
        # Skip classes whose examples are all held out: the final model is trained on them.
        trained_classes = {
            frozenset(turn.intents)
            for turn in training_set.turns
            if turn.example_index not in held_out_origins
        }
        trained_classes.add(frozenset())
        # A few examples or templates are too similar to expose errors; their variants are more diverse.
        synthetic_origins = held_out_origins if include_synthetic and training_set.is_small else set()
        for labelled_turn in fold_model.held_out_turns + [
            synthetic_turn
            for synthetic_turn in training_set.variants + training_set.out_of_scope
            if synthetic_turn.example_index in synthetic_origins
        ]:
            context = DialogueContext()
            context.system = labelled_turn.system_frames
            turn.set_hypotheses(labelled_turn.hypotheses)
            if turn.word_count and frozenset(labelled_turn.intents) in trained_classes:
                yield fold_model, decoder, labelled_turn, turn, context


def _iter_slot_rows(
    analysis: TurnAnalysis, turn: Turn, labelled_turn: LabelledTurn, targets: TargetEncoder
) -> Iterator[tuple[float, ...]]:
    """Yield a row for each predicted slot: its features, and then whether the reference has that slot and
    words.
    """
    word_keys = unbox_content(turn.graphs).full.arcs["key"][analysis.path].tolist()
    expected_slots = [
        (labelled_run.label.slot, labelled_turn.sentence.keys[labelled_run.run.start : labelled_run.run.stop])
        for labelled_run in labelled_turn.labelled_runs
    ]
    for start in np.flatnonzero(analysis.is_span_start).tolist():
        if slot := targets.labels[analysis.labels[start]].slot:
            stop = find_span_end(analysis.is_span_start, start)
            yield (
                *extract_slot_features(analysis, start, stop),
                (slot, word_keys[start:stop]) in expected_slots,
            )


def _fit_confidence_weights(rows: Sequence[tuple[float, ...]], prior_weights: FloatArray) -> FloatArray:
    """Fit a logistic model around `prior_weights`. Each of `rows` holds the features and then the 0/1
    outcome.
    """
    table = np.array(rows, np.float64).reshape(-1, len(prior_weights) + 1)
    weights = fit_logistic(table[:, :-1], table[:, -1], prior_weights).astype(np.float32)
    # With very few examples, the fit can make confidence fall as the raw probability (feature 1) rises.
    return weights if weights[1] > 0 else prior_weights


def _select_rejection_threshold(
    intent_rows: FloatArray,
    weights: FloatArray,
    is_out_of_scope: FloatArray,
    turns: list[LabelledTurn],
    fallback_max_threshold: float,
) -> float:
    """Return the confidence threshold that maximises weighted correct rejections minus false ones.

    With too few out-of-scope `turns`, return the highest threshold within `_MAX_FALSE_REJECTION_RATE` and
    `fallback_max_threshold`. `intent_rows` is [row_count, INTENT_FEATURE_COUNT + 1], with the outcome last,
    and `is_out_of_scope` is [row_count].
    """
    confidences = 1 / (1 + np.exp(-intent_rows[:, :-1] @ weights))
    thresholds = np.arange(0, _MAX_THRESHOLD, 0.01)
    out_of_scope_weight = _compute_out_of_scope_weight(turns)
    if out_of_scope_weight is None:
        false_rejection_counts = (confidences[:, None] < thresholds).T @ intent_rows[:, -1]
        max_count = max(_MAX_FALSE_REJECTION_RATE * len(turns), len(turns) >= _MIN_TURNS_WITH_OUTLIER)
        return float(min(thresholds[false_rejection_counts <= max_count].max(), fallback_max_threshold))
    # A sigmoid in place of a step, so that no single turn determines the threshold.
    rejection_probabilities = 1 / (1 + np.exp((confidences[:, None] - thresholds) / _THRESHOLD_TEMPERATURE))
    return float(
        thresholds[
            np.argmax(
                rejection_probabilities.T @ (out_of_scope_weight * is_out_of_scope - intent_rows[:, -1])
            )
        ]
    )


def _fit_value_classifier_weights(
    fold_models: list[FoldModel[CrfModel]], targets: TargetEncoder, training_set: TrainingSet
) -> list[float]:
    """Return `SlotValueModel.weights`, fitted on held-out turns without the withheld values' entries.

    A closed lexicon's withheld entries are passed as a dialogue lexicon instead.
    """
    resolver = training_set.build_resolver(training_set.withheld_values)
    dialogue_lexicons, lexicon_cache = training_set.build_dialogue_lexicons(), None
    feature_rows, outcomes, role_one_hots = [], [], np.eye(len(targets.roles)).tolist()
    for _, decoder, labelled_turn, turn, context in _iter_held_out_turns(
        fold_models, training_set, resolver, include_synthetic=False
    ):
        context.lexicons, context.lexicon_cache = dialogue_lexicons, lexicon_cache
        decoding, evidence = decoder.decode_with_evidence(turn, context)
        lexicon_cache = context.lexicon_cache  # the fold models share their gazetteer groups
        assert decoder.value_classifier and evidence
        expected_values = targets.list_role_values(labelled_turn)
        for candidate, features in decoder.value_classifier.collect_candidates(decoding, evidence, context):
            feature_rows.append(features + role_one_hots[candidate.role_index])
            outcomes.append((candidate.role_index, candidate.value) in expected_values)
    return [
        float(weight)
        for weight in fit_logistic(feature_rows, outcomes, VALUE_CLASSIFIER_PRIOR + [0] * len(role_one_hots))
    ]
