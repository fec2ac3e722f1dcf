"""The lists that a `{list}` may refer to: values with their contexts, a numeric range, or a wildcard."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from hassil.util import is_template

from slu_protocol import Value
from slu_stream.formats.format import UnusedInput
from slu_stream.formats.home_assistant.nodes import read_fields, read_scalar, read_scalars
from slu_stream.formats.home_assistant.project import Block, ContextValues, Project
from slu_stream.formats.yaml_nodes import YamlFields, YamlNode
from slu_stream.lexicon.entries import Entry
from slu_stream.templates.grammar import GrammarNode, SlotReference, iter_expansions

_MAX_SURFACE_FORMS = 500
"""The limit on the expansions of a list value whose `in` is a template."""
_FRACTION_DENOMINATORS = {"halves": 2, "tenths": 10}
_RANGE_KEYS = ("from", "to", "step", "fractions", "multiplier")


@dataclass(eq=False)
class ValueList:
    """An enumerated list. It compares by identity."""

    entries: list[Entry] = field(default_factory=list)
    contexts: list[ContextValues] = field(default_factory=list)
    """The context of each entry, parallel to `entries`."""
    is_open_ended: bool = False
    """Whether its entries differ by home, so that a dialogue's context may add more."""

    def find_allowed_indices(self, block: Block) -> tuple[int, ...]:
        """Return the indices of the entries that `block` allows, ignoring keys that no entry has."""
        context_keys = {key for context in self.contexts for key in context}
        requires = {key: values for key, values in block.required_context.items() if key in context_keys}
        return tuple(
            index
            for index, context in enumerate(self.contexts)
            if all(
                _has_context_value(context, key, values or context.get(key, []))
                for key, values in requires.items()
            )
            and not any(
                _has_context_value(context, key, values) for key, values in block.excluded_context.items()
            )
        )


@dataclass(frozen=True)
class RangeList:
    """A range of integers, each plus any fraction `k / denominator`. `multiplier` scales the values."""

    integers: range
    denominator: int = 1
    multiplier: float = 1


@dataclass(frozen=True)
class WildcardList:
    """A list that matches any text."""


SlotList = ValueList | RangeList | WildcardList


def read_list(
    bodies: list[YamlNode],
    project: Project,
    read_template: Callable[[YamlNode], GrammarNode[SlotReference]],
    unused: UnusedInput,
) -> SlotList:
    """Build a list from its definition in each file, `bodies`. The last sets its kind; values accumulate."""
    definitions = [read_fields(body, unused, ("values", "range", "wildcard")) for body in bodies]
    if "range" in definitions[-1]:
        return _read_range(definitions[-1]["range"], unused)
    if read_scalars(definitions[-1]["wildcard"]) == [True]:
        return WildcardList()
    if "values" not in definitions[-1]:
        raise bodies[-1].make_error("a list needs `values`, `range` or `wildcard: true`")
    values = ValueList()
    for item in (item for definition in definitions for item in definition["values"].as_list()):
        item_fields = (
            read_fields(item, unused, ("in", "out", "context"), ["metadata"]) if item.is_mapping else None
        )
        if item_fields is not None and "in" not in item_fields:
            raise item.make_error("the key 'in' is missing")
        for entry in _read_entries(item, item_fields, read_template, unused):
            values.entries.append(entry)
            values.contexts.append(project.read_context(item_fields["context"]) if item_fields else {})
    return values


def _read_entries(
    item: YamlNode,
    item_fields: YamlFields | None,
    read_template: Callable[[YamlNode], GrammarNode[SlotReference]],
    unused: UnusedInput,
) -> Iterator[Entry]:
    """Yield the entries of one list item. Without `out`, each surface form is an entry and its own value."""
    input_node = item_fields["in"] if item_fields else item
    surface_forms = [] if input_node.is_empty_scalar else _expand_surface_forms(input_node, read_template)
    if item_fields and (item_fields["out"].is_list or item_fields["out"].is_mapping):
        unused.add_part("values whose `out` is not one value", item.path)
    elif item_fields and read_scalars(item_fields["out"]):
        yield from [Entry(read_scalar(item_fields["out"]), surface_forms)] if surface_forms else []
    else:
        yield from (Entry(text, [text]) for text in surface_forms)


def _expand_surface_forms(
    input_node: YamlNode, read_template: Callable[[YamlNode], GrammarNode[SlotReference]]
) -> list[str]:
    if not is_template(input_node.as_text()):
        return [input_node.as_text()]
    surface_forms = (
        " ".join(text.split())
        for text in islice(iter_expansions(read_template(input_node)), _MAX_SURFACE_FORMS)
    )
    return list(dict.fromkeys(filter(None, surface_forms)))


def _read_range(body: YamlNode, unused: UnusedInput) -> RangeList:
    bounds = read_fields(body, unused, _RANGE_KEYS, ("type", "digits", "words", "words_language"))
    if not bounds.keys() >= {"from", "to"}:
        raise body.make_error("a range needs `from` and `to`")
    first, last, step = (int(_read_range_field(bounds, key)) for key in ("from", "to", "step"))
    if first > last or step < 1:
        raise body.make_error(
            f"the range holds no numbers: `from` is {first}, `to` is {last}, `step` is {step}"
        )
    denominator = 1
    if "fractions" in bounds:
        bounds["fractions"].validate_choice(_FRACTION_DENOMINATORS, "`fractions` is halves or tenths, not {}")
        denominator = _FRACTION_DENOMINATORS[bounds["fractions"].as_text()]
    return RangeList(range(first, last + 1, step), denominator, _read_range_field(bounds, "multiplier"))


def _read_range_field(bounds: YamlFields, key: str) -> float:
    """Return the number under `key`, or 1 if the key is absent."""
    if key not in bounds:
        return 1
    try:
        number = float(bounds[key].as_text())
    except ValueError:
        number = float("nan")
    if not abs(number) < 1e15:
        raise bounds[key].make_error(f"`{key}` must be a number, not {bounds[key].as_text()!r}")
    return number


def _has_context_value(context: ContextValues, key: str, candidates: list[Value]) -> bool:
    return any(value in candidates for value in context.get(key, ()))
