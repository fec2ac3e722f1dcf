"""Read YAML as a node tree, so that scalars are not implicitly typed and every error has a line number."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches
from pathlib import Path

import yaml

from slu_protocol import Value
from slu_stream.errors import DataError
from slu_stream.formats.files import make_line_error, read_lines
from slu_stream.formats.markup import parse_value

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_QUOTE_HINT = "put quotes around text that starts with `[` or `{`, or holds `: `"


class YamlNode:
    """A node of a YAML file. An accessor raises DataError if the node is not of the kind that it expects."""

    def __init__(self, node: yaml.Node, path: Path) -> None:
        self._node = node
        self.path = path

    @property
    def is_mapping(self) -> bool:
        return isinstance(self._node, yaml.MappingNode)

    @property
    def is_list(self) -> bool:
        return isinstance(self._node, yaml.SequenceNode)

    @property
    def is_empty_scalar(self) -> bool:
        """Whether the node is an empty scalar, as after a key with no value."""
        return bool(self._node.value == "")

    @property
    def is_empty(self) -> bool:
        """Whether the node is an empty scalar, list or mapping."""
        return not self._node.value

    @property
    def is_unquoted(self) -> bool:
        """Whether the node is a plain scalar: neither quoted nor a block."""
        return isinstance(self._node, yaml.ScalarNode) and not self._node.style

    @property
    def line_number(self) -> int:
        return int(self._node.start_mark.line) + 1

    def make_error(self, cause: object) -> DataError:
        """Return a DataError for `cause` at this node's file and line."""
        return make_line_error(self.path, self.line_number, cause)

    def as_text(self) -> str:
        """Return the scalar's stripped text, which must not be empty."""
        if not isinstance(self._node, yaml.ScalarNode):
            raise self.make_error(f"expected text, found {self._describe_kind()}; {_QUOTE_HINT}")
        text: str = self._node.value.strip()
        if not text:
            raise self.make_error("expected text, found nothing")
        return text

    def iter_lines(self) -> Iterator[tuple[int, str]]:
        """Yield the line number and stripped text of each non-empty line of a literal (`|`) block."""
        if self.is_empty_scalar:
            return
        text, style = self.as_text(), getattr(self._node, "style", None)
        if style != "|" and " - " in text:
            raise self.make_error("these lines run together; put `|` after the key")
        for line_number, line in enumerate(self._node.value.split("\n"), self.line_number + (style == "|")):
            if line.strip():
                yield line_number, line.strip()

    def as_value(self) -> Value:
        """Return an unquoted boolean or number with its JSON type, and otherwise the text."""
        return parse_value(self.as_text()) if self.is_unquoted else self.as_text()

    def as_boolean(self) -> bool:
        value = self.as_value()
        if not isinstance(value, bool):
            raise self.make_error(f"expected true or false, found {value!r}")
        return value

    def as_list(self) -> list[YamlNode]:
        """Return the items of a list. An empty scalar is an empty list."""
        if not (self.is_list or self.is_empty_scalar):
            raise self.make_error(f"expected a list, found {self._describe_kind()}")
        return [YamlNode(item, self.path) for item in self._node.value]

    def has_key(self, key: str) -> bool:
        return self.is_mapping and any(name.value == key for name, _ in self._node.value)

    def as_pairs(self, allow_duplicates: bool = False) -> list[tuple[YamlNode, YamlNode]]:
        """Return the (key, value) nodes of a mapping with user-defined keys. An empty scalar has none."""
        if not (self.is_mapping or self.is_empty_scalar):
            raise self.make_error(f"expected `key: value` pairs, found {self._describe_kind()}")
        pairs = [(YamlNode(key, self.path), YamlNode(value, self.path)) for key, value in self._node.value]
        seen_keys = set()
        for key, _ in pairs:
            if key.as_text() in seen_keys and not allow_duplicates:
                raise key.make_error(f"duplicate key {key.as_text()!r}")
            if key.as_text() == "<<":
                raise key.make_error(
                    "merge keys (`<<`) are not read; write the keys out, or use a plain alias"
                )
            seen_keys.add(key.as_text())
        return pairs

    def as_fields(self, *allowed_keys: str, required: Collection[str] = ()) -> YamlFields:
        """Return the values of a mapping whose keys are among `allowed_keys` and include `required`."""
        fields = YamlFields(self.path)
        for key, value in self.as_pairs():
            if key.as_text() not in allowed_keys:
                raise key.make_error(
                    f"unknown key {key.as_text()!r}; the keys here are {', '.join(allowed_keys)}"
                )
            fields[key.as_text()] = value
        for name in required:
            if name not in fields:
                raise self.make_error(f"the key {name!r} is missing")
        return fields

    def validate_choice(self, names: Collection[str], message_template: str) -> None:
        """Raise DataError unless the text is in `names`. `message_template` has a `{}` for the text."""
        self.validate_name(self.as_text(), names, message_template)

    def validate_name(self, name: str, names: Collection[str], message_template: str) -> None:
        """Raise DataError at this node unless `name` is in `names`, suggesting the closest match."""
        if name not in names:
            close_matches = get_close_matches(name, sorted(names), n=1)
            hint = f"; did you mean {close_matches[0]!r}?" if close_matches else ""
            raise self.make_error(message_template.format(repr(name)) + hint)

    def _describe_kind(self) -> str:
        return "a list" if self.is_list else "`key: value` pairs" if self.is_mapping else "text"


