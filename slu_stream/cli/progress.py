"""Progress bars on standard error, shown only if it is a terminal."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager


@contextmanager
def show_progress_bars() -> Iterator[Callable[[str, float], None]]:
    """Yield a callback that takes a stage's name and its completed fraction. Each stage gets a bar."""
    if not sys.stderr.isatty():
        yield lambda stage, fraction: None
        return

    from rich import progress
    from rich.console import Console

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # otherwise piped results would go to the terminal
    )
    tasks: dict[str, progress.TaskID] = {}

    def report_progress(stage: str, fraction: float) -> None:
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage, total=1)
        bars.update(tasks[stage], completed=fraction)

    with bars:
        yield report_progress


def track_progress[T](items: Sequence[T], stage: str) -> Iterator[T]:
    """Yield `items`, showing the consumed fraction in a bar named `stage`."""
    with show_progress_bars() as report_progress:
        for completed_count, item in enumerate(items):
            report_progress(stage, completed_count / len(items))
            yield item
