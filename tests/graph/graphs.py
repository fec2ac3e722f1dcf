"""Test helpers that build and inspect word graphs."""

from slu_stream.graph.turn import GraphBuilder, Turn
from slu_stream.jit.boxes import unbox_content
from slu_stream.text.tokeniser import Tokeniser

TOKENISER = Tokeniser("en")
BUILDER = GraphBuilder(TOKENISER)


def build_graph(nbest):
    turn = Turn(BUILDER)
    turn.set_hypotheses(nbest)
    return unbox_content(turn.graphs).full


def get_token_keys(text):
    return TOKENISER.scan_text(text)["key"].tolist()


def get_final_node(graph):
    return len(graph.arc_offsets) - 2


def get_hypothesis_columns(graph):
    """Return the column indices of each non-empty hypothesis."""
    rows = []
    for position, column in graph.tokens[["position", "column"]].tolist():
        if position == 0:
            rows.append([])
        rows[-1].append(column)
    return rows


def contains_path(graph, text):
    """Return whether `text` is a complete path of `graph`."""
    successors = {}
    for source, key, target in graph.arcs[["source", "key", "target"]].tolist():
        successors.setdefault((source, key), set()).add(target)
    nodes = {0}
    for key in get_token_keys(text):
        nodes = {target for node in nodes for target in successors.get((node, key), ())}
    return get_final_node(graph) in nodes


def iter_paths(graph, node=0):
    """Yield every path from `node` to the final node, as a list of arc indices."""
    if node == get_final_node(graph):
        yield []
    for arc_index, arc in enumerate(graph.arcs):
        if arc["source"] == node:
            yield from ([arc_index, *suffix] for suffix in iter_paths(graph, arc["target"]))