class YamlFields(dict[str, YamlNode]):
    """A mapping's value nodes by key. A missing key gives an empty scalar, valid as a list or a mapping."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __missing__(self, key: str) -> YamlNode:
        return YamlNode(yaml.ScalarNode("", ""), self._path)


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def read_top_level_keys(path: Path) -> dict[str, YamlNode]:
    """Return the top-level nodes by key, for format detection. Empty unless `path` is a YAML mapping."""
    root = _compose_yaml(path) if is_yaml(path) else None
    if not isinstance(root, yaml.MappingNode):
        return {}
    return {str(key.value): YamlNode(value, path) for key, value in root.value}


def read_yaml(path: Path) -> YamlNode:
    """Return the root node. An empty, unreadable or malformed file is a DataError."""
    root = _compose_yaml(path)
    if root is None:
        raise DataError(f"{path} is empty")
    return YamlNode(root, path)


def _compose_yaml(path: Path) -> yaml.Node | None:
    """Return PyYAML's root node for `path`, or None if the file has no document."""
    text = "".join(f"{line}\n" for _, line in read_lines(path))
    try:
        root: yaml.Node | None = yaml.compose(text, _LOADER)
    except yaml.MarkedYAMLError as error:
        raise _make_syntax_error(error, path, text) from None
    except yaml.reader.ReaderError as error:
        line_number = text.count("\n", 0, text.find(chr(error.character))) + 1
        raise make_line_error(
            path, line_number, f"YAML does not allow the character U+{error.character:04X}"
        ) from None
    return root


def _make_syntax_error(error: yaml.MarkedYAMLError, path: Path, text: str) -> DataError:
    """Convert a PyYAML error to a DataError, with a hint if the line shows a common mistake."""
    lines = text.split("\n")[:-1]
    line_index = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    cause = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        cause += f" ({error.context}, from line {error.context_mark.line + 1})"
    if "\t" in lines[line_index]:
        cause += "; indent with spaces, not tabs"
    elif "\xa0" in lines[line_index] + lines[line_index - 1]:
        cause += "; there is a no-break space nearby, where YAML needs a plain one"
    elif "](" in lines[line_index] or "]{" in lines[line_index]:
        cause += "; put quotes around an example with markup"
    elif lines[line_index].lstrip().startswith(("- [", "- {")) or "templates: [" in lines[line_index]:
        cause += "; put quotes around a template"
    return make_line_error(path, line_index + 1, cause)
