"""Calibration of the concept decoder: logistic regression from a path's margin to the probability that a span
is correct.
"""

from math import log

import numpy as np

from slu_stream.context import DialogueContext
from slu_stream.decoders.concepts.decoder import ConceptDecoder
from slu_stream.decoders.concepts.stored import ConceptModel
from slu_stream.graph.turn import Turn
from slu_stream.jit.arrays import FloatArray
from slu_stream.training.dataset import FoldModel, TrainingSet
from slu_stream.training.logistic import fit_logistic

DEFAULT_CALIBRATION = (0.0, 0.5)
"""The (bias, slope) of a model before calibration, and the prior of the regression."""


def fit_calibration(fold_models: list[FoldModel[ConceptModel]], training_set: TrainingSet) -> FloatArray:
    """Return `ConceptModel.calibration`, fitted on each fold model's decodings of its held-out turns.

    The models must still have `DEFAULT_CALIBRATION`, which is inverted to recover margins from confidences.
    """
    turn = Turn(training_set.builder)
    samples: list[list[tuple[float, float, bool]]] = [[], []]  # intents, then slots: (1, margin, is correct)
    for model, labels, turns in fold_models:
        decoder = ConceptDecoder(model, labels, training_set.builder)
        context = DialogueContext()  # One per decoder: it caches data that is specific to the decoder.
        for labelled_turn in turns:
            turn.set_hypotheses(labelled_turn.hypotheses)
            if not turn.word_count:
                continue
            decoding = decoder.decode_turn(turn, context)
            gold_slots = {
                (mention.name, labelled_turn.sentence.get_text(mention.run))
                for mention in labelled_turn.mentions
                if mention.run
            }
            for span in decoding.spans:
                label, text = labels[span.label_index], decoding.text[span.start : span.end]
                margin = log((span.confidence + 1e-4) / (1.0001 - span.confidence)) / DEFAULT_CALIBRATION[1]
                if label.slot:
                    samples[1].append((1.0, margin, (label.slot, text) in gold_slots))
                elif label.opened_acts:
                    samples[0].append((1.0, margin, label.opened_acts[0].intent in labelled_turn.intents))
    coefficients = [
        fit_logistic([sample[:2] for sample in group], [sample[2] for sample in group], DEFAULT_CALIBRATION)
        for group in samples
    ]
    return np.array(coefficients, np.float32)
