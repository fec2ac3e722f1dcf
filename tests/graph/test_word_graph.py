from collections import Counter

import numpy as np
import pytest
from hypothesis import given

from tests.graph.graphs import (
    build_graph,
    contains_path,
    get_final_node,
    get_hypothesis_columns,
    get_token_keys,
    iter_paths,
)
from tests.support.strategies import draw_edge_case_nbest, sentence_nbest_lists


@given(draw_edge_case_nbest() | sentence_nbest_lists)
def test_every_non_empty_hypothesis_is_a_path(texts):
    graph = build_graph(texts)
    if get_token_keys(texts[0]):
        assert all(contains_path(graph, text) for text in texts if get_token_keys(text))
    else:
        assert len(graph.arcs) == 0


@given(sentence_nbest_lists)
def test_equal_arcs_are_merged_and_weights_are_normalised_per_node(texts):
    confidences = [1 / (rank + 2) for rank in range(len(texts))]
    graph = build_graph(
        [{"text": text, "confidence": confidence} for text, confidence in zip(texts, confidences)]
    )
    mass, outgoing_mass = Counter(), Counter()
    for text, confidence, columns in zip(texts, confidences, get_hypothesis_columns(graph)):
        nodes = [0, *columns[1:], get_final_node(graph)]
        for source, target, key in zip(nodes, nodes[1:], get_token_keys(text)):
            mass[source, target, key] += confidence
            outgoing_mass[source] += confidence

    weights = dict(zip(graph.arcs[["source", "target", "key"]].tolist(), graph.arcs["weight"].tolist()))
    assert len(graph.arcs) == len(mass)
    assert weights == pytest.approx({arc: mass[arc] / outgoing_mass[arc[0]] for arc in mass}, rel=1e-5)


@given(sentence_nbest_lists)
def test_path_probabilities_sum_to_one(texts):
    graph = build_graph(texts)
    assert sum(graph.arcs["weight"][path].prod() for path in iter_paths(graph)) == pytest.approx(1, abs=1e-5)


@given(sentence_nbest_lists)
def test_arcs_are_topologically_sorted_by_target(texts):
    graph = build_graph(texts)
    assert (graph.arcs["source"] < graph.arcs["target"]).all()
    for node in range(get_final_node(graph) + 1):
        assert (
            list(range(*graph.arc_offsets[node : node + 2]))
            == np.flatnonzero(graph.arcs["target"] == node).tolist()
        )


def test_graph_contains_a_path_that_combines_hypotheses():
    graph = build_graph(
        [
            "el precio del billete de tren de las seis treinta y cinco",
            "el precio del boleto del tren de seis treinta y cinco",
            "el premio del billete del tren de las seis treinta cinco",
        ]
    )
    assert contains_path(graph, "el precio del billete del tren de las seis treinta y cinco")
    assert not contains_path(graph, "el billete del precio del tren de las seis treinta y cinco")
