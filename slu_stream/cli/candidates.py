"""Format the ranked candidates of `parse --explain` for a terminal, with the reason for the winner."""

from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from slu_client.harness import format_frames
from slu_protocol import RankedCandidate, Span
from slu_stream.cli.text import escape_control_characters

_MAX_DECISIVE_TERMS = 3
_DETAIL_INDENT = " " * 14


def format_candidates(candidates: Sequence[RankedCandidate]) -> Iterator[Text]:
    """Yield the lines of the section for `candidates`, whose first is the winner; none if it is empty."""
    if not candidates:
        return
    yield Text("  candidates", style="magenta")
    for rank, candidate in enumerate(candidates):
        frames = format_frames(candidate.frames) if candidate.frames else "no action"
        heading = f"    {' ' if rank else '*'} {candidate.score:z6.2f}  {frames}"
        yield Text(escape_control_characters(heading), style="" if rank else "bold")
        for detail in _iter_details(candidate):
            yield Text(_DETAIL_INDENT + escape_control_characters(detail), style="dim")
    yield Text(f"    {escape_control_characters(_format_decision(candidates))}")


def quote_spans(text: str, spans: Iterable[Span]) -> str:
    return ", ".join(f'"{text[span.start : span.end]}"' for span in spans)


def _iter_details(candidate: RankedCandidate) -> Iterator[str]:
    yield f'"{candidate.text}", from {" + ".join(candidate.generators)}'
    if candidate.unmatched_spans:
        yield f"unmatched {quote_spans(candidate.text, candidate.unmatched_spans)}"
    if candidate.violation:
        yield f"forbidden by {candidate.violation}"
    if terms := _sort_terms(candidate.score_terms):
        yield _format_terms(terms)


def _format_decision(candidates: Sequence[RankedCandidate]) -> str:
    """Return why the first of `candidates` decides the result."""
    winner = candidates[0]
    if winner.violation:
        return f"no action: the best candidate is forbidden by {winner.violation}"
    if len(candidates) == 1:
        return "the only candidate wins"
    runner_up = candidates[1]
    differences = {
        name: winner.score_terms.get(name, 0.0) - runner_up.score_terms.get(name, 0.0)
        for name in winner.score_terms | runner_up.score_terms
    }
    decision = f"the first wins by {winner.score - runner_up.score:z.2f}"
    terms = _sort_terms(differences)[:_MAX_DECISIVE_TERMS]
    return f"{decision}: {_format_terms(terms)}" if terms else decision


def _sort_terms(terms: dict[str, float]) -> list[tuple[str, float]]:
    """Return the `terms` that are not zero to two decimals, by descending magnitude."""
    return sorted((term for term in terms.items() if round(term[1], 2)), key=lambda term: -abs(term[1]))


def _format_terms(terms: list[tuple[str, float]]) -> str:
    return ", ".join(f"{name} {value:+.2f}" for name, value in terms)
