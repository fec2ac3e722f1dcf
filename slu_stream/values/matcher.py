"""Matching of value patterns with a finite-state transducer from tokens to field assignments.

A word costs one dictionary lookup per active path, however many patterns there are. The transducer is acyclic
and has no epsilon transitions. Every parse is returned, in no defined order.
"""

from collections.abc import Iterator

from slu_stream.templates.grammar import Concatenation
from slu_stream.values.numerals import NumberMatch, NumeralParser
from slu_stream.values.patterns import JOIN_MARKER, UNSAMPLED_MARKER, FieldAssignment, Pattern
from slu_stream.values.placeholders import NumericPlaceholder
from slu_stream.values.tokens import SEPARATORS, tokenise_value_text

Assignments = tuple[FieldAssignment, ...]
Transitions = list[tuple[Assignments, "State"]]


class State:
    """A transducer state. Each transition holds the assignments that it outputs, and its target state."""

    def __init__(self) -> None:
        self.word_transitions: dict[str, Transitions] = {}
        self.number_transitions: dict[NumericPlaceholder, Transitions] = {}
        self.final_assignments: list[Assignments] = []
        """The output of each parse that may end here; empty unless the state is final."""

    def merge_transitions(self, other: State, prefix: Assignments = ()) -> None:
        """Add the transitions and final outputs of `other`, each preceded by the assignments `prefix`."""
        for word, transitions in other.word_transitions.items():
            self.word_transitions.setdefault(word, []).extend(
                (prefix + assignments, state) for assignments, state in transitions
            )
        for placeholder, transitions in other.number_transitions.items():
            self.number_transitions.setdefault(placeholder, []).extend(
                (prefix + assignments, state) for assignments, state in transitions
            )
        self.final_assignments += [prefix + assignments for assignments in other.final_assignments]


def compile_pattern(pattern: Pattern) -> State:
    """Compile `pattern` and return its start state."""
    final_state = State()
    final_state.final_assignments.append(())
    return _determinise_states(frozenset([_compile_node(pattern, final_state)]), {})


def _determinise_states(states: frozenset[State], cache: dict[frozenset[State], State]) -> State:
    """Merge `states` by subset construction, joining transitions whose input and output are both equal."""
    if states in cache:
        return cache[states]
    state = cache[states] = State()
    for source_state in states:
        state.merge_transitions(source_state)
    state.final_assignments = list(set(state.final_assignments))
    for transitions in [*state.word_transitions.values(), *state.number_transitions.values()]:
        targets: dict[Assignments, set[State]] = {}
        for assignments, next_state in transitions:
            targets.setdefault(assignments, set()).add(next_state)
        transitions[:] = [
            (assignments, _determinise_states(frozenset(target_states), cache))
            for assignments, target_states in targets.items()
        ]
    return state


def _compile_node(node: Pattern, next_state: State) -> State:
    """Return a state that matches `node` and continues at `next_state`."""
    if isinstance(node, str):
        return _compile_text(node, next_state)
    if isinstance(node, Concatenation):
        assert not node.is_permutation, "value patterns do not support permutations (`;`)"
        for child in reversed(node.children):
            next_state = _compile_node(child, next_state)
        return next_state
    state = State()
    if isinstance(node, FieldAssignment):
        state.merge_transitions(next_state, (node,))
    elif isinstance(node, NumericPlaceholder):
        state.number_transitions[node] = [((), next_state)]
    else:
        for option in node.options:
            state.merge_transitions(_compile_node(option, next_state))
    return state


def _compile_text(text: str, state: State) -> State:
    """Return a state that matches the tokens of `text` and continues at `state`. Markers consume no token."""
    if text in (JOIN_MARKER, UNSAMPLED_MARKER):
        return state
    for word in reversed([text] if text in SEPARATORS else tokenise_value_text(text)):
        next_state, state = state, State()
        state.word_transitions[word] = [((), next_state)]
    return state


def iter_parses(
    start_state: State, tokens: list[str], numeral_parser: NumeralParser
) -> Iterator[Assignments]:
    """Yield the assignments of each path from `start_state` that consumes all `tokens`."""
    number_cache: dict[tuple[str, int], list[NumberMatch]] = {}
    paths: list[tuple[State, int, Assignments]] = [(start_state, 0, ())]
    while paths:
        state, token_index, prefix = paths.pop()
        if token_index == len(tokens):
            for assignments in state.final_assignments:
                yield prefix + assignments
            continue
        for assignments, next_state in state.word_transitions.get(tokens[token_index], ()):
            paths.append((next_state, token_index + 1, prefix + assignments))
        if not numeral_parser.can_start_number(tokens[token_index]):
            continue
        for placeholder, transitions in state.number_transitions.items():
            if (number_matches := number_cache.get((placeholder.form, token_index))) is None:
                number_matches = number_cache[placeholder.form, token_index] = numeral_parser.parse_numbers(
                    placeholder.form, tokens, token_index
                )
            for number, end in number_matches:
                if placeholder.accepts_number(number, tokens[token_index]):
                    extended_prefix = (*prefix, FieldAssignment(placeholder.field, number))
                    for assignments, next_state in transitions:
                        paths.append((next_state, end, extended_prefix + assignments))
