"""The `slu-stream demo` command: train a timetable model, serve it, and play a scripted call to it."""

from pathlib import Path

import click


@click.command()
def demo() -> None:
    """Train a model, serve it, and play a call to it.

    A scripted recogniser streams n-best lists over one connection, and a small dialogue manager
    receives frames over another. Needs no file and no network.
    """
    import asyncio

    from slu_stream.cli.demo.call import play_call
    from slu_stream.cli.demo.screen import Screen
    from slu_stream.cli.progress import show_progress_bars
    from slu_stream.training.api import train

    screen = Screen()
    screen.show_training()
    with show_progress_bars() as progress:
        model = train(domain=_locate_example_domain(), progress=progress)
    asyncio.run(play_call(model, screen))


def _locate_example_domain() -> Path:
    """Locate the domain via the distribution, since an editable install keeps it outside the source tree."""
    from importlib.metadata import distribution

    return Path(str(distribution("slu-stream").locate_file("slu_stream/examples/trains/en.yaml")))
