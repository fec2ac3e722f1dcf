"""Porting of a domain to another language: translate its examples, align the words, and project the labels.

Here the source language is the domain's, and the target language is `options.port_to`.
"""

import functools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from slu_stream.decoders.interface import decode_code_points
from slu_stream.decoders.translation import nbest
from slu_stream.decoders.translation.search import TranslatorModel
from slu_stream.errors import DataError
from slu_stream.formats.domain import Domain
from slu_stream.graph.turn import GraphBuilder, Turn
from slu_stream.jit.boxes import unbox_content
from slu_stream.lexicon.entries import Entry
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.dataset import add_builtin_examples
from slu_stream.training.labelling import LabelledTurn, label_examples
from slu_stream.training.options import ProgressCallback, TrainingOptions
from slu_stream.training.porting.parallel import AlignedPair, align_pairs, read_parallel_file
from slu_stream.training.porting.phrases import fit_translator
from slu_stream.training.porting.projection import project_examples
from slu_stream.training.porting.translators import translate_lines
from slu_stream.training.schema import settle_open_slots
from slu_stream.training.spans import TokenisedSentence
from slu_stream.values import get_value_parser


class PortedDomain:
    """Ports a domain on construction. The attribute `domain` is the result: the same intents, slots and
    values, with examples in the target language.
    """

    def __init__(self, domain: Domain, options: TrainingOptions, progress: ProgressCallback) -> None:
        assert options.port_to
        if domain.template_groups.groups:
            raise DataError(
                "Home Assistant's sentences cannot be ported: train on its files for that language"
            )
        self._options = options
        self._source_tokeniser = Tokeniser(domain.language or "en")
        self._target_tokeniser = Tokeniser(options.port_to, options.unit)
        self._names = [
            name for entries in domain.lexicons.values() for entry in entries for name in entry.say
        ]
        self._unlabelled_texts = [prompt for spec in domain.slots.values() for prompt in spec.prompts]
        self._unlabelled_texts += domain.out_of_scope
        if options.translators:  # Parallel files alone would lack the words of the built-in sentences.
            domain = add_builtin_examples(domain, domain.language or "en")
        turns = label_examples(domain, self._source_tokeniser)
        texts = self._collect_parallel_texts(turns, progress)

        progress("Aligning words", 0)
        self._pairs = align_pairs(texts, self._source_tokeniser, self._target_tokeniser)
        if missing := self._find_untranslated(turns):
            self._pairs = align_pairs(
                texts + self._translate_with_phrase_table(missing),
                self._source_tokeniser,
                self._target_tokeniser,
            )
        progress("Aligning words", 1)

        progress("Projecting labels", 0)
        self.domain = self._project_domain(domain, turns, options.port_to)
        progress("Projecting labels", 1)

    def fit_reverse_translator(self) -> TranslatorModel:
        """Fit a translator from the target language into the domain's language."""
        names = [TokenisedSentence(name, self._source_tokeniser) for name in self._names]
        pairs = [pair.swap_sides() for pair in self._pairs]
        return fit_translator(pairs, names, self._options.translations, self._options.unique_translations)

    def _collect_parallel_texts(
        self, turns: list[LabelledTurn], progress: ProgressCallback
    ) -> list[tuple[str, str]]:
        """Return the pairs of the parallel files, and each translator's output for the examples, their slot
        texts, the lexicon names, the slots' prompts and the `out_of_scope` sentences.
        """
        texts = [pair for path in self._options.parallel for pair in read_parallel_file(Path(path))]
        values = [
            turn.sentence.get_text(mention.run) for turn in turns for mention in turn.mentions if mention.run
        ]
        lines = list(
            dict.fromkeys(
                [turn.sentence.text for turn in turns] + values + self._names + self._unlabelled_texts
            )
        )
        for command in self._options.translators:
            report_progress = functools.partial(progress, f"Translating with {command}")
            texts += zip(
                lines, translate_lines(command, lines, self._options.translator_timeout, report_progress)
            )
        return texts

    def _project_domain(self, domain: Domain, turns: list[LabelledTurn], language: str) -> Domain:
        """Return the domain in the target language, with projected examples and extended lexicons."""
        translations, slots = self._group_pairs_by_source(), settle_open_slots(turns, domain)
        canonical_slots = {name for name, spec in slots.items() if spec.lexicon or spec.value_spec}
        parsers = {
            name: get_value_parser(spec.value_spec, language)
            for name, spec in slots.items()
            if spec.value_spec
        }
        examples = project_examples(
            list(_pair_with_translations(turns, translations)),
            canonical_slots,
            parsers,
            self._target_tokeniser.spaced,
        )
        if not examples:
            raise DataError("no example could be carried over to the new language: check the translations")
        lexicons = {
            name: entries + self._translate_entries(entries, translations)
            for name, entries in domain.lexicons.items()
        }
        ported_slots = {
            name: msgspec.structs.replace(
                spec, prompts=self._translate_texts(spec.prompts, translations) or spec.prompts
            )
            for name, spec in slots.items()
        }
        return Domain(
            language,
            examples,
            ported_slots,
            lexicons,
            domain.rules,
            machine_translated=bool(self._options.translators),
            out_of_scope=self._translate_texts(domain.out_of_scope, translations),
            required_slots=domain.required_slots,
            builtin_by_intent=domain.builtin_by_intent,
        )

    def _group_pairs_by_source(self) -> dict[tuple[int, ...], list[AlignedPair]]:
        translations = defaultdict(list)
        for pair in self._pairs:
            translations[tuple(pair.source.keys)].append(pair)
        return dict(translations)

    def _find_untranslated(self, turns: list[LabelledTurn]) -> list[str]:
        """Return the texts of the examples that have no translation.

        Raises DataError if the parallel text's vocabulary covers less than half of the examples' words.
        """
        translated = self._group_pairs_by_source()
        missing = [turn.sentence.text for turn in turns if tuple(turn.sentence.keys) not in translated]
        vocabulary = {word for pair in self._pairs for word in pair.source.keys}
        words = [word for turn in turns for word in turn.sentence.keys]
        if 2 * sum(word in vocabulary for word in words) < len(words):
            raise DataError(
                "the parallel text lacks most of the examples' words: "
                "its first column must be in the examples' language, and about their topics"
            )
        return list(dict.fromkeys(missing))

    def _translate_with_phrase_table(self, texts: list[str]) -> list[tuple[str, str]]:
        """Pair each of `texts` with its best translation by a translator fitted on the existing pairs."""
        names = [TokenisedSentence(name, self._target_tokeniser) for name in self._names]
        translator = fit_translator(self._pairs, names, 1, True).build_translator()
        turn = Turn(GraphBuilder(self._source_tokeniser))
        translated = []
        for text in texts:
            turn.set_hypotheses(text)
            translated.append(
                (
                    text,
                    decode_code_points(
                        nbest.translate_graph(translator, unbox_content(turn.graphs).full).chars[1:]
                    ).strip(),
                )
            )
        return translated

    def _translate_entries(
        self, entries: list[Entry], translations: dict[tuple[int, ...], list[AlignedPair]]
    ) -> list[Entry]:
        """Return entries with the same values and translated names. The caller appends them after the
        originals, so that a translation never overrides the name of another value.
        """
        new_entries = [
            Entry(entry.value, self._translate_texts(entry.say, translations)) for entry in entries
        ]
        return [entry for entry in new_entries if entry.say]

    def _translate_texts(
        self, texts: list[str], translations: dict[tuple[int, ...], list[AlignedPair]]
    ) -> list[str]:
        """Return each translation of `texts` that differs from its source."""
        return [
            pair.target.get_text(range(len(pair.target.keys)))
            for text in texts
            for pair in translations.get(tuple(self._source_tokeniser.tokenise_text(text)[0]), [])
            if pair.target.keys != pair.source.keys
        ]


def _pair_with_translations(
    turns: list[LabelledTurn], translations: dict[tuple[int, ...], list[AlignedPair]]
) -> Iterator[tuple[LabelledTurn, AlignedPair]]:
    """Yield each example with each of its translations. Examples that have the same words are paired with the
    translations round-robin.
    """
    turns_by_words = defaultdict(list)
    for turn in turns:
        turns_by_words[tuple(turn.sentence.keys)].append(turn)
    for words, duplicates in turns_by_words.items():
        if pairs := translations.get(words):
            for index in range(max(len(duplicates), len(pairs))):
                yield duplicates[index % len(duplicates)], pairs[index % len(pairs)]
