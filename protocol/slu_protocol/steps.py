"""The intermediate structures of an explanation: the alignment, the word graph and the concept graph."""

import msgspec

from slu_protocol.results import Frame, Span


class Row(msgspec.Struct):
    """An aligned hypothesis: a word or a gap (None) for each column of its segment, from node `start`."""

    words: list[str | None]
    weight: float
    start: int = 0


class WordArc(msgspec.Struct):
    """An arc of the word graph. A node's outgoing weights sum to 1; `won` marks the best path."""

    source: int
    target: int
    word: str
    weight: float
    won: bool


class ConceptArc(msgspec.Struct):
    """The best word sequence for a concept between two nodes of the word graph, with its log score."""

    source: int
    target: int
    concept: str | None
    slot: str | None
    words: list[str]
    score: float
    won: bool


class RankedCandidate(msgspec.Struct):
    """One whole interpretation of the turn, with the evidence that the ranker weighed."""

    generators: list[str]
    """The generators that built it, in order, such as `decoder` and `clause_split`."""
    text: str
    frames: list[Frame]
    unmatched_spans: list[Span]
    score: float
    """The sum of `score_terms`. The highest wins."""
    score_terms: dict[str, float]
    """For each feature that is not zero, its value times its weight."""
    violation: str | None = None
    """The constraint that forbids it. If such a candidate wins, the result has no frames."""


class Steps(msgspec.Struct):
    """An alignment and two graphs, from node 0 to node `nodes - 1`. Pruned concept arcs are omitted."""

    alignment: list[Row]
    nodes: int
    word_graph: list[WordArc]
    concept_graph: list[ConceptArc]
    candidates: list[RankedCandidate] = []
    """In descending order of score."""
