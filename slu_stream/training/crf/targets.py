"""The CRF decoder's output inventories: classes, labels, and the slot value classifier's roles and values.

The final model and its fold models share them, so an index means the same in all of them.
"""

from collections import Counter

import msgspec
import numpy as np

from slu_protocol import Value
from slu_stream.decoders.crf.value_classifier import SlotRole
from slu_stream.frames.labels import DialogueAct, Label
from slu_stream.frames.rules import Rules
from slu_stream.jit.arrays import IntArray
from slu_stream.training.labelling import OUTSIDE, LabelledTurn

_MAX_FREQUENT_ROLE_VALUES = 200
"""Beyond this rank by frequency, a role value gets a network output only if it occurs without words."""


class TargetEncoder:
    """Indexes the outputs that occur in `turns`, and encodes a turn's targets with those indices.

    `labels[0]` is the label of unlabelled words. `roles` and `role_values` are empty unless some slot was
    given without a span; they are as in `SlotValueModel`.
    """

    def __init__(self, turns: list[LabelledTurn], rules: Rules) -> None:
        self._rules = rules
        ordered_intents: dict[frozenset[str | None], list[str]] = {}
        for turn in turns:
            ordered_intents.setdefault(
                _get_class_intents(turn),
                [intent for intent in turn.intents if intent and intent in _get_class_intents(turn)],
            )
        self.classes = list(ordered_intents.values())
        self._class_by_intents = {intent_set: index for index, intent_set in enumerate(ordered_intents)}
        self.labels = list(
            dict.fromkeys(
                [OUTSIDE, *(labelled_run.label for turn in turns for labelled_run in turn.labelled_runs)]
            )
        )
        self._index_by_label = {label: index for index, label in enumerate(self.labels)}
        self.labels = [self._apply_open_rule(label) for label in self.labels]
        self.index_by_slot = {
            slot: slot_index
            for slot_index, slot in enumerate(dict.fromkeys(label.slot for label in self.labels))
        }

        spanless_mentions = [mention for turn in turns for mention in turn.mentions if mention.is_unannotated]
        self.roles = list(
            dict.fromkeys(SlotRole(mention.intent, mention.name) for mention in spanless_mentions)
        )
        self._index_by_role = {role: index for index, role in enumerate(self.roles)}
        # Only the network can propose a value that has no words, so such mentions count five times.
        weighted_counts: Counter[tuple[int, Value | None]] = Counter()
        for mention in spanless_mentions:
            weighted_counts[self._index_by_role[SlotRole(mention.intent, mention.name)], mention.value] += (
                1 if mention.run else 5
            )
        wordless_values = {
            (self._index_by_role[SlotRole(m.intent, m.name)], m.value) for m in spanless_mentions if not m.run
        }
        self.role_values = [
            role_value
            for rank, (role_value, count) in enumerate(weighted_counts.most_common())
            if count >= 3
            and (rank < _MAX_FREQUENT_ROLE_VALUES or (role_value in wordless_values and count >= 10))
        ]
        self._index_by_role_value = {role_value: index for index, role_value in enumerate(self.role_values)}

    def build_always_allowed_tags(self) -> IntArray:
        """Return the [class_count, tag_count] mask of the tags that a class allows even if never seen with
        them.

        Every class allows tag 0. A class with intents also allows the begin tag of each label that opens a
        frame, or whose concept a rule drops.
        """
        allowed_tags = np.zeros((len(self.classes), 2 * len(self.labels)), np.int32)
        unrestricted_tags = [
            2 * index
            for index, label in enumerate(self.labels)
            if label.opened_acts or label.concept in self._rules.drop
        ]
        allowed_tags[
            np.ix_([index for index, intents in enumerate(self.classes) if intents], unrestricted_tags)
        ] = 1
        allowed_tags[:, 0] = 1
        return allowed_tags

    def _apply_open_rule(self, label: Label) -> Label:
        """Return `label` with the frame of its concept's `open` rule, unless a `drop` rule applies."""
        intent = self._rules.open.get(label.concept or "")
        if not intent or label.concept in self._rules.drop:
            return label
        return msgspec.structs.replace(label, opened_acts=(DialogueAct(intent),))

    def get_class_index(self, turn: LabelledTurn) -> int:
        return self._class_by_intents[_get_class_intents(turn)]

    def encode_tags(self, turn: LabelledTurn) -> IntArray:
        """Return the tag of each word of `turn`, as [word_count]."""
        tags = np.zeros(len(turn.sentence.keys), np.int32)
        for labelled_run in turn.labelled_runs:
            if label_index := self._index_by_label[labelled_run.label]:
                tags[labelled_run.run.start : labelled_run.run.stop] = 2 * label_index + 1
                tags[labelled_run.run.start] = 2 * label_index
        return tags

    def list_role_values(self, turn: LabelledTurn) -> list[tuple[int, Value | None]]:
        """Return (role index, value) for each slot of `turn` that the slot value classifier decides."""
        role_values = (
            (self._index_by_role.get(SlotRole(mention.intent, mention.name)), mention.value)
            for mention in turn.mentions
        )
        return [(role_index, value) for role_index, value in role_values if role_index is not None]

    def list_positive_outputs(self, turn: LabelledTurn) -> list[int]:
        """Return the indices of the binary outputs that are true for `turn`: roles and role values."""
        role_values = self.list_role_values(turn)
        role_value_outputs = [
            len(self.roles) + self._index_by_role_value[role_value]
            for role_value in role_values
            if role_value in self._index_by_role_value
        ]
        return [role_index for role_index, _ in role_values] + role_value_outputs


def _get_class_intents(turn: LabelledTurn) -> frozenset[str | None]:
    """Return the intents that define the class of `turn`.

    Entities without an intent, and frames that a rule adds, are left to the tagger.
    """
    return frozenset(turn.intents) - {None} - turn.rule_intents
