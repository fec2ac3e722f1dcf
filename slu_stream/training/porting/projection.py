"""Annotation projection: transfer of an example's slots and segments to its translation, through the word
alignment.

Slots are projected twice. The first pass uses only the alignment and the boundary costs; the second adds a
prior that is estimated from the first.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import log, sqrt

import numpy as np

from slu_protocol import Frame, Segment, Slot
from slu_stream.formats.domain import Example
from slu_stream.jit.arrays import FloatArray
from slu_stream.training.labelling import LabelledTurn
from slu_stream.training.porting.parallel import AlignedPair
from slu_stream.training.porting.typed_spans import ProjectedSlot, snap_to_typed_values
from slu_stream.values.parser import ValueParser

_LINK_MASS_PENALTY, _INSIDE_PRIOR_WEIGHT, _BOUNDARY_PRIOR_WEIGHT = 0.35, 0.05, 0.15
"""Weights in a span's score: of each word's total link mass, and of the prior's inside and boundary terms."""
_WORD_BOUNDARY_WEIGHT, _CHARACTER_BOUNDARY_WEIGHT = 0.4, 2.0
"""The weight of the boundary costs, in languages written with and without spaces."""
_MIN_SPAN_SCORE = -3
"""A slot is not projected unless its best span scores more than this."""
_SEGMENT_SWITCH_PENALTY = 0.3


class SlotAlignmentPrior:
    """Counts of the target words inside and at the boundaries of each slot in a first projection. Most of
    those spans are correct, so their statistics correct the others.
    """

    def __init__(self) -> None:
        self._word_counts = Counter[int]()
        self._role_counts_by_slot: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)

    def add_sentence(self, words: list[int], runs: Sequence[tuple[str, range]]) -> None:
        """Count the word keys of one sentence, and its (slot name, token range) `runs`."""
        self._word_counts.update(words)
        for slot, run in runs:
            self._role_counts_by_slot[slot].update(
                [("inside", words[index]) for index in run]
                + [("first", words[run[0]]), ("last", words[run[-1]])]
            )

    def compute_log_odds(self, slot: str, words: list[int]) -> FloatArray:
        """Return a [3, word] array of log scores: that the word is inside `slot`, and, given that it is, that
        it is the first word and that it is the last.
        """
        counts, log_odds = self._role_counts_by_slot[slot], np.zeros((3, len(words)), np.float32)
        for index, word in enumerate(words):
            inside_count = counts["inside", word]
            log_odds[0, index] = min(log((inside_count + 0.5) / (self._word_counts[word] * 0.1 + 1)), 0.5)
            log_odds[1:, index] = [
                log((counts[boundary, word] + 1) / (inside_count + 1)) for boundary in ("first", "last")
            ]
        return log_odds


def project_examples(
    aligned_turns: list[tuple[LabelledTurn, AlignedPair]],
    canonical_slots: set[str],
    parsers: Mapping[str, ValueParser | None],
    spaced: bool,
) -> list[Example]:
    """Return the labelled translation of each turn whose slots could all be projected.

    Slots in `canonical_slots` keep their values. Any other slot whose value was its source text takes its
    target text as the value.
    """
    weight = _WORD_BOUNDARY_WEIGHT if spaced else _CHARACTER_BOUNDARY_WEIGHT
    boundary_costs = [
        weight * cost for cost in _compute_boundary_costs([pair.target.keys for _, pair in aligned_turns])
    ]
    projected_slots = [
        _project_slots(turn, pair, cost, None) for (turn, pair), cost in zip(aligned_turns, boundary_costs)
    ]
    prior = SlotAlignmentPrior()
    for (_, pair), runs in zip(aligned_turns, projected_slots):
        prior.add_sentence(pair.target.keys, [(mention.name, run) for mention, run in runs if run])
    projected_slots = [
        _project_slots(turn, pair, cost, prior) for (turn, pair), cost in zip(aligned_turns, boundary_costs)
    ]
    projected_slots = [
        snap_to_typed_values(pair.target, runs, parsers)
        for (_, pair), runs in zip(aligned_turns, projected_slots)
    ]
    examples = [
        _build_example(turn, pair, runs, canonical_slots)
        for (turn, pair), runs in zip(aligned_turns, projected_slots)
    ]
    return [example for example in examples if example]


def _compute_boundary_costs(sentences: list[list[int]]) -> list[FloatArray]:
    """Return, for each sentence, the cost of a span boundary before each word and after the last.

    The cost is the association of the two adjacent tokens. It is high within a Chinese word, or "new york".
    """
    word_counts = Counter(word for sentence in sentences for word in sentence)
    bigram_counts = Counter(pair for sentence in sentences for pair in pairwise(sentence))
    return [
        np.array(
            [
                0,
                *(
                    (bigram_counts[left, right] - 0.5) / sqrt(word_counts[left] * word_counts[right])
                    for left, right in pairwise(sentence)
                ),
                0,
            ],
            np.float32,
        )
        for sentence in sentences
    ]


