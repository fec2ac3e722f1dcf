"""Write results to standard output: JSON Lines when it is piped, and coloured text on a terminal."""

import sys
from typing import Protocol

import msgspec

from slu_protocol import Result, Steps


class ResultWriter(Protocol):
    """Writes results to standard output. They may be buffered until `flush`."""

    def write_result(self, result: Result, *, steps: Steps | None = None) -> None: ...
    def flush(self) -> None: ...


def create_result_writer(include_tags: bool) -> ResultWriter:
    """Return the writer that suits standard output. `include_tags` adds each token's BIO label."""
    if not sys.stdout.isatty():
        return JsonWriter(include_tags)
    from slu_stream.cli.pretty import PrettyWriter  # deferred: rich is slow to import

    return PrettyWriter(include_tags)


class JsonWriter:
    """A `ResultWriter` that buffers JSON lines until `flush`, regardless of Python's buffering mode."""

    def __init__(self, tags: bool) -> None:
        self._include_tags = tags
        self._encode_into = msgspec.json.Encoder().encode_into
        self._buffer = bytearray()

    def write_result(self, result: Result, *, steps: Steps | None = None) -> None:
        record = result.to_dict() | {"tags": result.tags} if self._include_tags else result
        if steps:
            record = msgspec.structs.asdict(steps) | {"result": record}
        self._encode_into(record, self._buffer, -1)
        self._buffer += b"\n"

    def flush(self) -> None:
        buffered, self._buffer = self._buffer, bytearray()
        sys.stdout.buffer.write(buffered)
        sys.stdout.buffer.flush()
