"""Read UTF-8 files as numbered lines, and build errors that name the file and line. Lines count from 1."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from slu_stream.errors import DataError

StrPath = str | os.PathLike[str]


def make_line_error(source: StrPath, line_number: int, cause: object) -> DataError:
    """Return a DataError whose message is `cause`, prefixed with `source` and `line_number`."""
    return DataError(f"{source}, line {line_number}: {cause}")


def decode_lines(lines: Iterable[bytes], source: StrPath) -> Iterator[tuple[int, str]]:
    """Yield the number and text of each line, without a byte order mark. Invalid UTF-8 is a DataError."""
    for line_number, line in enumerate(lines, 1):
        try:
            text = line.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise make_line_error(source, line_number, "this is not UTF-8 text; save it as UTF-8") from None
        yield line_number, text


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Return an iterator over the number and text of each line. An unreadable file is a DataError."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise DataError(f"cannot read {path}: {error.strerror}") from None
    # Split as bytes: str.splitlines also splits at U+2028 and other characters valid in a JSON string.
    return decode_lines(data.splitlines(), path)
