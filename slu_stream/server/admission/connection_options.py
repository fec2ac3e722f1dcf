"""Parsing and validation of a connection's URL into its dialogue key and options."""

import re
from collections.abc import Collection
from http import HTTPStatus
from typing import NamedTuple, cast, get_args
from urllib.parse import parse_qsl, unquote

from slu_protocol import DIALOGUES_PATH, MAX_ALTERNATIVES, Format, Subscription
from slu_stream.errors import SluError

_DIALOGUE_ID_PATTERN = re.compile(r"[^\x00-\x1f\x7f-\x9f]{1,128}")
_BOOLEAN_VALUES = ("0", "1")
_PARAMETER_CHOICES = {
    "results": get_args(Subscription),
    "format": get_args(Format),
    "tags": _BOOLEAN_VALUES,
    "explain": _BOOLEAN_VALUES,
}
_PARAMETER_NAMES = ("model", *_PARAMETER_CHOICES, "alternatives", "after")
_TURN_PATTERN = re.compile(r"[0-9]{1,16}")


class AdmissionError(SluError):
    """A connection or a request is rejected with an HTTP status."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class ResultEncoding(NamedTuple):
    """The options that determine a result's bytes. Connections with equal options share one payload."""

    format: Format
    tags: bool
    alternatives: int
    explain: bool = False


class DialogueKey(NamedTuple):
    """Identifies a dialogue. Each token is a tenant, with its own namespace of dialogue ids."""

    tenant: str
    dialogue_id: str


class ConnectionOptions(NamedTuple):
    """The options in a connection's URL. `after_turn` is the last turn that a resuming client received."""

    key: DialogueKey
    model_name: str
    subscription: Subscription
    encoding: ResultEncoding
    after_turn: int | None


def parse_connection_options(
    target: str, model_names: Collection[str], tenant: str, allow_explain: bool = False
) -> ConnectionOptions:
    """Parse the path and query string of `target`, or raise `AdmissionError`."""
    path, _, query = target.partition("?")
    key = DialogueKey(tenant, _parse_dialogue_id(path))
    parameters = _parse_query(query)
    encoding = ResultEncoding(
        cast(Format, parameters.get("format", "msgpack")),
        tags=parameters.get("tags") == "1",
        alternatives=_parse_alternative_count(parameters.get("alternatives", "0")),
        explain=parameters.get("explain") == "1",
    )
    if encoding.explain and not allow_explain:
        raise _build_bad_request_error("explain=1 needs a server that was started with --inspect")
    subscription = cast(Subscription, parameters.get("results", "changes"))
    return ConnectionOptions(
        key,
        select_model_name(parameters.get("model"), model_names),
        subscription,
        encoding,
        _parse_after_turn(parameters.get("after")),
    )


def _parse_dialogue_id(path: str) -> str:
    encoded_id = path.removeprefix(DIALOGUES_PATH)
    if encoded_id == path or "/" in encoded_id:
        raise AdmissionError(HTTPStatus.NOT_FOUND, f"no such path; a dialogue is at {DIALOGUES_PATH}ID")
    try:
        dialogue_id = unquote(encoded_id, errors="strict")
    except UnicodeError:
        raise _build_bad_request_error("a dialogue's id must be percent-encoded UTF-8") from None
    if not _DIALOGUE_ID_PATTERN.fullmatch(dialogue_id):
        raise _build_bad_request_error("a dialogue's id has 1 to 128 characters, and no control characters")
    return dialogue_id


def _parse_query(query: str) -> dict[str, str]:
    """Return the query's parameters. Reject unknown names, duplicates and invalid choices."""
    parameters: dict[str, str] = {}
    for name, value in parse_qsl(query, keep_blank_values=True):
        if name not in _PARAMETER_NAMES:
            raise _build_bad_request_error(
                f"unknown URL parameter {name!r}; choose from {', '.join(_PARAMETER_NAMES)}"
            )
        if name in parameters:
            raise _build_bad_request_error(f"the URL gives {name} twice")
        if name in _PARAMETER_CHOICES and value not in _PARAMETER_CHOICES[name]:
            raise _build_bad_request_error(
                f"{name} cannot be {value!r}; choose from {', '.join(_PARAMETER_CHOICES[name])}"
            )
        parameters[name] = value
    return parameters


def _parse_alternative_count(parameter_value: str) -> int:
    if parameter_value not in map(str, range(MAX_ALTERNATIVES + 1)):
        raise _build_bad_request_error(
            f"alternatives cannot be {parameter_value!r}; give a number from 0 to {MAX_ALTERNATIVES}"
        )
    return int(parameter_value)


def _parse_after_turn(parameter_value: str | None) -> int | None:
    if parameter_value is None:
        return None
    if not _TURN_PATTERN.fullmatch(parameter_value):
        raise _build_bad_request_error(f"after cannot be {parameter_value!r}; give a turn's number, or 0")
    return int(parameter_value)


def select_model_name(
    requested_name: str | None, model_names: Collection[str], usage_hint: str = "add ?model=NAME to the URL"
) -> str:
    """Return `requested_name`, or the only model's name if it is None, or raise `AdmissionError`.

    `usage_hint` tells the client how to name a model when there are several.
    """
    if requested_name is None:
        if len(model_names) > 1:
            raise _build_bad_request_error(f"{usage_hint}; choose from {', '.join(model_names)}")
        return next(iter(model_names))
    if requested_name not in model_names:
        raise AdmissionError(
            HTTPStatus.NOT_FOUND,
            f"no model is named {requested_name!r}; choose from {', '.join(model_names)}",
        )
    return requested_name


def _build_bad_request_error(message: str) -> AdmissionError:
    return AdmissionError(HTTPStatus.BAD_REQUEST, message)
