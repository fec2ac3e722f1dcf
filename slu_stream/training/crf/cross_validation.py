"""Training of the final CRF model, and of the fold models that calibrate it.

Each fold's features are extracted with the bigram model and the learned gazetteer of the other folds, so that
they resemble those of new speech. They are extracted once, and shared by all the models, which are fitted in
parallel threads.
"""

import os
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple

from slu_stream.decoders.crf.gazetteers import StoredGazetteers
from slu_stream.decoders.crf.tables import CrfModel
from slu_stream.decoders.crf.value_classifier import SlotValueModel
from slu_stream.text.bigrams import BigramModel
from slu_stream.training.augmentation.out_of_scope import MIN_OUT_OF_SCOPE_EXAMPLES
from slu_stream.training.augmentation.rewording import project_onto_hypothesis
from slu_stream.training.bigrams import fit_bigrams
from slu_stream.training.crf.calibration import UNCALIBRATED, VALUE_CLASSIFIER_PRIOR, calibrate_models
from slu_stream.training.crf.feature_extractor import FeatureExtractor
from slu_stream.training.crf.gazetteers import GazetteerBuilder
from slu_stream.training.crf.network import (
    ClassifierExample,
    ClassNameVector,
    FeatureCounts,
    PretrainedFeatures,
    fit_network,
)
from slu_stream.training.crf.tagger import TaggerSequence, fit_tagger
from slu_stream.training.crf.targets import TargetEncoder
from slu_stream.training.dataset import FOLD_COUNT, FoldModel, TrainingSet, exclude_fold, select_fold
from slu_stream.training.labelling import LabelledTurn
from slu_stream.training.options import ProgressCallback

_VALUE_CLASSIFIER_HELD_OUT_TURNS = 7_000
_OUT_OF_SCOPE_HELD_OUT_TURNS = 100
"""Target numbers of held-out turns: in total for a slot value classifier, and out of scope for a threshold.
"""


class _FoldFeatures(NamedTuple):
    """The training inputs of one fold, extracted with resources that were fitted on the other folds."""

    classifier_examples: list[ClassifierExample]
    tagger_sequences: list[TaggerSequence]


def train_fold_models(training_set: TrainingSet, progress: ProgressCallback) -> list[FoldModel[CrfModel]]:
    """Return the calibrated final model, with no held-out turns, and then its fold models."""
    trainer, folds = _Trainer(training_set), []
    for fold_index in range(FOLD_COUNT):
        progress("Finding features", fold_index / FOLD_COUNT)
        folds.append(trainer.extract_fold_features(fold_index))
    progress("Finding features", 1)

    held_out_folds = trainer.select_held_out_folds()
    with ThreadPoolExecutor(min(os.cpu_count() or 1, FOLD_COUNT + 1)) as pool:
        progress("Fitting", 0)
        futures = [pool.submit(trainer.fit_model, folds, *trainer.fit_feature_resources(training_set.turns))]
        futures += [
            pool.submit(
                trainer.fit_model,
                folds[:index] + folds[index + 1 :],
                *trainer.fit_feature_resources(exclude_fold(training_set.turns, index), withhold_values=True),
            )
            for index in held_out_folds
        ]
        for completed_count, _ in enumerate(as_completed(futures), 1):
            progress("Fitting", completed_count / len(futures))

    progress("Calibrating", 0)
    held_out_turns = [[], *(select_fold(training_set.turns, fold_index) for fold_index in held_out_folds)]
    fold_models = [
        FoldModel(future.result(), trainer.targets.labels, turns)
        for future, turns in zip(futures, held_out_turns)
    ]
    calibrate_models(fold_models, trainer.targets, training_set)
    progress("Calibrating", 1)
    return fold_models


