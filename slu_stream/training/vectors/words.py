"""Static word vectors from a sentence encoder: cached for a language's common words, and computed on demand
for others.
"""

import contextlib
import hashlib
from collections.abc import Callable, Sequence

import numpy as np

from slu_stream.filesystem import get_cache_directory, open_atomically
from slu_stream.jit.arrays import FloatArray
from slu_stream.text.sound_tags import may_have_sound_tag
from slu_stream.training.options import ProgressCallback
from slu_stream.training.vectors.encoder import SentenceEncoder

MAX_VOCABULARY_SIZE = 25_000

_CARRIER_PHRASES = ("tell me about the {}", "i want to {} it")
"""An English word is encoded alone, as a noun and as a verb. In other languages, carrier phrases reduce
accuracy.
"""
_HALF_WEIGHT_FREQUENCY = 0.01
"""A word with this relative frequency gets half weight (smooth inverse frequency)."""
_NON_ENGLISH_VECTOR_WEIGHT = 0.36
"""Encoders learn other languages from translations of English, so their vectors for those are less reliable.
"""
_CHUNK_SIZE = 2_000
_PROGRESS_STAGE = "Encoding words"


class WordVectors:
    """Word vectors whose sum represents a sentence: those of function words have small norms."""

    def __init__(self, encoder_name: str, language: str, progress: ProgressCallback) -> None:
        self._encoder = SentenceEncoder(encoder_name, language)
        self._carriers: Sequence[str] = _CARRIER_PHRASES if language == "en" else ()
        self.vector_weight = 1.0 if language == "en" else _NON_ENGLISH_VECTOR_WEIGHT
        self._frequencies = _load_word_frequencies(language)
        self.common_words = list(self._frequencies)
        """Sorted by descending frequency."""
        cache_key = "\n".join([self._encoder.hash_weights(), *self._carriers, *self.common_words])
        self._common_encodings = _load_or_compute(
            cache_key, lambda: self._encode_words(self.common_words, progress)
        )

    def compute_vectors(self, words: Sequence[str]) -> tuple[list[str], FloatArray]:
        """Return the common words followed by the rest of `words`, and a vector for each."""
        extra_words = [word for word in dict.fromkeys(words) if word not in self._frequencies]
        encodings = np.concatenate(
            [self._common_encodings, self._encode_words(extra_words, lambda stage, fraction: None)],
            1,
            dtype=np.float32,
        )
        frequencies = np.array([*self._frequencies.values(), *[0.0] * len(extra_words)], np.float32)
        isolated = encodings[0] - encodings[0].mean(0)
        isolated = (isolated if self._carriers else _whiten_partially(isolated)) * (
            _HALF_WEIGHT_FREQUENCY / (_HALF_WEIGHT_FREQUENCY + frequencies)
        )[:, None]
        # The mean offset mostly encodes that a word is present. Function words lack it, so remove only part.
        in_context = [encoding - 0.7 * encoding.mean(0) for encoding in encodings[1:]]
        return self.common_words + extra_words, _normalise_rms(
            np.sum([*map(_normalise_rms, [isolated, *in_context])], 0)
        )

    def _encode_words(self, words: list[str], progress: ProgressCallback) -> FloatArray:
        """Return an array [context, word, dimension]: each word's vector in isolation, then the offset that
        it adds to each carrier phrase's vector.
        """
        encode_batch = self._encoder.encode_texts
        empty_vector, *carrier_vectors = encode_batch(
            ["", *(" ".join(carrier.format("").split()) for carrier in self._carriers)]
        )
        encodings = np.empty((1 + len(carrier_vectors), len(words), len(empty_vector)), np.float16)
        for start in range(0, len(words), _CHUNK_SIZE):
            progress(_PROGRESS_STAGE, start / len(words))
            chunk = slice(start, start + _CHUNK_SIZE)
            encodings[0, chunk] = encode_batch(words[chunk])
            for encoding, carrier, carrier_vector in zip(encodings[1:], self._carriers, carrier_vectors):
                encoding[chunk] = (
                    encode_batch([carrier.format(word) for word in words[chunk]]) - carrier_vector
                )
        progress(_PROGRESS_STAGE, 1)
        return encodings  # type: ignore[return-value]


def _normalise_rms(vectors: FloatArray) -> FloatArray:
    """Scale `vectors` so that their root mean square norm is 1."""
    scaled: FloatArray = vectors / (np.sqrt(np.square(vectors).sum(1).mean()) + 1e-9)
    return scaled


def _whiten_partially(vectors: FloatArray) -> FloatArray:
    """Damp the dominant principal components, and the differences in norm."""
    eigenvalues, eigenvectors = np.linalg.eigh(vectors.T @ vectors)
    whitened = vectors @ (eigenvectors * np.maximum(eigenvalues, 1e-4 * eigenvalues[-1] + 1e-9) ** -0.15)
    rescaled: FloatArray = whitened / np.sqrt(np.linalg.norm(whitened, axis=1, keepdims=True) + 1e-9)
    return rescaled


def _load_word_frequencies(language: str) -> dict[str, float]:
    """Return the relative frequencies of the most frequent words without digits or sound tags; empty if
    wordfreq lacks `language`.
    """
    import wordfreq

    if language not in wordfreq.available_languages("small"):
        return {}
    entries = wordfreq.get_frequency_dict(language, "small").items()
    return dict(
        [(word, frequency) for word, frequency in entries if _is_spoken_word(word)][:MAX_VOCABULARY_SIZE]
    )


def _load_or_compute(cache_key: str, compute_encodings: Callable[[], FloatArray]) -> FloatArray:
    """Return the array that is cached on disk for `cache_key`, or compute and cache it. Cache errors are
    ignored.

    Only common words are cached, so nothing of a user's examples is written to disk.
    """
    path = get_cache_directory("vectors") / f"{hashlib.sha256(cache_key.encode()).hexdigest()[:24]}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.load(path)  # type: ignore[no-any-return]
    encodings = compute_encodings()
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_atomically(path) as file:
            np.save(file, encodings)
    return encodings


def _is_spoken_word(word: str) -> bool:
    return not (any(map(str.isdigit, word)) or may_have_sound_tag(word))
