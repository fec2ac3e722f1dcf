"""The `rules:` section of a domain, which maps concepts to frames and slots."""

import msgspec

from slu_protocol import Value


class FillRule(msgspec.Struct, forbid_unknown_fields=True):
    """A concept fills `slot`: with `value` if it is set, else with the value of the concept's text."""

    slot: str
    value: Value | None = None


class Rules(msgspec.Struct, forbid_unknown_fields=True):
    """A domain's frame rules. The field names are its YAML keys."""

    drop: list[str] = []
    """Concepts that add nothing to the frames."""
    open: dict[str, str] = {}
    """For each concept, the intent whose frame it opens."""
    fill: dict[str, FillRule] = {}
    """For each concept, the slot that it fills."""
    order: list[str] = []
    """Slot names, in the order that frames list them; other slots follow as they were spoken."""
    defaults: dict[str, dict[str, Value]] = {}
    """For each intent, the values of slots that were not spoken."""
