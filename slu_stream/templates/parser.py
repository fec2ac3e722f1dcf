"""Parsing of templates in hassil's syntax into a grammar."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from hassil import expression as syntax
from hassil.parse_expression import parse_sentence
from hassil.parser import ParseError

from slu_stream.templates.grammar import UNSATISFIABLE, Alternation, Concatenation, GrammarNode

_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_BRACKET_OR_ESCAPE = re.compile(r"\\.|[][(){}<>]")
# Home Assistant's shared rules are parsed again for each block.
_parse_sentence_cached = lru_cache(1024)(parse_sentence)


class TemplateError(ValueError):
    """A template is malformed. The message has no location: the caller adds the file and line."""


@dataclass(frozen=True)
class TemplateParser[ReferenceT]:
    """Builds grammars from templates.

    Either callback may return the unsatisfiable node, and each option that requires it is then pruned.
    """

    resolve_rule: Callable[[str], GrammarNode[ReferenceT]]
    """Returns the grammar of `<name>`."""
    resolve_reference: Callable[[syntax.ListReference], GrammarNode[ReferenceT]]
    """Returns the node for a `{...}` reference."""
    split_text: Callable[[str], list[str]] | None = None
    """Splits literal text into terminals. By default it is kept as written, with its whitespace."""
    nest_groups: bool = False
    """Make the template and each of its groups an alternation, even of one option, and parse `[a|b]` as
    `[(a|b)]`. Uniform sampling then omits an optional group half of the time, whatever its option count."""

    def parse_template(self, text: str) -> GrammarNode[ReferenceT]:
        """Return the grammar of `text`, or raise TemplateError."""
        validate_brackets(text)
        try:
            # hassil strips one redundant pair of brackets, which must not be the template's own.
            sentence = _parse_sentence_cached(f"({text})" if self.nest_groups else text)
            return self._convert_expression(sentence.expression)
        except ParseError, AssertionError:  # hassil asserts on some malformed input
            raise TemplateError("a group is empty, or mixes `|` and `;` without brackets") from None
        except RecursionError:
            raise TemplateError("the template is nested too deeply") from None

    def _convert_expression(self, expression: syntax.Expression) -> GrammarNode[ReferenceT]:
        if isinstance(expression, syntax.RuleReference):
            return self.resolve_rule(expression.rule_name.strip())
        if isinstance(expression, syntax.ListReference):
            return self.resolve_reference(expression)
        if not isinstance(expression, syntax.Alternative):
            concatenation = self._convert_option(expression)
            return _build_alternation([concatenation]) if self.nest_groups else concatenation
        options = [self._convert_option(item) for item in expression.items]
        if self.nest_groups and expression.is_optional:
            options = [
                _build_alternation(options[:-1]),
                Concatenation([]),
            ]  # hassil puts the empty option last
        return _build_alternation(options)

    def _convert_option(self, expression: syntax.Expression) -> GrammarNode[ReferenceT]:
        """Convert a sequence, a permutation, or the empty text that ends an optional group."""
        if isinstance(expression, syntax.TextChunk):
            return expression.original_text
        assert isinstance(expression, syntax.Group)
        children: list[GrammarNode[ReferenceT]] = []
        for item in expression.items:
            if isinstance(item, syntax.TextChunk):
                children += self.split_text(item.original_text) if self.split_text else [item.original_text]
            else:
                children.append(self._convert_expression(item))
        if UNSATISFIABLE in children:
            return UNSATISFIABLE
        return Concatenation(children, is_permutation=isinstance(expression, syntax.Permutation))


def _build_alternation[ReferenceT](options: list[GrammarNode[ReferenceT]]) -> GrammarNode[ReferenceT]:
    satisfiable = [option for option in options if option is not UNSATISFIABLE]
    return Alternation(satisfiable) if satisfiable else UNSATISFIABLE


def validate_brackets(text: str) -> None:
    """Raise TemplateError at the first unbalanced bracket. hassil's errors name only its internal chunks."""
    open_brackets: list[re.Match[str]] = []
    for bracket in _BRACKET_OR_ESCAPE.finditer(text):
        if bracket[0] in _CLOSING_BRACKETS:
            open_brackets.append(bracket)
        elif bracket[0] in _CLOSING_BRACKETS.values():
            if not open_brackets:
                raise TemplateError(f"the `{bracket[0]}` at character {bracket.start() + 1} closes nothing")
            if _CLOSING_BRACKETS[open_brackets[-1][0]] != bracket[0]:
                break
            open_brackets.pop()
    if open_brackets:
        unclosed = open_brackets[-1]
        raise TemplateError(f"the `{unclosed[0]}` at character {unclosed.start() + 1} is never closed")
