"""Random sampling from a grammar, without enumerating its sentences.

The walk is depth first and left to right. Seeded samples, and so trained models, depend on that order and on
the shape of the grammar: even a choice among one option consumes random bits.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from random import Random

from slu_stream.templates.grammar import Alternation, Concatenation, GrammarNode


def sample_without_replacement[ItemT](items: Sequence[ItemT], rng: Random) -> Iterator[ItemT]:
    """Yield `items` endlessly, reshuffled after each full pass."""
    while True:
        yield from rng.sample(items, len(items))


class OptionPolicy[ReferenceT](ABC):
    """Decides which option the walk follows at each alternation. `rng` also orders permutations."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng

    @abstractmethod
    def choose_option(self, alternation: Alternation[ReferenceT]) -> GrammarNode[ReferenceT]:
        """Return the node to expand for `alternation`."""

    def mark_covered(self, alternation: Alternation[ReferenceT], option: GrammarNode[ReferenceT]) -> bool:
        """Record that all options below `option` have been sampled; return whether `alternation`'s have."""
        return True


class UniformPolicy[ReferenceT](OptionPolicy[ReferenceT]):
    """Chooses uniformly among the options that pass `is_eligible`. With none, the expansion is empty."""

    def __init__(self, rng: Random, is_eligible: Callable[[GrammarNode[ReferenceT]], bool]) -> None:
        super().__init__(rng)
        self._is_eligible = is_eligible

    def choose_option(self, alternation: Alternation[ReferenceT]) -> GrammarNode[ReferenceT]:
        options = list(filter(self._is_eligible, alternation.options))
        return self.rng.choice(options) if options else Concatenation([])


class CoveragePolicy[ReferenceT](OptionPolicy[ReferenceT]):
    """Chooses among the options not yet covered, and then among all of them, without replacement."""

    def __init__(self, rng: Random) -> None:
        super().__init__(rng)
        self._uncovered: dict[Alternation[ReferenceT], list[GrammarNode[ReferenceT]]] = {}
        self._shuffled: dict[Alternation[ReferenceT], Iterator[GrammarNode[ReferenceT]]] = {}

    def choose_option(self, alternation: Alternation[ReferenceT]) -> GrammarNode[ReferenceT]:
        if alternation not in self._uncovered:
            self._uncovered[alternation] = list(alternation.options)
            self._shuffled[alternation] = sample_without_replacement(alternation.options, self.rng)
        uncovered = self._uncovered[alternation]
        return self.rng.choice(uncovered) if uncovered else next(self._shuffled[alternation])

    def mark_covered(self, alternation: Alternation[ReferenceT], option: GrammarNode[ReferenceT]) -> bool:
        if uncovered := self._uncovered[alternation]:
            uncovered.remove(option)
        return not uncovered


def sample_terminals[ReferenceT](
    grammar: GrammarNode[ReferenceT], policy: OptionPolicy[ReferenceT]
) -> list[str | ReferenceT]:
    """Return the texts and references of one random sentence of `grammar`, in order."""
    terminals: list[str | ReferenceT] = []
    _expand_node(grammar, policy, terminals)
    return terminals


def _expand_node[ReferenceT](
    node: GrammarNode[ReferenceT], policy: OptionPolicy[ReferenceT], terminals: list[str | ReferenceT]
) -> bool:
    """Append one expansion of `node` to `terminals`; return whether all its options are now covered."""
    if isinstance(node, Alternation):
        option: GrammarNode[ReferenceT] = policy.choose_option(node)
        return _expand_node(option, policy, terminals) and policy.mark_covered(node, option)
    if isinstance(node, Concatenation):
        is_covered = True
        children: Sequence[GrammarNode[ReferenceT]] = node.children
        for child in policy.rng.sample(children, len(children)) if node.is_permutation else children:
            is_covered &= _expand_node(child, policy, terminals)
        return is_covered
    terminals.append(node)
    return True
