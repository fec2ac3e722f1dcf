"""Parser of inline label markup, such as `<to [Madrid](destination)>(destination_city)`."""

import re

import msgspec

from slu_protocol import Frame, Segment, Slot, Value
from slu_stream.errors import DataError
from slu_stream.formats.domain import Example

_TOKEN_PATTERN = re.compile(
    r"""
      \[ (?P<words> (?: \\. | [^][<>\\] )* ) \] (?: \( (?P<label> [^()]* ) \) | (?P<json> \{ [^{}]* \} ) )
    | > \( (?P<concept> [^()]* ) \)
    | \\ [][<>\\]
    | [^][<>\\]+
    | .
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE_PATTERN = re.compile(r"\\([][<>\\])")
_INTEGER_PATTERN = re.compile(r"0|-?[1-9][0-9]{0,17}")  # no more digits than MessagePack can store
_DECIMAL_PATTERN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})\.[0-9]{1,15}")
_SLOT_SYNTAX_HINT = "write a slot as [words](slot)"
_CONCEPT_SYNTAX_HINT = "write a concept as <words>(concept)"


class Entity(msgspec.Struct, forbid_unknown_fields=True):
    """A slot label, with the fields of Rasa's JSON entity annotation."""

    entity: str
    value: Value | None = None
    role: str | None = None

    def __post_init__(self) -> None:
        validate_value_range(self.value)

    @property
    def slot_name(self) -> str:
        return f"{self.entity}:{self.role}" if self.role else self.entity


def validate_value_range(value: Value | None) -> None:
    """Raise DataError if `value` is an integer outside the 64-bit range that MessagePack can store."""
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        raise DataError(f"the value {value} is too large a number; put it in quotes")


def parse_value(text: str) -> Value:
    """Return `text` with its JSON type if it is a boolean or a number, and otherwise (`007`, `on`)
    unchanged.
    """
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    return float(text) if _DECIMAL_PATTERN.fullmatch(text) else parse_name(text)


def parse_name(text: str) -> Value:
    """Return the value that a lexicon name stands for: an int if it is a canonical integer, else itself."""
    return int(text) if _INTEGER_PATTERN.fullmatch(text) else text


def parse_markup(markup: str, intent: str | None) -> Example:
    """Return the example for `markup`: its concepts as segments, and its slots in one frame of `intent`."""
    parser = _MarkupParser()
    for token in _TOKEN_PATTERN.finditer(markup.strip()):
        parser.consume_token(token)
    if parser.concept_start is not None:
        raise DataError(f"`<` is never closed; {_CONCEPT_SYNTAX_HINT}")
    if not parser.text.strip():
        raise DataError("the example has no words")
    return Example(parser.text, [Frame(intent, parser.slots)], parser.segments)


class _MarkupParser:
    """Accumulates the unmarked text and the labels of the tokens consumed so far."""

    def __init__(self) -> None:
        self.text = ""
        self.slots: list[Slot] = []
        self.segments: list[Segment] = []
        self.concept_start: int | None = None

    def consume_token(self, token: re.Match[str]) -> None:
        if token["words"] is not None:
            self._add_slot(token["words"], _parse_entity(token))
        elif token["concept"] is not None:
            self._close_concept(token["concept"].strip())
        elif token[0] == "<":
            self._open_concept()
        elif token[0] in ("[", "]", ">"):
            syntax_hint = _CONCEPT_SYNTAX_HINT if token[0] == ">" else _SLOT_SYNTAX_HINT
            raise DataError(f"unbalanced `{token[0]}` at character {token.start() + 1}; {syntax_hint}")
        else:
            self._append_text(token[0])

    def _append_text(self, words: str) -> None:
        self.text += _ESCAPE_PATTERN.sub(r"\1", words)

    def _add_slot(self, words: str, entity: Entity) -> None:
        offset = len(self.text)
        self._append_text(words)
        start, end = self._get_trimmed_span(offset, entity.entity, _SLOT_SYNTAX_HINT)
        slot_text = self.text[start:end]
        self.slots.append(
            Slot(entity.slot_name, slot_text if entity.value is None else entity.value, slot_text, start, end)
        )

    def _open_concept(self) -> None:
        if self.concept_start is not None:
            raise DataError(f"`<` opens inside another concept; {_CONCEPT_SYNTAX_HINT}")
        self.concept_start = len(self.text)

    def _close_concept(self, concept: str) -> None:
        if self.concept_start is None:
            raise DataError(f"`>({concept})` closes no `<`; {_CONCEPT_SYNTAX_HINT}")
        self.segments.append(
            Segment(concept, *self._get_trimmed_span(self.concept_start, concept, _CONCEPT_SYNTAX_HINT))
        )
        self.concept_start = None

    def _get_trimmed_span(self, start: int, name: str, syntax_hint: str) -> tuple[int, int]:
        """Return the span of `text[start:]` without surrounding whitespace. Neither it nor `name` may be
        empty.
        """
        words = self.text[start:]
        if not (name and words.strip()):
            raise DataError(f"a label needs both words and a name; {syntax_hint}")
        return len(self.text) - len(words.lstrip()), start + len(words.rstrip())


def _parse_entity(token: re.Match[str]) -> Entity:
    """Parse a slot token's label: `(name)`, `(name:value)` or a JSON object."""
    if token["label"] is not None:
        name, _, value = (part.strip() for part in token["label"].partition(":"))
        return Entity(name, parse_value(value) if value else None)
    try:
        return msgspec.json.decode(token["json"], type=Entity)
    except msgspec.DecodeError as error:
        raise DataError(f"in {token['json']}: {error}") from None
