"""Loads and runs a pretrained sentence encoder, from Hugging Face or a local directory."""

import hashlib
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from slu_stream.errors import DataError
from slu_stream.extras import format_install_hint
from slu_stream.jit.arrays import FloatArray

# Both are under the Apache 2.0 licence.
_ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_REQUIRED_PACKAGES = ("sentence_transformers", "wordfreq")
_BATCH_SIZE = 256
_HUB_TIMEOUT_SECONDS = 20


class SentenceEncoder:
    """A sentence-transformers model. `encoder_name` is "auto", a model's name on Hugging Face, or a
    directory.
    """

    def __init__(self, encoder_name: str, language: str) -> None:
        if not all(map(find_spec, _REQUIRED_PACKAGES)):
            raise DataError(format_install_hint("vectors", "training with pretrained word vectors"))
        self._model = _load_encoder(
            encoder_name
            if encoder_name != "auto"
            else _ENGLISH_ENCODER
            if language == "en"
            else _MULTILINGUAL_ENCODER
        )

    def hash_weights(self) -> str:
        """Return the SHA-256 of the weights. It identifies the encoder, since the weights under a name or in
        a directory can change.
        """
        digest = hashlib.sha256()
        for weights in self._model.parameters():
            digest.update(weights.detach().cpu().float().contiguous().numpy())
        return digest.hexdigest()

    def encode_texts(self, texts: Sequence[str]) -> FloatArray:
        """Return a unit vector for each text."""
        import torch

        # Lets a processor that has bfloat16 use it.
        previous_precision = torch.get_float32_matmul_precision()
        torch.set_float32_matmul_precision("medium")
        try:
            vectors = self._model.encode(
                list(texts), batch_size=_BATCH_SIZE, normalize_embeddings=True, show_progress_bar=False
            )
        finally:
            torch.set_float32_matmul_precision(previous_precision)
        return np.asarray(vectors, np.float32)


def _load_encoder(name: str) -> Any:
    is_directory = Path(name).is_dir()
    is_local = is_directory or not _can_download(name)
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()
    try:
        return SentenceTransformer(name, local_files_only=is_local)
    except Exception as error:  # each underlying library raises its own types
        source_prefix = "the directory " if is_directory else ""
        raise DataError(
            f"cannot load an encoder from {source_prefix}{name!r}: {_get_first_line(error)}"
        ) from None


def _can_download(name: str) -> bool:
    """Return True if the hub offers `name`, and False if only a cached copy is available; otherwise raise
    DataError.

    Without this check, the loader would retry for minutes and not report the cause.
    """
    from huggingface_hub import errors, model_info, try_to_load_from_cache

    try:
        model_info(name, timeout=_HUB_TIMEOUT_SECONDS)
    except errors.HFValidationError:
        raise DataError(f"{name!r} is neither a directory nor the name of a model on Hugging Face") from None
    except Exception as error:  # the types of its HTTP library, which changes between releases
        if isinstance(try_to_load_from_cache(name, "config.json"), str):
            return False
        if isinstance(error, errors.HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise DataError(
                f"there is no directory {name!r}, and Hugging Face offers no encoder of that name "
                "(a name looks like OWNER/MODEL, and a private one needs HF_TOKEN)"
            ) from None
        raise DataError(
            f"cannot reach Hugging Face to fetch {name!r}: "
            "check the network, or give a directory that holds it"
        ) from None
    return True


def _get_first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:300]
