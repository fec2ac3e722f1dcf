"""The linear ranker, which picks one of a turn's candidates."""

from slu_protocol import RankedCandidate
from slu_stream.candidates.candidate import Candidate, build_linear_model

PRIOR_RANKER_WEIGHTS = {
    "unmatched_words": -1.0,
    "no_action": -1.5,
    "withdrawn_words": -0.12,
    "remark_words": -0.1,
    "unseen_function_words": -0.1,
    "missing_symbols": -0.4,
    "is_incoherent": -0.8,
    "valueless_slots": -1.5,
    "repeated_slots": -1.0,
    "suspect_values": -1.2,
    "unseen_slot_contexts": -0.2,
    "answered_slots": 0.6,
    "guessed_slots": -0.2,
    "replies": 0.3,
    "lower_hypothesis": -0.5,
    "hypothesis_distance": -1.1,
    "rewriting_cost": -0.3,
    "recovery_cost": -0.1,
    "derivations": -0.05,
    "unresolved_cue": -900.0,
    "contradicts_templates": -5.0,
    "contradicts_order": -20.0,
    "intent_log_odds": 0.005,
}
"""In units of one unmatched word. A lower hypothesis must explain at least one word more than the first, and
one with another number (a distance of 1) does not outweigh an unlisted name. The decoder only breaks ties.
"""


class Ranker:
    def __init__(self, weights: dict[str, float]) -> None:
        self._weights, self._score_features = weights, build_linear_model(weights, "the ranker")

    def score_candidate(self, candidate: Candidate) -> float:
        return self._score_features(candidate.features)

    def rank_candidates(self, candidates: list[Candidate]) -> list[Candidate]:
        """Return `candidates` best first. Of those with the same text, frames and violation, only the
        best.
        """
        distinct: dict[object, Candidate] = {}
        for candidate in sorted(candidates, key=self.score_candidate, reverse=True):
            frames = [
                (frame.intent, *[(slot.name, slot.value) for slot in frame.slots])
                for frame in candidate.result.frames
            ]
            distinct.setdefault((candidate.result.text, candidate.violation, *frames), candidate)
        return list(distinct.values())

    def describe_candidate(self, candidate: Candidate) -> RankedCandidate:
        terms = {name: weight * getattr(candidate.features, name) for name, weight in self._weights.items()}
        return RankedCandidate(
            list(candidate.generators),
            candidate.result.text,
            candidate.result.frames,
            candidate.unmatched_spans,
            round(self.score_candidate(candidate), 4),
            {name: round(term, 4) for name, term in terms.items() if term},
            candidate.violation,
        )
