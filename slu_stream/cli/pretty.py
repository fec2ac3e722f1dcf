"""Human-readable output of results on a terminal.

Invariant: user text reaches rich as `Text`, so it is never interpreted as markup.
"""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from slu_protocol import Frame, Result, Slot, Steps
from slu_stream.cli.candidates import quote_spans
from slu_stream.cli.steps import format_steps
from slu_stream.cli.text import escape_control_characters


class PrettyWriter:
    """A `ResultWriter` that prints coloured text. With `tags`, it adds each token's BIO label."""

    def __init__(self, tags: bool) -> None:
        self._include_tags = tags
        self._console = Console()

    def write_result(self, result: Result, *, steps: Steps | None = None) -> None:
        for line in _format_result(result, steps, self._include_tags):
            self._console.print(line, soft_wrap=True)

    def flush(self) -> None:
        """Do nothing: the console is not buffered."""


def _format_result(result: Result, steps: Steps | None, include_tags: bool) -> Iterator[Text]:
    yield Text(escape_control_characters(result.text), style="bold")
    if steps:
        yield from format_steps(steps)
    for frame in result.frames:
        yield from _format_frame(frame)
    if not result.frames:
        yield Text("  nothing understood", style="dim")
    if result.unmatched_spans:
        unmatched_words = escape_control_characters(quote_spans(result.text, result.unmatched_spans))
        yield Text.assemble(("  unmatched ", "dim"), (unmatched_words, "yellow"))
    if result.confidence is not None:
        yield Text.assemble(("  confidence  ", "dim"), f"{result.confidence:.0%}")
    for frame in result.alternatives or []:
        yield _format_alternative(frame)
    if include_tags:
        pairs = (
            Text.assemble(escape_control_characters(token), (f"/{escape_control_characters(tag)}", "dim"))
            for token, tag in result.tags
        )
        yield Text("  ") + Text(" ").join(pairs)


def _format_frame(frame: Frame) -> Iterator[Text]:
    addition_label = ("  addition" if frame.is_addition else "", "dim")
    yield Text.assemble("  ", _format_intent(frame), _format_confidence(frame), addition_label)
    for slot in frame.slots:
        yield Text.assemble(
            "    ",
            (escape_control_characters(slot.name), "green"),
            ("[]" if slot.multiple else "", "dim"),
            _format_slot_value(slot),
            _format_confidence(slot),
        )
    if frame.missing_slots:
        missing_names = escape_control_characters(", ".join(frame.missing_slots))
        yield Text.assemble(("    missing ", "dim"), (missing_names, "yellow"))


def _format_alternative(frame: Frame) -> Text:
    slots = [
        Text.assemble("  ", escape_control_characters(slot.name), _format_slot_value(slot))
        for slot in frame.slots
    ]
    return Text.assemble("  or ", _format_intent(frame), _format_confidence(frame), *slots, style="dim")


def _format_intent(frame: Frame) -> Text:
    return Text(escape_control_characters(frame.intent or "entities"), style="cyan")


def _format_slot_value(slot: Slot) -> Text:
    """Return ` = value`, plus the slot's text where it differs. `?` is a requested or unparsable value."""
    value = "?" if slot.value is None else " ".join(filter(None, (str(slot.value), slot.unit)))
    formatted = Text(f" = {escape_control_characters(value)}")
    if slot.text is not None and slot.text != value:
        formatted.append(f'  "{escape_control_characters(slot.text)}"', style="dim")
    return formatted


def _format_confidence(subject: Frame | Slot) -> Text:
    return Text("" if subject.confidence is None else f"  {subject.confidence:.0%}", style="dim")
