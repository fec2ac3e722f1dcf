"""What a host needs to fill a form over several turns: required and multiple slots, and the slots'
prompts.
"""

import msgspec

from slu_protocol import Frame


class Forms(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """As it is stored in a model file."""

    required_slots: dict[str, list[str]] = {}
    """By intent."""
    multiple_slots: list[str] = []
    answer_slots: list[str] = []
    """The slots that an answer fills by rule, the likeliest bare answer first. A model that was trained on
    the system's questions has none.
    """
    answer_intents: dict[str, str] = {}
    """For a slot, the intent of the examples that have no other words."""
    prompts: dict[str, list[str]] = {}
    """By slot."""
    affirm_intent: str | None = None
    deny_intent: str | None = None

    def annotate_frames(self, frames: list[Frame]) -> None:
        """Set each frame's `missing_slots`, and each slot's `multiple`."""
        for frame in frames:
            if required := self.required_slots.get(frame.intent or ""):
                filled_names = [slot.name for slot in frame.slots if slot.value is not None]
                frame.missing_slots = [name for name in required if name not in filled_names]
            for slot in frame.slots if self.multiple_slots else ():
                slot.multiple = slot.name in self.multiple_slots
