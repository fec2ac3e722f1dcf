"""Naive Bayes classification among the template groups of one intent."""

from collections import defaultdict
from math import log

import numpy as np

from slu_protocol import Slot, Value
from slu_stream.candidates.templates.delexicalisation import extract_ngrams
from slu_stream.candidates.templates.stored import TemplateGroup, ValueSource, parse_number

# Log probabilities. A group's sampled sentences contain all of its words, but not every bigram.
_UNKNOWN_WORD_SCORE, _UNKNOWN_BIGRAM_SCORE = -30.0, -9.0
_MISSING_WORD_SCORE, _MISSING_SLOT_SCORE = -2.0, -15.0
"""For the absence of a feature that all of a group's sentences have."""
_FREQUENCY_WEIGHT = 0.4
"""Scales log frequencies, which reflect how a group was sampled more than real usage."""
# The evidence of a value for a group that accepts it. A wildcard matches any text, so it scores less.
_IN_LEXICON_SCORE, _WILDCARD_SCORE = 40.0, 20.0
_OUT_OF_LEXICON_SCORE = -7.0
"""For an out-of-lexicon name in a group with fixed slots, since those slots would be a guess."""


class TemplateGroupClassifier:
    """Holds a matrix of log odds, with a row for each feature and a column for each template group."""

    def __init__(
        self, groups: list[TemplateGroup], sources: list[ValueSource], values: list[dict[str, Value]]
    ) -> None:
        """Compute the log-odds matrix and each group's bias from the features and value sources of `groups`.

        `values[i]` maps each normalised text of `sources[i]` to its value.
        """
        self._groups = groups
        log_odds: dict[object, dict[int, float]] = defaultdict(dict)
        self._bias = np.zeros(len(groups), np.float32)
        for column, group in enumerate(groups):
            for feature, frequency in group.feature_frequencies.items():
                is_slot = feature.startswith("{") and " " not in feature
                absence_score = (
                    _FREQUENCY_WEIGHT * log(1 - frequency)
                    if frequency < 1
                    else _MISSING_SLOT_SCORE
                    if is_slot
                    else _MISSING_WORD_SCORE
                )
                log_odds[feature][column] = (
                    _FREQUENCY_WEIGHT * log(frequency)
                    - absence_score
                    - (_UNKNOWN_BIGRAM_SCORE if " " in feature else _UNKNOWN_WORD_SCORE)
                )
                self._bias[column] += absence_score
            for slot, source_index in group.source_indices.items():
                if sources[source_index].is_wildcard:
                    log_odds[slot, "any"][column] = _WILDCARD_SCORE
                elif group.fixed_slots:
                    log_odds[slot, "unlisted"][column] = _OUT_OF_LEXICON_SCORE
                if sources[source_index].scale is not None:
                    log_odds[slot, "number"][column] = _IN_LEXICON_SCORE
                for words, value in values[source_index].items():
                    log_odds[slot, "words", words][column] = log_odds[slot, "value", value][column] = (
                        _IN_LEXICON_SCORE
                    )
        self._row_by_feature = {feature: row for row, feature in enumerate(log_odds)}
        self._log_odds = np.zeros((len(log_odds), len(groups)), np.float32)
        for row, columns in zip(self._log_odds, log_odds.values()):
            row[list(columns)] = list(columns.values())

    def select_group(self, pattern: list[str], slot_texts: list[tuple[Slot, str]]) -> TemplateGroup:
        """Return the most probable group. `slot_texts` pairs each slot with its normalised text."""
        if len(self._groups) == 1:
            return self._groups[0]
        row_by_feature = self._row_by_feature
        features: list[object] = list(extract_ngrams(pattern))
        for slot, words in slot_texts:
            value_feature: object = (slot.name, "words", words)
            if value_feature not in row_by_feature:
                is_number = parse_number(slot.value) is not None
                value_feature = (slot.name, "number") if is_number else (slot.name, "value", slot.value)
            features += [
                value_feature if value_feature in row_by_feature else (slot.name, "unlisted"),
                (slot.name, "any"),
            ]
        # In a fixed order, so that rounding breaks a tie the same way in every process.
        rows = sorted([row_by_feature[feature] for feature in features if feature in row_by_feature])
        return self._groups[int((self._log_odds.take(rows, 0).sum(0) + self._bias).argmax())]
