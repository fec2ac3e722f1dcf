"""Training of the window network. It needs PyTorch, which is installed with the encoder.

Input rows are numbered as in `WindowNetwork`: one for each feature, then padding, then unknown words.
Training adds a last row of zeros, for positions that start no known bigram.
"""

from itertools import pairwise

import numpy as np
import torch

from slu_stream.decoders.crf.bag import BIGRAM, SKIP_BIGRAM, hash_pair_feature
from slu_stream.decoders.crf.window import WINDOW_RADIUS, WINDOW_WIDTH, WindowNetwork
from slu_stream.jit.arrays import FloatArray, IntArray, KeyArray
from slu_stream.training.crf.network import quantise_rows
from slu_stream.training.crf.tagger import TaggerSequence
from slu_stream.training.vectors.embeddings import WordEmbeddings

_PRINCIPAL_COMPONENT_COUNT, _EMBEDDING_SIZE, _HIDDEN_UNIT_COUNT = 192, 48, 64
_MIN_EMBEDDING_FREQUENCY = 3
"""A word that occurs this often gets a trained embedding, in addition to its pretrained vector."""
_DROPOUT, _WORD_DROPOUT = 0.35, 0.1
_EPOCHS, _BATCH_SIZE, _MAX_STEPS, _LEARNING_RATE, _WEIGHT_DECAY = 16, 256, 8_000, 0.005, 0.05
_ORIGINAL_THREAD_COUNT = torch.get_num_threads()
_EMISSION_SCALE = 0.35
"""The scale of the network's logits when they are added to the CRF's emission scores."""


def fit_window(
    sequences: list[TaggerSequence], embeddings: WordEmbeddings, allowed_tags: IntArray
) -> WindowNetwork:
    """Return the window network trained on `sequences`. `allowed_tags` is [class_count, tag_count]."""
    torch.set_num_threads(1)  # on batches this small, more threads only add synchronisation
    try:
        return _train_network(sequences, embeddings, allowed_tags)
    finally:
        torch.set_num_threads(_ORIGINAL_THREAD_COUNT)


def _train_network(
    sequences: list[TaggerSequence], embeddings: WordEmbeddings, allowed_tags: IntArray
) -> WindowNetwork:
    """Train on shuffled batches of words with AdamW, at a learning rate that decays linearly to 0."""
    is_usable = embeddings.kinds != SKIP_BIGRAM
    keys, is_bigram = embeddings.keys[is_usable], embeddings.kinds[is_usable] == BIGRAM
    row_indices = _build_window_indices(sequences, keys, is_bigram.any())
    classes = torch.tensor([sequence.turn_class for sequence in sequences for _ in sequence.word_keys])
    tags = torch.from_numpy(np.concatenate([sequence.tags for sequence in sequences])).long()
    network = _WindowModule(
        _project_to_principal_components(embeddings.vectors[is_usable]),
        is_bigram,
        row_indices[:, WINDOW_RADIUS, 0],
        allowed_tags,
    )

    optimiser = torch.optim.AdamW(
        network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY, fused=True
    )
    permutations = (torch.randperm(len(tags), generator=network.rng) for _ in range(_EPOCHS))
    batch_starts = range(0, len(tags), _BATCH_SIZE)
    batches = [order[start : start + _BATCH_SIZE] for order in permutations for start in batch_starts][
        :_MAX_STEPS
    ]
    for step_index, batch in enumerate(batches):
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - step_index / len(batches))
        optimiser.zero_grad()
        loss = torch.nn.functional.cross_entropy(network(row_indices[batch], classes[batch]), tags[batch])
        loss.backward()
        optimiser.step()
    with torch.no_grad():
        return network.export_network(keys)


def _project_to_principal_components(vectors: FloatArray) -> FloatArray:
    """Return the leading principal components of the normalised `vectors`, scaled to unit variance."""
    centred = vectors - vectors.mean(0)
    normalised = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9)
    reduced: FloatArray = (
        normalised @ np.linalg.eigh(normalised.T @ normalised).eigenvectors[:, -_PRINCIPAL_COMPONENT_COUNT:]
    )
    reduced /= reduced.std() or 1  # a single vector has no variance
    return reduced


def _build_window_indices(sequences: list[TaggerSequence], keys: KeyArray, has_bigrams: bool) -> torch.Tensor:
    """Return the input rows of each word's window, as [total_word_count, WINDOW_WIDTH, 2].

    The last axis holds the row of the word at that position, and the row of the bigram that it starts.
    """
    row_by_key = {key: row for row, key in enumerate(keys.tolist())}
    padding_row, unknown_row, zero_row = range(len(keys), len(keys) + 3)
    padded_rows, centres = [(padding_row, zero_row)] * WINDOW_RADIUS, list[int]()
    for sequence in sequences:
        bigram_keys = [
            hash_pair_feature(BIGRAM, *bigram) if has_bigrams else 0
            for bigram in pairwise(sequence.word_keys)
        ]
        centres += range(len(padded_rows), len(padded_rows) + len(sequence.word_keys))
        padded_rows += [
            (row_by_key.get(word_key, unknown_row), row_by_key.get(bigram, zero_row))
            for word_key, bigram in zip(sequence.word_keys, [*bigram_keys, 0])
        ]
        padded_rows += [(padding_row, zero_row)] * WINDOW_RADIUS
    return torch.tensor(padded_rows)[
        torch.tensor(centres)[:, None] + torch.arange(-WINDOW_RADIUS, WINDOW_RADIUS + 1)
    ]


