"""Random single-character edits, which simulate recognition and spelling errors.

Each call draws an index, a letter and an edit, in that order. Seeded training data depends on that order.
"""

import enum
import random
from collections.abc import Sequence


class CharacterEdit(enum.Enum):
    """An edit of one character of a word."""

    DELETE = enum.auto()
    SUBSTITUTE = enum.auto()
    INSERT_BEFORE = enum.auto()
    INSERT_AFTER = enum.auto()


def misspell_word(
    word: str,
    rng: random.Random,
    alphabet: Sequence[str],
    edits: Sequence[CharacterEdit],
    min_index: int = 0,
) -> str:
    """Apply one of `edits` to a random character of `word[min_index:]`, with a letter from `alphabet`.

    Both are sampled uniformly, so repeating an item raises its probability. The result may equal `word`.
    Deleting the only character substitutes it instead.
    """
    index, letter = rng.randrange(min_index, len(word)), rng.choice(alphabet)
    match rng.choice(edits):
        case CharacterEdit.DELETE:
            replacement = "" if len(word) > 1 else letter
        case CharacterEdit.SUBSTITUTE:
            replacement = letter
        case CharacterEdit.INSERT_BEFORE:
            replacement = letter + word[index]
        case CharacterEdit.INSERT_AFTER:
            replacement = word[index] + letter
    return word[:index] + replacement + word[index + 1 :]
