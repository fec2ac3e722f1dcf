"""The entries of a domain file's `slots`: a type with its constraints, or a lexicon."""

from collections.abc import Collection

from slu_stream.formats.domain import SlotSpec
from slu_stream.formats.yaml_nodes import YamlFields, YamlNode
from slu_stream.values.spec import ValueSpec
from slu_stream.values.types import VALUE_TYPES

_COMMON_KEYS = ("type", "multiple", "prompts")
_UNTYPED_KEYS = ("lexicon", "open")
_CONSTRAINT_KEYS = ("min", "max", "length", "pattern", "prefer")
_MAX_LENGTH = 64


def parse_slot_spec(body: YamlNode, lexicon_names: Collection[str]) -> SlotSpec:
    """Return one slot's declaration, or raise DataError at the key that is wrong."""
    fields = body.as_fields(*_COMMON_KEYS, *_UNTYPED_KEYS, *_CONSTRAINT_KEYS)
    type_name = None
    if "type" in fields:
        fields["type"].validate_choice(VALUE_TYPES, f"there is no type {{}} among {', '.join(VALUE_TYPES)}")
        type_name = fields["type"].as_text()
    allowed_keys = VALUE_TYPES[type_name].constraint_keys if type_name else _UNTYPED_KEYS
    for key, node in fields.items():
        if key not in _COMMON_KEYS and key not in allowed_keys:
            type_names = [
                name for name, parser_class in VALUE_TYPES.items() if key in parser_class.constraint_keys
            ]
            subject = f"the type {type_name}" if type_name else "a slot without a `type`"
            raise node.make_error(
                f"{subject} takes no `{key}`; the types that do are {', '.join(type_names)}"
            )
    if "lexicon" in fields:
        fields["lexicon"].validate_choice(lexicon_names, "there is no lexicon {} under `lexicons`")
    return SlotSpec(
        fields["lexicon"].as_text() if "lexicon" in fields else None,
        _parse_value_spec(type_name, fields) if type_name else None,
        fields["open"].as_boolean() if "open" in fields else None,
        "multiple" in fields and fields["multiple"].as_boolean(),
        [prompt.as_text() for prompt in fields["prompts"].as_list()],
    )


def _parse_value_spec(type_name: str, fields: YamlFields) -> ValueSpec:
    minimum, maximum = (_parse_bound(type_name, key, fields) for key in ("min", "max"))
    # A range of times may cross midnight.
    if (
        minimum is not None
        and type_name != "time"
        and not ValueSpec(type_name, max=maximum).is_in_range(minimum)
    ):
        raise fields["min"].make_error(f"`min` is {minimum}, which is above `max`, {maximum}")
    if "prefer" in fields:
        fields["prefer"].validate_choice(("past", "future"), "`prefer` is {}, expected past or future")
    return ValueSpec(
        type_name,
        minimum,
        maximum,
        _parse_length(fields["length"]) if "length" in fields else None,
        _parse_pattern(fields["pattern"]) if "pattern" in fields else None,
        "past" if "prefer" in fields and fields["prefer"].as_text() == "past" else None,
    )


def _parse_bound(type_name: str, key: str, fields: YamlFields) -> int | float | str | None:
    if key not in fields:
        return None
    text = fields[key].as_text()
    try:
        return VALUE_TYPES[type_name].parse_bound(text)
    except ValueError as error:
        raise fields[key].make_error(f"`{key}` is {text!r}, expected {error}") from None


def _parse_length(node: YamlNode) -> tuple[int, int]:
    lengths = [item.as_value() for item in (node.as_list() if node.is_list else [node, node])]
    match lengths:
        case [bool(), _] | [_, bool()]:
            pass
        case [int(shortest), int(longest)] if 1 <= shortest <= longest <= _MAX_LENGTH:
            return shortest, longest
    raise node.make_error(
        f"`length` must be a whole number from 1 to {_MAX_LENGTH}, or a range such as [7, 11]"
    )


def _parse_pattern(node: YamlNode) -> str:
    pattern = node.as_text()
    try:
        ValueSpec("code", pattern=pattern)
    except ValueError as error:
        raise node.make_error(error) from None
    return pattern
