from hypothesis import given, settings
from hypothesis import strategies as st

from slu_stream.graph.turn import Turn
from slu_stream.jit.boxes import unbox_content
from tests.graph.graphs import BUILDER, TOKENISER, contains_path, get_token_keys
from tests.support.strategies import EDGE_CASE_FRAGMENTS, draw_edge_case_nbest, sentence_nbest_lists

TOKEN_FIELDS = ["key", "start", "end", "lead", "tail", "position"]


def get_tokens(turn):
    return unbox_content(turn.graphs).full.tokens[TOKEN_FIELDS].tolist()


def tokenise_without_reuse(texts):
    """Tokenise each hypothesis separately, with offsets into the concatenated texts."""
    tokens, offset = [], 0
    for text in texts if get_token_keys(texts[0]) else []:
        for key, *offsets, position in TOKENISER.scan_text(text)[TOKEN_FIELDS].tolist():
            tokens.append((key, *(char_index + offset for char_index in offsets), position))
        offset += len(text)
    return tokens


@settings(max_examples=100)
@given(st.data())
def test_reused_tokens_equal_those_of_a_full_tokenisation(data):
    turn, texts = Turn(BUILDER), [None]
    for _ in range(3):
        texts = data.draw(draw_edge_case_nbest(texts[0]))
        turn.set_hypotheses(texts)
        assert get_tokens(turn) == tokenise_without_reuse(texts)


def test_token_reuse_respects_the_two_character_lookahead():
    """A token's end depends on the two characters after it, which is where reuse could go wrong."""
    suffixes = [
        first + second
        for first in ["", *EDGE_CASE_FRAGMENTS]
        for second in ["", " ", "5", "m", ".", "\u0301"]
    ]
    turn = Turn(BUILDER)
    for stem in ["6", "a p", "p.m", "ab", "a -", "北"]:
        for suffix in suffixes:
            for texts in ([stem + suffix, stem + suffix[:1]], [stem + suffix[:1] + "x", stem + suffix]):
                turn.set_hypotheses(texts)
                assert get_tokens(turn) == tokenise_without_reuse(texts)


@settings(max_examples=50)
@given(sentence_nbest_lists, sentence_nbest_lists)
def test_graph_contains_every_concatenation_of_segment_hypotheses(earlier, later):
    turn = Turn(BUILDER)
    turn.set_hypotheses(earlier)
    turn.commit_segment()
    turn.set_hypotheses(later)
    graph = unbox_content(turn.graphs).full
    assert all(contains_path(graph, f"{first} {second}") for first in earlier for second in later)
