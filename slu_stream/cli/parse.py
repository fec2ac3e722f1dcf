"""The `slu-stream parse` command."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from io import BufferedIOBase
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from slu_protocol import MAX_ALTERNATIVES, Result, Steps
from slu_stream.errors import InputError

if TYPE_CHECKING:
    from slu_stream.model import Model

CHUNK_BYTES = 16384


@click.command()
@click.argument("model_path", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("file", default="-", type=click.Path(allow_dash=True))
@click.option("--tags", is_flag=True, help="Add each token's BIO label.")
@click.option(
    "--alternatives",
    default=0,
    metavar="N",
    type=click.IntRange(0, MAX_ALTERNATIVES),
    help="Add up to N next-best frames.",
)
@click.option("--explain", is_flag=True, help="Add the alignment, the graphs and the ranked candidates.")
def parse(model_path: Path, file: str, tags: bool, alternatives: int, explain: bool) -> None:
    """Parse sentences or records, one result a line.

    Each line of FILE, or of standard input, is a sentence or a JSON record with `nbest` or `text`.
    Piped results are JSON Lines.
    """
    from slu_stream.cli.results import create_result_writer
    from slu_stream.model import Model

    with nullcontext(sys.stdin.buffer) if file == "-" else Path(file).open("rb") as stream:
        model = Model.load(model_path)
        writer = create_result_writer(tags)
        if stream.isatty():
            click.echo("Type a sentence a line; Ctrl-D ends.", err=True)
        lines = _iter_lines(cast(BufferedIOBase, stream), before_waiting=writer.flush)
        source = "standard input" if file == "-" else file
        try:
            for result, steps in _parse_lines(model, lines, source, alternatives, explain):
                writer.write_result(result, steps=steps)
        finally:
            writer.flush()  # also write the results that precede an invalid line


def _iter_lines(stream: BufferedIOBase, before_waiting: Callable[[], None]) -> Iterator[bytes]:
    """Yield the lines of `stream`, calling `before_waiting` after each chunk, before a read that may block.

    Flushing there answers an interactive caller immediately, and batches the output for a file.
    """
    incomplete_line = bytearray()
    while chunk := stream.read1(CHUNK_BYTES):
        head, newline, tail = chunk.rpartition(b"\n")
        if newline:
            yield from b"".join((incomplete_line, head, newline)).splitlines()
            incomplete_line.clear()
        incomplete_line += tail
        before_waiting()
    yield from bytes(incomplete_line).splitlines()


def _parse_lines(
    model: Model, lines: Iterable[bytes], source: str, alternatives: int, explain: bool
) -> Iterator[tuple[Result, Steps | None]]:
    """Yield each line's result, with its decoding steps if `explain`. Errors name `source` and the line."""
    from slu_stream.formats.corpus_records import read_inputs
    from slu_stream.formats.files import make_line_error

    for line_number, nbest, context in read_inputs(lines, source):
        try:
            steps = model.explain(nbest, context).without_result() if explain else None
            yield model.parse(nbest, context, alternatives), steps
        except InputError as error:
            raise make_line_error(source, line_number, error) from None
