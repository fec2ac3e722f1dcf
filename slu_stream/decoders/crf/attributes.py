"""The tagger's attributes (crfsuite's term for binary token features) for each word of a path.

Model files store attribute keys, so the family numbers and the way that they are hashed must never change.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.graph.word_graph import WordGraph, compute_path_positions
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import IntArray, KeyArray, RecordArray
from slu_stream.jit.decorators import jit_inline, jit_internal
from slu_stream.lexicon.matching import PREFIX_GROUP, is_on_path
from slu_stream.text.alphabet import (
    DIGIT,
    CharacterTable,
    get_character_class,
    get_folded_character,
    get_folded_indices,
    write_folded_word,
)
from slu_stream.text.bigrams import BOUNDARY_KEY
from slu_stream.text.keys import combine_hash

# The first family number of each kind of attribute. It is hashed into the attribute's key.
_UNIGRAM, _BIGRAM, _CLASS, _CLASS_AND_WORD, _PREFIX, _SUFFIX, _GROUP, _JOIN = range(10, 90, 10)
_REQUEST, _REQUEST_AND_WORD = 90, 100
_BEFORE, _BEGIN, _INSIDE, _END, _SINGLE, _AFTER = range(6)
"""A word's relation to a gazetteer match; added to `_GROUP` to give the family number."""
_IS_JOINED, _IS_CAPITALISED, _IS_NUMERAL, _HAS_SEPARATOR, _IS_LONG_NUMERAL = 1, 2, 4, 8, 16
"""The bits of a word's shape."""
_MAX_ATTRIBUTES_PER_WORD = 64
_JOINER_CODE_POINTS = tuple(map(ord, "'’-"))


class TokenAttributes(NamedTuple):
    """The attributes of a path: the word at position n has the attribute keys `keys[n, : counts[n]]`.

    `keys` is [word_count, _MAX_ATTRIBUTES_PER_WORD]; `counts` and `word_keys` are [word_count].
    """

    keys: KeyArray
    counts: IntArray
    word_keys: KeyArray


@jit_inline
def _add_attribute(
    attributes: TokenAttributes, position: int, family: int, first_operand: int, second_operand: int
) -> None:
    """Append an attribute key, unless `position` is outside the path or its row is full."""
    if 0 <= position < len(attributes.counts) and attributes.counts[position] < _MAX_ATTRIBUTES_PER_WORD:
        attributes.keys[position, attributes.counts[position]] = combine_hash(
            combine_hash(family, first_operand), second_operand
        )
        attributes.counts[position] += 1


@jit_internal
def extract_token_features(
    arena: Arena,
    alphabet: CharacterTable,
    graph: WordGraph,
    path: IntArray,
    matches: RecordArray,
    turn_class: int,
    requested_slot_keys: KeyArray,
) -> TokenAttributes:
    """Return the n-gram, class, affix, gazetteer and request attributes of each word of `path`."""
    padded_word_keys = allocate_filled(arena, len(path) + 4, BOUNDARY_KEY, np.int64)
    keys = allocate_array(arena, (len(path), _MAX_ATTRIBUTES_PER_WORD), np.int64)
    counts = allocate_filled(arena, len(path), 0, np.int32)
    attributes = TokenAttributes(keys, counts, padded_word_keys[2:-2])
    for position, arc_index in enumerate(path):
        padded_word_keys[position + 2] = graph.arcs[arc_index].key
    _add_ngram_attributes(attributes, padded_word_keys, turn_class)
    _add_affix_attributes(attributes, alphabet, graph, path, allocate_array(arena, 32, np.uint32))
    _add_match_attributes(attributes, matches, compute_path_positions(arena, graph, path))
    if len(requested_slot_keys):
        _add_request_attributes(attributes, alphabet, graph, path, padded_word_keys, requested_slot_keys)
    return attributes


@jit_inline
def _add_ngram_attributes(attributes: TokenAttributes, padded_word_keys: KeyArray, turn_class: int) -> None:
    """Add the unigrams and bigrams of Xu et al., up to two words either side, and the class attributes.

    The class is added alone, and paired with the previous, current and next word. `padded_word_keys` is
    [word_count + 4], with two boundary keys at each end.
    """
    for position in range(len(attributes.counts)):
        for offset in range(5):
            _add_attribute(attributes, position, _UNIGRAM + offset, padded_word_keys[position + offset], 0)
        for offset in range(4):
            _add_attribute(
                attributes,
                position,
                _BIGRAM + offset,
                padded_word_keys[position + offset],
                padded_word_keys[position + offset + 1],
            )
        _add_attribute(attributes, position, _CLASS, turn_class, 0)
        for offset in range(1, 4):
            _add_attribute(
                attributes,
                position,
                _CLASS_AND_WORD + offset,
                turn_class,
                padded_word_keys[position + offset],
            )


