"""Uniform, type-checked access to a vendor's event, whether it is JSON text, a dict or an SDK object.

A missing field and a null field are equivalent. A validation failure raises `InputError` with the vendor's
name and the field's path.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import isfinite
from typing import Self

from slu_protocol import Hypothesis
from slu_stream.errors import InputError

_TYPE_DESCRIPTIONS = {str: "a string", bool: "true or false", int: "an integer", float: "a finite number"}


class EventReader:
    """Reads the fields of an event, or of an object nested in one at `path`.

    Field names are passed in snake case. In a mapping, `is_final` also matches `isFinal` and `IsFinal`.
    """

    def __init__(self, source: object, vendor: str, path: str = "event") -> None:
        self._source, self._vendor, self._path = source, vendor, path
        if source is None or isinstance(source, Sequence | int | float):
            raise self.build_error(f"must be an object, not {source!r:.40}")

    @classmethod
    def from_event(cls, event: object, vendor: str) -> Self:
        """Return a reader for `event`, which is parsed as JSON if it is a string or bytes."""
        if isinstance(event, str | bytes | bytearray):
            try:
                event = json.loads(event)
            except (ValueError, RecursionError) as error:
                raise InputError(f"bad {vendor} event: it is not JSON: {error}") from None
        return cls(event, vendor)

    def get_raw(self, name: str) -> object:
        """Return the field's value without validation, or None if it is missing."""
        if not isinstance(self._source, Mapping):
            return getattr(self._source, name, None)
        return next((self._source[key] for key in _get_case_variants(name) if key in self._source), None)

    def has_field(self, name: str) -> bool:
        return self.get_raw(name) is not None

    def get_optional[T: (str, bool, int, float)](self, name: str, field_type: type[T]) -> T | None:
        """Return the field as `field_type`, or None if it is missing. A float must be finite; an int converts
        to one.
        """
        value = self.get_raw(name)
        if field_type is float and type(value) is int and value.bit_length() < 1024:
            value = float(value)
        if value is None:
            return None
        if not isinstance(value, field_type) or (isinstance(value, float) and not isfinite(value)):
            raise self.build_error(f"must be {_TYPE_DESCRIPTIONS[field_type]}, not {value!r:.40}", name)
        return value

    def get_required[T: (str, bool, int, float)](self, name: str, field_type: type[T]) -> T:
        """Return the field as `field_type`. Raise `InputError` if it is missing."""
        value = self.get_optional(name, field_type)
        if value is None:
            raise self.build_error("is missing", name)
        return value

    def get_child(self, name: str) -> EventReader:
        """Return a reader for the required object field `name`."""
        if not self.has_field(name):
            raise self.build_error("is missing", name)
        return EventReader(self.get_raw(name), self._vendor, f"{self._path}.{name}")

    def get_sequence(self, name: str) -> Sequence[object]:
        """Return the list field `name`. A missing field is empty, as protobuf's JSON omits empty lists."""
        value = self.get_raw(name)
        if value is None:
            return []
        if not isinstance(value, Sequence) or isinstance(value, str | bytes):
            raise self.build_error(f"must be a list, not {value!r:.40}", name)
        return value

    def get_children(self, name: str) -> list[EventReader]:
        """Return a reader for each item of the list field `name`."""
        path = f"{self._path}.{name}"
        return [
            EventReader(item, self._vendor, f"{path}[{index}]")
            for index, item in enumerate(self.get_sequence(name))
        ]

    def require_any_field(self, *names: str) -> None:
        """Raise `InputError` unless the event is an empty dict or has one of the fields `names`.

        This distinguishes an event that can be ignored from another vendor's event.
        """
        if self._source != {} and not any(map(self.has_field, names)):
            raise self.build_error(f"has none of the fields {', '.join(names)}")

    def build_error(self, reason: str, name: str | None = None) -> InputError:
        """Return an `InputError` for the field `name`, or for this object if `name` is None."""
        field_path = self._path if name is None else f"{self._path}.{name}"
        return InputError(f"bad {self._vendor} event: {field_path} {reason}")


@cache
def _get_case_variants(name: str) -> tuple[str, str, str]:
    """Return `name` in snake case, camel case and Pascal case."""
    pascal_case = name.title().replace("_", "")
    return name, name[0] + pascal_case[1:], pascal_case


def parse_alternatives(result: EventReader) -> list[Hypothesis]:
    """Return the n-best list in `result.alternatives`, the format of most vendors. A confidence of 0 means
    unset.
    """
    return [
        Hypothesis(
            alternative.get_optional("transcript", str) or "",
            confidence=alternative.get_optional("confidence", float) or None,
        )
        for alternative in result.get_children("alternatives")
    ]


def concatenate_results(results: Iterable[EventReader]) -> list[Hypothesis]:
    """Return one n-best list for consecutive `results`, whose transcripts include their separating spaces.

    Each hypothesis is the 1-best of every earlier result, followed by one alternative of the last.
    """
    *earlier_nbests, last_nbest = [nbest for nbest in map(parse_alternatives, results) if nbest] or [[]]
    prefix = "".join(nbest[0].text for nbest in earlier_nbests)
    return [
        Hypothesis(prefix + alternative.text, confidence=alternative.confidence) for alternative in last_nbest
    ]
