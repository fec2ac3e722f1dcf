"""Reader of Rasa's YAML training data, as single files or as a project directory."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from slu_protocol import Frame, Slot, Value
from slu_stream.errors import DataError
from slu_stream.formats.domain import Domain, Example, SlotSpec
from slu_stream.formats.files import make_line_error
from slu_stream.formats.format import Format, ReadOptions, UnusedInput
from slu_stream.formats.markup import Entity
from slu_stream.formats.yaml_nodes import YamlNode, read_top_level_keys, read_yaml
from slu_stream.lexicon.entries import Entry

_RASA_KEYS = {"nlu", "stories", "pipeline", "policies", "recipe", "session_config"}
_ITEM_KINDS = ("intent", "synonym", "lookup", "regex")
# Rasa has no escapes: a bracket that is not part of a label is text.
_ANNOTATION_PATTERN = re.compile(
    r"\[(?P<words>[^][]+)\](?:\((?P<label>[^()]+)\)|(?P<json>\{[^}]*\}?)|(?P<list>\[\s*\{.*?\}\s*\]))"
)


class _RasaEntity(Entity, forbid_unknown_fields=True):
    """An entity annotation that also accepts Rasa's `group`, which is reported as unused."""

    group: str | int | None = None


def select_training_files(directory: Path, files: list[Path]) -> list[Path]:
    """Return the configuration and `data/` files if `directory` is a Rasa project, and otherwise all `files`.

    This keeps a project's `tests/` out of the training data.
    """
    config_files = [file for file in files if file.parent == directory and file.stem in ("config", "domain")]
    data_files = [file for file in files if file.is_relative_to(directory / "data")]
    return config_files + data_files if data_files and any(map(_recognises_file, config_files)) else files


def _recognises_file(path: Path) -> bool:
    """Return whether the top-level keys of `path` are those of a Rasa file."""
    keys = read_top_level_keys(path)
    if "intents" in keys and keys["intents"].is_mapping:
        return False
    if keys.keys() & {"version", "responses"} and "language" not in keys:
        return True
    return bool(keys.keys() & _RASA_KEYS) or (path.stem == "config" and "language" in keys)


def _read_files(paths: list[Path], options: ReadOptions) -> Domain:
    project = _ProjectReader(options.unused)
    for path in paths:
        project.add_file(path)
    return project.build_domain()