class _WindowModule(torch.nn.Module):  # type: ignore[misc]
    """The trainable form of `WindowNetwork`.

    It has its own random generator, since several are trained in parallel and each must be reproducible.
    """

    def __init__(
        self, vectors: FloatArray, is_bigram: IntArray, word_rows: torch.Tensor, allowed_tags: IntArray
    ) -> None:
        """`vectors` is [feature_count, component_count]; `word_rows` has each training word's row."""
        super().__init__()
        self.rng = torch.Generator().manual_seed(0)
        self._vectors = torch.from_numpy(np.pad(vectors, [(0, 3), (0, 0)]))
        self._is_bigram = torch.from_numpy(np.pad(is_bigram, (0, 3)))[:, None]
        is_frequent = torch.bincount(word_rows, minlength=len(self._vectors)) >= _MIN_EMBEDDING_FREQUENCY
        is_frequent[-3] = True
        self._embedding_by_row = is_frequent.cumsum(0) * is_frequent
        """The index of each row's trained embedding. Rare words share index 0."""
        self._tag_mask_logits = torch.from_numpy(30.0 * (allowed_tags - 1)).float()

        self.projection = self._create_parameter(vectors.shape[1], 2 * _EMBEDDING_SIZE, std=0.04)
        self.embeddings = self._create_parameter(int(is_frequent.sum()) + 1, _EMBEDDING_SIZE, std=0.1)
        self.hidden_weights = self._create_parameter(
            WINDOW_WIDTH * _EMBEDDING_SIZE, _HIDDEN_UNIT_COUNT, std=0.04
        )
        self.class_embeddings = self._create_parameter(len(allowed_tags), _HIDDEN_UNIT_COUNT, std=0.1)
        self.output_weights = self._create_parameter(_HIDDEN_UNIT_COUNT, allowed_tags.shape[1], std=0.07)
        self.bias = self._create_parameter(allowed_tags.shape[1], std=0)

    def forward(self, row_indices: torch.Tensor, classes: torch.Tensor) -> torch.Tensor:
        """Return logits [batch_size, tag_count] for `row_indices` [batch_size, WINDOW_WIDTH, 2].

        Dropout always applies, and the tags that a word's class does not allow are masked.
        """
        distinct_rows, inverse_indices = row_indices.unique(return_inverse=True)
        embedding_indices = self._embedding_by_row[row_indices[..., 0]] * self._sample_dropout_mask(
            row_indices.shape[:2], _WORD_DROPOUT
        )
        look_up_rows = torch.nn.functional.embedding
        embedded = look_up_rows(inverse_indices, self._project_vectors(distinct_rows)).sum(2) + look_up_rows(
            embedding_indices, self.embeddings
        )
        hidden = self._apply_dropout(embedded.flatten(1), _DROPOUT) @ self.hidden_weights + look_up_rows(
            classes, self.class_embeddings
        )
        return (
            self._apply_dropout(hidden.relu(), _DROPOUT / 2) @ self.output_weights
            + self.bias
            + self._tag_mask_logits[classes]
        )

    def export_network(self, keys: KeyArray) -> WindowNetwork:
        """Return the quantised `WindowNetwork`, with the input layer precomputed for each row."""
        row_indices = torch.arange(len(keys) + 2)
        embedded = (
            self._project_vectors(row_indices)
            + self.embeddings[self._embedding_by_row[row_indices]] * ~self._is_bigram[row_indices]
        )
        # Flip, since a word at a window's last position contributes to the earliest centre word.
        contributions = torch.einsum(
            "we,peu->wpu", embedded, self.hidden_weights.view(WINDOW_WIDTH, -1, _HIDDEN_UNIT_COUNT)
        ).flip(1)
        class_embeddings, output_weights, bias = (
            weights.numpy()
            for weights in (
                self.class_embeddings + 0,
                _EMISSION_SCALE * self.output_weights,
                _EMISSION_SCALE * self.bias,
            )
        )
        return WindowNetwork(
            keys,
            *quantise_rows(contributions.flatten(1).numpy()),
            class_embeddings,
            output_weights,
            bias,
            bool(self._is_bigram.any()),
        )

    def _project_vectors(self, row_indices: torch.Tensor) -> torch.Tensor:
        """Return the projected vectors [row_count, _EMBEDDING_SIZE]. Bigrams have their own projection."""
        as_word, as_bigram = (self._vectors[row_indices] @ self.projection).chunk(2, 1)
        return torch.where(self._is_bigram[row_indices], as_bigram, as_word)

    def _create_parameter(self, *shape: int, std: float) -> torch.nn.Parameter:
        """Return a parameter drawn from a normal distribution with mean 0 and standard deviation `std`."""
        return torch.nn.Parameter(std * torch.randn(shape, generator=self.rng))

    def _sample_dropout_mask(self, shape: torch.Size, dropout: float) -> torch.Tensor:
        """Return a mask whose elements are False with the probability `dropout`."""
        return torch.rand(shape, generator=self.rng) >= dropout

    def _apply_dropout(self, values: torch.Tensor, dropout: float) -> torch.Tensor:
        return values * (self._sample_dropout_mask(values.shape, dropout) / (1 - dropout))
