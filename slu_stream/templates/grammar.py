"""The node types of a parsed template, and queries on the grammar that they form.

A grammar is acyclic. Its inner nodes compare by identity, and may be shared: all uses of a rule are one node.
A terminal is text, or the caller's hashable `ReferenceT` for a `{...}` reference.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product
from typing import Any


@dataclass(eq=False)
class FixedValue:
    """A template's `[words](slot:value)`: any of `texts` stands for `value`."""

    texts: list[str]
    value: str | int | float | bool


@dataclass(frozen=True)
class SlotReference:
    """A sentence template's `{...}`. It is filled from `source`, or else as `slot` is declared."""

    slot: str
    source: str | range | int | FixedValue | None = None
    """A lexicon name, a numeric range, the index of a Home Assistant list, or a fixed value."""


@dataclass(eq=False)
class Concatenation[ReferenceT]:
    """Expands to all its children: in order, or in any order if `is_permutation`."""

    children: Sequence[GrammarNode[ReferenceT]]
    is_permutation: bool = False

    @cached_property
    def cover_size(self) -> int:
        return max(map(get_cover_size, self.children), default=1)


@dataclass(eq=False)
class Alternation[ReferenceT]:
    """Expands to one of its options."""

    options: Sequence[GrammarNode[ReferenceT]]

    @cached_property
    def cover_size(self) -> int:
        return sum(map(get_cover_size, self.options))


type GrammarNode[ReferenceT] = str | ReferenceT | Concatenation[ReferenceT] | Alternation[ReferenceT]

UNSATISFIABLE = Alternation[Any]([])
"""The node that generates no sentence."""


def get_cover_size(node: GrammarNode[Any]) -> int:
    """Return the number of sentences needed to cover every option below `node` once."""
    return node.cover_size if isinstance(node, Concatenation | Alternation) else 1


def collect_terminals[ReferenceT](node: GrammarNode[ReferenceT]) -> list[str | ReferenceT]:
    """Return the distinct texts and references below `node`, in order of first occurrence."""
    if isinstance(node, Concatenation | Alternation):
        children: Sequence[GrammarNode[ReferenceT]] = (
            node.children if isinstance(node, Concatenation) else node.options
        )
        terminals: list[str | ReferenceT] = []
        for child in children:
            terminals += collect_terminals(child)
        return list(dict.fromkeys(terminals))
    return [node]


def iter_expansions(node: GrammarNode[Any]) -> Iterator[str]:
    """Yield every text that `node` generates. It must contain no references; the count may be exponential."""
    if isinstance(node, Alternation):
        for option in node.options:
            yield from iter_expansions(option)
    elif isinstance(node, Concatenation):
        for children in permutations(node.children) if node.is_permutation else [node.children]:
            yield from map("".join, product(*map(iter_expansions, children)))
    else:
        assert isinstance(node, str)
        yield node
