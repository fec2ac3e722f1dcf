"""Parsing of value patterns: templates in hassil's syntax, with numeric references and two markers.

a | b       alternatives       {hour}       a number, read by the type's placeholder of that name
(a)  [a]    group, optional    {hour=12}    adds 12 to the field `hour`, and consumes no token
<name>      a rule             a+b          sampled without a space, and with its numbers in digits
~           this alternative is matched, but never sampled

Unlike in a sentence template, whitespace is not significant: `light[s]` is two words.
"""

import functools
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from slu_stream.templates.grammar import Concatenation, GrammarNode
from slu_stream.values.placeholders import NumericPlaceholder, normalise_number

if TYPE_CHECKING:
    from hassil.expression import ListReference

JOIN_MARKER, UNSAMPLED_MARKER = "+", "~"

_MARKER_OR_WORD = re.compile(r"[+~]|[^\s+~]+")


class FieldAssignment(NamedTuple):
    """A number to add to a named field."""

    field: str
    number: float


Pattern = GrammarNode[NumericPlaceholder | FieldAssignment]
"""A parsed pattern. Each text leaf is one word or one marker."""


def build_pattern_parser(
    rules: Mapping[str, str], placeholders: Mapping[str, NumericPlaceholder]
) -> Callable[[str], Pattern]:
    """Return a memoised function that parses a pattern which may refer to `rules` and `placeholders`."""
    from slu_stream.templates.parser import TemplateParser  # only typed slots need hassil

    def resolve_reference(reference: ListReference) -> NumericPlaceholder | FieldAssignment:
        name, _, number = reference.list_name.partition("=")
        return FieldAssignment(name, normalise_number(float(number))) if number else placeholders[name]

    @functools.cache
    def parse_pattern(pattern: str) -> Pattern:
        return parser.parse_template(pattern) if pattern else Concatenation([])

    parser = TemplateParser[NumericPlaceholder | FieldAssignment](
        resolve_rule=lambda name: parse_pattern(rules[name]),
        resolve_reference=resolve_reference,
        split_text=_MARKER_OR_WORD.findall,
        nest_groups=True,
    )
    return parse_pattern


def sum_assignments(assignments: tuple[FieldAssignment, ...]) -> dict[str, float]:
    """Return the sum of the numbers assigned to each field."""
    fields: dict[str, float] = {}
    for field, number in assignments:
        fields[field] = fields.get(field, 0) + number
    return fields
