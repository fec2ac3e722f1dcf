"""The demo's dialogue manager. Its only input is results, and its timetable is fictitious."""

from typing import NamedTuple

from slu_protocol import Frame, Result, Value


class Route(NamedTuple):
    """The departures and fares between two cities."""

    departures: dict[Value, list[str]]
    """Departure times by period of the day."""
    single_fares: dict[Value, int]
    """Fares in euros by travel class."""


_ROUTES: dict[tuple[Value, Value], Route] = {
    ("Madrid", "Valencia"): Route(
        {"morning": ["07:10", "09:40", "11:25"], "afternoon": ["14:10", "17:40"], "evening": ["20:15"]},
        {"first": 62, "second": 39},
    ),
}
_MIN_CONFIDENCE = 0.5
"""Low, since a wrong answer to an enquiry is easily corrected. A booking would need more."""
_QUESTIONS = {"destination": "Where are you going?", "origin": "Where are you leaving from?"}


class DialogueManager:
    """Tracks the caller's intent and slot values across turns, and asks for missing slots."""

    def __init__(self) -> None:
        self._query_intent: str | None = None
        self._slot_values: dict[str, Value] = {}

    def generate_response(self, result: Result) -> str:
        """Update the state with a turn's `result` if it is confident. Return the system's next utterance."""
        frames = result.frames
        if not frames or (result.confidence or 0.0) < _MIN_CONFIDENCE:
            return "Sorry, I didn't catch that."
        if any(frame.intent == "goodbye" for frame in frames):
            return "Goodbye, and have a good journey."
        for frame in frames:
            self._update_state(frame)
        missing_slot = next((slot for slot in _QUESTIONS if slot not in self._slot_values), None)
        return _QUESTIONS[missing_slot] if missing_slot else self._answer_query()

    def _update_state(self, frame: Frame) -> None:
        self._slot_values |= {slot.name: slot.value for slot in frame.slots if slot.value is not None}
        if frame.intent in ("timetable", "price"):
            self._query_intent = frame.intent

    def _answer_query(self) -> str:
        origin, destination = self._slot_values["origin"], self._slot_values["destination"]
        route = _ROUTES.get((origin, destination))
        if route is None:
            return f"I have no trains from {origin} to {destination}."
        if self._query_intent == "price":
            return self._describe_fare(route)
        return f"From {origin} to {destination}: {self._describe_departures(route)}."

    def _describe_departures(self, route: Route) -> str:
        periods = [self._slot_values["period"]] if "period" in self._slot_values else list(route.departures)
        times = [time for period in periods for time in route.departures.get(period, [])]
        return f"trains leave at {', '.join(times)}" if times else "nothing leaves then"

    def _describe_fare(self, route: Route) -> str:
        travel_class, trip = self._slot_values["class"], self._slot_values.get("trip", "single")
        if travel_class not in route.single_fares:
            return "First or second class?"
        euros = route.single_fares[travel_class] * (2 if trip == "return" else 1)
        return f"A {travel_class} class {trip} costs {euros} euros."
