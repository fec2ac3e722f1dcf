"""Collect the input files of one training run, and merge them into one `Domain`."""

import os
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

import msgspec

from slu_stream.errors import DataError
from slu_stream.formats.corpora import Corpora, detect_format, is_domain_file
from slu_stream.formats.domain import Domain, merge_domains
from slu_stream.formats.domain_file import DomainFile
from slu_stream.formats.files import StrPath
from slu_stream.formats.format import DEFAULT_LANGUAGE, ReadOptions
from slu_stream.formats.yaml_nodes import is_yaml


class Sources:
    """Corpora in any format, and at most one domain file, given as `domain` or among `corpora`."""

    def __init__(self, corpora: Iterable[StrPath | Iterable[StrPath]], domain: StrPath | None = None) -> None:
        paths = [Path(path) for corpus in corpora for path in to_paths(corpus)]
        domain_paths = list(filter(is_domain_file, paths))
        if domain is not None:
            is_corpus_yaml = is_yaml(Path(domain)) and detect_format(Path(domain))
            (paths if is_corpus_yaml else domain_paths).append(Path(domain))
        if not (paths or domain_paths):
            raise DataError("nothing to train on: give a corpus, a domain file or both")
        if len(set(domain_paths)) > 1:
            raise DataError(f"a model has one domain file, but got {' and '.join(map(str, domain_paths))}")
        self._domain_file = DomainFile(domain_paths[0]) if domain_paths else None
        self._domain_files = self._domain_file.files if self._domain_file else []
        self._corpora = Corpora((path for path in paths if path not in domain_paths), self._domain_files)

    def list_files(self) -> list[Path]:
        """Return every file that training reads, including lexicon files."""
        return self._corpora.files + self._domain_files

    def read_domain(self, language: str | None = None) -> Domain:
        """Merge the domain file with the corpora, sample its templates and validate its rules.

        `language` overrides the files' language.
        """
        domain_file = self._domain_file
        declared_domain = domain_file.domain if domain_file else Domain()
        domain = merge_domains(
            [declared_domain, self._corpora.read_domain(ReadOptions(language or declared_domain.language))]
        )
        domain.language = language = language or domain.language or DEFAULT_LANGUAGE
        if domain_file and domain_file.templates:
            for example in domain_file.templates.sample_examples(domain, language):
                # Samples repeat. Grouping by text keeps duplicates in the same cross-validation fold.
                domain.examples.append(msgspec.structs.replace(example, group=crc32(example.text.encode())))
        if not domain.examples:
            raise DataError(
                f"{self.list_files()[0]} has no examples: add some under `intents`, or give a corpus"
            )
        if domain_file:
            domain_file.validate_rules(domain.examples)
        return domain


def to_paths(corpus: StrPath | Iterable[StrPath]) -> Iterable[StrPath]:
    """Return `corpus` as an iterable of paths, wrapping a single path in a list."""
    return [corpus] if isinstance(corpus, str | os.PathLike) else corpus
