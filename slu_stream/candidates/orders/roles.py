"""The roles of the words between an order's entries, and their effect on the next entry."""

from collections.abc import Sequence

import msgspec

from slu_stream.candidates.orders.phrases import PhraseTable, Stemmer
from slu_stream.candidates.orders.stored import Degree
from slu_stream.languages.language import Cues
from slu_stream.languages.order_words.record import OrderWords, WordRole
from slu_stream.languages.word_classes import INITIAL_PREFIX, WordClasses


class Gap(msgspec.Struct, gc=False):
    """What the words between two mentions say of the second."""

    is_empty: bool = True
    has_pause: bool = False
    has_conjunction: bool = False
    has_disjunction: bool = False
    has_addition: bool = False
    """Also set by a request opener."""
    has_link: bool = False
    is_negated: bool = False
    is_correction: bool = False
    is_definite: bool = False
    degree: Degree | None = None
    has_negated_word: bool = False
    """Whether a word without a role follows the negation, and may be its object: "no drinks, but"."""

    @property
    def has_boundary(self) -> bool:
        return self.has_pause or self.has_conjunction or self.has_addition

    def add_pause(self) -> None:
        """A negation that a pause follows retracts the words before it: "a large, no, a medium"."""
        self.is_correction = self.is_correction or (self.is_negated and not self.has_negated_word)
        self.is_empty, self.has_pause, self.is_negated, self.degree = False, True, False, None

    def add_role(self, role: WordRole | None) -> None:
        """Add the next phrase, whose `role` is None if it has none."""
        self.is_empty = False
        if self.has_negated_word and role in ("addition", "link"):
            self.is_negated = False
        match role:
            case None:
                self.has_negated_word = self.is_negated
            case "conjunction":
                self.has_conjunction, self.is_negated, self.is_correction = True, False, False
            case "disjunction":
                self.has_disjunction = True
            case "addition":
                self.has_addition, self.is_correction = True, False
            case "opener":
                self.has_addition = True
            case "link":
                self.has_link = True
            case "negation":
                self.is_negated, self.has_negated_word, self.degree = True, False, None
            case "increase" | "decrease":
                self.degree = role
            case "correction":
                self.is_correction, self.is_negated = True, False
            case "definite":
                self.is_definite = True


def build_role_table(
    order_words: OrderWords, word_classes: WordClasses, cues: Cues, stemmer: Stemmer
) -> PhraseTable[WordRole]:
    """Return the table by token keys. Of a phrase's roles, the last applies."""
    phrase_lists: list[tuple[WordRole, Sequence[str]]] = [
        ("neutral", cues.fillers + cues.politeness + word_classes.courtesies),
        ("opener", word_classes.request_openers),
        ("correction", [phrase for phrase in cues.correction if "…" not in phrase]),
        ("negation", [phrase for phrase in cues.negation if phrase not in cues.correction]),
        *order_words.phrases.items(),
    ]
    table = PhraseTable[WordRole]()
    for role, phrases in phrase_lists:
        for phrase in phrases:
            table.add_phrase(stemmer.split_words(phrase.removeprefix(INITIAL_PREFIX)).keys, role)
    return table
