"""The interface of a corpus format: its detector and reader, and the options that the reader receives."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from slu_stream.formats.domain import Domain

DEFAULT_LANGUAGE = "en"
_MAX_REPORTED_FILES = 12


class UnusedInput:
    """Collects the files, and the parts of files, that the readers skipped."""

    def __init__(self) -> None:
        self._parts: dict[str, Path] = {}
        self._files: dict[Path, None] = {}

    def add_part(self, description: str, path: Path) -> None:
        """Record a skipped part of `path`. Only the first path is kept for each `description`."""
        self._parts.setdefault(description, path)

    def add_file(self, path: Path) -> None:
        self._files[path] = None

    def log_warning(self) -> None:
        """Log all skipped input as one warning, which goes to standard error unless logging is configured."""
        names = [f"{description} in {path}" for description, path in self._parts.items()]
        names += map(str, list(self._files)[:_MAX_REPORTED_FILES])
        if len(self._files) > _MAX_REPORTED_FILES:
            names.append(f"and {len(self._files) - _MAX_REPORTED_FILES} more files")
        if names:
            escaped_names = (name if name.isprintable() else ascii(name) for name in names)
            logging.getLogger("slu_stream.training").warning("Not used: %s", "; ".join(escaped_names))


@dataclass
class ReadOptions:
    """The settings of one read, and the collector of its skipped input."""

    language: str | None = None
    """The language code that the user specified, if any."""
    for_evaluation: bool = False
    """If true, templates are sampled for evaluation, with a different seed than for training."""
    unused: UnusedInput = field(default_factory=UnusedInput)


class Format(NamedTuple):
    """A corpus format: a predicate that detects its files, and a function that reads them."""

    recognises_file: Callable[[Path], bool]
    read_files: Callable[[list[Path], ReadOptions], Domain]
    rank: int
    """Of the formats present in a directory, only those with the lowest rank are read."""
    has_cross_references: bool = False
    """If true, a file may use another's definitions, so `read_files` gets the files of all paths in one call.
    """
