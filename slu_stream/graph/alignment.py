"""Progressive multiple alignment: each hypothesis is aligned, by banded edit distance, with the columns of
the hypotheses before it.

Invariants: column indices strictly increase within a hypothesis, and no column is empty.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import IntArray, RecordArray
from slu_stream.jit.decorators import as_int, jit_inline, jit_internal

_PAIR, _INSERT, _SKIP = range(3)
_EDIT_COST = 4
"""Cost of a substitution, an insertion, or a skip of one of the best hypothesis's columns."""
_OPTIONAL_SKIP_COST = 1
"""Cost of skipping a column that the best hypothesis also skips."""
_INFINITE_COST = 1 << 28
_BAND_RADIUS = 24
"""Maximum distance of an alignment from the diagonal, in columns. Keeps the time linear in long turns."""


class _Profile(NamedTuple):
    """The columns so far. A column's id is the index of the token that created it."""

    order: IntArray  # column ids, left to right
    position: IntArray  # by column id: its index in `order`
    next_distinct: IntArray  # by token: the next token in its column that has a different key, or -1


@jit_internal
def align_hypotheses(arena: Arena, tokens: RecordArray, hypothesis_offsets: IntArray) -> int:
    """Set the `column` of every token, and return the number of columns.

    Hypothesis h is `tokens[hypothesis_offsets[h] : hypothesis_offsets[h + 1]]`. The prefix and suffix that it
    shares with the best hypothesis reuse that one's columns, so only the tokens in between are aligned.
    """
    workspace = allocate_array(arena, (4, len(tokens)), np.int32)
    profile, edit_script = _Profile(workspace[0], workspace[1], workspace[2]), workspace[3]
    best_length = column_count = as_int(hypothesis_offsets[1])
    for token_index in range(best_length):
        tokens[token_index].column = profile.order[token_index] = profile.position[token_index] = token_index
        profile.next_distinct[token_index] = -1

    for hypothesis_index in range(1, len(hypothesis_offsets) - 1):
        start = as_int(hypothesis_offsets[hypothesis_index])
        stop = as_int(hypothesis_offsets[hypothesis_index + 1])
        best_start, best_stop = 0, best_length
        while start < stop and best_start < best_stop and tokens[start].key == tokens[best_start].key:
            tokens[start].column = best_start
            start, best_start = start + 1, best_start + 1
        while start < stop and best_start < best_stop and tokens[stop - 1].key == tokens[best_stop - 1].key:
            stop, best_stop = stop - 1, best_stop - 1
            tokens[stop].column = best_stop
        if start < stop:
            left = profile.position[best_start - 1] + 1 if best_start else 0
            right = profile.position[best_stop] if best_stop < best_length else column_count
            columns, differing_tokens = profile.order[left:right], tokens[start:stop]
            first_move = _compute_edit_script(
                arena, edit_script, tokens, differing_tokens, columns, profile.next_distinct, best_length
            )
            column_count = _apply_edit_script(
                edit_script[first_move:], tokens, start, left, profile, column_count
            )

    for token_index in range(len(tokens)):
        tokens[token_index].column = profile.position[tokens[token_index].column]
    return int(column_count)


@jit_inline
def _column_contains(tokens: RecordArray, next_distinct: IntArray, column: int, key: int) -> bool:
    while column >= 0 and tokens[column].key != key:
        column = next_distinct[column]
    return column >= 0


@jit_inline
def _compute_edit_script(
    arena: Arena,
    edit_script: IntArray,
    tokens: RecordArray,
    new_tokens: RecordArray,
    columns: IntArray,
    next_distinct: IntArray,
    best_length: int,
) -> int:
    """Align `new_tokens` with `columns`, write the moves to the end of `edit_script`, and return the index of
    the first move.

    D(i, j) = min(D(i-1, j-1) + [column j lacks word i], D(i-1, j) + insert, D(i, j-1) + skip column j)
    """
    word_count, column_count = len(new_tokens), len(columns)
    band_width = min(column_count, 2 * _BAND_RADIUS + column_count // word_count + 1) + 1
    moves = allocate_array(arena, (word_count + 1, band_width), np.int8)
    costs = allocate_filled(arena, column_count + 1, _INFINITE_COST, np.int32)
    for i in range(word_count + 1):
        band_start = _get_band_start(i, word_count, column_count, band_width)
        diagonal, left = (costs[band_start - 1] if band_start else _INFINITE_COST), _INFINITE_COST
        if band_start:
            costs[band_start - 1] = _INFINITE_COST
        for j in range(band_start, band_start + band_width):
            min_cost, move = (costs[j] + _EDIT_COST if i + j else 0), _INSERT
            if j:
                skip_cost = left + (_EDIT_COST if columns[j - 1] < best_length else _OPTIONAL_SKIP_COST)
                if skip_cost <= min_cost:
                    min_cost, move = skip_cost, _SKIP
            if i and j and diagonal <= min_cost:
                pair_cost = diagonal + _EDIT_COST * (
                    not _column_contains(tokens, next_distinct, columns[j - 1], new_tokens[i - 1].key)
                )
                if pair_cost <= min_cost:
                    min_cost, move = pair_cost, _PAIR
            diagonal, left = costs[j], min_cost
            costs[j], moves[i, j - band_start] = min_cost, move

    i, j, start = word_count, column_count, len(edit_script)
    while i or j:
        start -= 1
        edit_script[start] = move = moves[i, j - _get_band_start(i, word_count, column_count, band_width)]
        i, j = i - (move != _SKIP), j - (move != _INSERT)
    return start


@jit_inline
def _get_band_start(i: int, word_count: int, column_count: int, band_width: int) -> int:
    """Return the first column of row `i` of the cost matrix that lies inside the band."""
    return (
        0
        if band_width > column_count
        else min(max(0, i * column_count // word_count - _BAND_RADIUS), column_count + 1 - band_width)
    )


@jit_inline
def _apply_edit_script(
    moves: IntArray,
    tokens: RecordArray,
    token_index: int,
    position: int,
    profile: _Profile,
    column_count: int,
) -> int:
    """Assign the tokens from `token_index` on to the columns from `position` on, inserting a column for each
    `_INSERT` move. Return the new column count.
    """
    order, next_distinct = profile.order, profile.next_distinct
    for move in moves:
        if move == _INSERT:
            for shifted_position in range(column_count, position, -1):
                order[shifted_position] = order[shifted_position - 1]
                profile.position[order[shifted_position]] = shifted_position
            order[position] = token_index
            profile.position[token_index] = position
            next_distinct[token_index] = -1
            column_count += 1
        if move != _SKIP:
            tokens[token_index].column = column = order[position]
            if not _column_contains(tokens, next_distinct, column, tokens[token_index].key):
                next_distinct[token_index], next_distinct[column] = next_distinct[column], token_index
            token_index += 1
        position += 1
    return column_count
