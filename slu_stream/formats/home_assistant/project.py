"""Loading and merging of Home Assistant sentence files: their blocks, and the lists and rules they share."""

from pathlib import Path
from typing import NamedTuple

from slu_protocol import Value
from slu_stream.errors import DataError
from slu_stream.formats.format import DEFAULT_LANGUAGE, ReadOptions
from slu_stream.formats.home_assistant.nodes import read_fields, read_mapping, read_scalars
from slu_stream.formats.yaml_nodes import YamlFields, YamlNode, read_yaml
from slu_stream.languages import get_language

_SHARED_KEYS = ("lists", "expansion_rules")
_FILE_KEYS = ("language", "intents", "data", "skip_words", *_SHARED_KEYS)
_CONTEXT_KEYS = ("requires_context", "excludes_context", "name_domains")
_BLOCK_KEYS = ("sentences", "slots", "inferred_domain", *_CONTEXT_KEYS, *_SHARED_KEYS)
_IGNORED_BLOCK_KEYS = ("response", "metadata", "required_keywords", "settings", "example", "speech_to_phrase")

ContextValues = dict[str, list[Value]]


class Block(NamedTuple):
    """An item of an intent's `data`: templates with one meaning. `lists` and `rules` are local to it."""

    intent: str
    sentences: list[YamlNode]
    fixed_slots: list[tuple[str, Value]]
    required_context: ContextValues
    """A key with no values requires the key, with any value."""
    excluded_context: ContextValues
    lists: dict[str, YamlNode]
    rules: dict[str, YamlNode]


class Project:
    """The merged contents of those of `paths` that are in the selected language, or that name none."""

    def __init__(self, paths: list[Path], request: ReadOptions) -> None:
        self._unused = request.unused
        self.blocks: list[Block] = []
        self.lists: dict[str, list[YamlNode]] = {}
        """Each list's definitions, in file order: several files may add values to one list."""
        self.rules: dict[str, YamlNode] = {}
        self.skip_words: list[str] = []
        files = {path: read_yaml(path) for path in paths}
        languages = {path: _read_language(root) for path, root in files.items()}
        self.language = _select_language(languages, request.language)
        for path, root in files.items():
            if languages[path] in (None, self.language):
                self._add_file(read_fields(root, self._unused, _FILE_KEYS, ignored_keys=["settings"]), path)
            else:
                self._unused.add_file(path)
        self.language = request.language or self.language
        if not any(block.sentences for block in self.blocks):
            raise DataError(f"{paths[0]} has no sentences: give it together with the files that use it")

    def _add_file(self, file_fields: YamlFields, path: Path) -> None:
        for name, body in read_mapping(file_fields["lists"], self._unused).items():
            self.lists.setdefault(name, []).append(body)
        self.rules |= read_mapping(file_fields["expansion_rules"], self._unused)
        self.skip_words += [item.as_text() for item in file_fields["skip_words"].as_list()]
        for intent, body in read_mapping(file_fields["intents"], self._unused).items():
            data = read_fields(body, self._unused, ["data"])["data"]
            self.blocks += [self._read_block(intent, item) for item in data.as_list()]
        # In the layout with a directory for each intent, only the directory's name gives the intent.
        self.blocks += [
            self._read_block(path.resolve().parent.name, item) for item in file_fields["data"].as_list()
        ]

    def _read_block(self, intent: str, item: YamlNode) -> Block:
        block = read_fields(item, self._unused, _BLOCK_KEYS, _IGNORED_BLOCK_KEYS)
        if "sentences" not in block:
            raise item.make_error("the key 'sentences' is missing")
        slots, requires = self.read_context(block["slots"]), self.read_context(block["requires_context"])
        if "inferred_domain" in block:
            slots.setdefault("domain", read_scalars(block["inferred_domain"]))
        if "name_domains" in block:
            requires.setdefault("domain", read_scalars(block["name_domains"]))
        return Block(
            intent,
            block["sentences"].as_list(),
            [(name, value) for name, values in slots.items() for value in values],
            requires,
            self.read_context(block["excludes_context"]),
            read_mapping(block["lists"], self._unused),
            read_mapping(block["expansion_rules"], self._unused),
        )

    def read_context(self, node: YamlNode) -> ContextValues:
        """Return the values of each key, written as a scalar, a list, or either under `value`."""
        return {
            key: read_scalars(
                read_fields(body, self._unused, ["value"], ["slot", "text"])["value"]
                if body.is_mapping
                else body
            )
            for key, body in read_mapping(node, self._unused).items()
        }


def _read_language(root: YamlNode) -> str | None:
    return next(
        (body.as_text() for key, body in root.as_pairs(allow_duplicates=True) if key.as_text() == "language"),
        None,
    )


def _select_language(language_by_path: dict[Path, str | None], requested: str | None) -> str:
    """Return the language whose files to read. `requested` must decide if there are several.

    `custom_sentences` has a directory for each language, whereas a model has one language.
    """
    path_by_language = {language: path for path, language in language_by_path.items() if language}
    if len(path_by_language) < 2:
        return next(iter(path_by_language), DEFAULT_LANGUAGE)
    matching_codes = [
        code
        for code in path_by_language
        if requested and get_language(code).code == get_language(requested).code
    ]
    if not matching_codes:
        locations = ", ".join(f"{language} in {path}" for language, path in path_by_language.items())
        raise DataError(f"the sentences are in several languages ({locations}): choose one with --language")
    return requested if requested in matching_codes else matching_codes[0]
