"""The CRF decoder's model: its stored form, and the validated tables that the kernels read.

Model files store structs by field name and named tuples by position, so a change to either needs a migration.
"""

from typing import NamedTuple

import msgspec
import numpy as np

from slu_stream.decoders.crf.gazetteers import GazetteerTables, StoredGazetteers
from slu_stream.decoders.crf.network import ClassifierNetwork
from slu_stream.decoders.crf.tagger import TaggerModel, TaggerTables
from slu_stream.decoders.crf.value_classifier import SlotValueModel
from slu_stream.decoders.crf.window import WindowNetwork, create_empty_window
from slu_stream.frames.labels import Label
from slu_stream.jit.arrays import FloatArray, IntArray, check_array, check_model
from slu_stream.text.alphabet import CharacterTable
from slu_stream.text.bigrams import BigramModel

INTENT_FEATURE_COUNT, SLOT_FEATURE_COUNT = 6, 4


class Calibration(NamedTuple):
    """The confidence models, fitted on held-out turns. A confidence is sigmoid(weights · features)."""

    inverse_temperature: float
    """Multiplies the class logits before the softmax. It is a constant of training, and is not fitted."""
    intent: FloatArray
    """[INTENT_FEATURE_COUNT] The weights of `extract_intent_features`."""
    slot: FloatArray
    """[SLOT_FEATURE_COUNT] The weights of `extract_slot_features`."""
    rejection_threshold: float
    """A turn is rejected if the confidence of each of its frames is below this."""


class CrfModel(msgspec.Struct, tag="crf", forbid_unknown_fields=True):
    """The CRF decoder as a model file stores it."""

    classes: list[list[str]]
    """The intents of each class. The classes are the network's first outputs; the value classifier's follow.
    """
    bigrams: BigramModel
    gazetteers: StoredGazetteers
    group_by_lexicon: dict[str, int]
    """For each lexicon name, the gazetteer group that the entries of a context lexicon of that name join."""
    network: ClassifierNetwork
    tagger: TaggerModel
    calibration: Calibration
    value_classifier: SlotValueModel | None
    """None unless the corpus has slots without spans."""
    window: WindowNetwork | None = None
    """None unless the model was trained with pretrained vectors."""
    answer_slots: list[str] = []
    """The slots for which the tagger was trained with request attributes."""

    def list_intents(self) -> list[str]:
        """Return the distinct intents in order of first occurrence, which defines the intent indices."""
        return list(dict.fromkeys(intent for intents in self.classes for intent in intents))


class CrfTables(NamedTuple):
    """A `CrfModel` that is validated, indexed and padded for the kernels."""

    alphabet: CharacterTable
    intents_by_class: IntArray
    """[class_count, max_intents_per_class] The intent indices of each class, padded with -1."""
    is_slot: IntArray
    """[label_count] 1 if the label is a slot, else 0."""
    label_groups: IntArray
    """[label_count] The gazetteer group of each label's lexicon, or -1."""
    bigrams: BigramModel
    gazetteers: GazetteerTables
    network: ClassifierNetwork
    tagger: TaggerTables
    window: WindowNetwork
    """It has no hidden units if the model has no window network."""
    calibration: Calibration


def build_crf_tables(
    model: CrfModel, labels: list[Label], alphabet: CharacterTable, lexicon_by_slot: dict[str, str]
) -> CrfTables:
    """Return the kernels' tables for `model`. Raise `ModelError` if it is malformed."""
    check_model(
        model.classes and labels,
        f"the model has {len(model.classes)} classes and {len(labels)} labels, expected at least 1 of each",
    )
    for lexicon, group in model.group_by_lexicon.items():
        check_model(
            0 <= group < 1 << 31, f"group_by_lexicon[{lexicon!r}] is out of range [0, 2**31): {group}"
        )
    check_model(
        0 < model.calibration.inverse_temperature < 100,
        f"calibration.inverse_temperature is out of range (0, 100): {model.calibration.inverse_temperature}",
    )
    check_array(model.calibration.intent, np.float32, INTENT_FEATURE_COUNT)
    check_array(model.calibration.slot, np.float32, SLOT_FEATURE_COUNT)
    index_by_intent = {intent: index for index, intent in enumerate(model.list_intents())}
    intents_by_class = np.full((len(model.classes), max(map(len, model.classes))), -1, np.int32)
    for row, intents in zip(intents_by_class, model.classes):
        row[: len(intents)] = [index_by_intent[intent] for intent in intents]
    return CrfTables(
        alphabet,
        intents_by_class,
        np.array([label.slot is not None for label in labels], np.int32),
        np.array(
            [model.group_by_lexicon.get(lexicon_by_slot.get(label.slot or "", ""), -1) for label in labels],
            np.int32,
        ),
        model.bigrams.build_indexes(),
        model.gazetteers.prepare_for_inference(),
        model.network.prepare_for_inference(
            len(model.classes)
            + (model.value_classifier.count_network_outputs() if model.value_classifier else 0)
        ),
        model.tagger.prepare_for_inference(len(model.classes), len(labels)),
        (model.window or create_empty_window(len(model.classes), 2 * len(labels))).prepare_for_inference(
            len(model.classes), 2 * len(labels)
        ),
        model.calibration,
    )
