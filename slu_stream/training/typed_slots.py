"""Learns where the examples put each typed slot: the words beside it, and the slot that it forms a range
with.
"""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping

from slu_stream.frames.resolver import ValueResolver
from slu_stream.frames.typed_slots import TypedSlot
from slu_stream.training.labelling import LabelledTurn
from slu_stream.values.ranges import RANGE_PARSERS, RangeSplitter
from slu_stream.values.spec import ValueSpec
from slu_stream.values.words import find_words


def learn_typed_slots(
    turns: list[LabelledTurn], specs: Mapping[str, ValueSpec], resolver: ValueResolver
) -> dict[str, TypedSlot]:
    preceding: dict[str, set[str]] = defaultdict(set)
    following: dict[str, set[str]] = defaultdict(set)
    range_counts: Counter[tuple[str, str]] = Counter()
    splitter = RangeSplitter(resolver.locale.grammar.ranges)
    for turn in turns if resolver.parsers else ():
        text = turn.sentence.text
        spans = sorted((*turn.sentence.get_offsets(m.run), m.name) for m in turn.mentions if m.run)
        edges = [(0, 0, ""), *spans, (len(text), len(text), "")]
        for (_, gap_start, left), (gap_end, _, right) in itertools.pairwise(edges):
            if left in resolver.parsers or right in resolver.parsers:
                gap = text[gap_start:gap_end]
                words = [word.text for word in find_words(gap)]
                following[left].update(words[:1])
                preceding[right].update(words[-1:])
                if _can_form_range(left, right, resolver) and splitter.is_connector(gap):
                    range_counts[left, right] += 1
    range_ends = dict(pair for pair, _ in reversed(range_counts.most_common()))
    return {
        name: TypedSlot(spec, sorted(preceding[name]), sorted(following[name]), range_ends.get(name))
        for name, spec in specs.items()
    }


def _can_form_range(start_slot: str, end_slot: str, resolver: ValueResolver) -> bool:
    types = [parser.spec.type for name in {start_slot, end_slot} if (parser := resolver.parsers.get(name))]
    return len(types) == 2 and types[0] == types[1] and types[0] in RANGE_PARSERS