@jit_inline
def _add_affix_attributes(
    attributes: TokenAttributes,
    alphabet: CharacterTable,
    graph: WordGraph,
    path: IntArray,
    char_buffer: RecordArray,
) -> None:
    """Add prefixes (3 and 5 characters) and suffixes (2 and 3) of each case-folded word that is long enough.

    Also mark both words of a pair joined by an apostrophe or a hyphen. `char_buffer` is working memory;
    longer words are truncated to it.
    """
    for position, arc_index in enumerate(path):
        token = graph.tokens[graph.arcs[arc_index].token]
        length = write_folded_word(char_buffer, alphabet, graph.chars, token.start, token.end)
        if position and token.start == token.lead + 1 and graph.chars[token.lead] in _JOINER_CODE_POINTS:
            _add_attribute(attributes, position, _JOIN, 0, 0)
            _add_attribute(attributes, position - 1, _JOIN + 1, 0, 0)
        if length > 5:
            first_four = combine_hash(
                combine_hash(combine_hash(char_buffer[0], char_buffer[1]), char_buffer[2]), char_buffer[3]
            )
            _add_attribute(attributes, position, _PREFIX + 1, first_four, char_buffer[4])
        if length > 3:
            _add_attribute(
                attributes, position, _PREFIX, combine_hash(char_buffer[0], char_buffer[1]), char_buffer[2]
            )
            _add_attribute(attributes, position, _SUFFIX, char_buffer[length - 1], char_buffer[length - 2])
            last_two = combine_hash(char_buffer[length - 1], char_buffer[length - 2])
            _add_attribute(attributes, position, _SUFFIX + 1, last_two, char_buffer[length - 3])


@jit_internal
def _add_request_attributes(
    attributes: TokenAttributes,
    alphabet: CharacterTable,
    graph: WordGraph,
    path: IntArray,
    padded_word_keys: KeyArray,
    requested_slot_keys: KeyArray,
) -> None:
    """Add each requested slot alone, and paired with the word's shape, its position and the nearest words.

    The position is whether the word is the first, the last, both or neither. `padded_word_keys` is
    [word_count + 4], with two boundary keys at each end.
    """
    for position, arc_index in enumerate(path):
        shape = _compute_word_shape(alphabet, graph, graph.arcs[arc_index].token)
        boundary_flags = (position == 0) + 2 * (position == len(path) - 1)
        for slot_key in requested_slot_keys:
            _add_attribute(attributes, position, _REQUEST, slot_key, 0)
            _add_attribute(attributes, position, _REQUEST + 1, slot_key, shape)
            _add_attribute(attributes, position, _REQUEST + 2, slot_key, boundary_flags)
            _add_attribute(attributes, position, _REQUEST + 3, slot_key, 4 * shape + boundary_flags)
            for offset in range(1, 4):
                word_key = padded_word_keys[position + offset]
                _add_attribute(attributes, position, _REQUEST_AND_WORD + offset, slot_key, word_key)


@jit_inline
def _compute_word_shape(alphabet: CharacterTable, graph: WordGraph, token_index: int) -> int:
    """Return the shape bits of a token. It is joined if nothing separates it from the previous one: "7pm".

    It counts as capitalised if folding changes its first character. A long numeral has over two characters.
    """
    token = graph.tokens[token_index]
    first_char = graph.chars[token.start]
    shape = _IS_JOINED * (token.position > 0 and token.start == token.lead)
    if get_character_class(alphabet.classes, first_char) == DIGIT:
        shape |= _IS_NUMERAL | _IS_LONG_NUMERAL * (token.end - token.start > 2)
        for char_index in range(token.start, token.end):
            if get_character_class(alphabet.classes, graph.chars[char_index]) != DIGIT:
                shape |= _HAS_SEPARATOR
    elif (
        get_folded_character(alphabet, first_char, get_folded_indices(alphabet, first_char).start)
        != first_char
    ):
        shape |= _IS_CAPITALISED
    return int(shape)


@jit_inline
def _add_match_attributes(
    attributes: TokenAttributes, matches: RecordArray, position_by_arc: IntArray
) -> None:
    """Add each word's relation to the complete gazetteer matches on the path, paired with the match's group.

    `position_by_arc` is [arc_count], with -1 off the path.
    """
    for match_index, phrase_match in enumerate(matches):
        if phrase_match.group == PREFIX_GROUP or not is_on_path(matches, match_index, position_by_arc):
            continue
        first_position = position_by_arc[phrase_match.first]
        last_position = position_by_arc[phrase_match.last]
        _add_attribute(attributes, first_position - 1, _GROUP + _BEFORE, phrase_match.group, 0)
        _add_attribute(attributes, last_position + 1, _GROUP + _AFTER, phrase_match.group, 0)
        if first_position == last_position:
            _add_attribute(attributes, first_position, _GROUP + _SINGLE, phrase_match.group, 0)
            continue
        for position in range(first_position, last_position + 1):
            relation = (
                _BEGIN if position == first_position else _END if position == last_position else _INSIDE
            )
            _add_attribute(
                attributes,
                position,
                _GROUP + relation,
                phrase_match.group,
                min(last_position - first_position, 3),
            )
