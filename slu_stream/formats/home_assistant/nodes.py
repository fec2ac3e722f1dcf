"""Access to YAML nodes with Home Assistant's semantics: repeated keys, unknown keys and typed scalars."""

import re
from collections.abc import Collection

from slu_protocol import Value
from slu_stream.formats.format import UnusedInput
from slu_stream.formats.yaml_nodes import YamlFields, YamlNode

_DECIMAL = re.compile(r"-?\d{1,15}\.\d+")


def read_mapping(node: YamlNode, unused: UnusedInput) -> dict[str, YamlNode]:
    """Return the values of a mapping by key. A repeated key keeps its last value, and is reported in
    `unused`.
    """
    mapping: dict[str, YamlNode] = {}
    for key, value in node.as_pairs(allow_duplicates=True):
        if key.as_text() in mapping:
            unused.add_part(f"the earlier of two keys {key.as_text()!r}", key.path)
        mapping[key.as_text()] = value
    return mapping


def read_fields(
    node: YamlNode, unused: UnusedInput, supported_keys: Collection[str], ignored_keys: Collection[str] = ()
) -> YamlFields:
    """Return the values of `supported_keys`.

    Other keys, except `ignored_keys`, are reported in `unused` and not rejected: the format keeps gaining
    keys.
    """
    selected = YamlFields(node.path)
    for key, value in read_mapping(node, unused).items():
        if key in supported_keys:
            selected[key] = value
        elif key not in ignored_keys:
            unused.add_part(f"`{key}`", node.path)
    return selected


def read_scalar(node: YamlNode) -> Value:
    """Return a scalar's value: a boolean or a number if it is an unquoted one, and otherwise text."""
    text = node.as_text()
    return float(text) if node.is_unquoted and _DECIMAL.fullmatch(text) else node.as_value()


def read_scalars(node: YamlNode) -> list[Value]:
    """Return the values of a scalar or of a list of scalars; null has none."""
    if node.is_empty_scalar or (node.is_unquoted and node.as_text() in ("null", "~")):
        return []
    return [read_scalar(item) for item in node.as_list()] if node.is_list else [read_scalar(node)]
