"""Scores a partial result from its turn's history: the stability of its frames and slots, and the probability
that the turn is complete.
"""

import msgspec

from slu_protocol import Frame, Result
from slu_stream.ranking.stability import Predictor, StabilityItem, StabilityModel

_STABILITY_THRESHOLD = 0.5
"""A first frame below this stability does not at once replace one at or above it. Held frames get this
stability, and their result at most this confidence.
"""
_MAX_HOLD_WORDS = 1
"""For how many further words the previous frames may be held."""


class TurnHistory:
    """The state of one turn's partials so far. Time is counted in words, since recognisers update at any
    rate.
    """

    __slots__ = (
        "_emitted_confidence",
        "_emitted_frames",
        "_emitted_word_count",
        "_end_of_turn_log_odds",
        "_intent_bias",
        "_onset_by_item",
        "_predictors",
        "revised",
    )

    def __init__(self, stability_model: StabilityModel, predictors: list[Predictor]) -> None:
        self._end_of_turn_log_odds = stability_model.end_of_turn_log_odds
        self._intent_bias = stability_model.intent_bias
        self._predictors = predictors
        self.reset_turn()

    def reset_turn(self) -> None:
        self._onset_by_item: dict[StabilityItem, float] = {}
        self._emitted_frames: list[Frame] = []
        self._emitted_word_count, self._emitted_confidence = 0, 0.0
        self.revised = False
        """Whether a cue or a constraint overruled the decoder in the latest partial."""

    def annotate_partial(self, result: Result, word_count: int, last_word_key: int, revised: bool) -> None:
        """Set `stability` and `complete` in `result`, and hold the previous frames over an unstable change of
        intent.

        An item's onset is the word count since which it has been in every partial. A `revised` result is
        never replaced by held frames. Comparisons replace `min` and `max`, and all numbers are
        floats: either halves the time.
        """
        predict_frame, predict_slot, predict_complete = self._predictors
        previous_onsets, frames = self._onset_by_item, result.frames
        now, min_stability, latest_onset = word_count + 0.0, 1.0, 0.0
        end_log_odds = self._end_of_turn_log_odds.get(last_word_key, 0.0)
        onsets: dict[StabilityItem, float] = {}
        for frame in frames:
            intent = frame.intent
            onset = previous_onsets.get(intent, now)
            onsets[intent] = onset = onset if onset < now else now
            # Beyond three decimals, confidence says nothing of stability.
            thousandths = ((frame.confidence or 0.0) * 1000.0 + 0.5) // 1.0
            frame.stability = frame_stability = predict_frame(
                intent,
                (thousandths, now - onset, now, end_log_odds, self._intent_bias.get(intent or "", 0.0)),
            )
            if frame_stability < min_stability:
                min_stability = frame_stability
            if onset > latest_onset:
                latest_onset = onset
            for slot in frame.slots:
                item = (intent, slot.name, slot.value)
                onset = previous_onsets.get(item, now)
                onsets[item] = onset = onset if onset < now else now
                ends_text = 1.0 if (slot.end or 0) + 1 >= len(result.text) else 0.0
                slot_stability = predict_slot(
                    item, (slot.confidence or 0.0, now - onset, now, end_log_odds, ends_text, frame_stability)
                )
                slot.stability = slot_stability if slot_stability < frame_stability else frame_stability
                if slot_stability < min_stability:
                    min_stability = slot_stability
                if onset > latest_onset:
                    latest_onset = onset
        result.complete = complete = predict_complete(
            None, (min_stability, now - latest_onset, now, end_log_odds, 1.0 if frames else 0.0)
        )
        emitted_frames = self._emitted_frames
        intent_changed = emitted_frames and not (frames and frames[0].intent == emitted_frames[0].intent)
        if intent_changed and not revised and self._should_hold_frames(frames, word_count):
            result.frames = _copy_held_frames(emitted_frames, result.text)
            result.complete = min(complete, 0.2)
            result.confidence = min(self._emitted_confidence, _STABILITY_THRESHOLD)
            onsets |= previous_onsets
        else:
            self._emitted_frames, self._emitted_word_count = frames, word_count
            self._emitted_confidence = result.confidence or 0.0
        self._onset_by_item, self.revised = onsets, revised

    def _should_hold_frames(self, frames: list[Frame], word_count: int) -> bool:
        """Return whether to delay an unstable change of intent by a word, since the last word is often
        incomplete.
        """
        new_stability = (frames[0].stability or 0.0) if frames else 0.0
        return (
            0 <= word_count - self._emitted_word_count <= _MAX_HOLD_WORDS
            and word_count > 1
            and new_stability < _STABILITY_THRESHOLD <= (self._emitted_frames[0].stability or 0.0)
        )


def _copy_held_frames(frames: list[Frame], text: str) -> list[Frame]:
    """Copy `frames` with their stability capped, and without the slots whose text is no longer in `text`."""
    return [
        Frame(
            frame.intent,
            [
                msgspec.structs.replace(slot, stability=min(slot.stability or 0.0, _STABILITY_THRESHOLD))
                for slot in frame.slots
                if slot.start is None or text[slot.start : slot.end] == slot.text
            ],
            frame.confidence,
            _STABILITY_THRESHOLD,
        )
        for frame in frames
    ]