def _project_slots(
    turn: LabelledTurn, pair: AlignedPair, boundary_costs: FloatArray, prior: SlotAlignmentPrior | None
) -> list[ProjectedSlot]:
    """Assign target spans to the turn's slots greedily, highest score first, without overlaps."""
    mentions = [mention for mention in turn.mentions if mention.run]
    scores = [
        _compute_span_scores(
            pair.links, mention.run, prior.compute_log_odds(mention.name, pair.target.keys) if prior else None
        )
        - boundary_costs[:-1, None]
        - boundary_costs[None, 1:]
        for mention in mentions
    ]
    runs = [range(0)] * len(mentions)
    for index in sorted(range(len(mentions)), key=lambda index: -scores[index].max()):
        first, last = np.unravel_index(scores[index].argmax(), scores[index].shape)
        if scores[index][first, last] > _MIN_SPAN_SCORE:
            runs[index] = range(first, last + 1)
            for slot_scores in scores:
                slot_scores[: last + 1, first:] = -np.inf
    return list(map(ProjectedSlot, mentions, runs))


def _compute_span_scores(links: FloatArray, source_run: range, log_odds: FloatArray | None) -> FloatArray:
    """Return the score of each target span, at [first word, last word]. A word's links into `source_run`
    raise the score, and its other links lower it.
    """
    inside_mass, total_mass = links[source_run.start : source_run.stop].sum(0), links.sum(0)
    word_scores = (
        inside_mass / np.maximum(total_mass, 0.5) - _LINK_MASS_PENALTY * np.minimum(total_mass, 1) - 0.05
    )
    if log_odds is not None:
        word_scores += _INSIDE_PRIOR_WEIGHT * log_odds[0]
    prefix_sums = np.concatenate([[0], word_scores.cumsum()])
    scores: FloatArray = prefix_sums[None, 1:] - prefix_sums[:-1, None]
    if log_odds is not None:
        scores += _BOUNDARY_PRIOR_WEIGHT * (log_odds[1][:, None] + log_odds[2][None, :])
    scores[np.tril_indices(len(word_scores), -1)] = -np.inf
    return scores


def _build_example(
    turn: LabelledTurn, pair: AlignedPair, projected_slots: list[ProjectedSlot], canonical_slots: set[str]
) -> Example | None:
    """Return the translation as a labelled example, or None if a slot has no target span."""
    if not all(run for _, run in projected_slots):
        return None
    frames = {frame.intent: Frame(frame.intent, []) for frame in turn.example.frames}
    for mention in turn.mentions:
        run = next((run for projected_mention, run in projected_slots if projected_mention is mention), None)
        slot = Slot(mention.name, mention.value)
        if run:
            slot.start, slot.end = pair.target.get_offsets(run)
            if mention.name not in canonical_slots and mention.value == turn.sentence.get_text(mention.run):
                slot.value = None
        frames.setdefault(mention.intent, Frame(mention.intent, [])).slots.append(slot)
    segments = _project_segments(turn, pair, projected_slots)
    return Example(
        pair.target.text,
        list(frames.values()),
        segments,
        context=turn.example.context,
        group=turn.example_index,
        is_template_sample=turn.example.is_template_sample,
    )


def _project_segments(
    turn: LabelledTurn, pair: AlignedPair, projected_slots: list[ProjectedSlot]
) -> list[Segment]:
    """Assign each target word to a source segment, or to none, by Viterbi over the link mass, with a penalty
    for switching segment. A projected slot's words are strongly biased to the segment of its source.
    """
    source_segments = turn.example.segments
    if not source_segments:
        return []
    segment_by_token = np.full(len(turn.sentence.keys), len(source_segments))
    for segment_index, segment in enumerate(source_segments):
        segment_by_token[turn.sentence.find_overlapping_tokens(segment.start, segment.end)] = segment_index
    link_mass = pair.links.T @ (segment_by_token[:, None] == np.arange(len(source_segments) + 1))
    for mention, run in projected_slots:
        link_mass[run, segment_by_token[mention.run.start]] += 10
    scores, paths = link_mass[0], [[segment_index] for segment_index in range(link_mass.shape[1])]
    for word_mass in link_mass[1:]:
        best_segment = int(scores.argmax())
        keeps_segment = scores >= scores[best_segment] - _SEGMENT_SWITCH_PENALTY
        paths = [
            [*(path if keeps else paths[best_segment]), segment_index]
            for segment_index, (path, keeps) in enumerate(zip(paths, keeps_segment))
        ]
        scores = np.where(keeps_segment, scores, scores[best_segment] - _SEGMENT_SWITCH_PENALTY) + word_mass
    path = paths[int(scores.argmax())]
    boundaries = [
        index for index in range(len(path) + 1) if index in (0, len(path)) or path[index] != path[index - 1]
    ]
    runs = (range(start, stop) for start, stop in pairwise(boundaries))
    return [
        Segment(source_segments[path[run.start]].concept, *pair.target.get_offsets(run))
        for run in runs
        if path[run.start] < len(source_segments)
    ]
