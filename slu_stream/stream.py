"""`Stream`, which decodes the turns of one dialogue incrementally."""

from slu_protocol import NBest, Result
from slu_stream.context import ContextChange, DialogueContext
from slu_stream.decoders.long_turn import LONG_TURN_MIN_WORDS, LongTurnDecoder
from slu_stream.explanation import Explanation
from slu_stream.graph.turn import Turn
from slu_stream.pipeline import Pipeline, check_alternatives


class Stream:
    """The state of one dialogue: its open turn and its context. It is not thread-safe.

    A call that raises `InputError` changes nothing.
    """

    __slots__ = ("_alternatives", "_context", "_history", "_long_turn", "_pipeline", "_turn")

    def __init__(self, pipeline: Pipeline, alternatives: int = 0) -> None:
        self._pipeline = pipeline
        self._turn = Turn(pipeline.graph_builder)
        self._context = DialogueContext()
        self._history = pipeline.create_history()
        self._long_turn: LongTurnDecoder | None = None
        self.alternatives = alternatives

    @property
    def alternatives(self) -> int:
        """How many next-best frames to add to results."""
        return self._alternatives

    @alternatives.setter
    def alternatives(self, count: int) -> None:
        self._alternatives = check_alternatives(count)

    def set_context(self, context: ContextChange) -> None:
        """Merge these keys into the dialogue's context; None clears a key."""
        self._pipeline.set_context(self._context, context)
        self._long_turn = None

    def update(self, nbest: NBest) -> Result:
        """Replace the open segment's hypotheses, and return the partial result of the whole turn."""
        turn, long_turn = self._turn, self._long_turn
        turn.set_hypotheses(nbest)
        if long_turn is not None and not long_turn.set_hypotheses(nbest, turn):
            long_turn = None
        return self._pipeline.compute_result(
            turn, self._context, self._alternatives, self._history, long_turn
        )

    def commit(self, nbest: NBest) -> Result:
        """Like `update`, but the recogniser has closed this segment: later lists hold only what follows."""
        turn = self._turn
        turn.set_hypotheses(nbest)
        result = self._pipeline.compute_result(turn, self._context, self._alternatives, self._history)
        turn.commit_segment()
        is_long_without_cues = turn.word_count >= LONG_TURN_MIN_WORDS and not self._history.revised
        self._long_turn = (
            self._pipeline.create_long_turn(turn, self._context) if is_long_without_cues else None
        )
        return result

    def finish(self, nbest: NBest | None = None) -> Result:
        """End the turn. Without a list, the latest update stands."""
        if nbest is not None:
            self._turn.set_hypotheses(nbest)
        result = self._pipeline.compute_result(self._turn, self._context, self._alternatives)
        self.cancel()
        self._context.expire_turn_context()
        return result

    def explain(self) -> Explanation:
        """Return the explanation of the result that `finish` would give now. Changes nothing."""
        return self._pipeline.explain_turn(self._turn, self._context)

    def cancel(self) -> None:
        """Discard the turn. The context stays."""
        self._turn.clear_segments()
        self._history.reset_turn()
        self._long_turn = None
