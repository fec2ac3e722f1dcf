"""Entity linking: maps the text of a slot to a lexicon value, by exact or by phonetic match.

For an exact match, the dialogue's lexicon takes precedence over the model's, and that over learnt synonyms.
"""

import functools
from collections.abc import Mapping

import msgspec

from slu_protocol import Value
from slu_stream.errors import InputError
from slu_stream.lexicon.entries import Entry
from slu_stream.lexicon.normalisation import NameNormaliser
from slu_stream.lexicon.phonetics import PhoneticEncoder
from slu_stream.lexicon.similar import PhoneticIndex, PhoneticMatch
from slu_stream.lexicon.voting import MIN_PROBABILITY, Vote, vote_for_entry
from slu_stream.text.sound_tags import remove_brackets
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.values.locale import get_locale


class Lexicons(msgspec.Struct, forbid_unknown_fields=True):
    """A domain's lexicons, as they are stored in a model file."""

    entries: dict[str, list[Entry]]
    lexicon_by_slot: dict[str, str]
    """A slot that declares no lexicon maps to an empty one of its own name, which a dialogue may fill."""
    synonyms: dict[str, list[Entry]]
    """For each slot, the surface forms that were learnt from the examples, and the domain's global synonyms.
    """
    closed_slots: list[str] = []
    """The slots that have no value unless their text links to an entry."""


class Lexicon:
    """One lexicon, indexed by phrase key, by normal form, and for phonetic search."""

    def __init__(
        self,
        entries: list[Entry],
        tokeniser: Tokeniser,
        phonetic_encoder: PhoneticEncoder,
        normaliser: NameNormaliser,
    ) -> None:
        names, values = flatten_entries(entries)
        self.names, self.values = names, values
        """The surface forms, and the value of each."""
        self.value_by_normal_form: dict[str, Value | None] = {}
        """None where the names of different values share the form."""
        for form, value in zip(map(normaliser.normalise_name, names), values):
            if self.value_by_normal_form.setdefault(form, value) != value:
                self.value_by_normal_form[form] = None
        self.phrases = tokeniser.tokenise_phrases(names)
        self.value_by_key = _map_keys_to_values(self.phrases.keys.tolist(), values)
        # Cached, since successive partials repeat the same out-of-lexicon text.
        self.find_similar = functools.lru_cache(256)(
            PhoneticIndex(names, values, phonetic_encoder).find_match
        )


