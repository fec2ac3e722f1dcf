"""The compiled part of word accounting: delexicalisation, phrase matching, and the account of a corpus
intent.

A layout is int64 values: the number of intents and their indices; the number of slots and a (start, end,
placeholder) triple for each; and then a (start, end) pair for each range of characters in the clause. With no
ranges, the clause is the whole text.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.jit.arena import Arena, allocate_array, allocate_filled, open_arena, release_arena
from slu_stream.jit.arrays import CharArray, IntArray, KeyArray, RecordArray, make_record_dtype
from slu_stream.jit.boxes import Box
from slu_stream.jit.decorators import as_int, jit_inline, jit_inline_refcounted, jit_internal, jit_kernel
from slu_stream.jit.intrinsics import borrow_arrays
from slu_stream.languages.word_classes import MARKER_KINDS
from slu_stream.text.alphabet import DIGIT, CharacterTable, get_character_class
from slu_stream.text.keys import EMPTY_KEY, combine_hash, look_up_key, prefetch_key
from slu_stream.text.tokens import TOKEN, scan_tokens

CONTENT, FUNCTION_WORD, COURTESY, REQUEST_OPENER, TARGET, FIRST_MARKER = range(6)
"""The roles of symbols and phrases. A marker phrase's is `FIRST_MARKER` plus its index in `MARKER_KINDS`."""
ROLE_BITS = 5
DIGITS_SYMBOL = 1 << 32
"""Stands for any token of digits in a phrase. Placeholders are below it, and word keys have 64 bits."""

_QUESTION = FIRST_MARKER + MARKER_KINDS.index("question")
_RELATIVE_CHANGE = FIRST_MARKER + MARKER_KINDS.index("relative_change")
_SPACE = ord(" ")
_SYMBOL = make_record_dtype(
    key=np.int64,
    start=np.int32,
    end=np.int32,
    is_placeholder=np.int32,
    role=np.int32,
    marker_kind=np.int32,  # of the marker that starts here, or -1
    marker_stop=np.int32,
    is_initial_marker=np.int32,
)

ClauseLists = tuple[list[int], list[int], list[int], list[int], list[int], list[int], list[int]]
"""The first fields of a `ScannedClause`."""
MarkerRow = tuple[int, int, int, bool]
"""(index in `MARKER_KINDS`, start, stop, whether it is a marker only at the start of a clause)."""
CorpusAccount = tuple[int, int, int, int, int, list[tuple[int, int]]]
"""The numbers of content words, unmatched words, pending words and unseen markers; a bit for the kind of each
such marker; and the unmatched spans.
"""


class WordTables(NamedTuple):
    """Hash indexes."""

    alphabet: CharacterTable
    phrases: KeyArray
    """From the key of each prefix of a phrase to its role, plus its role at the start of a clause shifted by
    `ROLE_BITS`. The role of a proper prefix is 0.
    """
    function_words: KeyArray
    pause_marks: KeyArray
    """Of code points."""
    intent_symbols: KeyArray
    """Of the combined hashes of an intent's index and each of its symbols."""
    intent_marker_kinds: IntArray
    """[intent_count] A bit for each kind that the intent's examples have."""


@jit_kernel
def scan_symbols(
    boxed: Box[WordTables], encoded: bytes, layout: bytes
) -> tuple[ClauseLists, list[MarkerRow]]:
    """Return a clause's delexicalised symbols by role, and its markers."""
    arena = open_arena()
    symbols = _scan_clause(
        arena,
        borrow_arrays(boxed.content),
        borrow_arrays(np.frombuffer(encoded, np.uint32))[1:],
        borrow_arrays(np.frombuffer(layout, np.int64)),
    )
    keys = [as_int(0) for _ in range(0)]
    starts, ends, content = keys.copy(), keys.copy(), keys.copy()
    function_words, omissible, request_openers = keys.copy(), keys.copy(), keys.copy()
    for index, symbol in enumerate(symbols):
        keys.append(symbol.key)
        starts.append(as_int(symbol.start))
        ends.append(as_int(symbol.end))
        role = symbol.role
        (content if role == CONTENT else function_words if role == FUNCTION_WORD else omissible).append(index)
        if role == REQUEST_OPENER:
            request_openers.append(index)
    markers = [
        (as_int(symbol.marker_kind), index, as_int(symbol.marker_stop), symbol.is_initial_marker != 0)
        for index, symbol in enumerate(symbols)
        if symbol.marker_kind >= 0
    ]
    release_arena(arena)
    return (keys, starts, ends, content, function_words, omissible, request_openers), markers


