"""Format the decoding steps of `parse --explain` for a terminal.

An asterisk marks the arcs of the best path, so the output is readable without colour.
"""

from collections.abc import Iterator
from itertools import groupby, zip_longest
from operator import attrgetter

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from slu_protocol import ConceptArc, Row, Steps, WordArc
from slu_stream.cli.candidates import format_candidates
from slu_stream.cli.text import escape_control_characters

_MAX_COMPETING_CONCEPTS = 5


def format_steps(steps: Steps) -> Iterator[Text]:
    """Yield the lines of the alignment, word graph, concepts and candidates; none for an empty word graph."""
    if steps.word_graph:
        yield from _format_section("alignment", [_format_alignment_row(row) for row in steps.alignment])
        yield from _format_section("word graph", _format_word_graph(steps.word_graph))
        yield from _format_section(
            "concepts", [_format_concept_arc(arc) for arc in _select_concept_arcs(steps.concept_graph)]
        )
        yield from format_candidates(steps.candidates)


def _format_section(title: str, rows: list[list[Text]]) -> Iterator[Text]:
    """Yield `title` and `rows` in aligned columns. A rich table would truncate the words of a long turn."""
    yield Text(f"  {title}", style="magenta")
    columns = zip_longest(*rows, fillvalue=Text())
    widths = [max(cell_len(cell.plain) for cell in column) for column in columns]
    for row in rows:
        cells = (Text(set_cell_size(cell.plain, width), cell.style) for cell, width in zip(row, widths))
        line = Text("    ") + Text("  ").join(cells)
        line.rstrip()
        yield line


def _format_alignment_row(row: Row) -> list[Text]:
    words = (
        Text("·", "dim") if word is None else Text(escape_control_characters(word)) for word in row.words
    )
    return [Text(f"{row.weight:4.0%}", "dim"), *words]


def _format_word_graph(arcs: list[WordArc]) -> list[list[Text]]:
    """Return one row per source node: its best-path arc first, then the others by descending weight."""
    ordered = sorted(arcs, key=lambda arc: (arc.source, not arc.won, -arc.weight))
    return [
        [
            Text(str(node), "dim"),
            *(
                _format_arc_label(f"{arc.word} {arc.weight:.0%} → {arc.target}", arc.won)
                for arc in outgoing_arcs
            ),
        ]
        for node, outgoing_arcs in groupby(ordered, attrgetter("source"))
    ]


def _select_concept_arcs(arcs: list[ConceptArc]) -> list[ConceptArc]:
    """Return the best path's arcs in order, then the other arcs with the highest score per word."""
    competing_arcs = sorted((arc for arc in arcs if not arc.won), key=lambda arc: -arc.score / len(arc.words))
    return [arc for arc in arcs if arc.won] + competing_arcs[:_MAX_COMPETING_CONCEPTS]


def _format_concept_arc(arc: ConceptArc) -> list[Text]:
    name = (arc.concept or "-") + (f" ({arc.slot})" if arc.slot and arc.slot != arc.concept else "")
    return [
        Text(f"{arc.source} → {arc.target}", "dim"),
        _format_arc_label(name, arc.won),
        Text(escape_control_characters(" ".join(arc.words))),
        Text(f"{arc.score:z6.2f}", "dim"),
    ]


def _format_arc_label(text: str, on_best_path: bool) -> Text:
    return (
        Text(f"* {escape_control_characters(text)}", "bold")
        if on_best_path
        else Text(f"  {escape_control_characters(text)}", "dim")
    )
