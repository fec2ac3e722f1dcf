"""The decoding pipeline, from a turn's word graph to a Result.

The stages, in order:

1. The decoder picks a path through the graph and labels it, and the frame converter resolves its values.
2. Word accounting and the constraints make a candidate of that result.
3. If it leaves something unexplained, has a cue or departs from the first hypothesis, the other generators
   add candidates, and the ranker picks one. "No action" is always among them. A final that is still not
   understood gets a second, lenient pass.
4. The confidence model scores the winner. A forbidden winner gives no frames.
5. On a partial, the turn's history adds `stability` and `complete`.

Invariants: offsets index the code points of the result's text, and a final depends only on the turn and the
context.
"""

import functools
import threading
from collections.abc import Collection

from slu_protocol import Result
from slu_stream.candidates.answers.responses import ResponseGenerator
from slu_stream.candidates.answers.values import ValueSpotter
from slu_stream.candidates.builder import CandidateBuilder
from slu_stream.candidates.candidate import Candidate
from slu_stream.candidates.clauses.cues import build_cue_detector
from slu_stream.candidates.clauses.splitter import ClauseSplitter
from slu_stream.candidates.constraints import DISALLOWED, LOW_CONFIDENCE
from slu_stream.candidates.entry_spotting import EntrySpotter
from slu_stream.candidates.generators import CandidateSearch, GeneratorSet
from slu_stream.candidates.hypotheses import HypothesisComparer
from slu_stream.candidates.orders.generator import OrderGenerator
from slu_stream.candidates.orders.reader import OrderReader
from slu_stream.candidates.phonetic import PhoneticSearch
from slu_stream.candidates.recovery import FinalRecovery
from slu_stream.candidates.synonyms import SynonymRewriter
from slu_stream.candidates.templates import TemplateMatcher
from slu_stream.candidates.words.scanner import PhraseScanner, list_protected_words
from slu_stream.context import ContextChange, DialogueContext
from slu_stream.decoders.interface import Decoder, DecoderTrace
from slu_stream.decoders.long_turn import LongTurnDecoder
from slu_stream.decoders.stored import build_decoder
from slu_stream.decoders.translation.decoder import TranslatedModel, TranslatingDecoder
from slu_stream.errors import InputError
from slu_stream.explanation import Explanation, build_explanation
from slu_stream.frames.converter import FrameConverter
from slu_stream.frames.labels import Decoding, Label
from slu_stream.frames.resolver import ValueResolver
from slu_stream.graph.turn import GraphBuilder, Turn
from slu_stream.jit.boxes import unbox_content
from slu_stream.languages import get_language
from slu_stream.lexicon.linker import Linker
from slu_stream.lexicon.phonetics import PhoneticEncoder
from slu_stream.ranking.alternatives import list_alternatives
from slu_stream.ranking.confidence import ConfidenceModel
from slu_stream.ranking.end_of_turn import EndOfTurnRules
from slu_stream.ranking.history import TurnHistory
from slu_stream.ranking.ranker import Ranker
from slu_stream.storage.model_file import DecoderModel, ModelData
from slu_stream.text.tokeniser import Tokeniser

MAX_ALTERNATIVES = 20

_DECODER = ("decoder",)


class _ScratchTurn(threading.local):
    """Each thread's turn for the generators' texts. Creating one for each text is slow."""

    def __init__(self, builder: GraphBuilder) -> None:
        self.turn = Turn(builder)


