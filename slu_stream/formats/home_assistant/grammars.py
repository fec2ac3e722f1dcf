"""Parsing of each block's templates, with every list restricted to the entries that its context allows."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from hassil.expression import ListReference

from slu_stream.formats.format import UnusedInput
from slu_stream.formats.generation.reader import TemplateReader, parse_inline_range
from slu_stream.formats.home_assistant.lists import RangeList, SlotList, ValueList, WildcardList, read_list
from slu_stream.formats.home_assistant.project import Block, Project
from slu_stream.formats.yaml_nodes import YamlNode
from slu_stream.templates.grammar import UNSATISFIABLE, GrammarNode, SlotReference, collect_terminals

_RUNTIME_LIST_NAMES = ("name", "area", "floor")
"""Home Assistant fills these itself, so files seldom define them."""
_RULES_SECTION = "`expansion_rules`"
CAPTURE_SLOT = ""
"""The slot name of a capture, `{@list}`, whose words are matched but yield no slot."""


class Template(NamedTuple):
    """A parsed template, with its block and its distinct slot references."""

    block: Block
    grammar: GrammarNode[SlotReference]
    references: list[SlotReference]
    literal_words: set[str]
    """The words of its literal text, in lower case."""


class ProjectGrammars:
    """The satisfiable templates of a project. The source of each slot reference is an index into `lists`."""

    def __init__(self, project: Project, unused: UnusedInput) -> None:
        self._project, self._unused = project, unused
        self._list_indices: dict[SlotList, int] = {}
        self._list_cache: dict[str | YamlNode, SlotList] = {}
        self._subset_cache: dict[tuple[ValueList, tuple[int, ...]], ValueList] = {}
        self.templates = [template for block in project.blocks for template in self._parse_templates(block)]
        self.lists = list(self._list_indices)
        self.references = list(
            dict.fromkeys(reference for template in self.templates for reference in template.references)
        )

    def get_list(self, reference: SlotReference) -> SlotList:
        return self.lists[get_list_index(reference)]

    def has_wildcard(self, template: Template) -> bool:
        return any(isinstance(self.get_list(reference), WildcardList) for reference in template.references)

    def _parse_templates(self, block: Block) -> Iterator[Template]:
        reader = TemplateReader(
            self._project.rules | block.rules, _RULES_SECTION, partial(self._resolve_reference, block)
        )
        for sentence in block.sentences:
            if (grammar := reader.read_template(sentence)) is not UNSATISFIABLE:
                terminals = collect_terminals(grammar)
                words = {
                    word
                    for terminal in terminals
                    if isinstance(terminal, str)
                    for word in terminal.lower().split()
                }
                yield Template(
                    block,
                    grammar,
                    [terminal for terminal in terminals if isinstance(terminal, SlotReference)],
                    words,
                )
            else:
                self._unused.add_part("sentences that no entry of their lists fits", sentence.path)

    def _resolve_reference(
        self, block: Block, list_reference: ListReference, template: YamlNode
    ) -> GrammarNode[SlotReference]:
        """Return the slot reference for a `{...}`, or the unsatisfiable node if `block` allows no entry.

        An empty open-ended list is satisfiable, because its entries arrive at run time.
        """
        numbers = parse_inline_range(list_reference, template)
        slot_list = (
            RangeList(numbers)
            if numbers
            else self._load_list(list_reference.list_name.strip(), block, template)
        )
        if isinstance(slot_list, ValueList) and (slot_list.entries or not slot_list.is_open_ended):
            slot_list = self._select_entries(slot_list, slot_list.find_allowed_indices(block))
            if not slot_list.entries:
                return UNSATISFIABLE
        slot = CAPTURE_SLOT if list_reference.is_capture else list_reference.slot_name.strip()
        return SlotReference(slot, self._list_indices.setdefault(slot_list, len(self._list_indices)))

    def _load_list(self, name: str, block: Block, template: YamlNode) -> SlotList:
        """Return the cached list `name`. The block's definition takes precedence over the project's."""
        key = block.lists.get(name, name)
        if key not in self._list_cache:
            list_names = {*self._project.lists, *block.lists, *_RUNTIME_LIST_NAMES}
            template.validate_name(name, list_names, "there is no list {} under `lists`")
            bodies = [key] if isinstance(key, YamlNode) else self._project.lists.get(name)
            read_template = TemplateReader(
                self._project.rules | block.rules, _RULES_SECTION, _reject_nested_list
            ).read_template
            self._list_cache[key] = slot_list = (
                read_list(bodies, self._project, read_template, self._unused) if bodies else ValueList()
            )
            if isinstance(slot_list, ValueList):
                slot_list.is_open_ended = name in _RUNTIME_LIST_NAMES
        return self._list_cache[key]

    def _select_entries(self, values: ValueList, entry_indices: tuple[int, ...]) -> ValueList:
        """Return the sublist of `values` at `entry_indices`, cached so that equal sublists are one object."""
        if (values, entry_indices) not in self._subset_cache:
            entries = [values.entries[index] for index in entry_indices]
            contexts = [values.contexts[index] for index in entry_indices]
            self._subset_cache[values, entry_indices] = ValueList(entries, contexts, values.is_open_ended)
        return self._subset_cache[values, entry_indices]


def get_list_index(reference: SlotReference) -> int:
    assert isinstance(reference.source, int)
    return reference.source


def _reject_nested_list(list_reference: ListReference, template: YamlNode) -> GrammarNode[SlotReference]:
    raise template.make_error(f"a list's value cannot use another list, {{{list_reference.list_name}}}")
