"""A trie of the targets' phones, and the kernel that searches it by edit distance.

The nodes are in preorder. The search keeps one row of the edit-distance table for each depth, limited to the
band of cells that are within the cost limits, and skips a subtree when that band is empty.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from slu_stream.candidates.phonetic.phone_costs import get_gap_cost, get_substitution_cost
from slu_stream.jit.arrays import FloatArray, RecordArray, make_record_dtype
from slu_stream.jit.decorators import as_int, jit_kernel

MAX_TARGET_LENGTH = 62
"""In phones and word ends. With the cost limits, it bounds the window of each start word."""
MAX_KNOWN_RUN_COST = 0.3
"""The limit for a run without an unknown word. It admits one weak phone: "time her" for "timer"."""

# The cost limit at a word's first phone, and its growth with each further phone. On misrecognised coffee
# orders this beam loses no match.
_BEAM = 0.7
_BEAM_PER_PHONE = 0.12

_UNKNOWN_WORD, _KNOWN_WORD = 1, 2
"""In a query, one of these codes precedes the phones of each word."""
_WORD_MARKS = (chr(_UNKNOWN_WORD), chr(_KNOWN_WORD))
_WORD_END, _TARGET_END = -1, -2
_ROW_COUNT, _COLUMN_COUNT = MAX_TARGET_LENGTH + 2, MAX_TARGET_LENGTH + 8
_PRUNED = 1000.0
_ROUNDING_TOLERANCE = 1e-3

_NODE = make_record_dtype(
    phone=np.int32,  # or `_WORD_END` or `_TARGET_END`
    previous_phone=np.int32,
    depth=np.int32,  # 1 for a child of the root
    subtree_end=np.int32,
    target=np.int32,  # of a `_TARGET_END`
    word_count=np.int32,  # of a `_TARGET_END`
    word_limit=np.float32,  # the maximum over the targets in the subtree
    total_limit=np.float32,  # likewise
)


class TrieKey(NamedTuple):
    """The phones and the cost limits of one target."""

    phones_by_word: list[str]
    word_limits: list[float]
    total_limit: float


def build_trie(keys: Iterable[TrieKey]) -> RecordArray:
    """Return the nodes of a trie in which target n is `keys[n]`. A key that is too long is left out."""
    paths = []
    for target_index, key in enumerate(keys):
        steps: list[tuple[tuple[int, float], float]] = []
        for phones, limit in zip(key.phones_by_word, key.word_limits):
            for index, phone in enumerate(phones):
                steps.append(((ord(phone), 0.0), min(limit, _BEAM + _BEAM_PER_PHONE * index)))
            # The label includes the limit, so that targets share a word end only if they agree on it.
            steps.append(((_WORD_END, limit), limit))
        if len(steps) <= MAX_TARGET_LENGTH:
            paths.append(([*steps, ((_TARGET_END, target_index), 0.0)], target_index, key))
    paths.sort(key=lambda path: [label for label, _ in path[0]])

    nodes: list[dict[str, float]] = []
    branch: list[tuple[tuple[int, float], dict[str, float]]] = []
    for steps, target_index, key in paths:
        previous_phone = 0
        for depth, (label, word_limit) in enumerate(steps):
            if depth >= len(branch) or branch[depth][0] != label:
                node: dict[str, float] = dict.fromkeys(_NODE.names or (), 0)
                node.update(phone=label[0], previous_phone=previous_phone, depth=depth + 1)
                node.update(target=target_index, word_count=len(key.phones_by_word))
                branch[depth:] = [(label, node)]
                nodes.append(node)
            node = branch[depth][1]
            node["word_limit"] = max(node["word_limit"], word_limit)
            node["total_limit"] = max(node["total_limit"], key.total_limit)
            previous_phone = label[0] if label[0] >= 0 else previous_phone
        for _, node in branch:
            node["subtree_end"] = len(nodes)
    return np.array([tuple(node.values()) for node in nodes], _NODE)


def encode_query(phones_by_word: list[str], is_known: list[bool]) -> bytes:
    """Return the `query` of `search_trie`. A word is known if it is free, or is in an exact entry."""
    return "".join([_WORD_MARKS[known] + phones for phones, known in zip(phones_by_word, is_known)]).encode(
        "utf-32"
    )


@jit_kernel
def search_trie(
    nodes: RecordArray,
    substitutions: FloatArray,
    gaps: FloatArray,
    query: bytes,
    start_count: int,
    slack: float,
) -> list[tuple[int, int, int, float]]:
    """Return (start word, stop word, target, cost) for each match that starts in the first `start_count`
    words of `query`. `slack` is added to every limit.

    A run without an unknown word matches only a target with fewer words, within `MAX_KNOWN_RUN_COST`.
    """
    codes = np.frombuffer(query, np.int32)
    layout = np.zeros((4, len(codes) + 1), np.int32)
    phones, word_by_offset = layout[0], layout[1]  # -1 where no word starts
    word_offsets, next_unknown_words = layout[2], layout[3]  # the first at or after each word
    phone_count = word_count = unresolved_word = 0
    for code_index in range(1, len(codes)):
        code = codes[code_index]
        if code in (_KNOWN_WORD, _UNKNOWN_WORD):
            word_by_offset[phone_count], word_offsets[word_count] = word_count, phone_count
            next_unknown_words[word_count] = len(codes)
            while code == _UNKNOWN_WORD and unresolved_word <= word_count:
                next_unknown_words[unresolved_word] = word_count
                unresolved_word += 1
            word_count += 1
        else:
            phones[phone_count] = code
            phone_count += 1
            word_by_offset[phone_count] = -1
    word_by_offset[phone_count] = word_count

    # For each depth and each number of consumed phones: the cost, and the part of it before the current word.
    table = np.empty((_ROW_COUNT, _COLUMN_COUNT, 2), np.float32)
    bands = np.empty((_ROW_COUNT, 2), np.int32)
    matches = [(0, 0, 0, 0.0) for _ in range(0)]
    for start in range(min(start_count, word_count)):
        offset, first_unknown = word_offsets[start], next_unknown_words[start]
        last_column = min(phone_count - offset, _COLUMN_COUNT - 1)
        run_limit = MAX_KNOWN_RUN_COST if first_unknown >= word_count else _PRUNED / 2
        table[0, 0, 0] = table[0, 0, 1] = 0.0
        table[0, 1, 0], table[0, 1, 1] = get_gap_cost(gaps, phones[offset], as_int(0)), 0.0
        bands[0, 0], bands[0, 1] = 0, min(last_column, 1)
        node_index = 0
        while node_index < len(nodes):
            node = nodes[node_index]
            depth, phone = node.depth, node.phone
            first, last = bands[depth - 1, 0], bands[depth - 1, 1]
            word_limit = node.word_limit + slack + _ROUNDING_TOLERANCE
            total_limit = min(node.total_limit + slack, run_limit) + _ROUNDING_TOLERANCE
            new_first, new_last = -1, -1
            if phone == _TARGET_END:
                for column in range(max(first, 1), last + 1):
                    stop, cost = word_by_offset[offset + column], table[depth - 1, column, 0]
                    is_merger = cost <= MAX_KNOWN_RUN_COST + _ROUNDING_TOLERANCE and (
                        stop - start > node.word_count
                    )
                    if stop > start and cost <= total_limit and (first_unknown < stop or is_merger):
                        matches.append((start, as_int(stop), as_int(node.target), np.float64(cost)))
            elif phone == _WORD_END:
                for column in range(first, last + 1):
                    cost = table[depth - 1, column, 0]
                    if cost - table[depth - 1, column, 1] <= word_limit and cost <= total_limit:
                        new_first, new_last = column if new_first < 0 else new_first, column
                    else:
                        cost = np.float32(_PRUNED)
                    table[depth, column, 0] = table[depth, column, 1] = cost
            else:
                deletion_cost = get_gap_cost(gaps, phone, node.previous_phone)
                left_cost, left_base = _PRUNED, 0.0
                for column in range(first, last_column + 1):
                    best_cost, base = _PRUNED, 0.0
                    if column <= last:
                        best_cost = table[depth - 1, column, 0] + deletion_cost
                        base = table[depth - 1, column, 1]
                    if column > first:
                        heard = phones[offset + column - 1]
                        previous_heard = phones[offset + column - 2] if column > 1 else as_int(0)
                        inserted = left_cost + get_gap_cost(gaps, heard, previous_heard)
                        if inserted < best_cost:
                            best_cost, base = inserted, left_base
                        if column <= last + 1:
                            substituted = table[depth - 1, column - 1, 0] + get_substitution_cost(
                                substitutions, phone, heard
                            )
                            if substituted < best_cost:
                                best_cost, base = substituted, table[depth - 1, column - 1, 1]
                    if best_cost - base <= word_limit and best_cost <= total_limit:
                        new_first, new_last = column if new_first < 0 else new_first, column
                    elif column > last:
                        break
                    else:
                        best_cost = _PRUNED
                    table[depth, column, 0] = left_cost = best_cost
                    table[depth, column, 1] = left_base = base
            bands[depth, 0], bands[depth, 1] = new_first, new_last
            node_index = node_index + 1 if new_first >= 0 else node.subtree_end
    return matches
