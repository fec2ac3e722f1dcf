"""The demo's console output. It is paced like speech on a terminal, and has no delays when piped."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from slu_protocol import Frame, Result

_UPDATE_INTERVAL_SECONDS = 0.45
_LABEL_WIDTH = 12


class Screen:
    """Prints each event of the demo as a labelled row."""

    def __init__(self) -> None:
        self._console = Console(highlight=False)
        self._transcript = ""
        self._displayed_frames = Text()

    async def wait_intervals(self, interval_count: int = 1) -> None:
        """Sleep for `interval_count` update intervals if the output is a terminal."""
        if self._console.is_terminal:
            await asyncio.sleep(interval_count * _UPDATE_INTERVAL_SECONDS)

    def show_training(self) -> None:
        self._console.print("[bold]slu-stream[/] understands speech while it is being spoken.\n")
        self._print_row("training", "on the train timetable example (a first run also compiles)")

    def show_serving(self, url: str) -> None:
        self._print_row("serving", f"at {url}, to two connections:")
        self._print_row("", "a scripted recogniser sends its changing n-best lists,")
        self._print_row("", "and a dialogue manager receives frames.")

    def show_caller(self, transcript: str) -> None:
        self._transcript, self._displayed_frames = transcript, _format_frames([])
        self._console.line()
        self._console.rule(style="dim")
        self._print_row("caller", Text(f'"{transcript}"', style="bold"))

    @contextmanager
    def show_live_nbest(self) -> Iterator[Callable[[list[str]], None]]:
        """Yield a callback that displays an n-best list, replacing the previous one."""
        if not self._console.is_terminal:
            yield lambda nbest: None
            return
        with Live(console=self._console, transient=True, auto_refresh=False) as live:
            yield lambda nbest: live.update(_build_row("hearing", self._format_nbest(nbest)), refresh=True)

    def show_partial(self, result: Result) -> None:
        """Print the frames of `result` if they differ from those last displayed."""
        frames = _format_frames(result.frames)
        if frames != self._displayed_frames:
            self._print_row("forming", frames)
        self._displayed_frames = frames

    def show_final(self, nbest: list[str], final: Result, one_best_result: Result) -> None:
        """Print the final list and frames, and the frames of the top hypothesis alone if they differ."""
        self._print_row("n-best", self._format_nbest(nbest))
        frames, one_best_frames = _format_frames(final.frames), _format_frames(one_best_result.frames)
        if frames == one_best_frames:
            self._print_row("final", frames)
            return
        self._print_row("1-best alone", one_best_frames, style="red")
        self._print_row(f"all {len(nbest)}", frames, style="green")
        note = "" if final.text in nbest else " (in no hypothesis)"
        self._print_row("", Text(f'from "{final.text}"{note}', style="italic"))

    def show_confidence(self, final: Result) -> None:
        self._print_row("confidence", f"{final.confidence or 0:.0%}")

    def show_answer(self, answer: str) -> None:
        self._print_row("manager", Text(f'"{answer}"', style="bold magenta"))

    def show_next_steps(self) -> None:
        self._console.print("\nNext, with a domain of your own: [bold]slu-stream train --help[/]")

    def _format_nbest(self, nbest: list[str]) -> Text:
        return Text("\n").join(self._format_hypothesis(rank, text) for rank, text in enumerate(nbest, 1))

    def _format_hypothesis(self, rank: int, text: str) -> Text:
        """Format a ranked hypothesis, highlighting the words that are not in the transcript."""
        transcript_words = self._transcript.split()
        words = (Text(word, style="dim" if word in transcript_words else "red") for word in text.split())
        return Text(" ").join([Text(str(rank), style="dim"), *words])

    def _print_row(self, label: str, content: RenderableType, style: str = "dim") -> None:
        self._console.print(_build_row(label, content, style))


def _build_row(label: str, content: RenderableType, style: str = "dim") -> Table:
    row = Table.grid(padding=(0, 2))
    row.add_column(justify="right", width=_LABEL_WIDTH, style=style)
    row.add_row(label, content)
    return row


def _format_frames(frames: list[Frame]) -> Text:
    return Text(" + ").join(map(_format_frame, frames)) if frames else Text("nothing", style="dim")


def _format_frame(frame: Frame) -> Text:
    slots = (Text.assemble(f"{slot.name}=", (str(slot.value), "green")) for slot in frame.slots)
    return Text.assemble((str(frame.intent), "cyan"), "(", Text(", ").join(slots), ")")
