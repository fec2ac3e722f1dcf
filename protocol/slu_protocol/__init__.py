"""The types that the engine, the server and the SDK share."""

from slu_protocol.inputs import Context, Hypothesis, NBest, SystemFrame
from slu_protocol.results import Frame, Result, Segment, Slot, Tag, Value

__all__ = ["Context", "Frame", "Hypothesis", "NBest", "Result", "Segment", "Slot", "SystemFrame", "Tag", "Value"]
