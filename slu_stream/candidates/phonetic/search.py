"""`PhoneticSearch`, which runs the stages of the package on the hypotheses of a turn."""

import functools
from collections.abc import Collection, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from slu_protocol import Value
from slu_stream.candidates.phonetic.clipping import ClippedWordIndex
from slu_stream.candidates.phonetic.exact_names import find_exact_names
from slu_stream.candidates.phonetic.guards import is_replaceable
from slu_stream.candidates.phonetic.index import MAX_MARGIN, TargetIndex
from slu_stream.candidates.phonetic.phone_costs import build_phone_costs, compute_edit_distance
from slu_stream.candidates.phonetic.plurals import find_plural_matches
from slu_stream.candidates.phonetic.segmentation import compute_unmatched_cost, segment_words
from slu_stream.candidates.phonetic.targets import Match, Target, build_target
from slu_stream.candidates.phonetic.trie import encode_query
from slu_stream.candidates.phonetic.words import Word, WordReader
from slu_stream.context import DialogueContext
from slu_stream.jit.decorators import compile_for
from slu_stream.lexicon.linker import Lexicon, Linker
from slu_stream.text.tokeniser import Tokeniser

MAX_SEARCHED_NAMES = 2000
"""A larger lexicon is only matched exactly: indexing it would delay loading, and most words would be close
to one of its names. The linker still links it phonetically after tagging.
"""
_MAX_RESULTS = 3
MIN_MARGIN = 0.2
"""Just above the cost of the closest distinct phones, whose difference the rules cannot predict."""
_CACHE_SIZE = 1024


class Replacement(NamedTuple):
    """The characters `start:end` of a hypothesis become `text`, at a phone edit distance of `cost`."""

    start: int
    end: int
    text: str
    cost: float


class RespelledHypothesis(NamedTuple):
    rank: int
    """The index of the hypothesis."""
    replacements: list[Replacement]
    """In order, without overlap."""


class _Vocabulary(NamedTuple):
    indexes: list[TargetIndex]
    unsearched_names: list[Mapping[int, Value]]
    """The phrase keys of the names that are kept where they occur exactly, and are never a replacement."""


class _Respelling(NamedTuple):
    matches: list[Match]
    cost: float
    """Of the matches, and of the words that are neither free, in an entry nor replaced."""


