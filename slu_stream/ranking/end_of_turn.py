"""Corrects a partial's `complete` by what is being asked for, which the learnt predictor does not know."""

from collections.abc import Mapping

from slu_protocol import Result, Slot
from slu_stream.candidates.answers.question import QuestionResolver
from slu_stream.candidates.candidate import Candidate
from slu_stream.candidates.words.scanner import PhraseScanner
from slu_stream.context import DialogueContext
from slu_stream.frames.spans import list_spoken_slots
from slu_stream.languages.language import Cues
from slu_stream.languages.word_classes import WordClasses
from slu_stream.values.parser import ValueParser

# Set by hand, on either side of the 0.5 at which a host ends the turn.
_UNFINISHED, _EXTENSIBLE, _WHOLE = 0.1, 0.7, 0.95


class EndOfTurnRules:
    def __init__(
        self,
        questions: QuestionResolver,
        scanner: PhraseScanner,
        cues: Cues,
        word_classes: WordClasses,
        parsers: Mapping[str, ValueParser],
    ) -> None:
        self._questions, self._scanner, self._parsers = questions, scanner, parsers
        self._fillers = scanner.collect_words(cues.fillers)
        self._dangling_words = scanner.collect_words(word_classes.dangling_words)

    def adjust_completeness(self, result: Result, winner: Candidate, context: DialogueContext) -> None:
        """Lower `complete` in the middle of a value or a phrase, and raise it once an answer is whole."""
        slots, complete = list_spoken_slots(result), result.complete or 0.0
        has_unfinished_value = any(slot.value is None and slot.name in self._parsers for slot in slots)
        if has_unfinished_value or self._ends_within_phrase(result, slots):
            result.complete = min(complete, _UNFINISHED)
        elif context.system or context.prompt:
            question = self._questions.get_question(context)
            if not question.asks_for_slot:
                return
            answers = [
                slot for slot in slots if slot.name == question.slots[0].name and slot.value is not None
            ]
            if answers:
                result.complete = max(complete, _EXTENSIBLE if self._may_continue(answers[-1]) else _WHOLE)
            elif not (result.frames and winner.is_understood):
                result.complete = min(complete, _UNFINISHED)

    def _ends_within_phrase(self, result: Result, slots: list[Slot]) -> bool:
        """Return whether the last word is a filler, or one that needs another after it: "from savings to"."""
        scanned = self._scanner.scan_clause(result.text, slots)
        if not scanned.symbols:
            return True
        last_word = scanned.symbols[-1]
        if last_word in self._fillers:
            return not (slots and self._has_full_length(slots[-1]))
        return last_word in self._dangling_words

    def _may_continue(self, slot: Slot) -> bool:
        """Return whether further words could change the value: "one hundred | and five"."""
        return not self._has_full_length(slot) if slot.name in self._parsers else slot.value == slot.text

    def _has_full_length(self, slot: Slot) -> bool:
        length = self._parsers[slot.name].spec.length if slot.name in self._parsers else None
        return length is not None and len(str(slot.value)) == length[1]
