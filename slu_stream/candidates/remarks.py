"""Classifies the words that a clause split attaches to no command."""

from collections.abc import Collection
from typing import NamedTuple

from slu_stream.candidates.words.scanner import CharacterRanges, PhraseScanner, ScannedClause, has_pause
from slu_stream.languages.word_classes import MarkerKind, WordClasses

_SCOPING_KINDS: frozenset[MarkerKind] = frozenset(
    ["condition", "exception", "deferral", "quotation", "cancellation", "how_to"]
)
"""These change the meaning of a neighbouring command, even across a pause."""


class UnattachedRun(NamedTuple):
    scanned: ScannedClause
    is_remark: bool
    """Whether it is a complete statement that asks for nothing: "it's freezing"."""
    violation: MarkerKind | None


class RemarkClassifier:
    def __init__(self, word_classes: WordClasses, scanner: PhraseScanner) -> None:
        self._scanner = scanner
        self._openers = scanner.collect_words(word_classes.remark_openers)
        self._verbs = scanner.collect_words(word_classes.remark_verbs)

    def classify_run(
        self, text: str, ranges: CharacterRanges, is_set_off: bool, allowed_kinds: Collection[MarkerKind]
    ) -> UnattachedRun:
        """Classify the words in `ranges`. `is_set_off` is whether a pause or a cue separates them from the
        commands, and `allowed_kinds` are the markers that the commands' own examples have.
        """
        scanned = self._scanner.scan_clause(text, (), ranges)
        kinds = [marker.kind for marker in scanned.markers]
        words = [scanned.symbols[index] for index in sorted(scanned.content + scanned.function_words)]
        is_statement = bool(words) and words[0] in self._openers and not scanned.has_request_opener
        if is_statement and not is_set_off:
            # Otherwise it may be the start of the command's own sentence: "someone has | set the alarm".
            is_complete = words[-1] not in self._scanner.function_words or not self._scanner.tokeniser.spaced
            if not (is_complete and not self._verbs.isdisjoint(words)):
                return UnattachedRun(scanned, False, "report")
        violations = [
            kind
            for kind in kinds
            if kind in _SCOPING_KINDS or not (is_set_off or is_statement or kind in allowed_kinds)
        ]
        is_greeting = (
            is_set_off
            and len(words) == 1
            and scanned.omissible == [0]
            and not scanned.has_request_opener
            and not kinds
            and not has_pause(text, scanned.ends[0], scanned.starts[-1])
        )  # "hey Max"
        # "Qué frío" and the like open a remark with a question word.
        asks_question = any(
            marker.kind == "question" and scanned.symbols[marker.start] not in self._openers
            for marker in scanned.markers
        )
        return UnattachedRun(
            scanned, is_greeting or (is_statement and not asks_question), next(iter(violations), None)
        )
