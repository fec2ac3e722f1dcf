"""The tokeniser's kernels: from code points to `TOKEN` records with offsets into the raw text."""

import numpy as np

from slu_stream.jit.arrays import CharArray, RecordArray, make_record_dtype
from slu_stream.jit.decorators import jit_inline, jit_internal
from slu_stream.text.alphabet import (
    COMBINING_MARK,
    CONTINUATION_FLAG,
    DIGIT,
    LETTER,
    SEPARATOR,
    STANDALONE,
    CharacterTable,
    get_character_class,
    get_folded_character,
    get_folded_indices,
)
from slu_stream.text.keys import EMPTY_KEY, combine_hash

TOKEN = make_record_dtype(
    key=np.int64,  # hash of the folded characters
    start=np.int32,
    end=np.int32,
    lead=np.int32,  # start of the spaces and punctuation before the token
    tail=np.int32,  # the end of the sentence for its last token, else `end`
    position=np.int32,  # index in the sentence
    column=np.int32,  # in the alignment
    arc=np.int32,  # in the word graph
    weight=np.float32,  # of its hypothesis
)

MAX_WORD_CHARACTERS = 128
"""Only this many folded characters of a word are hashed into its key."""

_DOT, _COMMA, _COLON, _MINUS, _SPACE = map(ord, ".,:- ")
_LOOKAHEAD = 2
"""How many characters after a token can affect where it ends."""


@jit_internal
def scan_tokens(
    table: CharacterTable,
    chars: CharArray,
    start: int,
    end: int,
    tokens: RecordArray,
    first_token: int,
    token_count: int,
) -> int:
    """Append the tokens of the sentence `chars[start:end]` to `tokens`, and return the new token count.

    Scanning resumes after `tokens[first_token:token_count]`, the sentence's tokens so far.
    """
    classes = table.classes
    offset = lead = tokens[token_count - 1].end if token_count > first_token else start
    while offset < end:
        if get_character_class(classes, chars[offset]) in (SEPARATOR, COMBINING_MARK) and not _is_minus_sign(
            classes, chars, start, offset, end
        ):
            offset += 1
            continue
        stop = _find_word_end(classes, chars, offset, end)
        key = _hash_word(table, chars, offset, stop)
        if (
            stop == offset + 1
            and stop < end
            and chars[stop] == _DOT
            and get_character_class(classes, chars[offset]) == LETTER
        ):
            # "p. m." keeps its dots; "plan B." does not keep the sentence's.
            stop += stop + 1 < end or (token_count > first_token and chars[lead - 1] == _DOT)
        token = tokens[token_count]
        token.key, token.start, token.end, token.lead, token.tail = key, offset, stop, lead, stop
        token.position = token_count - first_token
        offset, lead, token_count = stop, stop, token_count + 1
    if token_count > first_token:
        tokens[token_count - 1].tail = end
    return token_count


@jit_inline
def copy_prefix_tokens(
    previous_tokens: RecordArray,
    previous_chars: CharArray,
    chars: CharArray,
    start: int,
    end: int,
    tokens: RecordArray,
) -> int:
    """Copy to `tokens` the tokens of the prefix that `chars[start:end]` shares with a previous sentence, with
    their offsets shifted. Return how many were copied.
    """
    if len(previous_tokens) == 0:
        return 0
    shift = start - previous_tokens[0].lead
    common_prefix_end, limit = start, min(end, previous_tokens[-1].tail + shift)
    while common_prefix_end < limit and chars[common_prefix_end] == previous_chars[common_prefix_end - shift]:
        common_prefix_end += 1
    token_count = 0
    while (
        token_count < len(previous_tokens)
        and previous_tokens[token_count].end + shift + _LOOKAHEAD <= common_prefix_end
    ):
        tokens[token_count] = previous_tokens[token_count]
        token = tokens[token_count]
        token.start, token.end, token.lead = token.start + shift, token.end + shift, token.lead + shift
        token.tail = token.end
        token_count += 1
    return token_count


@jit_inline
def _hash_word(table: CharacterTable, chars: CharArray, start: int, end: int) -> int:
    key, remaining = EMPTY_KEY, MAX_WORD_CHARACTERS
    for offset in range(start, end):
        for folded_index in get_folded_indices(table, chars[offset]):
            key = (
                combine_hash(key, get_folded_character(table, chars[offset], folded_index))
                if remaining > 0
                else key
            )
            remaining = remaining - 1
    return key


@jit_inline
def _is_minus_sign(classes: RecordArray, chars: CharArray, start: int, offset: int, end: int) -> bool:
    starts_word = chars[offset] == _MINUS and (offset == start or chars[offset - 1] == _SPACE)
    return bool(starts_word and offset + 1 < end and get_character_class(classes, chars[offset + 1]) == DIGIT)


@jit_inline
def _find_word_end(classes: RecordArray, chars: CharArray, start: int, end: int) -> int:
    """Return the end offset of the word at `start`: a run of letters, a number such as "6:35" or "-1.5", or
    one ideograph or symbol.
    """
    word_class = DIGIT if chars[start] == _MINUS else get_character_class(classes, chars[start])
    offset = start + 1
    while offset < end:
        next_class = get_character_class(classes, chars[offset])
        if next_class == SEPARATOR:
            inside_number = (
                word_class == DIGIT and chars[offset] in (_DOT, _COMMA, _COLON) and offset + 1 < end
            )
            if not (inside_number and get_character_class(classes, chars[offset + 1]) == DIGIT):
                break
        elif not (
            next_class == COMBINING_MARK
            or next_class == word_class != STANDALONE
            or chars[offset] & CONTINUATION_FLAG
        ):
            break
        offset += 1
    return offset
