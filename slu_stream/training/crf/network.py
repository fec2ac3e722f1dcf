"""Training of the classifier network.

Each feature is expanded into components: itself and, for a word, its character n-grams. The components and
the dimensions of the pretrained vectors are the inputs that are trained. Their weights are then folded into
one row for each feature, so that inference needs one look-up for a known word. The input normalisation must
agree with `compute_logits`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from slu_stream.decoders.crf.bag import CHAR_NGRAM, WORD
from slu_stream.decoders.crf.network import ClassifierNetwork
from slu_stream.jit.arrays import FloatArray, IntArray, KeyArray
from slu_stream.training.crf.gradient_descent import (
    NetworkWeights,
    SgdConfig,
    SparseDataset,
    run_gradient_descent,
)
from slu_stream.training.vectors.embeddings import EMPTY_EMBEDDINGS, WordEmbeddings

_HIDDEN_UNIT_COUNT = 64
_TARGET_MIN_STEPS = 20_000
"""A small training set gets more epochs, up to 100, to approach this number of steps."""
_MAX_WEIGHT_COUNT = 14_000_000
"""Bounds the number of trained features times the row width."""
_BASE_VECTOR_SCALE, _MIN_VECTOR_SCALE = 66.0, 10.0
"""The scale of the pretrained vectors with one real example per class, and its lower bound."""
_CLASS_NAME_REPEATS = 8
"""The number of examples that each class name contributes."""
_PRESENCE_THRESHOLD = 0.2
"""A feature is present in an example if its expected count is above this."""
_SYNTHETIC_EXAMPLE_WEIGHT = 0.25
"""What a synthetic example counts for in feature selection; a real one counts for 1."""
_CHAR_NGRAM_BOOST = 1.7
"""The extra scale of character n-grams with `boost_char_ngrams`, which machine-translated domains set."""
_FEATURE_KIND_WEIGHTS = np.array([1.0, 0.35, 0.7, 0.5, 1.0, 0.7, 1.2], np.float32)
"""The input scale of each feature kind of `decoders.crf.bag`."""
_SGD_CONFIG = SgdConfig(
    sparse_learning_rate=0.3,
    dense_learning_rate=0.004,
    feature_dropout=0.65,
    hidden_dropout=0.5,
    margin=4.0,
    min_epochs=30,
)
_SGD_CONFIG_WITH_VECTORS = _SGD_CONFIG._replace(sparse_learning_rate=0.16, feature_dropout=0.6, min_epochs=60)
# The slot value classifier reads probabilities, which a margin distorts. The learning rates gave the
# lowest Brier score on held-out callers of DSTC2's training set.
_SGD_CONFIG_WITH_VALUE_CLASSIFIER = _SGD_CONFIG._replace(
    sparse_learning_rate=0.6, dense_learning_rate=0.02, feature_dropout=0.5, margin=1.0
)


class FeatureCounts(NamedTuple):
    """A bag of features as parallel arrays of shape [feature_count]: key, expected count and kind."""

    keys: KeyArray
    counts: FloatArray
    kinds: IntArray


class ClassifierExample(NamedTuple):
    """One training example of the classifier."""

    bag: FeatureCounts
    turn_class: int
    positive_outputs: list[int]
    """The indices, counted from the end of the classes, of the binary outputs whose target is 1."""
    is_real: bool
    """False for a synthetic example."""


class ClassNameVector(NamedTuple):
    """A class with one intent, and the pretrained vector of that intent's name."""

    class_index: int
    vector: FloatArray


class QuantisedRows(NamedTuple):
    """A matrix whose row n is approximately `rows[n] * scales[n]`."""

    rows: NDArray[np.int8]
    scales: FloatArray


class PretrainedFeatures(NamedTuple):
    """The pretrained vectors of words and of class names."""

    embeddings: WordEmbeddings
    class_name_vectors: list[ClassNameVector]