@jit_kernel
def account_corpus_clause(
    boxed: Box[WordTables], encoded: bytes, layout: bytes, is_final: bool
) -> CorpusAccount:
    """Compare a clause with the vocabulary of the layout's intents. The last word of a partial may be half
    heard, so it is pending and not unmatched.
    """
    arena, tables = open_arena(), borrow_arrays(boxed.content)
    values = borrow_arrays(np.frombuffer(layout, np.int64))
    symbols = _scan_clause(arena, tables, borrow_arrays(np.frombuffer(encoded, np.uint32))[1:], values)
    intents, known_kinds = values[1 : 1 + values[0]], 0
    for intent in intents:
        known_kinds |= tables.intent_marker_kinds[intent]
        for symbol in symbols:
            prefetch_key(tables.intent_symbols, combine_hash(intent, symbol.key))
    content_count = unmatched_count = pending_count = marker_count = marker_kinds = 0
    spans, is_in_span = [(as_int(0), as_int(0)) for _ in range(0)], False
    for index, symbol in enumerate(symbols):
        if symbol.marker_kind >= 0 and not known_kinds >> symbol.marker_kind & 1:
            is_unseen = symbol.is_initial_marker != 0
            for marker_index in range(index, symbol.marker_stop):
                is_unseen = is_unseen or not _is_known(tables, intents, symbols[marker_index].key)
            marker_count, marker_kinds = (
                marker_count + is_unseen,
                marker_kinds | is_unseen << symbol.marker_kind,
            )
        if symbol.role != CONTENT:
            continue
        content_count += 1
        is_unmatched = not (symbol.is_placeholder or _is_known(tables, intents, symbol.key))
        if is_unmatched and index == len(symbols) - 1 and not is_final:
            pending_count = 1
        elif is_unmatched:
            extends_span = is_in_span and symbol.start >= spans[-1][1]
            spans.append((spans.pop()[0] if extends_span else as_int(symbol.start), as_int(symbol.end)))
            unmatched_count += 1
        is_in_span = is_unmatched
    release_arena(arena)
    return content_count, unmatched_count, pending_count, marker_count, marker_kinds, spans


@jit_inline
def _is_known(tables: WordTables, intents: KeyArray, key: int) -> bool:
    is_known = False
    for intent in intents:
        is_known = is_known or look_up_key(tables.intent_symbols, combine_hash(intent, key)) >= 0
    return is_known


@jit_inline_refcounted
def _scan_clause(arena: Arena, tables: WordTables, chars: CharArray, layout: KeyArray) -> RecordArray:
    slots_start = layout[0] + 2
    slots_stop = slots_start + 3 * layout[slots_start - 1]
    ranges, capacity = layout[slots_stop:], len(chars)
    for index in range(0, len(ranges), 2):
        capacity += ranges[index + 1] - ranges[index]
    symbols = allocate_array(arena, capacity, _SYMBOL)
    symbol_count = _delexicalise_text(
        arena, tables.alphabet, chars, layout[slots_start:slots_stop], ranges, symbols
    )
    _assign_roles(tables, chars, symbols[:symbol_count])
    return symbols[:symbol_count]


