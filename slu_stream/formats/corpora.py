"""Select the corpus files among files and directories, detect their formats, and merge their contents."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from slu_stream.errors import DataError
from slu_stream.formats import FORMATS, json_lines, rasa
from slu_stream.formats.domain import Domain, Example, merge_domains
from slu_stream.formats.format import Format, ReadOptions
from slu_stream.formats.yaml_nodes import is_yaml


class Corpora:
    """The corpus files under `paths`, batched by format.

    `files` lists the files to read. The caller reads `excluded_files` itself, so they are not reported as
    unused.
    """

    def __init__(self, paths: Iterable[Path], excluded_files: Collection[Path] = ()) -> None:
        self._batches: dict[tuple[Format, int | None], list[Path]] = defaultdict(list)
        discovered_files: list[Path] = []
        for path_index, path in enumerate(paths):
            files = list(_iter_visible_files(path)) if path.is_dir() else []
            format_by_file = (
                _select_files(path, files)
                if path.is_dir()
                else {path: detect_format(path) or json_lines.FORMAT}
            )
            for file, file_format in format_by_file.items():
                self._batches[file_format, None if file_format.has_cross_references else path_index].append(
                    file
                )
            discovered_files += files
        self.files = [file for files in self._batches.values() for file in files]
        used_files = {file.resolve() for file in (*self.files, *excluded_files)}
        self._skipped_files = [file for file in discovered_files if file.resolve() not in used_files]

    def read_domain(self, options: ReadOptions) -> Domain:
        """Read and merge all batches, and log the unused input. A batch without examples is a DataError."""
        domains = [
            file_format.read_files(files, options) for (file_format, _), files in self._batches.items()
        ]
        for file in self._skipped_files:
            options.unused.add_file(file)
        options.unused.log_warning()
        for domain, (first_file, *other_files) in zip(domains, self._batches.values()):
            if not domain.examples:
                raise DataError(
                    f"{first_file} holds no records" + ", nor do the files with it" * bool(other_files)
                )
        return merge_domains(domains)


def detect_format(path: Path, formats: Iterable[Format] = FORMATS) -> Format | None:
    """Return the first of `formats` that recognises `path`, or None."""
    return next((file_format for file_format in formats if file_format.recognises_file(path)), None)


def is_domain_file(path: Path) -> bool:
    """Return whether `path` is a YAML file that no corpus format (Rasa, Home Assistant) recognises."""
    return is_yaml(path) and not path.is_dir() and detect_format(path) is None


def read_evaluation_examples(path: Path, language: str | None = None) -> list[Example]:
    """Return the labelled turns of a file or directory, for evaluating a model."""
    return Corpora([path]).read_domain(ReadOptions(language, for_evaluation=True)).examples


def _select_files(directory: Path, files: list[Path]) -> dict[Path, Format]:
    """Return the format of each of `files` to read: those of the lowest rank that occurs in `directory`."""
    for rank in sorted({file_format.rank for file_format in FORMATS}):
        formats = [file_format for file_format in FORMATS if file_format.rank == rank]
        candidates = rasa.select_training_files(directory, files) if rasa.FORMAT in formats else files
        if format_by_file := {
            file: file_format for file in candidates if (file_format := detect_format(file, formats))
        }:
            return format_by_file
    hint = "; name a domain file by itself" if any(map(is_yaml, files)) else ""
    raise DataError(f"{directory} holds no .jsonl, Rasa, Home Assistant, CSV, TSV or BIO files{hint}")


def _iter_visible_files(directory: Path) -> Iterator[Path]:
    """Yield the files under `directory` in sorted order, skipping hidden files and hidden directories."""
    for file in sorted(directory.rglob("*")):
        if not (file.is_dir() or any(part.startswith(".") for part in file.relative_to(directory).parts)):
            yield file
