"""Training of the final concept model, and of the fold models whose held-out errors calibrate it."""

from slu_stream.decoders.concepts.stored import ConceptModel
from slu_stream.training.concepts.calibration import fit_calibration
from slu_stream.training.concepts.fit import fit_concept_model
from slu_stream.training.dataset import FoldModel, TrainingSet, exclude_fold, select_fold
from slu_stream.training.options import ProgressCallback


def train_fold_models(training_set: TrainingSet, progress: ProgressCallback) -> list[FoldModel[ConceptModel]]:
    """Return the model trained on all turns, followed by the fold models. All share one calibration."""
    all_turns = training_set.turns + training_set.variants + training_set.out_of_scope
    folds = training_set.select_validation_folds()
    fold_models = [FoldModel(*fit_concept_model(all_turns, training_set.domain, training_set.tokeniser), [])]
    for fold in folds:
        progress("Counting concepts", len(fold_models) / (len(folds) + 1))
        model_and_labels = fit_concept_model(
            exclude_fold(all_turns, fold), training_set.domain, training_set.tokeniser
        )
        fold_models.append(FoldModel(*model_and_labels, select_fold(training_set.turns, fold)))
    calibration = fit_calibration(fold_models, training_set)
    for fold_model in fold_models:
        fold_model.model.calibration = calibration
    progress("Counting concepts", 1)
    return fold_models
