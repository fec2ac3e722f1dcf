"""Training of the CRF tagger with crfsuite, and conversion of its weights to a `TaggerModel`."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from slu_stream.decoders.crf.emissions import TAG_WEIGHT
from slu_stream.decoders.crf.tagger import TaggerModel
from slu_stream.errors import SluError
from slu_stream.jit.arrays import IntArray, KeyArray
from slu_stream.text.keys import SparseRows

_BEAM = 7.0
"""The beam width that the model stores, in nats."""
_MIN_ABSOLUTE_WEIGHT = 0.01
"""Interpolated weights of a smaller magnitude are pruned."""
_MIN_EPOCHS, _MAX_EPOCHS, _TARGET_SENTENCE_UPDATES = 10, 30, 30_000
"""The epoch count is `_TARGET_SENTENCE_UPDATES` over the number of sentences, clipped to these bounds."""
_PERCEPTRON_WEIGHT = 0.6
"""The interpolation weight of the perceptron; the maximum-likelihood model has the rest."""
_SETTINGS_BY_ALGORITHM: dict[str, dict[str, float]] = {
    "l2sgd": {
        "c2": 1.0,
        "period": _MAX_EPOCHS + 1,  # never stop early
        # crfsuite's learning rate search selects too high a rate, so restrict it to one candidate.
        "calibration.eta": 0.05,
        "calibration.rate": 1.01,
        "calibration.samples": 100,
        "calibration.candidates": 1,
        "calibration.max_trials": 1,
    },
    "ap": {},
}


class TaggerSequence(NamedTuple):
    """One training sentence of the tagger.

    `attribute_counts`, `tags` and `word_keys` are [word_count]. `attribute_keys` is flat: word n has the next
    `attribute_counts[n]` of them.
    """

    attribute_keys: KeyArray
    attribute_counts: IntArray
    tags: IntArray
    turn_class: int
    word_keys: list[int]


class CrfsuiteWeights(NamedTuple):
    """The weights that crfsuite fitted, and the sorted keys [attribute_count] of their attributes."""

    attribute_keys: KeyArray
    weights_by_algorithm: dict[str, sparse.csr_array]
    """Each is [attribute_count + tag_count, tag_count]: the attribute weights, and then the transitions."""


def fit_tagger(sequences: list[TaggerSequence], always_allowed_tags: IntArray) -> TaggerModel:
    """Return a tagger that interpolates maximum-likelihood and averaged-perceptron weights of equal norm.

    The two make different errors, and the interpolation is more accurate than either. A class allows the tags
    in `always_allowed_tags` [class_count, tag_count], and those that occur with it in `sequences`.
    """
    allowed_tags, label_count = always_allowed_tags.copy(), always_allowed_tags.shape[1] // 2
    for sequence in sequences:
        allowed_tags[sequence.turn_class, sequence.tags] = 1
    allowed_tags[:, 3::2] = allowed_tags[:, 2::2]  # a begin tag allows its inside tag
    if len({tag for sequence in sequences for tag in sequence.tags.tolist()}) < 2:
        allowed_tags[:, 0] = not allowed_tags[:, 1:].any()  # under two tags: nothing to train
        allowed_tags[~allowed_tags.any(1), 0] = 1
        return build_tagger_model(
            np.empty(0, np.int64), sparse.csr_array((2 * label_count, 2 * label_count)), allowed_tags
        )
    with tempfile.TemporaryDirectory() as directory:
        keys, weights = run_crfsuite(sequences, 2 * label_count, Path(directory))
    likelihood_weights, perceptron_weights = weights["l2sgd"], weights["ap"]
    scale = np.linalg.norm(likelihood_weights.data) / (np.linalg.norm(perceptron_weights.data) + 1e-9)
    interpolated = (
        1 - _PERCEPTRON_WEIGHT
    ) * likelihood_weights + _PERCEPTRON_WEIGHT * scale * perceptron_weights
    return build_tagger_model(
        keys, interpolated.multiply(abs(interpolated) >= _MIN_ABSOLUTE_WEIGHT).tocsr(), allowed_tags
    )


def build_tagger_model(
    attribute_keys: KeyArray, weights: sparse.csr_array, allowed_tags: IntArray
) -> TaggerModel:
    """Return the stored form of `weights` [attribute_count + tag_count, tag_count], with the default beam."""
    attribute_weights = weights[: len(attribute_keys)].tocoo()
    entries = np.empty(attribute_weights.nnz, TAG_WEIGHT)
    entries["tag"], entries["weight"] = attribute_weights.col, attribute_weights.data
    transitions = weights[len(attribute_keys) :].toarray().astype(np.float32)
    return TaggerModel(
        SparseRows.group_by_key(attribute_keys[attribute_weights.row], entries),
        transitions,
        allowed_tags,
        _BEAM,
    )


def run_crfsuite(sequences: list[TaggerSequence], tag_count: int, directory: Path) -> CrfsuiteWeights:
    """Train with each algorithm in a subprocess, and leave its files in `directory`.

    Attributes and tags are passed as numbers, since crfsuite truncates strings at NUL. Raise `SluError` if
    the subprocess fails.
    """
    attribute_keys, attribute_indices = np.unique(
        np.concatenate([s.attribute_keys for s in sequences]), return_inverse=True
    )
    np.savez(
        directory / "sequences.npz",
        attributes=attribute_indices,
        tags=np.concatenate([sequence.tags for sequence in sequences]),
        words=np.cumsum(
            np.concatenate([np.zeros(1, int), *(sequence.attribute_counts for sequence in sequences)])
        ),
        sentences=np.cumsum([0, *(len(sequence.tags) for sequence in sequences)]),
    )
    epoch_count = min(max(_TARGET_SENTENCE_UPDATES // len(sequences), _MIN_EPOCHS), _MAX_EPOCHS)
    shared_settings = {"max_iterations": epoch_count, "feature.possible_transitions": 1}
    settings = json.dumps(
        {
            algorithm: algorithm_settings | shared_settings
            for algorithm, algorithm_settings in _SETTINGS_BY_ALGORITHM.items()
        }
    )
    script = Path(__file__).with_name("crfsuite_process.py")
    process = subprocess.run(
        [sys.executable, "-P", script, directory, settings], capture_output=True, text=True
    )
    if process.returncode:
        raise SluError(f"crfsuite failed with status {process.returncode}: {process.stderr.strip()[-300:]}")
    return CrfsuiteWeights(
        attribute_keys,
        {
            name: _read_weights(directory / f"{name}.npz", len(attribute_keys), tag_count)
            for name in _SETTINGS_BY_ALGORITHM
        },
    )


def _read_weights(path: Path, attribute_count: int, tag_count: int) -> sparse.csr_array:
    """Load the exported weights at `path` as one [attribute_count + tag_count, tag_count] matrix."""
    with np.load(path) as arrays:
        rows, columns, weights = np.concatenate(
            [arrays["states"], arrays["transitions"] + [attribute_count, 0, 0]]
        ).T
    return sparse.csr_array(
        (weights, (rows.astype(int), columns.astype(int))), (attribute_count + tag_count, tag_count)
    )
