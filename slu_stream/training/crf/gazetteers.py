"""Construction of the gazetteers that give the tagger and the classifier their phrase features.

The group numbers, in ascending order, are: five for each lexicon; `OOV_GROUP` and `DIGITS_GROUP`; one for
each word class; and three for each slot, from `_FIRST_LEARNED_GROUP`.
"""

from collections import Counter, defaultdict
from zlib import crc32

import numpy as np

from slu_protocol import Value
from slu_stream.decoders.crf.context_features import build_context_gazetteer
from slu_stream.decoders.crf.gazetteers import DIGITS_GROUP, OOV_GROUP, Homophones, StoredGazetteers
from slu_stream.lexicon.linker import Lexicons, flatten_entries
from slu_stream.lexicon.matching import NO_VALUE, build_gazetteer
from slu_stream.lexicon.parts import FULL_NAME, GROUPS_PER_LEXICON, PHONETIC_NAME, NameKeys, split_names
from slu_stream.lexicon.phonetics import PhoneticEncoder
from slu_stream.text.keys import SparseRows
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.dataset import TrainingSet
from slu_stream.training.labelling import LabelledTurn
from slu_stream.training.value_words import list_value_word_classes

_FIRST_LEARNED_GROUP = 2 * OOV_GROUP
_DOMINANT_SLOT_FRACTION = 0.8
_MAX_NAMES_WITH_VARIANTS = 5_000
"""A larger lexicon's names are listed only as written, since their variants would multiply its size."""
_IDEOGRAPHS = range(0x4E00, 0xA000)

_GazetteerEntries = list[tuple[NameKeys, int, int]]
"""(word keys, group, value index) of each phrase."""


class GazetteerBuilder:
    """Builds the gazetteers of the final model and of each fold. The lexicons' tables are built only once.

    `synthetic_gazetteer` holds the generated and placeholder names in the training sentences. Feature
    extraction passes it as the context gazetteer, so those names match without being stored in the model.
    """

    def __init__(self, training_set: TrainingSet, index_by_slot: dict[str | None, int]) -> None:
        lexicons, tokeniser = training_set.lexicons, training_set.tokeniser
        use_lexicon_features = training_set.options.use_lexicon in ("feature", "both")
        self._index_by_slot = index_by_slot
        feature_lexicons = lexicons if use_lexicon_features else Lexicons({}, {}, {})
        self.lexicon_values = list(
            {
                entry.value: None
                for entries in (*feature_lexicons.entries.values(), *feature_lexicons.synonyms.values())
                for entry in entries
            }
        )
        self._full_lexicons = self._reduced_lexicons = _build_lexicon_gazetteers(
            feature_lexicons, self.lexicon_values, set(), training_set
        )
        if training_set.withheld_values:
            self._reduced_lexicons = _build_lexicon_gazetteers(
                feature_lexicons, self.lexicon_values, training_set.withheld_values, training_set
            )
        self._word_class_entries = _list_word_class_entries(training_set)
        # Without lexicon features, a context lexicon's entries join the group of the slot's learned phrases.
        self.group_by_lexicon = {
            name: _FIRST_LEARNED_GROUP + 3 * index_by_slot[slot]
            for slot, name in lexicons.lexicon_by_slot.items()
            if slot in index_by_slot
        }
        if use_lexicon_features:
            self.group_by_lexicon |= {
                name: GROUPS_PER_LEXICON * lexicon_index + FULL_NAME
                for lexicon_index, name in enumerate(lexicons.entries)
            }
        self.synthetic_gazetteer = build_context_gazetteer(
            {
                self.group_by_lexicon[name]: tokeniser.tokenise_phrases(names)
                for name, names in training_set.placeholder_names.items()
                if use_lexicon_features
            }
        )

    def build_gazetteers(self, turns: list[LabelledTurn], withhold_values: bool) -> StoredGazetteers:
        """Return the gazetteers for `turns`. `withhold_values` omits the withheld lexicon entries."""
        lexicon_rows, homophones = self._reduced_lexicons if withhold_values else self._full_lexicons
        return StoredGazetteers(
            lexicon_rows,
            _build_gazetteer_rows(
                self._word_class_entries + _list_learned_entries(turns, self._index_by_slot)
            ),
            homophones,
        )


def _list_word_class_entries(training_set: TrainingSet) -> _GazetteerEntries:
    """Return one-word entries for fillers, politeness words, function words and each value type's vocabulary.

    Each class is a group, so a word that is in no example behaves like the others of its class.
    """
    cues = training_set.cues
    vocabularies = {parser.spec.type: parser.vocabulary for parser in training_set.resolver.parsers.values()}
    word_classes = [
        cues.fillers,
        cues.politeness,
        cues.grammar,
        *(sorted(vocabularies[type_name]) for type_name in sorted(vocabularies)),
        *(list_value_word_classes(training_set.language) if training_set.answer_slots else []),
    ]
    return [
        ((word_key,), DIGITS_GROUP + 1 + word_class_index, NO_VALUE)
        for word_class_index, phrases in enumerate(word_classes)
        for word_key in training_set.tokeniser.tokenise_phrases(phrases).words.tolist()
    ]


