"""Reader of JSON Lines corpora, the project's native format."""

from pathlib import Path

from slu_stream.formats.corpus_records import read_examples
from slu_stream.formats.domain import Domain
from slu_stream.formats.format import Format, ReadOptions


def _recognises_file(path: Path) -> bool:
    return path.suffix.lower() in (".jsonl", ".ndjson")


def _read_files(paths: list[Path], options: ReadOptions) -> Domain:
    return Domain(examples=[example for path in paths for example in read_examples(path)])


FORMAT = Format(_recognises_file, _read_files, rank=0)
