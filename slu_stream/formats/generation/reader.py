"""Parsing of templates and expansion rules from YAML nodes, with the file and line in every error."""

import re
from collections.abc import Callable, Collection, Mapping
from itertools import islice

from hassil import expression as syntax

from slu_stream.formats.markup import parse_value
from slu_stream.formats.yaml_nodes import YamlNode
from slu_stream.templates.grammar import (
    FixedValue,
    GrammarNode,
    SlotReference,
    collect_terminals,
    iter_expansions,
)
from slu_stream.templates.parser import TemplateError, TemplateParser, validate_brackets
from slu_stream.values.placeholders import FULL_RANGE

_MARKUP_LABEL = re.compile(r"\]\((\w+)(?::[^()]*)?\)")
_FIXED_VALUE = re.compile(
    r"\[(?P<words>(?:[^][]|\[[^][]*])*)]\((?P<slot>[^\W\d]\w*):\s*(?P<value>[^()|]*[^()|\s])\s*\)"
)
_MAX_FIXED_VALUE_TEXTS = 500


class TemplateReader:
    """Parses templates that share `rules`, which error messages locate under the YAML key `section`.

    `resolve_reference` converts each `{...}`. `resolve_fixed_value`, if given, converts each
    `[words](slot:value)`. Other markup that names one of `slot_names` is rejected.
    """

    def __init__(
        self,
        rules: Mapping[str, YamlNode],
        section: str,
        resolve_reference: Callable[[syntax.ListReference, YamlNode], GrammarNode[SlotReference]],
        slot_names: Collection[str] = (),
        resolve_fixed_value: Callable[[SlotReference, YamlNode], SlotReference] | None = None,
    ) -> None:
        self._resolve_fixed_value = resolve_fixed_value
        self._rule_nodes = rules
        self._section = section
        self._resolve_reference = resolve_reference
        self._slot_names = slot_names
        self._rule_grammars: dict[str, GrammarNode[SlotReference]] = {}
        self._rule_stack: list[str] = []

    def read_template(self, template: YamlNode) -> GrammarNode[SlotReference]:
        """Return the grammar of `template`, or raise DataError."""
        text = template.as_text()
        fixed_values: dict[str, GrammarNode[SlotReference]] = {}
        parser = TemplateParser[SlotReference](
            lambda name: fixed_values.get(name) or self.resolve_rule(name, template),
            lambda reference: self._resolve_reference(reference, template),
        )

        def replace_with_rule(markup: re.Match[str]) -> str:
            assert self._resolve_fixed_value
            name = f"fixed value {len(fixed_values)}"
            fixed_value = _read_fixed_value(parser.parse_template(f"({markup['words']})"), markup["value"])
            fixed_values[name] = self._resolve_fixed_value(
                SlotReference(markup["slot"], fixed_value), template
            )
            return f"<{name}>"

        try:
            validate_brackets(text)  # reported ahead of markup
            if self._resolve_fixed_value:
                text = _FIXED_VALUE.sub(replace_with_rule, text)
            for label in _MARKUP_LABEL.findall(text):
                if label in self._slot_names:  # it would parse as an optional group and a word
                    raise template.make_error(
                        f"a template writes a slot as {{{label}}}; markup there needs a value, as in "
                        f"[words]({label}:value)"
                    )
            return parser.parse_template(text)
        except TemplateError as error:
            raise template.make_error(error) from None

    def resolve_rule(self, name: str, referrer: YamlNode) -> GrammarNode[SlotReference]:
        """Return the cached grammar of the rule `name`. An unknown or recursive rule is reported at
        `referrer`.
        """
        referrer.validate_name(name, self._rule_nodes, f"there is no rule {{}} under {self._section}")
        if name in self._rule_stack:
            raise referrer.make_error(
                f"the rule <{name}> contains itself: {' > '.join([*self._rule_stack, name])}"
            )
        if name not in self._rule_grammars:
            self._rule_stack.append(name)
            self._rule_grammars[name] = self.read_template(self._rule_nodes[name])
            self._rule_stack.pop()
        return self._rule_grammars[name]


def _read_fixed_value(words: GrammarNode[SlotReference], value: str) -> FixedValue:
    if not all(isinstance(terminal, str) for terminal in collect_terminals(words)):
        raise TemplateError(f"the words of the fixed value {value!r} cannot have a slot")
    expansions = list(islice(iter_expansions(words), _MAX_FIXED_VALUE_TEXTS + 1))
    texts = [text for expansion in expansions if (text := " ".join(expansion.split()))]
    if not texts or len(expansions) > _MAX_FIXED_VALUE_TEXTS:
        raise TemplateError(f"the fixed value {value!r} needs 1 to {_MAX_FIXED_VALUE_TEXTS} ways to say it")
    return FixedValue(texts, parse_value(value))


def parse_inline_range(reference: syntax.ListReference, template: YamlNode) -> range | None:
    """Return the range of a reference such as `{1..10:slot}`, or None if it names a list."""
    bounds = reference.get_inline_range()
    if bounds is None:
        return None
    first, last, step = bounds
    if first > last or not step:
        raise template.make_error(f"the range {reference.list_name.strip()} holds no numbers")
    if max(-first, last) > FULL_RANGE[1]:
        raise template.make_error(
            f"the range {reference.list_name.strip()} has a bound that is too large: above {FULL_RANGE[1]:,}"
        )
    return range(first, last + 1, step)