class _FeatureTable(NamedTuple):
    """The features of the examples and of the pretrained vocabulary, and then their words' character n-grams.

    `keys`, `kinds` and both frequencies are [feature_count].
    """

    keys: KeyArray
    kinds: IntArray
    counts: sparse.csr_array
    """[example_count, feature_count] Expected counts. The n-gram columns are empty."""
    composition: sparse.coo_array
    """[feature_count, feature_count] Each feature's components: itself and, for a word, its n-grams."""
    document_frequencies: FloatArray
    """The number of examples in which each feature is present."""
    weighted_frequencies: FloatArray
    """The same, with a synthetic example counted as `_SYNTHETIC_EXAMPLE_WEIGHT`."""
    pretrained_indices: KeyArray
    """[vector_count] The feature index of each pretrained vector."""


def fit_network(
    examples: list[ClassifierExample],
    ngrams_by_word: dict[int, FeatureCounts],
    class_count: int,
    binary_output_count: int,
    boost_char_ngrams: bool = False,
    pretrained: PretrainedFeatures | None = None,
) -> ClassifierNetwork:
    """Return the quantised classifier trained on `examples`.

    `ngrams_by_word` must cover every word of the examples and of `pretrained`. A word that is in no example
    gets a row too, if it has a pretrained vector.
    """
    embeddings, class_name_vectors = pretrained or (EMPTY_EMBEDDINGS, [])
    features = _build_feature_table(examples, ngrams_by_word, embeddings)
    row_width = class_count + binary_output_count + _HIDDEN_UNIT_COUNT
    trained_indices = _select_features(
        features.weighted_frequencies, features.kinds == WORD, _MAX_WEIGHT_COUNT // row_width
    )
    components = _weight_components(features, boost_char_ngrams)[:, trained_indices]
    pretrained_indices = features.pretrained_indices
    vectors = embeddings.vectors * _compute_vector_scale(examples, embeddings.vector_weight)
    squared_norms = np.asarray(components.power(2).sum(1), np.float32)
    squared_norms[pretrained_indices] += np.square(vectors).sum(1)

    normalised_counts = (
        sparse.diags_array(1 / np.sqrt(features.counts @ squared_norms + 1e-6)) @ features.counts.sqrt()
    ).tocsr()
    inputs = sparse.hstack(
        [
            normalised_counts @ components,
            sparse.csr_array(normalised_counts[:, pretrained_indices].astype(np.float32) @ vectors),
        ]
    )
    inputs, examples = _append_class_name_examples(inputs.tocsr(), examples, class_name_vectors)
    config = (
        _SGD_CONFIG_WITH_VALUE_CLASSIFIER
        if binary_output_count
        else _SGD_CONFIG_WITH_VECTORS
        if pretrained
        else _SGD_CONFIG
    )
    weights = _train_weights(inputs, examples, class_count, binary_output_count, config)
    return _fold_weights(weights, features, trained_indices, components, vectors, squared_norms)


def _build_feature_table(
    examples: list[ClassifierExample], ngrams_by_word: dict[int, FeatureCounts], embeddings: WordEmbeddings
) -> _FeatureTable:
    pretrained_bag = FeatureCounts(
        embeddings.keys, np.zeros(len(embeddings.keys), np.float32), embeddings.kinds
    )
    keys, counts, kinds = _build_count_matrix([*(example.bag for example in examples), pretrained_bag])
    counts, is_word, pretrained_indices = counts[:-1], kinds == WORD, np.searchsorted(keys, embeddings.keys)
    ngram_keys, ngram_counts, ngram_kinds = _build_count_matrix(
        [ngrams_by_word[word_key] for word_key in keys[is_word].tolist()]
    )
    is_present = sparse.hstack(
        [counts > _PRESENCE_THRESHOLD, (counts[:, is_word] > _PRESENCE_THRESHOLD) @ ngram_counts > 0]
    ).tocsr()
    # A feature of only a few synthetic examples is itself synthetic, and should stay unknown, as at run time.
    document_frequencies = is_present.sum(0)
    weighted_frequencies = (
        np.array([1.0 if example.is_real else _SYNTHETIC_EXAMPLE_WEIGHT for example in examples]) @ is_present
    )
    keys, kinds = np.concatenate([keys, ngram_keys]), np.concatenate([kinds, ngram_kinds])
    word_selector = sparse.eye_array(len(is_word), format="csr")[:, is_word]
    composition = sparse.block_array(
        [
            [sparse.eye_array(len(is_word)), word_selector @ ngram_counts],
            [None, sparse.eye_array(len(ngram_keys))],
        ]
    )
    counts.resize(len(examples), len(keys))
    return _FeatureTable(
        keys, kinds, counts, composition, document_frequencies, weighted_frequencies, pretrained_indices
    )


