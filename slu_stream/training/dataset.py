"""The training set: labelled examples, synthetic examples, and their cross-validation folds.

A turn's fold is `example_index % FOLD_COUNT`. A synthetic turn keeps the index of its source example, so that
the two are held out together.
"""

import logging
from collections import Counter
from typing import NamedTuple

import msgspec

from slu_protocol import Frame, Value
from slu_stream.candidates.clauses.cues import CueFinder
from slu_stream.errors import DataError
from slu_stream.formats.domain import Domain, Example
from slu_stream.frames.labels import Label
from slu_stream.frames.resolver import ValueResolver
from slu_stream.graph.turn import MAX_WORDS, GraphBuilder
from slu_stream.languages import get_language
from slu_stream.lexicon.linker import Lexicon, Linker
from slu_stream.lexicon.phonetics import PhoneticEncoder
from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.augmentation.answers import find_answers
from slu_stream.training.augmentation.grammar_noise import generate_grammar_noise
from slu_stream.training.augmentation.off_topic import generate_off_topic_sentences
from slu_stream.training.augmentation.out_of_scope import (
    build_out_of_scope_turn,
    generate_out_of_scope_examples,
    label_out_of_scope_texts,
)
from slu_stream.training.augmentation.paraphrases import TARGET_SENTENCE_COUNT, Paraphraser
from slu_stream.training.labelling import LabelledTurn, label_examples
from slu_stream.training.options import TrainingOptions
from slu_stream.training.schema import learn_abbreviations, learn_lexicons
from slu_stream.training.vectors.embeddings import build_word_embeddings
from slu_stream.training.vectors.words import WordVectors

FOLD_COUNT = 5
_TARGET_HELD_OUT_TURNS = 2_000
_WITHHOLD_STRIDE = 4
_LOG_BLOCK_COUNT = 5 * FOLD_COUNT
"""With this many, a block of DSTC2 holds several callers, and each fold samples all parts of a sorted log."""


class TrainingSet:
    """Everything that a decoder is trained on, with the tokeniser, lexicons and resolver of its language.

    `turns` are the domain's examples. `variants`, `grammar_noise_turns` and `out_of_scope` are synthetic.
    """

    def __init__(self, domain: Domain, options: TrainingOptions, vectors: WordVectors | None = None) -> None:
        self.options, self.language = options, domain.language or "en"
        self.domain = domain = add_builtin_examples(domain, self.language)
        self.tokeniser = Tokeniser(self.language, options.unit)
        self.builder = GraphBuilder(self.tokeniser)
        self.phonetic_encoder = PhoneticEncoder(get_language(self.language))
        self.cues = msgspec.structs.replace(get_language(self.language).cues, **domain.cues)
        self.cue_finder = CueFinder(self.cues, self.tokeniser)
        self.value_specs = {name: spec.value_spec for name, spec in domain.slots.items() if spec.value_spec}

        self.turns = label_examples(domain, self.tokeniser)
        _validate_turn_lengths(self.turns)
        _warn_of_intent_only_turns(self.turns)
        if not options.port_to and _is_dialogue_log(self.turns):  # porting pairs turns by their index
            _assign_folds_by_block(self.turns)
        self.answer_slots = list(find_answers([turn for turn in self.turns if not turn.is_intent_only]))
        """The slots that some example fills with a span, when its context requests them."""
        resolved_slots = {name for name, spec in domain.slots.items() if spec.lexicon or spec.value_spec}
        self.abbreviations = learn_abbreviations(self.turns, set(self.answer_slots) - resolved_slots)
        self.lexicons = learn_lexicons(self.turns, domain, self.abbreviations)
        self.resolver = self.build_resolver(set())
        self.withheld_values = self._select_withheld_values()
        self.embeddings = build_word_embeddings(vectors, self.turns, self.tokeniser) if vectors else None

        self.generator = PseudowordGenerator(self.cues, self.tokeniser.spaced)
        use_entries = options.use_lexicon in ("data", "both")
        paraphraser = Paraphraser(
            [turn for turn in self.turns if not turn.is_intent_only],
            self.lexicons,
            self.resolver.parsers,
            self.tokeniser,
            self.generator,
            use_entries,
            self.language,
        )
        self.variants, self.placeholder_names = paraphraser.generate_variants(), paraphraser.placeholder_names
        for lexicon, names in domain.placeholder_names.items():
            self.placeholder_names[lexicon] += names
        self.grammar_noise_turns = (
            generate_grammar_noise(self.turns, self.tokeniser, self.generator)
            if domain.machine_translated
            else []
        )
        """Too noisy to train slot boundaries on, but useful for intent classification."""
        self.out_of_scope = self._generate_out_of_scope()

    @property
    def is_small(self) -> bool:
        """Whether there are few examples, not counting those of template groups."""
        return sum(turn.example.template_group is None for turn in self.turns) <= TARGET_SENTENCE_COUNT

    @property
    def has_intents(self) -> bool:
        return any(any(turn.intents) for turn in self.turns)

    @property
    def is_entity_dialogue(self) -> bool:
        """Whether some examples answer the system's requests, and none has an intent."""
        return bool(self.answer_slots) and not self.has_intents

    def build_resolver(self, excluded_values: set[Value]) -> ValueResolver:
        """Return a resolver whose lexicons lack the entries of `excluded_values`."""
        entries = {
            name: [entry for entry in entries if entry.value not in excluded_values]
            for name, entries in self.lexicons.entries.items()
        }
        linker = Linker(
            msgspec.structs.replace(self.lexicons, entries=entries), self.tokeniser, self.phonetic_encoder
        )
        return ValueResolver(linker, self.value_specs, self.language)

    def build_dialogue_lexicons(self) -> dict[str, Lexicon]:
        """Return the withheld entries of each lexicon whose slots are all closed, as dialogue lexicons.

        A closed slot's unlisted name has no value, so the slot value classifier must not learn to accept it.
        It must accept a dialogue lexicon's names, which lack the evidence of the model's own gazetteer.
        """
        lexicons = self.lexicons
        open_lexicons = {
            name for slot, name in lexicons.lexicon_by_slot.items() if slot not in lexicons.closed_slots
        }
        return {
            name: self.resolver.linker.build_lexicon(withheld_entries)
            for name, entries in lexicons.entries.items()
            if name not in open_lexicons
            and (withheld_entries := [entry for entry in entries if entry.value in self.withheld_values])
        }

    def _generate_out_of_scope(self) -> list[LabelledTurn]:
        sentence_count, stop_words = len(self.turns) + len(self.variants), self.cue_finder.stop_words
        generated = generate_out_of_scope_examples(
            self.turns, sentence_count, stop_words, self.tokeniser, self.generator
        )
        generated += label_out_of_scope_texts(self.domain.out_of_scope, self.turns, self.tokeniser)
        if self.embeddings:
            texts = generate_off_topic_sentences(
                self.turns, sentence_count, self.embeddings.words, stop_words, self.generator
            )
            generated += [build_out_of_scope_turn(text, turn, self.tokeniser) for turn, text in texts]
        return generated

    def _select_withheld_values(self) -> set[Value]:
        """Return some rare values to remove from the lexicons in cross-validation.

        Logs often come with a lexicon of every value in them, which would teach that an out-of-lexicon name
        is always an error, even in an open slot or a dialogue lexicon.
        """
        value_counts = Counter(
            mention.value
            for turn in self.turns
            for mention in turn.mentions
            if mention.is_unannotated and mention.run
        )
        rare_values = [value for value, count in value_counts.items() if count <= 2 and value is not None]
        return set(rare_values[::_WITHHOLD_STRIDE])

    def select_validation_folds(
        self, target_count: int = _TARGET_HELD_OUT_TURNS, max_folds: int = 3
    ) -> list[int]:
        """Return enough folds to hold out `target_count` turns, up to `max_folds`. A fold with no turns or
        with all of them is skipped.
        """
        folds: list[int] = []
        for fold in range(FOLD_COUNT):
            held_out_count = len(select_fold(self.turns, fold))
            if 0 < held_out_count < len(self.turns) and target_count > 0 and len(folds) < max_folds:
                folds.append(fold)
                target_count -= held_out_count
        return folds


