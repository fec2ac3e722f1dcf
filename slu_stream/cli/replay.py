"""The `slu-stream replay` command: send a corpus to a running server, once or as a load test."""

from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import click

from slu_stream.cli.numbers import NumberRange
from slu_stream.errors import SluError

if TYPE_CHECKING:
    from slu_client.harness import Step
    from slu_stream.formats.domain import Example

_LOAD_DEFAULTS = {"dialogues": 1, "rate": 10.0, "duration": 10.0}


@click.command()
@click.argument("url")
@click.argument("corpus", type=click.Path(path_type=Path))
@click.option("--token", envvar="SLU_STREAM_TOKEN", show_envvar=True, help="For a server that has tokens.")
@click.option("--dialogues", type=click.IntRange(1, 100_000), help="Load: dialogues at once.  [default: 1]")
@click.option(
    "--rate",
    type=NumberRange(0, 100_000, min_open=True),
    help="Load: updates a second in each dialogue.  [default: 10]",
)
@click.option(
    "--duration",
    type=NumberRange(0, 86_400, min_open=True),
    help="Load: seconds to go on for.  [default: 10]",
)
def replay(url: str, corpus: Path, token: str | None, **load_options: float | None) -> None:
    """Send a corpus to a server, and print its finals.

    Each record is a turn: its context, its partials, then its `nbest` or else its `text`. URL is a
    dialogue's, or ws://HOST:PORT for a new dialogue. The finals are JSON Lines, in the corpus's order.

    With any of the load options, it goes round the corpus for a set time, and prints instead a JSON report
    with latency percentiles. The exit status is 1 if a final was lost or a message refused.
    """
    from slu_stream.formats.corpora import read_evaluation_examples

    load_overrides = {name: value for name, value in load_options.items() if value is not None}
    turns = [_build_turn_steps(example) for example in read_evaluation_examples(corpus)]
    if load_overrides:
        _run_load_test(url, corpus, turns, token, _LOAD_DEFAULTS | load_overrides)
    else:
        _print_finals(url, corpus, turns, token)


def _print_finals(url: str, corpus: Path, turns: list[list[Step]], token: str | None) -> None:
    """Play `turns` in one dialogue, and print each final result as a JSON line."""
    from slu_client import ClientError, sync
    from slu_client.harness import play_blocking
    from slu_stream.cli.progress import track_progress
    from slu_stream.cli.results import JsonWriter

    writer = JsonWriter(tags=False)
    error_prefix = ""
    try:
        with sync.connect(url, results="none", token=token) as dialogue:
            for record_number, steps in enumerate(track_progress(turns, "Replaying"), 1):
                error_prefix = f"{corpus}, record {record_number}: "
                writer.write_result(*play_blocking(dialogue, steps))
                writer.flush()
    except (ClientError, TimeoutError) as error:
        raise SluError(f"{error_prefix}{error}") from None


def _run_load_test(
    url: str, corpus: Path, turns: list[list[Step]], token: str | None, load_options: dict[str, Any]
) -> None:
    """Run a load test and print its JSON report. Raise SluError if the report has errors."""
    import asyncio

    from msgspec import json

    from slu_client import ClientError
    from slu_client.harness import run_load

    if not turns:
        raise SluError(f"{corpus} has no records")
    try:
        if load_options["dialogues"] > 1 and urlsplit(url).path.strip("/"):
            raise SluError(f"{url} is one dialogue; for many, give the server's URL, ws://HOST:PORT")
        report = asyncio.run(run_load(url, turns, token=token, results="changes", **load_options))
    except (ClientError, ValueError) as error:
        raise SluError(str(error)) from None
    click.echo(json.format(json.encode(report)))
    if report.errors:
        raise SluError(f"errors: {sum(report.errors.values())}; lost finals: {report.lost_finals}")


def _build_turn_steps(example: Example) -> list[Step]:
    """Return the harness steps for `example`: set its context, send its hypotheses, reset the context."""
    from msgspec import to_builtins

    from slu_client.harness import Step

    speech_steps = [Step("update", partial.nbest) for partial in example.partials]
    speech_steps.append(Step("finish", example.nbest or example.text))
    if context := to_builtins(example.context):  # A record's context applies to it alone.
        return [
            Step("set_context", context),
            *speech_steps,
            Step("set_context", _build_context_reset(context)),
        ]
    return speech_steps


def _build_context_reset(context: dict[str, Any]) -> dict[str, Any]:
    """Return the context update that clears the keys of `context`.

    Lexicons are cleared by name, since a dialogue manager in the same dialogue may have set others.
    """
    reset = dict.fromkeys(context)
    if context.get("lexicons") is not None:
        reset["lexicons"] = dict.fromkeys(context["lexicons"])
    return reset
