"""Validation of a command's output path."""

import tempfile
from pathlib import Path

from slu_stream.errors import SluError


def validate_output_path(output_path: Path, input_paths: list[Path]) -> None:
    """Raise SluError if `output_path` is not writable or is an input, so a command fails before its work."""
    if output_path.exists():
        if not output_path.is_file():
            raise SluError(f"cannot write {output_path}: it is not a regular file")
        if any(file.exists() and file.samefile(output_path) for file in input_paths):
            raise SluError(f"cannot write {output_path}: it is one of the inputs")
    try:
        # Saving a model writes a temporary file and renames it, so the directory must be writable.
        tempfile.TemporaryFile(dir=output_path.parent).close()
    except OSError as error:
        raise SluError(f"cannot write {output_path}: {error.strerror}") from None
