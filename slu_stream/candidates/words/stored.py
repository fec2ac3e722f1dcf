"""What each intent's examples contain, as it is stored in a model file."""

from typing import Annotated, Literal

import msgspec

from slu_stream.jit.arrays import check_model
from slu_stream.languages.word_classes import NUMBER_PLACEHOLDER, MarkerKind, WordClasses

StructuralConstraint = Literal["fragment", "ambiguous_intent", "unsupported_intent", "widened_target"]
_Symbol = Annotated[int, msgspec.Meta(le=2**63 - 1)]
"""The kernels read it as an int64."""


class IntentWords(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The symbols of one intent's examples, and the constraints that apply to the intent."""

    symbols: list[_Symbol]
    constraints: list[MarkerKind | StructuralConstraint] = []
    marker_kinds: list[MarkerKind] = []
    """The kinds that its examples have."""
    repeated_slots: list[str] = []
    """The slots that a frame may have more than once."""
    is_strict: bool = False

    # Only for a strict intent.
    patterns: list[list[int]] = []
    """Those that contain no other pattern."""
    fragments: list[list[int]] = []
    """The beginnings of patterns that lack their direct object: "turn on"."""
    verbs: list[int] = []
    """The words that begin an example."""
    closed_slots: list[str] = []
    """Those that name what a command acts on."""
    slot_contexts: list[tuple[int, int]] = []
    """Each slot's placeholder, with each function word that precedes it."""

    examples: list[list[int]] = []
    """The distinct symbols of each example, for an intent of a small corpus."""


class WordModel(msgspec.Struct, forbid_unknown_fields=True):
    """The data of word accounting. With no `intents`, every word counts as matched."""

    word_classes: WordClasses = WordClasses()
    intents: dict[str, IntentWords] = {}
    """The key is "" for frames without an intent."""
    out_of_scope_keys: list[int] = []
    """The sentence keys of a small domain's examples without frames, which few others would outweigh."""
    carrier_words: list[str] = []
    """The words outside the slots of the strict intents' examples."""
    carrier_synonyms: dict[str, list[str]] = {}
    """For a phrase, the synonyms that those examples have."""

    def __post_init__(self) -> None:
        # Each placeholder multiplies the size of the scanner's table by the number of numerals.
        for phrases in (self.word_classes.target_phrases, *self.word_classes.markers.values()):
            check_model(
                all(phrase.count(NUMBER_PLACEHOLDER) <= 1 for phrase in phrases),
                f"words.word_classes has a phrase with more than one {NUMBER_PLACEHOLDER!r}",
            )
