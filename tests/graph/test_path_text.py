import numpy as np
import pytest
from hypothesis import given

from slu_stream.decoders.interface import decode_code_points
from slu_stream.graph.path_text import render_path
from tests.graph.graphs import build_graph, get_token_keys, iter_paths
from tests.support.kernels import wrap_arena_kernel
from tests.support.strategies import draw_edge_case_nbest

call_render_path = wrap_arena_kernel(render_path)


def render_all_paths(texts):
    graph = build_graph(texts)
    return {
        decode_code_points(call_render_path(graph, np.array(path, np.int32)).text)
        for path in iter_paths(graph)
    }


@given(draw_edge_case_nbest())
def test_hypothesis_path_renders_as_the_best_hypothesis_with_those_words(texts):
    if get_token_keys(texts[0]):
        best_text_by_keys = {
            tuple(get_token_keys(text)): text for text in reversed(texts) if get_token_keys(text)
        }
        assert set(best_text_by_keys.values()) <= render_all_paths(texts)


@given(draw_edge_case_nbest())
def test_offsets_delimit_the_words_of_any_path(texts):
    graph = build_graph(texts)
    for path, _ in zip(iter_paths(graph), range(20)):
        path_text = call_render_path(graph, np.array(path, np.int32))
        words = [
            decode_code_points(path_text.text)[start:end]
            for start, end in zip(path_text.starts, path_text.ends)
        ]
        assert [get_token_keys(word) for word in words] == [[key] for key in graph.arcs["key"][path].tolist()]


@pytest.mark.parametrize(
    ("texts", "mixed"),
    [
        (["Trains, to Leeds!", "planes to York?"], {"Trains, to York?", "planes to Leeds!"}),
        (["at 6pm", "at six am"], {"at 6 am", "at six pm"}),
        (["去北京", "到南京"], {"去南京", "到北京"}),
    ],
)
def test_mixed_path_keeps_source_spelling_and_word_separators(texts, mixed):
    assert render_all_paths(texts) == {*texts, *mixed}