def _weight_components(features: _FeatureTable, boost_char_ngrams: bool) -> sparse.csr_array:
    """Return `features.composition`, with components scaled by kind and inverse document frequency."""
    kinds, example_count = features.kinds, features.counts.shape[0]
    scale = _FEATURE_KIND_WEIGHTS[kinds] * (
        1 + np.log(example_count / np.maximum(features.document_frequencies, 1))
    )
    scale[kinds == CHAR_NGRAM] *= _CHAR_NGRAM_BOOST if boost_char_ngrams else 1
    return (features.composition @ sparse.diags_array(scale)).tocsr()


def _fold_weights(
    weights: NetworkWeights,
    features: _FeatureTable,
    trained_indices: IntArray,
    components: sparse.csr_array,
    vectors: FloatArray,
    squared_norms: FloatArray,
) -> ClassifierNetwork:
    """Return the network whose row for each feature sums the weights of its components and of its vector.

    The trained features come first, and then those that have only a pretrained vector. `components` is
    [feature_count, trained_count], `vectors` is [vector_count, dimension_count], and `squared_norms` is
    [feature_count].
    """
    retained_indices = np.concatenate(
        [trained_indices, np.setdiff1d(features.pretrained_indices, trained_indices)]
    )
    weight_rows = (
        components[retained_indices].astype(np.float32) @ weights.weight_rows[: len(trained_indices)]
    )
    row_by_feature = np.empty(len(features.keys), np.int64)
    row_by_feature[retained_indices] = np.arange(len(retained_indices))
    weight_rows[row_by_feature[features.pretrained_indices]] += (
        vectors @ weights.weight_rows[len(trained_indices) :]
    )
    squared_norms = np.maximum(squared_norms[retained_indices], 0.01)
    pretrained_feature_count = len(retained_indices) - len(trained_indices)
    return ClassifierNetwork(
        features.keys[retained_indices],
        *quantise_rows(weight_rows),
        squared_norms,
        weights.bias,
        weights.output_weights,
        pretrained_feature_count,
    )


def quantise_rows(rows: FloatArray) -> QuantisedRows:
    """Quantise `rows` [row_count, column_count] to int8, each with its own symmetric scale."""
    scales = np.maximum(np.abs(rows).max(1, initial=0), 1e-9) / 127
    return QuantisedRows(np.rint(rows / scales[:, None]).astype(np.int8), scales)


def _compute_vector_scale(examples: list[ClassifierExample], vector_weight: float) -> np.float32:
    """Return the factor for the pretrained vectors; the norm of a word's own components is about 10.

    It is larger with fewer real examples per class, since the model must then rely more on the vectors.
    """
    real_example_classes = [example.turn_class for example in examples if example.is_real]
    return np.float32(
        max(
            vector_weight
            * _BASE_VECTOR_SCALE
            * (len(set(real_example_classes)) / max(len(real_example_classes), 1)) ** 0.4,
            _MIN_VECTOR_SCALE,
        )
    )