class Linker:
    """Links slot text to values in the model's lexicons and in those of a dialogue's context."""

    def __init__(self, lexicons: Lexicons, tokeniser: Tokeniser, phonetic_encoder: PhoneticEncoder) -> None:
        self.normaliser = NameNormaliser(get_locale(phonetic_encoder.language_code))
        self.build_lexicon = functools.partial(
            Lexicon, tokeniser=tokeniser, phonetic_encoder=phonetic_encoder, normaliser=self.normaliser
        )
        self._tokeniser = tokeniser
        self.closed_slots = frozenset(lexicons.closed_slots)
        self.lexicon_by_slot = lexicons.lexicon_by_slot
        self._lexicon_names = set(lexicons.entries)
        self.lexicons = {
            name: self.build_lexicon(entries) for name, entries in lexicons.entries.items() if entries
        }
        self.synonyms_by_slot = {
            slot: index_values_by_key(entries, tokeniser) for slot, entries in lexicons.synonyms.items()
        }
        slots_with_entries = {slot for slot, name in self.lexicon_by_slot.items() if name in self.lexicons}
        self.linked_slots = slots_with_entries | set(self.synonyms_by_slot)
        """The slots with entries or synonyms. Any other can be linked only through a dialogue's lexicon."""

    def resolve_lexicon_name(self, name: str) -> str:
        """Return `name` if it is a lexicon, or its lexicon if it is a slot; else raise InputError."""
        if name not in self._lexicon_names and name not in self.lexicon_by_slot:
            available_names = ", ".join(sorted(self._lexicon_names)[:20]) or "none"
            raise InputError(
                f"invalid context: the model has no lexicon or slot {name[:80]!r}; "
                f"its lexicons are: {available_names}"
            )
        return name if name in self._lexicon_names else self.lexicon_by_slot[name]

    def compute_phrase_key(self, text: str) -> int:
        return self._tokeniser.compute_phrase_key(text)

    def link_exact(self, slot: str, key: int, dialogue_lexicons: Mapping[str, Lexicon]) -> Value | None:
        """Return the value of `slot` that has a surface form with the phrase key `key`, or None."""
        lexicon_name = self.lexicon_by_slot.get(slot, "")
        for lexicon in (dialogue_lexicons.get(lexicon_name), self.lexicons.get(lexicon_name)):
            if lexicon and key in lexicon.value_by_key:
                return lexicon.value_by_key[key]
        return self.synonyms_by_slot[slot].get(key) if slot in self.synonyms_by_slot else None

    def link_similar(
        self, slot: str, text: str, dialogue_lexicons: Mapping[str, Lexicon]
    ) -> PhoneticMatch | None:
        """Return the best phonetic match for `text` in the lexicons of `slot`, or None."""
        links = [lexicon.find_similar(text) for lexicon in self.list_lexicons(slot, dialogue_lexicons)]
        return max(filter(None, links), key=lambda link: link.similarity, default=None)

    def link_normalised(self, slot: str, text: str, dialogue_lexicons: Mapping[str, Lexicon]) -> Value | None:
        """Return the value whose name equals `text` but for spaces, punctuation and the writing of
        numbers.
        """
        lexicons = self.list_lexicons(slot, dialogue_lexicons)
        form = self.normaliser.normalise_name(text) if lexicons else ""
        indexes = (lexicon.value_by_normal_form for lexicon in lexicons)
        return next((index[form] for index in indexes if form and form in index), None)

    def link_dictation(
        self,
        slot: str,
        spellings_by_rank: list[list[str]],
        dialogue_lexicons: Mapping[str, Lexicon],
        min_probability: float = MIN_PROBABILITY,
    ) -> Vote | None:
        """Return the entry that the hypotheses' spellings of a code or a name are closest to."""
        spellings = [list(map(self.normaliser.normalise_name, spellings)) for spellings in spellings_by_rank]
        forms: list[str] = []
        values: list[Value | None] = []
        for lexicon in self.list_lexicons(slot, dialogue_lexicons):
            forms += lexicon.value_by_normal_form
            values += lexicon.value_by_normal_form.values()
        return vote_for_entry(spellings, forms, values, min_probability)

    def list_lexicons(self, slot: str, dialogue_lexicons: Mapping[str, Lexicon]) -> list[Lexicon]:
        """Return the lexicons of `slot` that have entries: the dialogue's, and then the model's."""
        name = self.lexicon_by_slot.get(slot, "")
        if not dialogue_lexicons:
            return [self.lexicons[name]] if name in self.lexicons else []
        return [lexicon for lexicon in (dialogue_lexicons.get(name), self.lexicons.get(name)) if lexicon]


def flatten_entries(entries: list[Entry]) -> tuple[list[str], list[Value]]:
    """Return parallel lists of all the entries' surface forms and their values."""
    names = [remove_brackets(name) for entry in entries for name in entry.say]
    return names, [entry.value for entry in entries for _ in entry.say]


def index_values_by_key(entries: list[Entry], tokeniser: Tokeniser) -> dict[int, Value]:
    """Map the phrase key of each surface form to its value."""
    names, values = flatten_entries(entries)
    return _map_keys_to_values(tokeniser.tokenise_phrases(names).keys.tolist(), values)


def _map_keys_to_values(keys: list[int], values: list[Value]) -> dict[int, Value]:
    """Map `keys[n]` to `values[n]`. For a repeated key, the first value wins."""
    return dict(zip(reversed(keys), reversed(values)))
