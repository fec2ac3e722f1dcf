"""Read the labelled examples that a model is evaluated against."""

from pathlib import Path

from slu_stream.errors import DataError
from slu_stream.formats.corpora import is_domain_file, read_evaluation_examples
from slu_stream.formats.domain import Example
from slu_stream.formats.domain_file import read_domain
from slu_stream.formats.files import StrPath
from slu_stream.frames.rules import Rules


def read_labelled_examples(path: StrPath, language: str | None = None) -> list[Example]:
    """Return the examples of a corpus in any format, or of a domain file.

    A domain with rules or concepts is a DataError, since its markup does not fully state the expected frames.
    """
    if not is_domain_file(Path(path)):
        return read_evaluation_examples(Path(path), language)
    domain = read_domain(path)
    if not domain.examples:
        raise DataError(f"{path} has no examples")
    if domain.rules != Rules() or any(example.segments for example in domain.examples):
        raise DataError(
            f"{path} has rules or concepts, so its markup does not state the frames to expect; "
            "measure against a JSON Lines corpus"
        )
    return domain.examples
