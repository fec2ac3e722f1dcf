"""Run a model on labelled examples, as single parses or as replayed streams."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from slu_protocol import Result
from slu_stream.errors import DataError, InputError
from slu_stream.evaluation.streams import Replay
from slu_stream.formats.domain import Example

if TYPE_CHECKING:
    from slu_stream.model import Model
    from slu_stream.stream import Stream


def parse_examples(model: Model, examples: Iterable[Example]) -> list[Result]:
    """Return one result per example, parsing its n-best list if it has one, and otherwise its transcript."""
    results = []
    for record_number, example in enumerate(examples, 1):
        with _locate_input_errors(record_number, example):
            results.append(model.parse(example.nbest or example.text, example.context))
    return results


def replay_examples(model: Model, examples: Iterable[Example]) -> list[Replay]:
    """Replay each example that has partials through a new stream, so that no context carries over."""
    replays = []
    for record_number, example in enumerate(examples, 1):
        if example.partials:
            with _locate_input_errors(record_number, example):
                replays.append(_replay_example(model.stream(), example))
    return replays


def _replay_example(stream: Stream, example: Example) -> Replay:
    if example.context is not None:
        stream.set_context(example.context)
    partials = [stream.update(partial.nbest) for partial in example.partials]
    return Replay(example, partials, stream.finish(example.nbest or example.text))


@contextmanager
def _locate_input_errors(record_number: int, example: Example) -> Iterator[None]:
    """Convert an InputError to a DataError that names the record's number and id."""
    try:
        yield
    except InputError as error:
        id_suffix = "" if example.id is None else f" (id {example.id!r})"
        raise DataError(f"record {record_number}{id_suffix}: {error}") from None
