"""The in-memory representation of labelled data, which every reader returns and training consumes."""

import msgspec

from slu_protocol import Context, Frame, Hypothesis, Segment
from slu_stream.candidates.templates import TemplateGroups
from slu_stream.frames.rules import Rules
from slu_stream.lexicon.entries import Entry
from slu_stream.values.spec import ValueSpec

_FEW_EXAMPLES_PER_INTENT = 50
"""Below this mean number of examples per intent, the `train` command suggests pretrained vectors."""


class Partial(msgspec.Struct):
    """The recogniser's n-best list, `ms` milliseconds into a turn."""

    nbest: list[Hypothesis]
    ms: float | None = None


class Example(msgspec.Struct):
    """One labelled turn. Spans are character offsets into `text`; segments are sorted and do not overlap."""

    text: str
    frames: list[Frame]
    segments: list[Segment] = []
    nbest: list[Hypothesis] = []
    partials: list[Partial] = []
    context: Context | None = None
    id: str | None = None
    group: int | None = None
    """Examples with the same group are variants of one sentence, and are held out together."""
    template_group: int | None = None
    """Index into the domain's template groups. That group's fixed slots are not in `frames`."""
    fixed_value_starts: list[int] = []
    """The start offsets of the slots whose value a template fixes, whatever their words."""
    is_template_sample: bool = False
    """Whether a template generated it, so that its variety is only that template's."""
    alternative_labels: list[list[Frame]] = []
    """Other lists of frames that evaluation also accepts as correct. Training ignores them."""


class SlotSpec(msgspec.Struct, forbid_unknown_fields=True):
    """A slot's declaration. With neither a lexicon nor a type, it is free text."""

    lexicon: str | None = None
    value_spec: ValueSpec | None = None
    is_open: bool | None = None
    """Whether text that is not in the lexicon is its own value. If None, the examples decide."""
    is_multiple: bool = False
    prompts: list[str] = []
    """The questions with which a system asks for it."""


class Domain(msgspec.Struct):
    """All training input, merged from any number of files."""

    language: str | None = None
    examples: list[Example] = []
    slots: dict[str, SlotSpec] = {}
    lexicons: dict[str, list[Entry]] = {}
    rules: Rules = msgspec.field(default_factory=Rules)
    cues: dict[str, list[str]] = {}
    """Phrase lists that replace the language's defaults, keyed by field name of `Cues`."""
    machine_translated: bool = False
    """If true, the examples have a smaller vocabulary and more rigid grammar than real speech."""
    synonyms: list[Entry] = []
    """Surface forms that map to a value in any slot."""
    template_groups: TemplateGroups = msgspec.field(default_factory=TemplateGroups)
    template_examples: list[Example] = []
    """Further sentences of the template groups, too many to train a decoder on."""
    placeholder_names: dict[str, list[str]] = {}
    """Per lexicon, the synthetic names that the examples use for entries that a dialogue's context will add.
    """
    out_of_scope: list[str] = []
    """Sentences that have no frames."""
    required_slots: dict[str, list[str]] = {}
    """By intent."""
    builtin_by_intent: dict[str, str] = {}
    """The intents that also learn the language's sentences of a built-in intent."""

    def has_few_examples(self) -> bool:
        """Return whether the mean number of examples per intent is low. Template samples do not count."""
        literal_examples = [example for example in self.examples if example.group is None]
        intents = {frame.intent for example in literal_examples for frame in example.frames}
        return 0 < len(literal_examples) < _FEW_EXAMPLES_PER_INTENT * len(intents)


def merge_domains(domains: list[Domain]) -> Domain:
    """Concatenate the domains' examples, lexicon entries and other lists.

    For a conflicting language, slot, cue list, rules or template groups, the first domain that sets it wins.
    For a lexicon's placeholder names, the last wins.
    """
    result = Domain()
    for domain in domains:
        result.language = result.language or domain.language
        result.examples += domain.examples
        result.slots |= {
            name: spec for name, spec in domain.slots.items() if result.slots.get(name) in (None, SlotSpec())
        }
        for name, entries in domain.lexicons.items():
            result.lexicons[name] = result.lexicons.get(name, []) + entries
        result.rules = domain.rules if result.rules == Rules() else result.rules
        result.cues = domain.cues | result.cues
        result.synonyms += domain.synonyms
        result.template_groups = (
            result.template_groups if result.template_groups.groups else domain.template_groups
        )
        result.template_examples += domain.template_examples
        result.placeholder_names |= domain.placeholder_names
        result.out_of_scope += domain.out_of_scope
        result.required_slots = domain.required_slots | result.required_slots
        result.builtin_by_intent = domain.builtin_by_intent | result.builtin_by_intent
    return result
