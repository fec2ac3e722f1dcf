"""Runs the stages of training, and assembles the model."""

from importlib import import_module
from typing import Any

import msgspec

from slu_stream.decoders.translation.decoder import TranslatedModel
from slu_stream.errors import DataError
from slu_stream.formats.domain import Domain
from slu_stream.languages import get_language
from slu_stream.model import Model
from slu_stream.pipeline import Pipeline
from slu_stream.ranking.confidence import PRIOR_CONFIDENCE_WEIGHTS
from slu_stream.ranking.ranker import PRIOR_RANKER_WEIGHTS
from slu_stream.storage.model_file import ModelData
from slu_stream.training.confidence import fit_confidence_weights
from slu_stream.training.cue_config import learn_cue_config
from slu_stream.training.dataset import FoldModel, TrainingSet
from slu_stream.training.forms import learn_forms
from slu_stream.training.labelling import OUTSIDE
from slu_stream.training.options import ProgressCallback, TrainingOptions
from slu_stream.training.orders.learner import learn_order_model
from slu_stream.training.porting.port import PortedDomain
from slu_stream.training.schema import learn_schema
from slu_stream.training.stability import FoldPipeline, build_prior_stability_model, fit_stability_model
from slu_stream.training.template_groups import learn_template_groups
from slu_stream.training.typed_slots import learn_typed_slots
from slu_stream.training.vectors.words import WordVectors
from slu_stream.training.word_model import WordModelLearner, select_generators


def fit_model(domain: Domain, options: TrainingOptions, progress: ProgressCallback | None = None) -> Model:
    """Train a model on `domain`, porting it to `options.port_to` if that is set."""
    report_progress = progress or (lambda stage, fraction: None)
    uses_translator = options.port_by == "translation"
    vectors = _load_word_vectors(domain, options, report_progress)
    port = PortedDomain(domain, options, report_progress) if options.port_to else None
    report_progress("Labelling", 0)
    training_set = TrainingSet(port.domain if port else domain, options, None if uses_translator else vectors)
    report_progress("Labelling", 1)
    if port and uses_translator:
        source_set = TrainingSet(domain, msgspec.structs.replace(options, unit=None), vectors)
        return _assemble_model(
            training_set,
            source_set,
            _train_translated_decoder(port, source_set, training_set, report_progress),
            report_progress,
        )
    return _assemble_model(
        training_set, training_set, _train_decoder(training_set, report_progress), report_progress
    )


def _load_word_vectors(
    domain: Domain, options: TrainingOptions, progress: ProgressCallback
) -> WordVectors | None:
    """Load vectors for the decoder's language, if requested. This runs first, so that an invalid option fails
    at once.
    """
    if options.vectors is None:
        return None
    uses_translator = options.port_by == "translation"
    language = get_language((None if uses_translator else options.port_to) or domain.language or "en")
    if language.spaced and options.unit == "char" and not uses_translator:
        raise DataError("vectors are for words, so they cannot be used with the unit 'char' in this language")
    return WordVectors(options.vectors, language.code, progress)


def _train_decoder(training_set: TrainingSet, progress: ProgressCallback) -> list[FoldModel[Any]]:
    """Return the final model, followed by the cross-validation models."""
    trainer = import_module(f"slu_stream.training.{training_set.options.decoder}.cross_validation")
    fold_models: list[FoldModel[Any]] = trainer.train_fold_models(training_set, progress)
    return fold_models


def _train_translated_decoder(
    port: PortedDomain, source_set: TrainingSet, spoken_set: TrainingSet, progress: ProgressCallback
) -> list[FoldModel[Any]]:
    """Train decoders on the source language, and wrap each in a translator from the spoken language."""
    fold_models = _train_decoder(source_set, progress)
    progress("Extracting phrases", 0)
    translator = port.fit_reverse_translator()
    progress("Extracting phrases", 1)
    wrapped = []
    for model, labels, turns in fold_models:
        example_indices = {turn.example_index for turn in turns}
        held_out = [turn for turn in spoken_set.turns if turn.example_index in example_indices]
        wrapped.append(
            FoldModel(TranslatedModel(source_set.language, translator, model), [*labels, OUTSIDE], held_out)
        )
    return wrapped


def _assemble_model(
    spoken_set: TrainingSet,
    decoder_set: TrainingSet,
    fold_models: list[FoldModel[Any]],
    progress: ProgressCallback,
) -> Model:
    """Learn the remaining components, and combine them with the final decoder, `fold_models[0]`.

    Lexicons, cues, template groups and stability come from `spoken_set`, and the schema from `decoder_set`.
    The two differ only for a model that translates at run time.
    """
    progress("Fitting the stability model", 0)
    cue_config = learn_cue_config(
        spoken_set.turns,
        spoken_set.cues,
        spoken_set.cue_finder,
        spoken_set.tokeniser,
        spoken_set.is_entity_dialogue,
    )
    typed_slots = learn_typed_slots(spoken_set.turns, spoken_set.value_specs, spoken_set.resolver)
    schema = learn_schema(decoder_set.turns, fold_models[0].labels, decoder_set.domain.rules, typed_slots)
    schema.abbreviations = spoken_set.abbreviations
    template_groups = learn_template_groups(spoken_set)
    order_model = learn_order_model(spoken_set, schema)

    forms = learn_forms(spoken_set)
    word_model_learner = WordModelLearner(spoken_set)

    def build_model_data(fold_model: FoldModel[Any]) -> ModelData:
        example_indices = {turn.example_index for turn in fold_model.held_out_turns}
        stability_model = build_prior_stability_model(
            [turn for turn in spoken_set.turns if turn.example_index not in example_indices]
        )
        word_model = word_model_learner.learn_word_model(example_indices)
        fold_schema = msgspec.structs.replace(schema, labels=fold_model.labels)
        return ModelData(
            spoken_set.language,
            spoken_set.tokeniser.unit,
            fold_schema,
            spoken_set.lexicons,
            cue_config,
            stability_model,
            fold_model.model,
            template_groups,
            word_model,
            forms,
            select_generators(word_model, spoken_set.domain.rules),
            PRIOR_RANKER_WEIGHTS,
            PRIOR_CONFIDENCE_WEIGHTS,
            simplifies_chinese=True,
            orders=order_model,
        )

    data = build_model_data(fold_models[0])
    fold_pipelines = [
        FoldPipeline(
            Pipeline(build_model_data(fold_model), spoken_set.resolver.linker), fold_model.held_out_turns
        )
        for fold_model in fold_models[1:]
    ]
    data.confidence_weights = fit_confidence_weights(spoken_set, fold_pipelines)
    data.stability = fit_stability_model(spoken_set, fold_pipelines)
    model = Model(data, spoken_set.resolver.linker)
    progress("Fitting the stability model", 1)
    return model
