"""Rendering of a path through the word graph as text, with the recogniser's own spelling and punctuation."""

from typing import NamedTuple

import numpy as np

from slu_stream.graph.word_graph import WordGraph, compute_path_positions
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import CharArray, IntArray
from slu_stream.jit.decorators import jit_inline, jit_internal
from slu_stream.text.alphabet import CONTINUATION_FLAG, SOUND_TAG_FLAG

_SPACE = ord(" ")


class PathText(NamedTuple):
    """The text of a path. Word n of the path is `text[starts[n] : ends[n]]`."""

    text: CharArray
    starts: IntArray
    ends: IntArray


@jit_internal
def render_path(arena: Arena, graph: WordGraph, path: IntArray) -> PathText:
    """Return the text of `path`, a sequence of arc indices. It is copied from as few hypotheses as possible,
    so a path that equals a hypothesis reproduces that hypothesis's text.
    """
    tokens, chars = graph.tokens, graph.chars
    path_tokens = allocate_array(arena, len(path), np.int32)
    _select_longest_runs(arena, graph, path, path_tokens)
    size = len(path_tokens)
    for token_index in path_tokens:
        size += tokens[token_index].tail - tokens[token_index].lead
    text, offsets = allocate_array(arena, size, np.uint32), allocate_array(arena, (2, len(path)), np.int32)
    size = 0
    for word_index, token_index in enumerate(path_tokens):
        token = tokens[token_index]
        if word_index and _needs_separator(graph, path_tokens[word_index - 1], token_index):
            text[size] = _SPACE
            size += 1
        offsets[0, word_index] = size + token.start - token.lead
        offsets[1, word_index] = size + token.end - token.lead
        for char_index in range(token.lead, token.tail):
            text[size] = chars[char_index] & ~(CONTINUATION_FLAG | SOUND_TAG_FLAG)
            size += 1
    return PathText(text[:size], offsets[0], offsets[1])


@jit_inline
def _needs_separator(graph: WordGraph, previous_index: int, token_index: int) -> bool:
    """Return whether a space must be inserted between two tokens, which may come from different hypotheses.

    For example, between "six" of "six am" and "pm" of "6pm": only the first hypothesis had a separator.
    """
    token = graph.tokens[token_index]
    if token.position == 0 or token.lead < token.start:
        return False
    original_successor = graph.tokens[previous_index + 1]
    return bool(original_successor.lead < original_successor.start)


@jit_inline
def _select_longest_runs(arena: Arena, graph: WordGraph, path: IntArray, path_tokens: IntArray) -> None:
    """Fill `path_tokens` with a token index for each arc of `path`, taken from the hypothesis that follows
    the path longest from there.
    """
    tokens = graph.tokens
    path_positions = compute_path_positions(arena, graph, path)
    max_run_lengths = allocate_filled(arena, len(path), 0, np.int32)
    run_length = 0
    for token_index in range(len(tokens) - 1, -1, -1):
        word_index = path_positions[tokens[token_index].arc]
        run_length = run_length + 1 if word_index >= 0 else 0
        if run_length and run_length >= max_run_lengths[word_index]:
            path_tokens[word_index], max_run_lengths[word_index] = token_index, run_length
        if tokens[token_index].position == 0:
            run_length = 0
    for word_index in range(1, len(path)):
        if max_run_lengths[word_index - 1] > 1:
            path_tokens[word_index] = path_tokens[word_index - 1] + 1
            max_run_lengths[word_index] = max_run_lengths[word_index - 1] - 1