class PhoneticSearch:
    """Respells hypotheses into a domain's words. Threads may share it.

    `carrier_words` are the tokens outside slots in the domain's templates and examples. `protected_words`
    are free to keep, and are replaced only as part of a longer word or of an entry.
    """

    def __init__(
        self,
        carrier_words: Collection[str],
        protected_words: Collection[str],
        linker: Linker,
        tokeniser: Tokeniser,
        language: str,
    ) -> None:
        self._tokeniser = tokeniser
        self.reader = WordReader(carrier_words, protected_words, tokeniser, language)
        self.costs = build_phone_costs(self.reader.pronunciation)
        self._compute_edit_distance = compile_for(compute_edit_distance, *self.costs, b"", b"")
        self._is_replaceable = functools.lru_cache(_CACHE_SIZE)(
            functools.partial(is_replaceable, self.reader)
        )
        self._closed_lexicon_names = {linker.lexicon_by_slot.get(slot) for slot in linker.closed_slots}
        find_exact_names([], [])  # compiles the kernel, which a dialogue's lexicon may need
        self._dialogue_indexes: WeakKeyDictionary[Lexicon, TargetIndex] = WeakKeyDictionary()

        # Function words, and single characters in a language without spaces, have too many homophones.
        carriers = [build_target(text, None, self.reader) for text in sorted(carrier_words) if len(text) > 1]
        targets = [target for target in carriers if not all(word.is_protected for word in target.words)]
        self._clipped_words = ClippedWordIndex(
            [target for target in targets if tokeniser.spaced and len(target.words) == 1]
        )
        unsearched_names: list[Mapping[int, Value]] = [*filter(None, linker.synonyms_by_slot.values())]
        for name, lexicon in linker.lexicons.items():
            if self._is_searched(name, lexicon):
                targets += self.list_targets(lexicon)
            else:
                unsearched_names.append(lexicon.value_by_key)
        vocabulary = _Vocabulary([TargetIndex(targets, self.costs, tokeniser.spaced)], unsearched_names)
        self._model_vocabulary = vocabulary
        self._respell_with_model_vocabulary = functools.lru_cache(_CACHE_SIZE)(
            functools.partial(self._respell_words, vocabulary)
        )

    def respell_hypotheses(
        self, hypotheses: list[str], context: DialogueContext
    ) -> list[RespelledHypothesis]:
        """Return up to three of the hypotheses that have a replacement, cheapest first."""
        vocabulary = self._extend_vocabulary(context) if context.lexicons else None
        respellings: dict[tuple[int, ...], _Respelling] = {}
        results = []
        for rank, text in enumerate(hypotheses):
            keys, starts, ends = self._tokeniser.tokenise_text(text)
            respelling = respellings.get(key_tuple := tuple(keys))
            if respelling is None:
                words = self.reader.read_tokens(text, keys, starts, ends)
                respelling = respellings[key_tuple] = (
                    self._respell_words(vocabulary, words)
                    if vocabulary
                    else self._respell_with_model_vocabulary(words)
                )
            if respelling.matches:
                results.append((respelling.cost, rank, respelling.matches))
        return [
            RespelledHypothesis(rank, self.build_replacements(hypotheses[rank], matches))
            for _, rank, matches in sorted(results)[:_MAX_RESULTS]
        ]

    def build_replacements(self, hypothesis: str, matches: list[Match]) -> list[Replacement]:
        _, starts, ends = self._tokeniser.tokenise_text(hypothesis)
        return [
            self._build_replacement(hypothesis, starts[start], ends[stop - 1], target.text, cost)
            for start, stop, target, cost in matches
        ]

    def compute_distance(self, text: str, other_text: str) -> float:
        """Return the edit distance per phone of the longer text: 0 for homophones, at most 1."""
        return self.compute_word_distance(self.reader.read_words(text), self.reader.read_words(other_text))

    def compute_word_distance(self, words: tuple[Word, ...], other_words: tuple[Word, ...]) -> float:
        phones = "".join([word.phones for word in words])
        other_phones = "".join([word.phones for word in other_words])
        distance = self._compute_edit_distance(
            *self.costs, phones.encode("utf-32"), other_phones.encode("utf-32")
        )
        return distance / max(len(phones), len(other_phones), 1)

    def prepare_context(self, context: DialogueContext) -> None:
        """Index the dialogue's lexicons now, so that no update waits for that."""
        self._extend_vocabulary(context)

    def _extend_vocabulary(self, context: DialogueContext) -> _Vocabulary:
        vocabulary = _Vocabulary(
            [*self._model_vocabulary.indexes], [*self._model_vocabulary.unsearched_names]
        )
        for name, lexicon in context.lexicons.items():
            if not self._is_searched(name, lexicon):
                vocabulary.unsearched_names.append(lexicon.value_by_key)
                continue
            if (index := self._dialogue_indexes.get(lexicon)) is None:
                index = TargetIndex(self.list_targets(lexicon), self.costs, self._tokeniser.spaced)
                self._dialogue_indexes[lexicon] = index
            vocabulary.indexes.append(index)
        return vocabulary

    def _is_searched(self, lexicon_name: str, lexicon: Lexicon) -> bool:
        return lexicon_name in self._closed_lexicon_names and len(lexicon.names) <= MAX_SEARCHED_NAMES

    def list_targets(self, lexicon: Lexicon) -> list[Target]:
        return [
            build_target(name, value, self.reader)
            for name, value in dict.fromkeys(zip(lexicon.names, lexicon.values))
        ]

    def _respell_words(self, vocabulary: _Vocabulary, words: tuple[Word, ...]) -> _Respelling:
        keys = tuple([word.key for word in words])
        exact_spans, matches = _find_spelled_matches(vocabulary.indexes, words, keys)
        if vocabulary.unsearched_names:
            exact_spans.update(find_exact_names(vocabulary.unsearched_names, keys))
        is_known = [word.is_free for word in words]
        for start, stop in exact_spans:
            is_known[start:stop] = [True] * (stop - start)

        query = encode_query([word.phones for word in words], is_known)
        for index in vocabulary.indexes:
            matches += index.find_similar_runs(query)
        if words and not is_known[0]:
            matches += self._clipped_words.find_matches(words[0])
        matches += self._clipped_words.find_elision_matches(words, is_known)
        matches = [
            match
            for match in matches
            if match[:2] not in exact_spans
            and self._is_replaceable(words[match.start : match.stop], *match[2:], match.start == 0)
            and not _is_entry_word(match, keys, vocabulary.indexes)
            and (self._tokeniser.spaced or not _is_inside_unknown_word(match, words, is_known))
        ]
        matches += find_plural_matches(vocabulary.indexes, words, self.reader.pronunciation.plural_suffixes)
        if not matches:
            return _Respelling([], compute_unmatched_cost(words, is_known))

        matches_by_span: dict[tuple[int, int], list[Match]] = {}
        for match in matches:
            matches_by_span.setdefault(match[:2], []).append(match)
        selected, total_cost = segment_words(words, is_known, exact_spans, matches)
        unambiguous = []
        for match in selected:
            start, stop, _, cost = match
            run = words[start:stop]
            margin = self._compute_margin(vocabulary.indexes, run, match, matches_by_span[start, stop])
            if margin >= MIN_MARGIN:
                unambiguous.append(match)
                total_cost += cost
            else:
                total_cost += compute_unmatched_cost(run, is_known[start:stop])
        return _Respelling(unambiguous, total_cost)

    def _compute_margin(
        self, indexes: list[TargetIndex], run: tuple[Word, ...], winner: Match, run_matches: list[Match]
    ) -> float:
        """Return by how much `winner` is cheaper than any target of another meaning for the same `run`."""
        competitors = [(match.cost, match.target) for match in run_matches]
        for index in indexes:
            competitors += index.find_competitors(run)
        margin = MAX_MARGIN
        for cost, target in competitors:
            if (
                target is not winner.target
                and cost - winner.cost < margin
                and not target.has_same_meaning(winner.target)
                and self._is_replaceable(run, target, cost, winner.start == 0)
            ):
                margin = cost - winner.cost
        return margin

    def _build_replacement(
        self, hypothesis: str, start: int, end: int, text: str, cost: float
    ) -> Replacement:
        """Add a space on each side where `text` would join a token, as for the "16" of "16oz"."""
        if self._tokeniser.spaced:
            text = (
                " " * hypothesis[start - 1 : start].isalnum()
                + text
                + " " * hypothesis[end : end + 1].isalnum()
            )
        return Replacement(start, end, text, cost)