class _Trainer:
    """The state that the folds share. Extract every fold's features before fitting any model."""

    def __init__(self, training_set: TrainingSet) -> None:
        self._training_set = training_set
        self.targets = TargetEncoder(
            training_set.turns + training_set.out_of_scope, training_set.domain.rules
        )
        self._gazetteer_builder = GazetteerBuilder(training_set, self.targets.index_by_slot)
        self._ngrams_by_word: dict[int, FeatureCounts] = {}
        nbest_turn_count = sum(len(turn.example.nbest) > 1 for turn in training_set.turns)
        self._is_from_nbest_logs = bool(self.targets.roles) and 2 * nbest_turn_count > len(training_set.turns)

    def fit_feature_resources(
        self, turns: list[LabelledTurn], withhold_values: bool = False
    ) -> tuple[BigramModel, StoredGazetteers]:
        """Return the bigram model and gazetteers of `turns`. `withhold_values` omits rare entries."""
        sentences = [turn.sentence.keys for turn in turns] or [[]]
        return fit_bigrams(sentences, self._is_from_nbest_logs), self._gazetteer_builder.build_gazetteers(
            turns, withhold_values
        )

    def extract_fold_features(self, fold_index: int) -> _FoldFeatures:
        """Return a fold's classifier examples and tagger sequences, real and synthetic.

        Also add the character n-grams of its words, and of its part of the pretrained vocabulary, to
        `_ngrams_by_word`.
        """
        training_set = self._training_set
        turns = select_fold(training_set.turns, fold_index)
        variants = select_fold(training_set.variants, fold_index)
        bigrams, gazetteers = self.fit_feature_resources(exclude_fold(training_set.turns, fold_index))
        extractor = FeatureExtractor(
            training_set.builder,
            self.targets,
            bigrams,
            gazetteers,
            self._gazetteer_builder.synthetic_gazetteer,
            self._ngrams_by_word,
            training_set.answer_slots,
        )
        examples = [extractor.extract_classifier_example(turn, turn.sentence.text) for turn in turns]
        examples += [
            extractor.extract_classifier_example(turn, turn.example.nbest)
            for turn in turns
            if turn.example.nbest
        ]
        examples += [
            extractor.extract_classifier_example(turn, turn.sentence.text)
            for turn in variants
            + select_fold(training_set.out_of_scope + training_set.grammar_noise_turns, fold_index)
        ]
        if training_set.embeddings:
            extractor.cache_word_ngrams(training_set.embeddings.words[fold_index::FOLD_COUNT])
        turns = [turn for turn in turns if not turn.is_intent_only]
        recognised_turns = (
            project_onto_hypothesis(turn, training_set.tokeniser, training_set.phonetic_encoder)
            for turn in turns
        )
        sequences = [
            extractor.extract_tagger_sequence(turn) for turn in (*turns, *variants, *recognised_turns) if turn
        ]
        return _FoldFeatures([example for example in examples if example], sequences)

    def select_held_out_folds(self) -> list[int]:
        """Return the indices of the folds that get a fold model.

        A slot value classifier needs many held-out turns, and a threshold needs enough out-of-scope ones.
        """
        training_set = self._training_set
        if self.targets.roles:
            return training_set.select_validation_folds(_VALUE_CLASSIFIER_HELD_OUT_TURNS, FOLD_COUNT)
        out_of_scope_count = (
            sum(not turn.intents for turn in training_set.turns) if len(self.targets.classes) > 1 else 0
        )
        target_turn_count = (
            _OUT_OF_SCOPE_HELD_OUT_TURNS * len(training_set.turns) // out_of_scope_count
            if out_of_scope_count >= MIN_OUT_OF_SCOPE_EXAMPLES
            else 0
        )
        return max(
            training_set.select_validation_folds(),
            training_set.select_validation_folds(target_turn_count, FOLD_COUNT),
            key=len,
        )

    def fit_model(
        self, folds: list[_FoldFeatures], bigrams: BigramModel, gazetteers: StoredGazetteers
    ) -> CrfModel:
        """Return an uncalibrated model fitted on `folds`. It may be called from several threads at once."""
        targets, group_by_lexicon = self.targets, self._gazetteer_builder.group_by_lexicon
        examples = [example for fold in folds for example in fold.classifier_examples]
        network = fit_network(
            examples,
            self._ngrams_by_word,
            len(targets.classes),
            len(targets.roles) + len(targets.role_values),
            self._training_set.domain.machine_translated,
            self._build_pretrained_features(),
        )
        sequences = [sequence for fold in folds for sequence in fold.tagger_sequences]
        tagger = fit_tagger(sequences, targets.build_always_allowed_tags())
        model = CrfModel(
            targets.classes,
            bigrams,
            gazetteers,
            group_by_lexicon,
            network,
            tagger,
            UNCALIBRATED,
            self._create_value_model(),
            answer_slots=self._training_set.answer_slots,
        )
        if self._training_set.embeddings and len(tagger.weights.keys):
            from slu_stream.training.crf.window import fit_window

            model.window = fit_window(sequences, self._training_set.embeddings, tagger.allowed_tags)
        return model

    def _build_pretrained_features(self) -> PretrainedFeatures | None:
        """Return the pretrained vectors, if any, with those of the names of single-intent classes.

        A model with a slot value classifier gets no name vectors.
        """
        embeddings = self._training_set.embeddings
        if not embeddings:
            return None
        class_name_vectors = [
            ClassNameVector(class_index, embeddings.intent_vectors[intents[0]])
            for class_index, intents in enumerate(self.targets.classes)
            if len(intents) == 1 and intents[0] in embeddings.intent_vectors and not self.targets.roles
        ]
        return PretrainedFeatures(embeddings, class_name_vectors)

    def _create_value_model(self) -> SlotValueModel | None:
        """Return a slot value model with prior weights, or None if there are no roles."""
        roles, lexicon_by_slot = self.targets.roles, self._training_set.lexicons.lexicon_by_slot
        if not roles:
            return None
        roles_by_group = {
            group: [
                role_index
                for role_index, role in enumerate(roles)
                if lexicon_by_slot.get(role.slot) == lexicon
            ]
            for lexicon, group in self._gazetteer_builder.group_by_lexicon.items()
        }
        return SlotValueModel(
            roles,
            self.targets.role_values,
            self._gazetteer_builder.lexicon_values,
            roles_by_group,
            VALUE_CLASSIFIER_PRIOR + [0] * len(roles),
        )
