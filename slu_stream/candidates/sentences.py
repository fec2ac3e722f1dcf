"""Splits unpunctuated speech into sentences: "hi my name is Ann | I'd like to pay a bill".

Unlike a clause split, it needs no part to be wholly understood, since the start of a request or of a
question, or the end of a recogniser's segment, is evidence enough of a boundary.
"""

from collections.abc import Callable
from itertools import pairwise

from slu_stream.candidates.builder import CandidateBuilder
from slu_stream.candidates.candidate import Candidate
from slu_stream.candidates.clauses.cues import CueFinder
from slu_stream.candidates.generators import CandidateSearch
from slu_stream.candidates.parts import blank_spans, join_parts
from slu_stream.candidates.words.scanner import ScannedClause, has_pause

_MAX_SENTENCES = 5
_MAX_UNMATCHED_SHARE = 0.5
"""A sentence with no fewer unmatched than matched words is left unattached."""


class SentenceSplitter:
    def __init__(
        self,
        builder: CandidateBuilder,
        cue_finder: CueFinder,
        rank_candidates: Callable[[list[Candidate]], list[Candidate]],
    ) -> None:
        self._builder, self._cue_finder, self._rank_candidates = builder, cue_finder, rank_candidates

    def split_sentences(
        self, text: str, segment_offsets: list[int], search: CandidateSearch
    ) -> list[Candidate]:
        """Return a candidate for the cuts before requests and questions, and one with the segments' ends
        too.
        """
        scanned = self._builder.scanner.scan_clause(text)
        starts = [marker.start for marker in scanned.markers if marker.kind == "question"]
        starts += [index for index in scanned.request_openers if index - 1 not in scanned.request_openers]
        segment_starts = [sum(start < offset for start in scanned.starts) for offset in segment_offsets]
        certain_starts = set(starts) & set(segment_starts)
        cut_lists = {
            tuple(self._select_cuts(text, scanned, indices, certain_starts))
            for indices in (starts, starts + segment_starts)
        }
        candidates = [
            self._read_sentences(text, [0, *cuts, len(text)], search)
            for cuts in sorted(cut_lists)
            if 0 < len(cuts) < _MAX_SENTENCES
        ]
        return [candidate for candidate in candidates if candidate.result.frames]

    def _select_cuts(
        self, text: str, scanned: ScannedClause, indices: list[int], certain_indices: set[int]
    ) -> list[int]:
        """Return the offsets of those symbols `indices` that follow a whole sentence, and precede content
        words.

        Those in `certain_indices` may follow an unfinished one. There is no cut before a correction, nor
        after a negation without a pause, since those reach across it.
        """
        cues = self._cue_finder.find_cues(scanned.symbols)
        conjunctions = {i for cue in cues if "conjunction" in cue.kinds for i in range(cue.start, cue.stop)}
        cuts, first = [], 0
        for index in sorted(set(indices)):
            is_certain = index in certain_indices
            while index > first and (index - 1 in conjunctions or index - 1 in scanned.omissible):
                index -= 1
            if (
                index <= first
                or scanned.content[-1:] < [index]
                or not (is_certain or index - 1 in scanned.content)
            ):
                continue
            is_negated = any("negation" in cue.kinds and first <= cue.start < index for cue in cues)
            is_corrected = any("correction" in cue.kinds and cue.start >= index for cue in cues)
            if not is_corrected and (
                not is_negated or has_pause(text, scanned.ends[index - 1], scanned.starts[index])
            ):
                cuts.append(scanned.starts[first := index])
        return cuts

    def _read_sentences(self, text: str, offsets: list[int], search: CandidateSearch) -> Candidate:
        spans, commands = list(pairwise(offsets)), {}
        for start, end in spans:
            sentence = blank_spans(text, [(0, start), (end, len(text))])
            for best in self._rank_candidates(search.read_text("sentence_split", sentence))[:1]:
                if _is_command(best) or (best.features.withdrawn_words and not best.result.frames):
                    commands[start] = best
        frames = [frame for command in commands.values() for frame in command.result.frames]
        parts = [
            commands.get(start)
            or self._builder.build_unattached_candidate(text, start, end, frames, search.context)
            for start, end in spans
        ]
        candidate = join_parts(text, parts)
        candidate.generators, candidate.features.derivations = ("sentence_split",), len(spans)
        return candidate


def _is_command(candidate: Candidate) -> bool:
    """One word of a longer command is more probably a form of address: "hey treadmill, what is my pulse"."""
    features = candidate.features
    is_address = candidate.content_word_count == 1 and features.missing_symbols
    return (
        bool(candidate.result.frames)
        and not (candidate.violation or is_address)
        and features.unmatched_share < _MAX_UNMATCHED_SHARE
    )
