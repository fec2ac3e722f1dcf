"""Generates variants of the examples, with other slot values, fillers, politeness phrases and word errors."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterator

from slu_protocol import Value
from slu_stream.lexicon.linker import Lexicons, flatten_entries
from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.augmentation.answers import find_answers, generate_bare_answers
from slu_stream.training.augmentation.fillings import FillingMutator
from slu_stream.training.augmentation.rewording import rewrite_turn
from slu_stream.training.augmentation.simulated_errors import generate_simulated_errors
from slu_stream.training.labelling import LabelledTurn, Mention
from slu_stream.values.parser import ValueParser

TARGET_SENTENCE_COUNT = 3_000
"""How many variants to generate at most, apart from those that only substitute a value. A corpus with more
examples counts as large.
"""
_MAX_VARIANTS_PER_TURN = 10
_MIN_SENTENCES_PER_SLOT = 150
_TARGET_VARIANTS_PER_SLOT, _MAX_VARIANTS_PER_MENTION = 600, 50
"""Set by the F1 of 256 restaurant turns, of which 12 have a name, on other training turns."""
_PSEUDOWORD_PROBABILITY = 0.25

SlotFilling = tuple[str, Value | None]
"""(text, value)."""


class Paraphraser:
    """Generates variants of `turns`. Without `use_entries`, it substitutes no lexicon entries.

    A dialogue corpus, in which spans answer the system's requests, also gets bare answers and more variants
    for rare slots. Its slots without a type or a lexicon are filled by a `FillingMutator`.
    """

    def __init__(
        self,
        turns: list[LabelledTurn],
        lexicons: Lexicons,
        parsers: dict[str, ValueParser],
        tokeniser: Tokeniser,
        generator: PseudowordGenerator,
        use_entries: bool,
        language: str = "en",
    ) -> None:
        self._tokeniser, self._generator = tokeniser, generator
        self._turns = [turn for turn in turns if turn.example.template_group is None]
        self._template_turns = [turn for turn in turns if turn.example.template_group is not None]
        self._parsers = parsers
        self._answers = find_answers(self._turns)
        self._mutator = FillingMutator(self._turns, language, tokeniser, generator) if self._answers else None
        self._lexicon_by_slot = {
            slot: name for slot, name in lexicons.lexicon_by_slot.items() if name in lexicons.entries
        }
        self._entries = {
            name: list(zip(*flatten_entries(entries)))
            for name, entries in lexicons.entries.items()
            if use_entries
        }
        for entries in self._entries.values():
            generator.rng.shuffle(entries)
        self._entry_cycles = {
            name: itertools.cycle(entries) for name, entries in self._entries.items() if entries
        }
        self._example_fillings: dict[str, list[SlotFilling]] = defaultdict(list)
        self._occurrences: dict[str, list[tuple[LabelledTurn, Mention]]] = defaultdict(list)
        for turn in self._turns:
            fixed_value_runs = {
                labelled_run.run
                for labelled_run in turn.labelled_runs
                if labelled_run.label.value is not None
            }
            for mention in turn.mentions:
                if mention.run and mention.run not in fixed_value_runs:
                    self._example_fillings[mention.name].append(
                        (turn.sentence.get_text(mention.run), mention.value)
                    )
                    self._occurrences[mention.name].append((turn, mention))
        self.placeholder_names: dict[str, list[str]] = defaultdict(list)
        """For each lexicon, the generated names that stand for those that a dialogue's context will supply.
        """

    def generate_variants(self) -> list[LabelledTurn]:
        """Return all the variants. Turns of template groups get simulated errors only."""
        variant_count = min(TARGET_SENTENCE_COUNT // max(len(self._turns), 1), _MAX_VARIANTS_PER_TURN)
        # Turns with concepts get half as many: they add many tags, and crfsuite's time is quadratic in those.
        generated = [
            self._generate_variant(turn)
            for round_index in range(variant_count)
            for turn in self._turns
            if not (turn.has_concepts and round_index % 2)
        ]
        generated += self._generate_value_substitutions(variant_count)
        if self._answers:
            generated += self._generate_rare_slot_variants(variant_count)
            sample_filling = functools.partial(self._sample_filling, allow_pseudowords=False)
            generated += generate_bare_answers(
                self._answers, sample_filling, self._tokeniser, self._generator.rng
            )
        generated += generate_simulated_errors(self._template_turns, self._tokeniser, self._generator)
        return [turn for turn in generated if turn.labelled_runs]

    def _generate_rare_slot_variants(self, variant_count: int) -> Iterator[LabelledTurn]:
        """Yield further variants of the slots that get too few from `variant_count` variants of each turn.

        There are at most `TARGET_SENTENCE_COUNT` in total, however many slots there are.
        """
        for occurrences in self._occurrences.values():
            target_count = min(
                _TARGET_VARIANTS_PER_SLOT,
                _MAX_VARIANTS_PER_MENTION * len(occurrences),
                TARGET_SENTENCE_COUNT // len(self._occurrences),
            )
            missing_count = target_count - max(variant_count, 1) * len(occurrences)
            for turn, _ in self._generator.rng.choices(occurrences, k=max(missing_count, 0)):
                yield self._generate_variant(turn)

    def _generate_value_substitutions(self, variant_count: int) -> Iterator[LabelledTurn]:
        """Yield examples with one slot's value replaced by a lexicon entry or a sampled typed value.

        New values thus occur in the same contexts as real ones, including alone. Their number is limited, so
        that real sentences dominate.
        """
        for slot, occurrences in self._occurrences.items():
            entries = self._entries.get(self._lexicon_by_slot.get(slot, ""))
            if slot in self._parsers:
                target_count = max(_MIN_SENTENCES_PER_SLOT, len(occurrences) // 2)
            else:
                target_count = min(
                    len(entries or ()),
                    max(len(occurrences) // 2, _MIN_SENTENCES_PER_SLOT * bool(variant_count)),
                )
            sampled = self._generator.rng.choices(occurrences, k=target_count)
            # Otherwise a name alone would get the intent of whichever sentences it was substituted into.
            if (
                variant_count
                and entries
                and (
                    slot_only := [
                        occurrence for occurrence in occurrences if len(occurrence[0].labelled_runs) == 1
                    ]
                )
            ):
                sampled += self._generator.rng.choices(
                    slot_only, k=min(2 * len(entries), TARGET_SENTENCE_COUNT // 4)
                )
            for turn, mention in sampled:
                words, value = self._sample_filling(mention, allow_pseudowords=False)
                yield rewrite_turn(turn, {mention.run: words}, {mention.run: value}, self._tokeniser)

    def _generate_variant(self, turn: LabelledTurn) -> LabelledTurn:
        generator, replacements, values = self._generator, {}, {}
        for labelled_run in turn.labelled_runs:
            mention = next((m for m in turn.mentions if m.run == labelled_run.run), None)
            if mention and labelled_run.label.value is None and generator.sample_bernoulli(0.8):
                has_only_slots = all(other.label.slot for other in turn.labelled_runs)
                replacements[labelled_run.run], values[labelled_run.run] = self._sample_filling(
                    mention, allow_pseudowords=not has_only_slots or mention.name in self._lexicon_by_slot
                )
        non_slot_runs = [
            labelled_run.run for labelled_run in turn.labelled_runs if not labelled_run.label.slot
        ]
        if non_slot_runs and not turn.has_concepts and generator.sample_bernoulli(0.35):
            run = generator.rng.choice(non_slot_runs)
            replacements[run] = self._corrupt_words(
                turn.sentence.get_token_texts()[run.start : run.stop], len(turn.sentence.keys)
            )

        cues, insertions = generator.cues, {}
        if generator.sample_bernoulli(0.2):
            insertions[generator.rng.randint(0, len(turn.labelled_runs))] = generator.sample_phrase(
                cues.fillers
            )
        if generator.sample_bernoulli(0.35):
            insertions[generator.rng.choice((0, len(turn.labelled_runs)))] = generator.sample_phrase(
                cues.politeness
            )
        elif cues.exceptions and generator.sample_bernoulli(0.15):
            insertions[0] = generator.sample_phrase(
                cues.exceptions
            )  # "don't forget" and its like change nothing
        # Examples with concepts label their politeness phrases, which unlabelled insertions would contradict.
        return rewrite_turn(
            turn, replacements, values, self._tokeniser, {} if turn.has_concepts else insertions
        )

    def _corrupt_words(self, words: list[str], sentence_length: int) -> str:
        """Return the text of `words` with one word inserted, deleted, replaced or misspelt."""
        generator = self._generator
        index, draw = generator.rng.randrange(len(words)), generator.rng.random()
        if draw < 0.3 or sentence_length < 3:
            words.insert(index, generator.sample_phrase(generator.cues.fillers))
        elif draw < 0.5:
            words.insert(
                index,
                generator.generate_word()
                if generator.sample_bernoulli(0.6)
                else generator.sample_phrase(generator.cues.grammar),
            )
        elif words[index].lower() in generator.cues.grammar:
            words[index] = generator.sample_phrase(generator.cues.grammar) * generator.sample_bernoulli(0.6)
        else:
            words[index] = generator.corrupt_word(words[index])
        return generator.join_words([word for word in words if word])

    def _sample_filling(self, mention: Mention, allow_pseudowords: bool) -> SlotFilling:
        """Return a new filling for the slot: a typed value, a generated name, the next lexicon entry, or one
        from the examples.
        """
        generator, slot, lexicon = self._generator, mention.name, self._lexicon_by_slot.get(mention.name)
        if slot in self._parsers:
            accepts_names = "lexicon" in self._parsers[slot].constraint_keys and lexicon in self._entry_cycles
            names = [next(self._entry_cycles[lexicon or ""])[0]] if accepts_names else []
            return self._parsers[slot].sample_text(generator.rng, names), None
        if self._mutator and not lexicon:
            text, value = generator.rng.choice(self._example_fillings[slot])
            if value in (text, f"{text}."):  # a synonym's value would not fit a mutated text
                text = value = self._mutator.mutate_filling(slot, text)
            return text, value
        if allow_pseudowords and generator.sample_bernoulli(
            _PSEUDOWORD_PROBABILITY if lexicon in self._entry_cycles else 2 * _PSEUDOWORD_PROBABILITY
        ):
            name = generator.generate_name()
            if lexicon:
                self.placeholder_names[lexicon].append(name)
            return name, name
        return (
            next(self._entry_cycles[lexicon])
            if lexicon in self._entry_cycles
            else generator.rng.choice(self._example_fillings[slot])
        )
