"""Works out which slots the context's `system` and `prompt` ask for."""

import re
from collections import Counter
from collections.abc import Mapping
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

from slu_stream.candidates.words.scanner import PhraseScanner
from slu_stream.context import DialogueContext
from slu_stream.frames.forms import Forms

_NAME_BOUNDARY = re.compile(r"[_.-]|(?<=[a-z])(?=[A-Z])")
_SENTENCE = re.compile(r"[^.!?。！？]+[.!?。！？]*")
_FUNCTION_WORD_WEIGHT = 0.3
"""In a prompt, "from" and "to" tell two accounts apart, but are no evidence by themselves."""
_DISTANCE_DECAY = 0.93
"""For each word from the prompt's end, since a question follows what the system reports."""
_MIN_RELATIVE_SCORE = 0.85
"""A slot that matches the prompt nearly as well as the best is asked for too: "which day and time?"."""
_OPEN_TASK_FACTOR, _OTHER_TASK_FACTOR = 0.8, 0.5
"""For the score of a slot that the context's `system` does not list as missing."""


class Relevance(IntEnum):
    """How directly a slot is asked for."""

    ANY = 0
    """No open task has it."""
    OPEN_TASK = 1
    MISSING = 2
    """The context's `system` has it without a value."""
    PROMPTED = 3


class AskedSlot(NamedTuple):
    intent: str | None
    name: str
    relevance: Relevance


class Question(NamedTuple):
    slots: list[AskedSlot]
    """The most relevant first."""
    words: frozenset[int]
    """The keys of the prompt's words, which an answer may echo."""
    is_certain: bool
    """Whether the first slot is surely the one that the system just asked for."""

    @property
    def asks_for_slot(self) -> bool:
        return bool(self.slots) and self.slots[0].relevance >= Relevance.MISSING


class QuestionResolver:
    """`intents_by_slot` is that of the schema."""

    def __init__(
        self,
        forms: Forms,
        intents_by_slot: Mapping[str, list[str | None]],
        scanner: PhraseScanner,
        request_openers: list[str],
    ) -> None:
        self._scanner = scanner
        self._intents_by_slot = {
            name: intents
            for name in forms.answer_slots
            if (
                intents := intents_by_slot.get(name, [])
                + [intent for intent, names in forms.required_slots.items() if name in names]
            )
        }
        self.words_by_slot = {
            name: scanner.collect_words([_NAME_BOUNDARY.sub(" ", name), *forms.prompts.get(name, [])])
            for name in self._intents_by_slot
        }
        """The words of each slot's name and prompts."""
        self._words_by_intent = {
            intent: scanner.collect_words([_NAME_BOUNDARY.sub(" ", intent or "")])
            for intents in self._intents_by_slot.values()
            for intent in intents
        }
        self._generic_words = scanner.collect_words([phrase.split()[-1] for phrase in request_openers])
        """Such as "want", which any question may have."""
        self._slot_counts = Counter(word for words in self.words_by_slot.values() for word in words)

    def get_question(self, context: DialogueContext) -> Question:
        """Return the question of `context`, and cache it there."""
        question: Question = context.question_cache or self._resolve_question(context)
        context.question_cache = question
        return question

    def _resolve_question(self, context: DialogueContext) -> Question:
        prompt_words = frozenset(self._scanner.collect_words([context.prompt]))
        open_intents = [frame.intent for frame in context.system]
        slots: dict[str, AskedSlot] = {}
        for frame in context.system:
            for name in (slot.name for slot in frame.slots if slot.value is None):
                if name in self._intents_by_slot:
                    intent = self._select_intent(name, [frame.intent, *context.expect], prompt_words)
                    slots.setdefault(name, AskedSlot(intent, name, Relevance.MISSING))
        scores = {
            name: score
            * (
                1.0
                if name in slots
                else _OPEN_TASK_FACTOR
                if set(open_intents) & set(self._intents_by_slot[name])
                else _OTHER_TASK_FACTOR
            )
            for name, score in self._score_prompt(context.prompt).items()
        }
        min_score = _MIN_RELATIVE_SCORE * max(scores.values(), default=0.0)
        for name in (name for name, score in scores.items() if score >= min_score):
            intent = (
                slots[name].intent
                if name in slots
                else self._select_intent(name, [*open_intents, *context.expect], prompt_words)
            )
            slots[name] = AskedSlot(intent, name, Relevance.PROMPTED)
        open_intents = [*(slot.intent for slot in slots.values()), *open_intents]
        for name, intents in self._intents_by_slot.items():
            relevance = Relevance.OPEN_TASK if set(open_intents) & set(intents) else Relevance.ANY
            intent = self._select_intent(name, [*open_intents, *context.expect], prompt_words)
            slots.setdefault(name, AskedSlot(intent, name, relevance))
        ordered = sorted(slots.values(), key=lambda slot: (-slot.relevance, -scores.get(slot.name, 0.0)))
        # A prompt that matches no slot may ask for something that the domain lacks.
        is_certain = bool(ordered) and ordered[0].relevance == (
            Relevance.PROMPTED if context.prompt else Relevance.MISSING
        )
        return Question(ordered, prompt_words, is_certain)

    def _select_intent(
        self, name: str, preferred_intents: list[str | None], prompt_words: frozenset[int]
    ) -> str | None:
        """Return the first of `preferred_intents` that takes the slot `name`, else one that the prompt names,
        else the one that the examples give such answers.
        """
        intents = self._intents_by_slot[name]
        named_intents = (intent for intent in intents if self._words_by_intent[intent] & prompt_words)
        return next(
            (intent for intent in chain(preferred_intents, named_intents) if intent in intents), intents[0]
        )

    def _score_prompt(self, prompt: str) -> dict[str, float]:
        """Return a score for each slot that shares a content word with the prompt's last question.

        A word counts in inverse proportion to the number of slots that have it.
        """
        sentences = _SENTENCE.findall(prompt)
        questions = [sentence for sentence in sentences if sentence.rstrip()[-1:] in ("?", "？")]
        scanned = self._scanner.scan_clause("".join((questions or sentences)[-1:]))
        # Without punctuation, a question starts at its question word, in a language that puts that first.
        question_starts = [
            marker.start for marker in scanned.markers if marker.kind in ("question", "how_to")
        ]
        is_bounded = questions or not (question_starts and self._scanner.tokeniser.spaced)
        words = scanned.symbols[0 if is_bounded else question_starts[-1] :]
        decay_by_word = {
            word: _DISTANCE_DECAY ** (len(words) - 1 - index) for index, word in enumerate(words)
        }
        function_words, scores = self._scanner.function_words, {}
        for name, slot_words in self.words_by_slot.items():
            if (shared_words := slot_words & decay_by_word.keys()) - function_words - self._generic_words:
                scores[name] = sum(
                    decay_by_word[word]
                    * (_FUNCTION_WORD_WEIGHT if word in function_words else 1.0)
                    / self._slot_counts[word]
                    for word in sorted(shared_words)
                )
        return scores