def _build_lexicon_gazetteers(
    lexicons: Lexicons, values: list[Value], withheld_values: set[Value], training_set: TrainingSet
) -> tuple[SparseRows, Homophones]:
    """Return the gazetteer of the lexicons' entries, synonyms and parts, and the one by pronunciation.

    An entry's value index is its value's index in `values`. Entries of `withheld_values` are left out.
    """
    tokeniser, sounds = training_set.tokeniser, training_set.phonetic_encoder
    index_by_value = {value: value_index for value_index, value in enumerate(values)}
    pronunciation_by_character = (
        _hash_character_pronunciations(tokeniser, sounds) if sounds.syllabic and lexicons.entries else {}
    )
    phrase_entries: _GazetteerEntries = []
    phonetic_entries: _GazetteerEntries = []
    for lexicon_index, (lexicon, entries) in enumerate(lexicons.entries.items()):
        slot_names = [slot for slot, name in lexicons.lexicon_by_slot.items() if name == lexicon]
        entries = entries + [entry for slot in slot_names for entry in lexicons.synonyms.get(slot, [])]
        texts, values = flatten_entries([entry for entry in entries if entry.value not in withheld_values])
        names, first_group = tokeniser.tokenise_phrases(texts).to_tuples(), GROUPS_PER_LEXICON * lexicon_index
        for name, value in zip(names, values):
            phrase_entries.append((name, first_group + FULL_NAME, index_by_value[value]))
            if pronunciation_by_character and len(name) > 1:
                phonetic_entries.append(
                    (
                        tuple(pronunciation_by_character.get(word_key, word_key) for word_key in name),
                        first_group + PHONETIC_NAME,
                        NO_VALUE,
                    )
                )
        if len(texts) <= _MAX_NAMES_WITH_VARIANTS and set(slot_names) & set(lexicons.closed_slots):
            list_variants = training_set.resolver.linker.normaliser.list_variants
            variants = tokeniser.tokenise_phrases([other for text in texts for other in list_variants(text)])
            phrase_entries += [
                (name, first_group + FULL_NAME, NO_VALUE)
                for name in sorted(set(variants.to_tuples()) - set(names))
                if name
            ]
        parts = dict.fromkeys(split_names(names, tokeniser.spaced))
        phrase_entries += [(part, first_group + kind, NO_VALUE) for part, kind in parts]
    character_keys, pronunciation_keys = (
        np.array(list(pronunciation_by_character.items()), np.int64).reshape(-1, 2).T.copy()
    )
    return _build_gazetteer_rows(phrase_entries), Homophones(
        character_keys, pronunciation_keys, _build_gazetteer_rows(phonetic_entries)
    )


def _list_learned_entries(
    turns: list[LabelledTurn], index_by_slot: dict[str | None, int]
) -> _GazetteerEntries:
    """Return entries for the slot phrases and the words of `turns`. Slot n, which may be no slot, has 3
    groups:

    - 3n: the phrases that have n among their three most frequent slots;
    - 3n + 1: the words whose most frequent slot is n;
    - 3n + 2: instead, those of them that are in n more than `_DOMINANT_SLOT_FRACTION` of the time.

    This clusters words with similar distributions, which word identity features alone cannot do.
    """
    slot_counts_by_phrase: dict[NameKeys, Counter[int]] = defaultdict(Counter)
    slot_counts_by_word: dict[int, Counter[int]] = defaultdict(Counter)
    for turn in turns:
        for labelled_run in turn.labelled_runs:
            keys = turn.sentence.keys[labelled_run.run.start : labelled_run.run.stop]
            slot_index = index_by_slot[labelled_run.label.slot]
            if labelled_run.label.slot:
                slot_counts_by_phrase[tuple(keys)][slot_index] += 1
            for key in keys:
                slot_counts_by_word[key][slot_index] += 1
    learned = [
        (name, 3 * slot_index)
        for name, counts in slot_counts_by_phrase.items()
        for slot_index, _ in counts.most_common(3)
    ]
    for key, counts in slot_counts_by_word.items():
        [(slot_index, count)] = counts.most_common(1)
        learned.append(((key,), 3 * slot_index + 1 + (count > _DOMINANT_SLOT_FRACTION * counts.total())))
    return [(name, _FIRST_LEARNED_GROUP + group, NO_VALUE) for name, group in learned]


def _hash_character_pronunciations(tokeniser: Tokeniser, sounds: PhoneticEncoder) -> dict[int, int]:
    """Return a map from each CJK ideograph's word key to the CRC-32 of its approximate pronunciation."""
    characters = list(map(chr, _IDEOGRAPHS))
    keys = tokeniser.tokenise_phrases(characters).words.tolist()
    return {
        key: crc32(sounds.to_coarse_form(sounds.encode_text(character)).encode())
        for key, character in zip(keys, characters)
    }


def _build_gazetteer_rows(entries: _GazetteerEntries) -> SparseRows:
    word_keys = np.array([word_key for name, _, _ in entries for word_key in name], np.int64)
    starts = np.cumsum([0, *(len(name) for name, _, _ in entries)], dtype=np.int32)
    groups, values = np.array([entry[1:] for entry in entries], np.int32).reshape(-1, 2).T
    return build_gazetteer(word_keys, starts, groups, values)
