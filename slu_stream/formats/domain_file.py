"""Reader of YAML domain files: intents with examples and templates, slots, lexicons, rules and cues."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from slu_protocol import Value
from slu_stream.errors import DataError
from slu_stream.formats.domain import Domain, Example
from slu_stream.formats.files import StrPath, read_lines
from slu_stream.formats.markup import parse_markup, parse_name
from slu_stream.formats.slot_specs import parse_slot_spec
from slu_stream.formats.yaml_nodes import YamlFields, YamlNode, read_yaml
from slu_stream.frames.rules import FillRule, Rules
from slu_stream.languages.language import Cues
from slu_stream.lexicon.entries import Entry, build_entry, format_value

if TYPE_CHECKING:
    from slu_stream.formats.generation.domain_templates import DomainTemplates

_TOP_LEVEL_KEYS = ("language", "intents", "out_of_scope", "slots", "lexicons", "expansions", "rules", "cues")
_BUILTIN_INTENTS = ("affirm", "deny", "repeat", "wait", "thanks", "goodbye")
_NameKind = Literal["concept", "intent", "slot"]
_UNKNOWN_NAME_MESSAGES: dict[_NameKind, str] = {
    "concept": "a rule names the concept {}, which no example has",
    "intent": "a rule names the intent {}, which is in no example and not under `intents`",
    "slot": "a rule names the slot {}, which is in no example and not under `slots`",
}


def read_domain(path: StrPath) -> Domain:
    """Return the domain of one file, without sampling its templates or validating the names in its rules.

    Both may depend on a corpus, so `Sources` does them after merging.
    """
    return DomainFile(path).domain


class DomainFile:
    """A parsed domain file: its `domain`, its `templates` (or None), and the `files` that were read.

    It keeps the YAML node of each name that a rule references, so that `validate_rules` can report its line.
    """

    def __init__(self, path: StrPath) -> None:
        self.files = [Path(path)]
        self._rule_references: list[tuple[_NameKind, YamlNode]] = []
        root = read_yaml(Path(path)).as_fields(*_TOP_LEVEL_KEYS)
        intents = {
            name.as_text(): _parse_intent_fields(name.as_text(), body)
            for name, body in root["intents"].as_pairs()
        }
        lexicons = {name.as_text(): self._read_lexicon(body) for name, body in root["lexicons"].as_pairs()}
        self._intents = set(intents)
        self.domain = Domain(
            language=root["language"].as_text() if "language" in root else None,
            examples=[
                _parse_example(name, item)
                for name, body in intents.items()
                for item in body["examples"].as_list()
            ],
            slots={
                name.as_text(): parse_slot_spec(body, lexicons) for name, body in root["slots"].as_pairs()
            },
            lexicons=lexicons,
            rules=self._parse_rules(root["rules"]),
            cues=_parse_cues(root["cues"]),
            out_of_scope=[item.as_text() for item in root["out_of_scope"].as_list()],
            required_slots={
                name: list(dict.fromkeys(item.as_text() for item in body["required"].as_list()))
                for name, body in intents.items()
                if body["required"].as_list()
            },
            builtin_by_intent={
                name: body["builtin"].as_text() for name, body in intents.items() if "builtin" in body
            },
        )
        self._required_slots = [item for body in intents.values() for item in body["required"].as_list()]
        self.templates = self._parse_templates(intents, root["expansions"])

    def validate_rules(self, examples: list[Example]) -> None:
        """Raise DataError if a rule or `required` has a name that is neither declared nor in `examples`."""
        frames = [frame for example in examples for frame in example.frames]
        intents = self._intents | {frame.intent for frame in frames if frame.intent}
        slots = set(self.domain.slots) | {slot.name for frame in frames for slot in frame.slots}
        slots |= {fill.slot for fill in self.domain.rules.fill.values() if fill.value is not None}
        concepts = intents | slots | {segment.concept for example in examples for segment in example.segments}
        names_by_kind = {"concept": concepts, "intent": intents, "slot": slots}
        for kind, name_node in self._rule_references:
            name_node.validate_choice(names_by_kind[kind], _UNKNOWN_NAME_MESSAGES[kind])
        for name_node in self._required_slots:
            name_node.validate_choice(
                slots, "`required` names the slot {}, which is in no example and not under `slots`"
            )

    def _parse_templates(
        self, intents: dict[str, YamlFields], expansions: YamlNode
    ) -> DomainTemplates | None:
        """Return the intents' templates, or None if there are none. Updates `domain.slots` from them."""
        template_nodes = {name: body["templates"].as_list() for name, body in intents.items()}
        if not any(template_nodes.values()):
            return None
        # Deferred, so that a domain without templates does not import hassil.
        from slu_stream.formats.generation.domain_templates import DomainTemplates

        templates = DomainTemplates(template_nodes, expansions, self.domain)
        self.domain.slots = templates.slots
        return templates

    def _read_lexicon(self, body: YamlNode) -> list[Entry]:
        """Return the entries of an inline list, or of a `file` whose path is relative to the domain file."""
        if not body.is_mapping:
            return _merge_entries(_parse_entry(item) for item in body.as_list())
        name = body.as_fields("file", required=["file"])["file"]
        path = body.path.parent / name.as_text()
        self.files.append(path)
        try:
            names = [line.strip() for _, line in read_lines(path)]
        except DataError as error:
            raise name.make_error(error) from None
        return _merge_entries(build_entry(parse_name(name)) for name in names if name)

    def _parse_rules(self, body: YamlNode) -> Rules:
        rules, register_name = body.as_fields(*Rules.__struct_fields__), self._register_rule_reference
        return Rules(
            drop=[register_name("concept", item) for item in rules["drop"].as_list()],
            open={
                register_name("concept", key): register_name("intent", intent)
                for key, intent in rules["open"].as_pairs()
            },
            fill={
                register_name("concept", key): self._parse_fill(target)
                for key, target in rules["fill"].as_pairs()
            },
            order=[register_name("slot", item) for item in rules["order"].as_list()],
            defaults={
                register_name("intent", key): {
                    register_name("slot", slot): value.as_value() for slot, value in values.as_pairs()
                }
                for key, values in rules["defaults"].as_pairs()
            },
        )

    def _parse_fill(self, target: YamlNode) -> FillRule:
        """Parse the target of a `fill` rule: a slot name, or a mapping with `slot` and optionally `value`."""
        if not target.is_mapping:
            return FillRule(self._register_rule_reference("slot", target))
        fill = target.as_fields("slot", "value", required=["slot"])
        if "value" in fill:  # a slot with a fixed value has no span, so this may be its only mention
            return FillRule(fill["slot"].as_text(), fill["value"].as_value())
        return FillRule(self._register_rule_reference("slot", fill["slot"]))

    def _register_rule_reference(self, kind: _NameKind, name_node: YamlNode) -> str:
        """Record `name_node` for `validate_rules`, and return its text."""
        self._rule_references.append((kind, name_node))
        return name_node.as_text()