def _append_class_name_examples(
    inputs: sparse.csr_array, examples: list[ClassifierExample], class_name_vectors: list[ClassNameVector]
) -> tuple[sparse.csr_array, list[ClassifierExample]]:
    """Return `inputs` and `examples`, plus examples whose only input is a class name's unit vector."""
    if not class_name_vectors:
        return inputs, examples
    class_name_vectors = class_name_vectors * _CLASS_NAME_REPEATS
    vectors = np.array([vector / (np.linalg.norm(vector) + 1e-9) for _, vector in class_name_vectors])
    empty_columns = sparse.csr_array((len(class_name_vectors), inputs.shape[1] - vectors.shape[1]))
    name_inputs = sparse.hstack([empty_columns, sparse.csr_array(vectors)])
    name_examples = [
        examples[0]._replace(turn_class=turn_class, positive_outputs=[])
        for turn_class, _ in class_name_vectors
    ]
    return sparse.vstack([inputs, name_inputs]).tocsr(), examples + name_examples


def _build_count_matrix(bags: list[FeatureCounts]) -> tuple[KeyArray, sparse.csr_array, IntArray]:
    """Return the sorted distinct keys, their [bag_count, key_count] counts, and their kinds."""
    concatenated = FeatureCounts(*(np.concatenate(column) for column in zip(*bags)))
    keys, first_occurrences, columns = np.unique(concatenated.keys, return_index=True, return_inverse=True)
    row_offsets = np.cumsum([0, *(len(bag.keys) for bag in bags)])
    return (
        keys,
        sparse.csr_array((concatenated.counts, columns, row_offsets), (len(bags), len(keys))),
        concatenated.kinds[first_occurrences],
    )


def _select_features(frequencies: FloatArray, is_word: IntArray, max_count: int) -> IntArray:
    """Return the sorted indices of the features to train: at most `max_count`, the most frequent preferred.

    A feature needs a frequency of 1. If over 20,000 have that, all but words need a frequency of 2.
    """
    min_score = 2 if (frequencies >= 1).sum() > 20_000 else 1
    scores = frequencies + 1.5 * (is_word & (frequencies >= 1))
    return np.sort(np.argsort(-scores, kind="stable")[: min(max_count, int((scores >= min_score).sum()))])


def _train_weights(
    inputs: sparse.csr_array,
    examples: list[ClassifierExample],
    class_count: int,
    binary_output_count: int,
    config: SgdConfig,
) -> NetworkWeights:
    """Initialise the weights from a fixed seed, and train them on `inputs` [example_count, input_count]."""
    rng = np.random.default_rng(0)
    binary_targets = np.zeros((len(examples), binary_output_count), np.float32)
    for target, example in zip(binary_targets, examples):
        target[example.positive_outputs] = 1
    turn_classes = np.array([example.turn_class for example in examples], np.int32)
    dataset = SparseDataset(
        inputs.indptr.astype(np.int32),
        inputs.indices.astype(np.int32),
        inputs.data.astype(np.float32),
        turn_classes,
        binary_targets,
    )
    output_count = class_count + binary_output_count
    weights = NetworkWeights(
        np.zeros((inputs.shape[1], output_count + _HIDDEN_UNIT_COUNT), np.float32),
        np.zeros(output_count + _HIDDEN_UNIT_COUNT, np.float32),
        rng.normal(0, _HIDDEN_UNIT_COUNT**-0.5, (_HIDDEN_UNIT_COUNT, output_count)).astype(np.float32),
    )
    weights.weight_rows[:, output_count:] = rng.normal(
        0, 0.05, (len(weights.weight_rows), _HIDDEN_UNIT_COUNT)
    )
    positive_rates = (binary_targets.sum(0) + 0.5) / (len(examples) + 1)
    weights.bias[class_count:output_count] = np.log(positive_rates / (1 - positive_rates))
    epoch_count = max(config.min_epochs, min(_TARGET_MIN_STEPS // len(examples), 100))
    example_order = np.concatenate([rng.permutation(len(examples)) for _ in range(epoch_count)]).astype(
        np.int32
    )
    run_gradient_descent(weights, dataset, example_order, config, rng.random(1_000_003, np.float32))
    return weights
