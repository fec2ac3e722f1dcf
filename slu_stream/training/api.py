"""`slu_stream.train`, the public entry point of training."""

import os
from collections.abc import Iterable

from slu_stream.formats.files import StrPath
from slu_stream.formats.sources import Sources, to_paths
from slu_stream.model import Model
from slu_stream.training.fit import fit_model
from slu_stream.training.options import ProgressCallback, parse_options


def train(
    *corpora: StrPath | Iterable[StrPath],
    domain: StrPath | None = None,
    language: str | None = None,
    decoder: str | None = None,
    unit: str | None = None,
    use_lexicon: str | None = None,
    vectors: StrPath | None = None,
    port_to: str | None = None,
    translators: str | Iterable[str] = (),
    parallel: StrPath | Iterable[StrPath] = (),
    translator_timeout: float | None = None,
    port_by: str | None = None,
    translations: int | None = None,
    unique_translations: bool | None = None,
    progress: ProgressCallback | None = None,
) -> Model:
    """Train on corpora (files, directories or lists of them), a domain file, or both.

    `language` defaults to the domain's, else English. The keywords after it are the fields of
    `TrainingOptions`, and None leaves one at its default. Raises DataError for unusable input.
    """
    options = parse_options(
        decoder=decoder,
        unit=unit,
        use_lexicon=use_lexicon,
        vectors=None if vectors is None else os.fspath(vectors),
        port_to=port_to,
        translators=list(to_paths(translators)),
        parallel=[os.fspath(path) for path in to_paths(parallel)],
        translator_timeout=translator_timeout,
        port_by=port_by,
        translations=translations,
        unique_translations=unique_translations,
    )
    return fit_model(Sources(corpora, domain).read_domain(language), options, progress)