def _parse_intent_fields(intent: str, body: YamlNode) -> YamlFields:
    if body.is_list:
        raise body.make_error(f"the sentences of {intent!r} belong under `examples:` or `templates:`")
    fields = body.as_fields("examples", "templates", "description", "required", "builtin")
    if "description" in fields:
        fields["description"].as_text()
    if "builtin" in fields:
        fields["builtin"].validate_choice(
            _BUILTIN_INTENTS, f"there is no built-in intent {{}} among {', '.join(_BUILTIN_INTENTS)}"
        )
    return fields


def _parse_example(intent: str, item: YamlNode) -> Example:
    markup = item.as_text()
    try:
        return parse_markup(markup, intent)
    except DataError as error:
        raise item.make_error(error) from None


def _parse_cues(body: YamlNode) -> dict[str, list[str]]:
    phrase_lists = body.as_fields(*Cues.__struct_fields__)
    return {name: [item.as_text() for item in phrases.as_list()] for name, phrases in phrase_lists.items()}


def _parse_entry(item: YamlNode) -> Entry:
    """Parse a lexicon entry: a scalar value, or a mapping with `value` and optionally `say`."""
    if not item.is_mapping:
        # A bare entry is also its spoken form, so "3.10" and "True" stay as they are written.
        value, text = item.as_value(), item.as_text()
        return build_entry(value if format_value(value) == text else text)
    entry = item.as_fields("value", "say", required=["value"])
    synonyms = [entry["say"]] if "say" in entry and not entry["say"].is_list else entry["say"].as_list()
    return build_entry(entry["value"].as_value(), *(synonym.as_text() for synonym in synonyms))


def _merge_entries(entries: Iterable[Entry]) -> list[Entry]:
    """Return one entry per value, with its distinct surface forms in order of first occurrence."""
    merged: dict[tuple[bool, Value], Entry] = {}  # in Python, True equals 1
    for entry in entries:
        merged.setdefault(
            (isinstance(entry.value, bool), entry.value), Entry(entry.value, [])
        ).say += entry.say
    return [Entry(entry.value, list(dict.fromkeys(entry.say))) for entry in merged.values()]