def _find_spelled_matches(
    indexes: list[TargetIndex], words: tuple[Word, ...], keys: tuple[int, ...]
) -> tuple[set[tuple[int, int]], list[Match]]:
    """Return the spans that have exactly the tokens of a target, and the matches of only its spelling."""
    exact_spans, matches = set(), []
    for index in indexes:
        for start, stop, targets in index.find_spelled_runs(words):
            for target in targets:
                if target.keys == keys[start:stop]:
                    exact_spans.add((start, stop))
                else:
                    matches.append(Match(start, stop, target, 0.0))
    return exact_spans, matches


def _is_entry_word(match: Match, keys: tuple[int, ...], indexes: list[TargetIndex]) -> bool:
    """Return whether `match` changes only a word that some entry has, and which was probably heard well."""
    start, stop, _, cost = match
    return cost > 0 and stop - start == 1 and any(keys[start] in index.word_keys for index in indexes)


def _is_inside_unknown_word(match: Match, words: tuple[Word, ...], is_known: list[bool]) -> bool:
    """Return whether `match` is one character beside an unknown one, in a language without spaces."""
    start, stop = match[:2]
    is_one_character = stop - start == 1 and len(words[start].text) == 1
    return is_one_character and not all(is_known[max(start - 1, 0) : start] + is_known[stop : stop + 1])
