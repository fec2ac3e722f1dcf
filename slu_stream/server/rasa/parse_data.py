"""Converts a model's result into the response format that Rasa calls parse data."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from slu_protocol import Frame, Result, Slot
from slu_stream.model import Model

JsonObject = dict[str, Any]

_FALLBACK_INTENT = "nlu_fallback"
# Rasa's two-stage fallback offers the next-best intent. Each alternative costs another decoding.
_ALTERNATIVE_COUNT = 2
_BUTTON_PAYLOAD_PATTERN = re.compile(
    r"/(?P<intent>[^\s{@]+)(@(?P<confidence>[01](\.[0-9]+)?))?\s*(?P<entities>\{.*\})?", re.S
)


def build_parse_data(model: Model, text: str) -> JsonObject:
    """Return the parse data of `text`. A button payload is decoded without the model."""
    if button_match := _BUTTON_PAYLOAD_PATTERN.fullmatch(text.strip()):
        return _format_parse_data(text, Result(text, [_parse_button_payload(button_match, text)], []))
    return _format_parse_data(text, model.parse(text, alternatives=_ALTERNATIVE_COUNT))


def _format_parse_data(text: str, result: Result) -> JsonObject:
    """Return the parse data of `result`.

    Rasa accepts one intent per message, so `intent` is that of the most confident frame. Entities come from
    all frames.
    """
    ranking: dict[str, JsonObject] = {}
    response_selections: JsonObject = {}
    for frame in _rank_frames(result):
        if frame.intent:
            name, is_retrieval, _ = frame.intent.partition("/")
            ranking.setdefault(name, {"name": name, "confidence": _get_confidence(frame)})
            if is_retrieval:
                response_selections.setdefault(name, _format_response_selection(frame))
    intents = list(ranking.values())
    return {
        "text": text,
        "intent": intents[0],
        "entities": list(_iter_entities(result.frames)),
        "intent_ranking": intents,
        "response_selector": {"all_retrieval_intents": list(response_selections), **response_selections},
    }


def _rank_frames(result: Result) -> list[Frame]:
    """Return the frames with an intent by descending confidence, or else the fallback; then the alternatives.

    Rasa gates on an intent's confidence alone, so each is capped at the confidence of the whole result.
    """
    frames = sorted((frame for frame in result.frames if frame.intent), key=_get_confidence, reverse=True)
    alternatives = result.alternatives or []
    if not frames:
        return [Frame(_FALLBACK_INTENT, [], 1.0), *alternatives]
    max_confidence = 1.0 if result.confidence is None else result.confidence
    return [
        msgspec.structs.replace(frame, confidence=min(_get_confidence(frame), max_confidence))
        for frame in (*frames, *alternatives)
    ]


def _format_response_selection(frame: Frame) -> JsonObject:
    """Return the response selector's entry for a retrieval intent.

    Rasa's action `utter_faq` sends the domain response that `utter_action` names.
    """
    choice = {"intent_response_key": frame.intent, "confidence": _get_confidence(frame)}
    return {"response": choice | {"utter_action": f"utter_{frame.intent}"}, "ranking": [choice]}


def _iter_entities(frames: list[Frame]) -> Iterator[JsonObject]:
    """Yield an entity for each slot with a value. A slot shared by two frames is yielded once."""
    filled_slots = (slot for frame in frames for slot in frame.slots if slot.value is not None)
    yield from {
        (slot.name, slot.start, repr(slot.value)): _format_entity(slot) for slot in filled_slots
    }.values()


def _format_entity(slot: Slot) -> JsonObject:
    """Return the entity of `slot`. A slot named `city:departure` is entity `city` with role `departure`."""
    name, _, role = slot.name.partition(":")
    entity = {
        "entity": name,
        "role": role or None,
        "value": slot.value,
        "additional_info": slot.unit and {"unit": slot.unit},
        "start": slot.start,
        "end": slot.end,
        "confidence_entity": slot.confidence,
        "extractor": "slu-stream",
    }
    return {key: value for key, value in entity.items() if value is not None}


def _parse_button_payload(button_match: re.Match[str], text: str) -> Frame:
    """Return the frame of a payload `/intent{"entity": "value"}`, which Rasa leaves to its NLU server."""
    try:
        entity_values = msgspec.json.decode(button_match["entities"] or "{}")
    except msgspec.DecodeError, RecursionError:
        entity_values = {}
    slots = [
        Slot(name, value, start=0, end=len(text))
        for name, values in entity_values.items()
        for value in (values if isinstance(values, list) else [values])
    ]
    return Frame(button_match["intent"], slots, min(float(button_match["confidence"] or 1), 1.0))


def _get_confidence(frame: Frame) -> float:
    return frame.confidence or 0.0
