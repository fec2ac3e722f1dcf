"""Reads the "yes" or "no" at the start of a turn."""

from typing import NamedTuple

from slu_protocol import Frame, Result
from slu_stream.candidates.answers.phrases import PhraseList
from slu_stream.candidates.candidate import Candidate, Features
from slu_stream.candidates.clauses.cues import CueFinder
from slu_stream.candidates.words.scanner import PhraseScanner, has_pause
from slu_stream.context import DialogueContext
from slu_stream.frames.forms import Forms
from slu_stream.languages.word_classes import WordClasses

_CONFIDENCE, _LOG_ODDS = 0.99, 4.6


class Reply(NamedTuple):
    intent: str | None
    """None if the domain has no such intent, or if "yes" is only a courtesy here."""
    first_word: int
    end: int
    """The offset at which the rest of the turn starts."""
    is_alone: bool
    """Whether the rest is only courtesies and padding."""

    def build_candidate(self, text: str) -> Candidate:
        result = Result(text, [Frame(self.intent, [], _CONFIDENCE)], [])
        features = Features(intent_log_odds=_LOG_ODDS, joint_log_odds=_LOG_ODDS, replies=1.0)
        return Candidate(("reply",), result, features, [])


class ReplyReader:
    def __init__(
        self,
        forms: Forms,
        word_classes: WordClasses,
        scanner: PhraseScanner,
        cue_finder: CueFinder,
        politeness: list[str],
    ) -> None:
        self._forms, self._scanner, self._cue_finder = forms, scanner, cue_finder
        self._acknowledgements = scanner.collect_words(politeness)
        """Such as "okay", which often only takes the turn."""
        self._affirmations, self._denials, self._padding, self._non_answers = (
            PhraseList(phrases, scanner.tokeniser)
            for phrases in (
                word_classes.affirmations,
                word_classes.denials,
                word_classes.reply_padding,
                word_classes.non_answers,
            )
        )

    def find_reply(self, text: str, context: DialogueContext, awaits_confirmation: bool) -> Reply | None:
        """Return the reply that starts `text`. Of several, the last counts: "yeah, no, that's fine".

        Before other words, "yes" is only a courtesy unless a confirmation is awaited or "but" or "and"
        follows.
        """
        scanned, forms = self._scanner.scan_clause(text), self._forms
        words, index, start, stop, is_denial = scanned.symbols, 0, -1, 0, False
        while index < len(words) and self._non_answers.match_at(words, index) == index:
            denial_stop = self._denials.match_at(words, index)
            phrase_stop = max(denial_stop, self._affirmations.match_at(words, index))
            if phrase_stop > index:
                start, stop, is_denial = (
                    index if start < 0 else start,
                    phrase_stop,
                    denial_stop == phrase_stop,
                )
            elif index not in scanned.omissible or index in scanned.request_openers:
                break
            index = max(phrase_stop, index + 1)
        if start < 0:
            return None
        padding = self._padding.find_indices(words)
        is_alone = all(i in padding or i in scanned.omissible for i in range(stop, len(words)))
        cues = [cue for cue in self._cue_finder.find_cues(words) if cue.start <= stop <= cue.stop]
        is_set_off = is_alone or has_pause(text, scanned.ends[stop - 1], scanned.starts[stop])
        if not is_set_off and any("negation" in cue.kinds for cue in cues):  # "no llames" is "do not call"
            return None
        conjunction_stop = max((cue.stop for cue in cues if "conjunction" in cue.kinds), default=0)
        intent = forms.deny_intent if is_denial else forms.affirm_intent
        is_frame = (
            is_denial
            or is_alone
            or (conjunction_stop and words[start] not in self._acknowledgements)
            or awaits_confirmation
            or intent in context.expect
        )
        is_allowed = context.allow is None or intent in context.allow
        end = scanned.ends[max(stop, conjunction_stop) - 1]
        return Reply(intent if is_frame and is_allowed else None, words[start], end, is_alone)