class _ProjectReader:
    """Accumulates the examples, synonyms and lookup tables of Rasa files."""

    def __init__(self, unused: UnusedInput) -> None:
        self._unused = unused
        self._language: str | None = None
        self._examples: list[Example] = []
        self._entity_by_slot: dict[str, str] = {}
        self._synonyms: dict[str, Value] = {}
        """Values by lower-case surface form. As in Rasa, they apply to every entity."""
        self._lookups: dict[str, list[str]] = defaultdict(list)
        self._lookup_files: dict[str, Path] = {}

    def add_file(self, path: Path) -> None:
        sections = {key.as_text(): body for key, body in read_yaml(path).as_pairs()}
        if "language" in sections and not sections["language"].is_empty_scalar:
            self._language = sections["language"].as_text()
        if "nlu" not in sections:
            self._unused.add_file(path) if "language" not in sections else self._unused.add_part(
                "the pipeline", path
            )
            return
        for name in sorted(sections.keys() - {"nlu", "version", "language"}):
            self._unused.add_part(name, path)
        for item in sections["nlu"].as_list():
            self._add_item(item)

    def build_domain(self) -> Domain:
        """Return the domain. An entity gets a lexicon if it has a lookup table or a value with synonyms."""
        mentions: dict[str, list[str]] = {entity: [] for entity in self._entity_by_slot.values()}
        for slot in (slot for example in self._examples for slot in example.frames[0].slots):
            if slot.value is None:
                slot.value = self._resolve_synonym(slot.text or "")
            mentions[self._entity_by_slot[slot.name]].append(slot.text or "")
        lookup_forms = self._assign_lookups(mentions)
        lexicons = {
            entity: self._build_entries(lookup_forms[entity] + mentions[entity]) for entity in mentions
        }
        # An entity with no lookup table or synonym is free text, which is better learnt without a lexicon.
        synonym_values = set(self._synonyms.values())
        lexicons = {
            entity: entries
            for entity, entries in lexicons.items()
            if lookup_forms[entity] or any(entry.value in synonym_values for entry in entries)
        }
        slots = {
            slot: SlotSpec(entity, is_open=True)
            for slot, entity in self._entity_by_slot.items()
            if entity in lexicons
        }
        lexicon_forms = {
            form.lower() for entries in lexicons.values() for entry in entries for form in entry.say
        }
        synonyms = [
            Entry(value, [form]) for form, value in self._synonyms.items() if form not in lexicon_forms
        ]
        return Domain(self._language, self._examples, slots, lexicons, synonyms=synonyms)

    def _add_item(self, item: YamlNode) -> None:
        """Add one item of the `nlu` list: an intent, a synonym, a lookup table or a regex (skipped)."""
        fields = item.as_fields(*_ITEM_KINDS, "examples", "metadata")
        kinds = [kind for kind in _ITEM_KINDS if kind in fields]
        if len(kinds) != 1:
            raise item.make_error(f"an item under `nlu` needs just one of the keys {', '.join(_ITEM_KINDS)}")
        name = fields[kinds[0]].as_text()
        if "regex" in fields:
            self._unused.add_part("regexes", item.path)
            return
        for line_number, text in _iter_example_texts(fields["examples"]):
            if "synonym" in fields:
                self._synonyms[text.lower()] = name
            elif "lookup" in fields:
                self._lookups[name].append(text)
                self._lookup_files[name] = item.path
            else:
                try:
                    self._examples.append(self._parse_example(text, name, item.path))
                except DataError as error:
                    raise make_line_error(item.path, line_number, error) from None

    def _parse_example(self, markup: str, intent: str, path: Path) -> Example:
        """Parse an annotated example, and record its entities and the synonyms that explicit values imply."""
        text, slots, offset = "", [], 0
        for match in _ANNOTATION_PATTERN.finditer(markup):
            words, (entity, *extra_entities) = match["words"].strip(), _parse_entities(match)
            if not (words and entity.entity):
                raise DataError(f"{match[0]} needs both words and an entity")
            if extra_entities:
                self._unused.add_part("all but the first entity of the same words", path)
            if entity.group is not None:
                self._unused.add_part("entity groups", path)
            text += markup[offset : match.start()]
            start = len(text) + match["words"].index(words)
            slots.append(Slot(entity.slot_name, entity.value, words, start, start + len(words)))
            self._entity_by_slot[entity.slot_name] = entity.entity
            if entity.value not in (None, words):
                self._synonyms.setdefault(words.lower(), entity.value)
            text, offset = text + match["words"], match.end()
        return Example(text + markup[offset:], [Frame(intent, slots)])

    def _resolve_synonym(self, form: str) -> Value:
        return self._synonyms.get(form.lower(), form)

    def _assign_lookups(self, mentions: dict[str, list[str]]) -> dict[str, list[str]]:
        """Return each entity's lookup entries, given the slot texts (`mentions`) of each entity in the
        examples.

        A lookup table belongs to the entity of the same name, or else to the entity with the most mentions in
        it.
        """
        lookup_forms: dict[str, list[str]] = {entity: [] for entity in mentions}
        for lookup, names in self._lookups.items():
            lowercase_names = {name.lower() for name in names}
            overlap_counts = {
                entity: sum(mention.lower() in lowercase_names for mention in mentions[entity])
                for entity in mentions
            }
            entity = (
                lookup
                if lookup in mentions
                else max(overlap_counts, key=overlap_counts.__getitem__, default=None)
            )
            if entity and (entity == lookup or overlap_counts[entity]):
                lookup_forms[entity] += names
            else:
                self._unused.add_part(
                    f"the lookup {lookup!r}, which fits no entity,", self._lookup_files[lookup]
                )
        return lookup_forms

    def _build_entries(self, names: list[str]) -> list[Entry]:
        """Group `names` and the synonyms of their values into entries, ignoring case; the first spelling
        wins.
        """
        forms_by_value: dict[Value, dict[str, str]] = defaultdict(dict)
        canonical_values: dict[str, Value] = {}
        for name in names:
            value = self._resolve_synonym(name)
            forms_by_value[canonical_values.setdefault(str(value).lower(), value)].setdefault(
                name.lower(), name
            )
        for form, value in self._synonyms.items():
            if (canonical_value := canonical_values.get(str(value).lower())) is not None:
                forms_by_value[canonical_value].setdefault(form, form)
        return [Entry(value, list(forms.values())) for value, forms in forms_by_value.items()]


def _iter_example_texts(examples: YamlNode) -> Iterator[tuple[int, str]]:
    """Yield each example's line number and text, from a block of `- text` lines or from a YAML list."""
    if examples.is_list:
        for item in examples.as_list():
            node = item.as_fields("text", "metadata", required=["text"])["text"] if item.is_mapping else item
            yield node.line_number, node.as_text()
        return
    for line_number, text in examples.iter_lines():
        if not text.startswith(("-", "#")):
            raise make_line_error(examples.path, line_number, "an example must start with `- `")
        if text.startswith("-") and text[1:]:
            yield line_number, text[1:].strip()


def _parse_entities(match: re.Match[str]) -> list[_RasaEntity]:
    """Parse an annotation's label: `(name)`, `(name:value)`, a JSON object or a JSON list of objects."""
    if match["label"]:
        name, _, value = (part.strip() for part in match["label"].partition(":"))
        return [_RasaEntity(name, value or None)]
    try:
        return msgspec.json.decode(match["list"] or f"[{match['json']}]", type=list[_RasaEntity])
    except msgspec.DecodeError as error:
        raise DataError(f"in {match['list'] or match['json']}: {error}") from None


FORMAT = Format(_recognises_file, _read_files, rank=1, has_cross_references=True)