@jit_internal
def _delexicalise_text(
    arena: Arena,
    alphabet: CharacterTable,
    chars: CharArray,
    slots: KeyArray,
    ranges: KeyArray,
    symbols: RecordArray,
) -> int:
    """Write the words that start in `ranges` to `symbols`, with one placeholder for those that overlap each
    slot. Return their number.
    """
    tokens, zero = allocate_array(arena, len(chars), TOKEN), as_int(0)
    token_count = scan_tokens(alphabet, chars, zero, len(chars), tokens, zero, zero)
    slot_by_char = allocate_filled(arena, len(chars), -1, np.int32)
    for slot in range(0, len(slots), 3):
        for offset in range(max(slots[slot], 0), min(slots[slot + 1], len(chars))):
            slot_by_char[offset] = slot
    symbol_count = token_index = 0
    for range_index in range(0, max(len(ranges), 1), 2):
        start, end = (ranges[range_index], ranges[range_index + 1]) if len(ranges) else (0, len(chars))
        while token_index > 0 and tokens[token_index - 1].start >= start:
            token_index -= 1
        while token_index < token_count and tokens[token_index].start < end:
            token, symbol = tokens[token_index], symbols[symbol_count]
            token_index += 1
            slot = max(slot_by_char[token.start], slot_by_char[token.end - 1])
            symbol.key, symbol.start, symbol.end, symbol.is_placeholder = (
                token.key,
                token.start,
                token.end,
                slot >= 0,
            )
            if slot >= 0:
                symbol.start, symbol.end, symbol.key = slots[slot], slots[slot + 1], slots[slot + 2]
            if token.start >= start and (
                symbol_count == 0 or symbol.start != symbols[symbol_count - 1].start
            ):
                symbol_count += 1
    return symbol_count


@jit_internal
def _assign_roles(tables: WordTables, chars: CharArray, symbols: RecordArray) -> None:
    """Match phrases, leftmost and longest first, and set each symbol's role and marker."""
    index, is_initial, has_target = 0, True, False
    while index < len(symbols):
        for offset in range(symbols[index - 1].end if index else 0, symbols[index].start):
            is_initial = is_initial or (
                chars[offset] != _SPACE and look_up_key(tables.pause_marks, chars[offset]) >= 0
            )
        role, stop, needs_initial = _match_phrase(tables, chars, symbols, index, is_initial)
        if role == TARGET:
            has_target, stop = True, index + 1
        for word_index in range(index, stop):
            symbol = symbols[word_index]
            # The words of a phrase such as "tell me if" only say that this is a question.
            is_function_word = look_up_key(tables.function_words, symbol.key) >= 0 or (
                role == _QUESTION and stop > index + 1
            )
            symbol.role = (
                role if role in (COURTESY, REQUEST_OPENER) else FUNCTION_WORD if is_function_word else CONTENT
            )
            symbol.marker_kind = role - FIRST_MARKER if word_index == index and role >= FIRST_MARKER else -1
            symbol.marker_stop, symbol.is_initial_marker = stop, needs_initial
        index, is_initial = stop, is_initial and role == COURTESY
    for symbol in symbols:
        if has_target and symbol.marker_kind == _RELATIVE_CHANGE - FIRST_MARKER:
            symbol.marker_kind = -1


@jit_inline
def _match_phrase(
    tables: WordTables, chars: CharArray, symbols: RecordArray, start: int, is_initial: bool
) -> tuple[int, int, bool]:
    """Return the role and the end of the longest phrase at `start`, and whether it had to be initial."""
    role, stop, needs_initial, prefix_key = 0, start + 1, False, EMPTY_KEY
    for index in range(start, len(symbols)):
        symbol = symbols[index]
        is_digits = (
            not symbol.is_placeholder
            and get_character_class(tables.alphabet.classes, chars[symbol.start]) == DIGIT
        )
        prefix_key = combine_hash(prefix_key, DIGITS_SYMBOL if is_digits else symbol.key)
        roles = look_up_key(tables.phrases, prefix_key)
        if roles < 0:
            break
        if is_initial and roles >> ROLE_BITS:
            role, stop, needs_initial = roles >> ROLE_BITS, index + 1, True
        elif roles & (1 << ROLE_BITS) - 1:
            role, stop, needs_initial = roles & (1 << ROLE_BITS) - 1, index + 1, False
    return role, stop, needs_initial