class Pipeline:
    """The compiled stages of a model. It holds no dialogue state, so threads may share it."""

    def __init__(self, data: ModelData, linker: Linker | None = None) -> None:
        self.data = data
        self.tokeniser = Tokeniser(data.language, data.unit, data.simplifies_chinese)
        self.graph_builder = GraphBuilder(self.tokeniser)
        self._scratch = _ScratchTurn(self.graph_builder)
        linker = linker or Linker(data.lexicons, self.tokeniser, PhoneticEncoder(get_language(data.language)))
        self.resolver = ValueResolver(
            linker, {name: slot.spec for name, slot in data.schema.typed_slots.items()}, data.language
        )
        self.decoder = _build_any_decoder(
            data.decoder, data.schema.labels, self.graph_builder, self.resolver, data.simplifies_chinese
        )
        converter = FrameConverter(data.schema, self.resolver)
        self._convert_spans = converter.convert_spans
        self._detect_cues = build_cue_detector(data.cue_config.cues, self.graph_builder)
        self._generators = self._build_generators()
        self._ranker = Ranker(data.ranker_weights)
        self._recovery = FinalRecovery(self._generators, self._ranker.rank_candidates, linker, data.words)
        self._responses = ResponseGenerator(
            self._generators,
            self._ranker.rank_candidates,
            data.forms,
            data.schema.intents_by_slot,
            data.words.word_classes,
            data.cue_config.cues,
            ValueSpotter(
                self.resolver,
                converter.typed_slot_resolver,
                self._generators.phonetic_search.compute_distance,
            ),
        )
        self._end_of_turn = EndOfTurnRules(
            self._responses.questions,
            self._generators.builder.scanner,
            data.cue_config.cues,
            data.words.word_classes,
            self.resolver.parsers,
        )
        self._fills_forms = bool(data.generators or data.forms.required_slots)
        """False for a model of a corpus alone, whose partials skip the rules for forms."""
        self._has_forms = self._fills_forms or bool(data.forms.multiple_slots)
        self._assess_winner = ConfidenceModel(data.confidence_weights).assess_winner
        self._intents = frozenset(data.schema.intents)
        self._token_spans = self.tokeniser.find_token_spans
        self.create_history = functools.partial(
            TurnHistory, data.stability, data.stability.build_predictors()
        )

    def set_context(self, context: DialogueContext, change: ContextChange) -> None:
        """Merge `change` into `context`, and compile it now so that no update waits for that."""
        context.merge_change(change, self._intents, self.resolver.linker)
        self.decoder.prepare_context(context)
        if "phonetic_search" in self._generators.enabled:
            self._generators.phonetic_search.prepare_context(context)

    def compute_result(
        self,
        turn: Turn,
        context: DialogueContext,
        alternatives: int = 0,
        history: TurnHistory | None = None,
        long_turn: LongTurnDecoder | None = None,
    ) -> Result:
        """Run the stages. The result is a partial if the turn's `history` is given, else a final."""
        decoding = None
        if long_turn is not None:
            has_cue, last_word = self._detect_cues(long_turn.tail_turn.graphs)
            decoding = None if has_cue else long_turn.decode_tail(context)
        if decoding is None:
            has_cue, last_word = self._detect_cues(turn.graphs)
        ranked = self.rank_candidates(turn, context, history is None, has_cue, decoding)
        winner = ranked[0]
        result, confidence = winner.result, self._assess_winner(winner) if turn.word_count else 1.0
        if winner.violation:
            result = self._build_no_action(result.text, context).result
            result.segments = winner.result.segments if winner.violation == DISALLOWED else []
        else:
            result.unmatched_spans = winner.unmatched_spans
        result.confidence = confidence
        if alternatives:
            generate = functools.partial(self._generate_other_intent, turn, context)
            result.alternatives = (
                list_alternatives(result, ranked, generate, alternatives) if turn.word_count else []
            )
        if history is not None:
            is_revised = (
                (winner.violation is not None and winner.violation != LOW_CONFIDENCE)
                or "clause_split" in winner.generators
                or context.allow is not None
            )
            history.annotate_partial(result, turn.word_count, last_word, is_revised)
        if self._has_forms:  # After the history, which may have replaced the frames by held ones.
            self.data.forms.annotate_frames(result.frames + (result.alternatives or []))
            if history is None or self._fills_forms:
                self._responses.mark_additions(result, winner, context)
        if history is not None and (self._fills_forms or context.system or context.prompt):
            self._end_of_turn.adjust_completeness(result, winner, context)
        result.token_spans = self._token_spans
        return result

    def rank_candidates(
        self,
        turn: Turn,
        context: DialogueContext,
        is_final: bool = True,
        has_cue: bool | None = None,
        decoding: Decoding | None = None,
    ) -> list[Candidate]:
        """Return the turn's candidates, best first. `has_cue` and `decoding` are computed unless given.

        "No action" is left out, since it wins only as a forbidden or a frameless candidate does.
        """
        if not turn.word_count:
            return [self._build_no_action(turn.best_text, context)]
        generators = self._generators
        result = self._convert_spans(decoding or self.decoder.decode_turn(turn, context), turn, context)
        candidates = generators.build_candidates(_DECODER, result, context, is_final)
        if has_cue is None:
            has_cue = self._detect_cues(turn.graphs)[0]
        if (
            has_cue
            or generators.order_generator
            or (generators.enabled and not (candidates[-1].is_settled and result.text == turn.best_text))
        ):
            candidates = CandidateSearch(generators, context, is_final).generate_candidates(
                candidates, turn, has_cue
            )
        ranked = self._ranker.rank_candidates(candidates) if len(candidates) > 1 else candidates
        ranked = self._recovery.recover_candidates(ranked, turn, context) if is_final else ranked
        # A model that was trained on the system's questions has no `answer_slots`, and decodes its own
        # answers.
        if generators.enabled or ((context.system or context.prompt) and self.data.forms.answer_slots):
            return self._responses.add_responses(ranked, turn, context, is_final)
        return ranked

    def create_long_turn(self, turn: Turn, context: DialogueContext) -> LongTurnDecoder:
        return LongTurnDecoder(
            turn, context, self.decoder, self.graph_builder, self.data.schema.labels, self._intents
        )

    def explain_turn(self, turn: Turn, context: DialogueContext) -> Explanation:
        trace = self.decoder.trace_turn(turn, context) if turn.word_count else DecoderTrace([], [])
        ranked = self.rank_candidates(turn, context)
        self._assess_winner(ranked[0])
        if all(candidate.result.frames for candidate in ranked):
            ranked.append(self._build_no_action(turn.best_text, context))
        return build_explanation(
            unbox_content((trace.turn or turn).graphs).full,
            trace,
            self.data.schema.labels,
            list(map(self._ranker.describe_candidate, ranked)),
            self.compute_result(turn, context),
        )

    def _build_generators(self) -> GeneratorSet:
        data, linker = self.data, self.resolver.linker
        scanner = PhraseScanner(
            data.words,
            data.cue_config.cues,
            Tokeniser(data.language, None, data.simplifies_chinese),
            data.language,
            {name: slot.spec for name, slot in data.schema.typed_slots.items()},
        )
        matcher = (
            TemplateMatcher(data.template_groups, self.tokeniser) if data.template_groups.groups else None
        )
        phonetic_search = PhoneticSearch(
            data.words.carrier_words,
            list_protected_words(
                data.words.word_classes, data.cue_config.cues, scanner.tokeniser, data.language
            ),
            linker,
            scanner.tokeniser,
            data.language,
        )
        builder = CandidateBuilder(
            data.words, scanner, self.resolver, matcher, self.decoder.rejection_threshold
        )
        return GeneratorSet(
            frozenset(data.generators),
            self.tokeniser,
            self.resolver.parsers,
            self._decode_text,
            builder,
            ClauseSplitter(data.cue_config, self.tokeniser),
            HypothesisComparer(
                data.cue_config,
                self.tokeniser,
                phonetic_search.compute_distance,
                linker.normaliser.normalise_name,
            ),
            phonetic_search,
            SynonymRewriter(data.words.carrier_synonyms, scanner.tokeniser),
            EntrySpotter(builder.accountant, linker),
            matcher,
            self._build_order_generator(builder) if data.orders.item_intents else None,
        )

    def _build_order_generator(self, builder: CandidateBuilder) -> OrderGenerator:
        data = self.data
        reader = OrderReader(
            data.orders,
            data.schema,
            data.lexicons,
            self.resolver,
            builder.scanner,
            data.words.word_classes,
            data.cue_config.cues,
            data.language,
        )
        return OrderGenerator(reader, builder, data.schema.intents)

    def _decode_text(
        self, text: str, context: DialogueContext, excluded_intents: Collection[str | None] | None
    ) -> Result:
        turn = self._scratch.turn
        turn.set_hypotheses(text)
        if not turn.word_count:
            return Result(text, [], [])
        return self._convert_spans(self.decoder.decode_turn(turn, context, excluded_intents), turn, context)

    def _build_no_action(self, text: str, context: DialogueContext) -> Candidate:
        candidate = self._generators.builder.build_candidate(
            ("no_action",), Result(text, [], []), context, True
        )
        candidate.result.unmatched_spans = candidate.unmatched_spans
        return candidate

    def _generate_other_intent(
        self, turn: Turn, context: DialogueContext, excluded_intents: set[str | None]
    ) -> Candidate:
        """Return the best candidate without `excluded_intents`, and add its intents to them."""
        decoding = self.decoder.decode_turn(turn, context, excluded_intents)
        excluded_intents.update(frame.intent for frame in decoding.frames)
        result = self._convert_spans(decoding, turn, context)
        candidates = self._generators.build_candidates(("other_intent",), result, context, False)
        excluded_intents.update(frame.intent for candidate in candidates for frame in candidate.result.frames)
        return candidates[-1]


def _build_any_decoder(
    model: DecoderModel,
    labels: list[Label],
    builder: GraphBuilder,
    resolver: ValueResolver,
    simplifies_chinese: bool,
) -> Decoder:
    """Build the decoder of `model`, behind its translator if it has one."""
    if isinstance(model, TranslatedModel):
        source_builder = GraphBuilder(Tokeniser(model.language, None, simplifies_chinese))
        return TranslatingDecoder(
            model,
            labels,
            _build_any_decoder(model.decoder, labels[:-1], source_builder, resolver, simplifies_chinese),
            source_builder,
        )
    return build_decoder(model, labels, builder, resolver)


def check_alternatives(count: int) -> int:
    """Return `count`, or raise InputError if it is not a valid number of alternatives."""
    if not (isinstance(count, int) and 0 <= count <= MAX_ALTERNATIVES):
        raise InputError(f"alternatives must be a whole number from 0 to {MAX_ALTERNATIVES}, not {count!r}")
    return count
