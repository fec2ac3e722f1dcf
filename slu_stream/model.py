"""`Model`, the public entry point for decoding."""

from os import PathLike
from pathlib import Path

from slu_protocol import NBest, Result
from slu_stream.context import ContextChange, DialogueContext
from slu_stream.errors import ModelError
from slu_stream.explanation import Explanation
from slu_stream.graph.turn import Turn
from slu_stream.jit.cache_misses import log_first_cache_miss
from slu_stream.lexicon.linker import Linker
from slu_stream.pipeline import Pipeline, check_alternatives
from slu_stream.storage.model_file import ModelData, read_model, write_model
from slu_stream.stream import Stream

log_first_cache_miss()


class Model:
    """A trained model. It never changes, so one serves any number of dialogues and threads."""

    def __init__(self, data: ModelData, linker: Linker | None = None) -> None:
        """Training passes on its `linker`, which takes seconds to build for a long lexicon."""
        self.data = data
        self._pipeline = Pipeline(data, linker)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Model:
        """Read a model file. The model is compiled when this returns, so no update waits for that."""
        try:
            return cls(read_model(Path(path)))
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from None

    def save(self, path: str | PathLike[str]) -> None:
        write_model(self.data, Path(path))

    @property
    def language(self) -> str:
        return self.data.language

    def stream(self, alternatives: int = 0) -> Stream:
        """Start a dialogue. Its results carry that many next-best frames."""
        return Stream(self._pipeline, alternatives)

    def parse(self, nbest: NBest, context: ContextChange | None = None, alternatives: int = 0) -> Result:
        """Understand one whole turn."""
        return self._pipeline.compute_result(
            *self._prepare_turn(nbest, context), check_alternatives(alternatives)
        )

    def explain(self, nbest: NBest, context: ContextChange | None = None) -> Explanation:
        """Like `parse`, with the alignment, the word graph and the graph of concepts behind the result."""
        return self._pipeline.explain_turn(*self._prepare_turn(nbest, context))

    def _prepare_turn(self, nbest: NBest, change: ContextChange | None) -> tuple[Turn, DialogueContext]:
        turn, context = Turn(self._pipeline.graph_builder), DialogueContext()
        if change is not None:
            self._pipeline.set_context(context, change)
        turn.set_hypotheses(nbest)
        return turn, context