def add_builtin_examples(domain: Domain, language: str) -> Domain:
    """Return `domain` with the sentences of its built-in intents, except those that it labels itself."""
    examples, texts = list(domain.examples), {example.text.lower() for example in domain.examples}
    for intent, builtin in domain.builtin_by_intent.items():
        sentences = get_language(language).builtin_examples.get(builtin, [])
        if not sentences and all(frame.intent != intent for example in examples for frame in example.frames):
            raise DataError(
                f"the language {language!r} has no built-in sentences: give the intent {intent!r} `examples`"
            )
        examples += [Example(text, [Frame(intent, [])]) for text in sentences if text not in texts]
    return msgspec.structs.replace(domain, examples=examples)


def _is_dialogue_log(turns: list[LabelledTurn]) -> bool:
    """Return whether most `turns` have recogniser output, and some have slot values without spans."""
    return 2 * sum(bool(turn.example.nbest) for turn in turns) > len(turns) and any(
        mention.is_unannotated for turn in turns for mention in turn.mentions
    )


def _assign_folds_by_block(turns: list[LabelledTurn]) -> None:
    """Renumber `example_index` in place, so that each block of consecutive examples is in one fold.

    A log's neighbouring turns share a caller and repeat names. Split across folds, they would make the fold
    models appear more accurate than they are on a new caller.
    """
    example_indices = list(dict.fromkeys(turn.example_index for turn in turns))
    block_size = max(len(example_indices) // _LOG_BLOCK_COUNT, 1)
    new_indices = {
        example_index: FOLD_COUNT * position + position // block_size % FOLD_COUNT
        for position, example_index in enumerate(example_indices)
    }
    for turn in turns:
        turn.example_index = new_indices[turn.example_index]


def _validate_turn_lengths(turns: list[LabelledTurn]) -> None:
    if not turns:
        raise DataError("there is nothing to train on: no example has any words")
    for turn in turns:
        if len(turn.sentence.keys) > MAX_WORDS:
            raise DataError(
                f"the example that begins {turn.sentence.text[:40]!r} has over {MAX_WORDS:,} words"
            )


def _warn_of_intent_only_turns(turns: list[LabelledTurn]) -> None:
    if texts := [turn.example.text for turn in turns if turn.is_intent_only]:
        logging.getLogger("slu_stream.training").warning(
            "Only the intent is learnt from %d of the examples, in which no words were found for a slot's "
            "value. The first is %r.",
            len(texts),
            texts[0][:80],
        )


class FoldModel[DecoderModel](NamedTuple):
    """A decoder model, its labels, and the turns held out of its training, on which it is calibrated.

    The final model is trained on every turn, so it has none.
    """

    model: DecoderModel
    labels: list[Label]
    held_out_turns: list[LabelledTurn]


def select_fold(turns: list[LabelledTurn], fold: int) -> list[LabelledTurn]:
    return [turn for turn in turns if turn.example_index % FOLD_COUNT == fold]


def exclude_fold(turns: list[LabelledTurn], fold: int) -> list[LabelledTurn]:
    return [turn for turn in turns if turn.example_index % FOLD_COUNT != fold]
