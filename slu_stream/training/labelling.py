"""Labels the tokens of examples: locates each slot's span, and applies the domain's rules.

A token belongs to at most one slot. A `run` is a range of token indices, and is empty for a slot that has no
span.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import groupby

import msgspec

from slu_protocol import Frame, NBest, Slot, SystemFrame, Value
from slu_stream.formats.domain import Domain, Example
from slu_stream.frames.labels import DialogueAct, Label
from slu_stream.lexicon.entries import format_value
from slu_stream.lexicon.linker import index_values_by_key
from slu_stream.text.sound_tags import remove_brackets, remove_sound_tags
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.spans import TokenisedSentence
from slu_stream.values import get_value_parser
from slu_stream.values.parser import REFERENCE_CONTEXT

OUTSIDE = Label()
SYNTHETIC_ID = "\0made up"
"""The id of every example that data augmentation generates."""


class LabelledRun(msgspec.Struct):
    """Consecutive tokens under one label."""

    run: range
    label: Label


class Mention(msgspec.Struct):
    """A slot of an example, and the tokens that express it, if any do."""

    intent: str | None
    name: str
    value: Value | None
    run: range
    is_unannotated: bool
    """Whether the example gave no span for the slot, so that `run` is the result of a search."""
    has_fixed_value: bool = False
    """Whether its label carries its value, whatever its words are."""


class LabelledTurn(msgspec.Struct):
    """An example with its tokens, intents, slot mentions and labels."""

    example: Example
    sentence: TokenisedSentence
    intents: tuple[str | None, ...]
    mentions: list[Mention]
    labelled_runs: list[LabelledRun]
    """A partition of the sentence's tokens, in order."""
    example_index: int
    """The index, or else the group, of the example that the turn is or was generated from. It determines the
    fold.
    """
    has_concepts: bool = False
    """Whether the example annotates concept segments."""
    rule_intents: frozenset[str | None] = frozenset()
    """The intents that come from an `open` rule only."""
    is_intent_only: bool = False
    """Whether it has a slot whose words were not found, so that its labelled runs must not be learnt."""

    @property
    def is_original(self) -> bool:
        return self.example.id != SYNTHETIC_ID

    @property
    def hypotheses(self) -> NBest:
        return self.example.nbest or self.example.text

    @property
    def system_frames(self) -> list[SystemFrame]:
        return (self.example.context and self.example.context.system) or []

    def build_dialogue_acts(self) -> tuple[DialogueAct, ...]:
        """Return each intent with its slots that have no span."""
        implicit_mentions = [mention for mention in self.mentions if not mention.run]
        return tuple(
            DialogueAct(
                intent,
                tuple(sorted({(m.name, m.value) for m in implicit_mentions if m.intent == intent}, key=str)),
            )
            for intent in self.intents
        )


class Labeller:
    """Labels examples according to one domain's slots, lexicons and rules."""

    def __init__(self, domain: Domain, tokeniser: Tokeniser) -> None:
        self._tokeniser = tokeniser
        self._rules = domain.rules
        self._lexicon_by_slot = {name: spec.lexicon for name, spec in domain.slots.items()}
        self.parsers = {
            name: parser
            for name, spec in domain.slots.items()
            if spec.value_spec and (parser := get_value_parser(spec.value_spec, domain.language or "en"))
        }
        self._values_by_lexicon = {
            name: index_values_by_key(entries, tokeniser) for name, entries in domain.lexicons.items()
        }
        self._surface_forms: dict[tuple[str | None, Value], list[str]] = defaultdict(list)
        for name, entries in domain.lexicons.items():
            for entry in entries:
                self._surface_forms[name, entry.value] += map(remove_brackets, entry.say)

    def label_example(self, example: Example, example_index: int) -> LabelledTurn:
        sentence = TokenisedSentence(example.text, self._tokeniser)
        if not (sentence.keys or example.frames) and example.nbest:  # noise that was recognised as words
            sentence = TokenisedSentence(example.nbest[0].text, self._tokeniser)
        concepts = [
            (sentence.find_overlapping_tokens(segment.start, segment.end), segment.concept)
            for segment in example.segments
        ]
        dropped_tokens = {index for run, concept in concepts if concept in self._rules.drop for index in run}
        frames = self._apply_frame_rules(example) if len(dropped_tokens) < len(sentence.keys) else []
        mentions = [
            mention
            for mention in self._locate_mentions(sentence, frames, example.fixed_value_starts)
            if dropped_tokens.isdisjoint(mention.run)
        ]
        mentions += self._apply_fill_rules(sentence, concepts, mentions, frames)
        intents = tuple(dict.fromkeys(frame.intent for frame in frames))
        rule_intents = frozenset(intents) - {frame.intent for frame in example.frames}
        return LabelledTurn(
            example,
            sentence,
            intents,
            mentions,
            self._build_labelled_runs(sentence, concepts, mentions),
            example_index,
            bool(concepts),
            rule_intents,
        )

    def _apply_frame_rules(self, example: Example) -> list[Frame]:
        """Return the example's frames, plus those that rules open and minus those that rules drop."""
        rules = self._rules
        opened_intents = [
            rules.open.get(segment.concept)
            for segment in example.segments
            if segment.concept not in rules.drop
        ]
        annotated_intents = {frame.intent for frame in example.frames}
        frames = [
            Frame(intent, []) for intent in opened_intents if intent and intent not in annotated_intents
        ] + example.frames
        return [frame for frame in frames if frame.intent not in rules.drop]

    def _locate_mentions(
        self, sentence: TokenisedSentence, frames: list[Frame], fixed_value_starts: list[int]
    ) -> list[Mention]:
        """Return a mention for each slot. One without a span is searched for as a typed value, then exactly,
        then by similar spelling.
        """
        mentions = [
            self._build_mention(sentence, frame, slot, slot.start in fixed_value_starts)
            for frame in frames
            for slot in frame.slots
        ]
        mentions = [mention for mention in mentions if mention.name not in self._rules.drop]
        # Longest value first, or "north" might claim a token of "north indian".
        unannotated = sorted((m for m in mentions if m.is_unannotated), key=lambda m: -len(str(m.value)))
        for mention in unannotated:
            if mention.value is not None and (parser := self.parsers.get(mention.name)):
                mention.run = sentence.find_value(parser, mention.value)
                sentence.claim_tokens(mention.run)
        for find_run in (sentence.find_phrase, sentence.find_similar):
            for mention in unannotated:
                if mention.value is not None and not mention.run:
                    surface_forms = self._surface_forms.get(
                        (self._lexicon_by_slot.get(mention.name), mention.value)
                    )
                    mention.run = find_run(surface_forms or [format_value(mention.value).replace("_", " ")])
                    sentence.claim_tokens(mention.run)
        return [mention for mention in mentions if mention.run or mention.is_unannotated]

    def _build_mention(
        self, sentence: TokenisedSentence, frame: Frame, slot: Slot, is_fixed: bool
    ) -> Mention:
        """Return the mention of `slot`, claiming the tokens of its annotated span if it has one."""
        if slot.start is None or slot.end is None:
            return Mention(frame.intent, slot.name, slot.value, range(0), is_unannotated=True)
        run = sentence.find_overlapping_tokens(slot.start, slot.end)
        if not sentence.claim_tokens(run):
            run = range(0)
        slot_text = sentence.text[slot.start : slot.end]
        value = (
            self._look_up_value(slot.name, slot_text, slot_text)
            if slot.value in (None, slot_text)
            else slot.value
        )
        if (parser := self.parsers.get(slot.name)) and value == slot_text and not is_fixed:
            parse = parser.parse_value(remove_sound_tags(slot_text), REFERENCE_CONTEXT)
            value = parse and parse.value
        return Mention(frame.intent, slot.name, value, run, is_unannotated=False, has_fixed_value=is_fixed)

    def _look_up_value(self, slot: str, text: str, default: Value | None = None) -> Value | None:
        """Return the value of `text` in the lexicon of `slot`, or `default`."""
        values = self._values_by_lexicon.get(self._lexicon_by_slot.get(slot) or "")
        return (
            values.get(int(self._tokeniser.tokenise_phrases([text]).keys[0]), default) if values else default
        )

    def _apply_fill_rules(
        self,
        sentence: TokenisedSentence,
        concepts: list[tuple[range, str]],
        mentions: list[Mention],
        frames: list[Frame],
    ) -> Iterable[Mention]:
        """Yield the mentions that `fill` rules make of concepts: the longest lexicon name in the concept,
        else all its tokens.

        If `mentions` already has the slot without a span, that mention gets the span instead.
        """
        for run, concept in concepts:
            fill = self._rules.fill.get(concept)
            if not (fill and frames and run) or concept in self._rules.drop:
                continue
            if fill.value is None:
                subranges = (range(first, last + 1) for first in run for last in run if first <= last)
                lexicon_runs = [
                    subrange
                    for subrange in subranges
                    if self._look_up_value(fill.slot, sentence.get_text(subrange)) is not None
                ]
                run = max(lexicon_runs, key=len, default=run)
            if sentence.claim_tokens(run):
                slot_text = sentence.get_text(run)
                value = (
                    self._look_up_value(fill.slot, slot_text, slot_text) if fill.value is None else fill.value
                )
                implicit_mention = next((m for m in mentions if m.name == fill.slot and not m.run), None)
                if implicit_mention:
                    implicit_mention.run = run
                else:
                    yield Mention(frames[-1].intent, fill.slot, value, run, is_unannotated=False)

    def _build_labelled_runs(
        self, sentence: TokenisedSentence, concepts: list[tuple[range, str]], mentions: list[Mention]
    ) -> list[LabelledRun]:
        # Each token gets its label and the start of its run, which separates adjacent runs with one label.
        token_labels = [(OUTSIDE, -1)] * len(sentence.keys)
        for run, concept in concepts:
            token_labels[run.start : run.stop] = [(Label(concept), run.start)] * len(run)
        for mention in mentions:
            if run := mention.run:
                concept = token_labels[run.start][0].concept or mention.name
                fill = self._rules.fill.get(concept)
                fixed_value = fill.value if fill and fill.slot == mention.name else None
                label = Label(
                    concept, mention.name, mention.value if mention.has_fixed_value else fixed_value
                )
                token_labels[run.start : run.stop] = [(label, run.start)] * len(run)
        labelled_runs: list[LabelledRun] = []
        for (label, _), group in groupby(token_labels):
            start = labelled_runs[-1].run.stop if labelled_runs else 0
            labelled_runs.append(LabelledRun(range(start, start + len(list(group))), label))
        return labelled_runs


def label_examples(domain: Domain, tokeniser: Tokeniser) -> list[LabelledTurn]:
    """Label the domain's examples, and drop those without tokens."""
    labeller = Labeller(domain, tokeniser)
    turns = [
        labeller.label_example(example, index if example.group is None else example.group)
        for index, example in enumerate(domain.examples)
    ]
    _settle_unannotated_mentions(turns, labeller.parsers)
    _disambiguate_slot_intents(turns)
    return [turn for turn in turns if turn.labelled_runs]


def _settle_unannotated_mentions(turns: list[LabelledTurn], typed_slots: Collection[str]) -> None:
    """Keep a few labels without spans from handing a slot that is learnt from spans to the value classifier.

    A slot is learnt from spans if it has a type, or at least as many annotated spans as labels whose words
    were not found. A found span then counts as annotated, and a turn with a missing one teaches only its
    intent. A label with no value, as in `request(phone)`, is weighed against the spans of its own intent
    only.
    """
    balance: Counter[object] = Counter()
    annotated = set[object]()
    for mention in (mention for turn in turns for mention in turn.mentions):
        if not mention.is_unannotated:
            annotated.update([mention.name, (mention.intent, mention.name)])
            balance.update([mention.name, (mention.intent, mention.name)])
        elif not mention.run:
            balance[_get_balance_key(mention)] -= 1
    for turn in turns:
        for mention in [mention for mention in turn.mentions if mention.is_unannotated]:
            key = _get_balance_key(mention)
            if key in typed_slots or (key in annotated and balance[key] >= 0):
                mention.is_unannotated = False
                if not mention.run:
                    turn.mentions.remove(mention)
                    turn.is_intent_only = True


def _get_balance_key(mention: Mention) -> object:
    return (mention.intent, mention.name) if mention.value is None else mention.name


def _disambiguate_slot_intents(turns: list[LabelledTurn]) -> None:
    """Add the intent to a slot's label wherever two intents of the turn accept that slot, such as inform and
    deny.
    """
    intents_by_slot = defaultdict(set)
    for turn in turns:
        for mention in turn.mentions:
            if mention.run:
                intents_by_slot[mention.name].add(mention.intent)
    for turn in turns:
        intent_by_run = {mention.run: mention.intent for mention in turn.mentions}
        for labelled_run in turn.labelled_runs:
            if (
                labelled_run.label.slot
                and len(intents_by_slot[labelled_run.label.slot] & set(turn.intents)) > 1
            ):
                labelled_run.label = msgspec.structs.replace(
                    labelled_run.label, intent=intent_by_run[labelled_run.run]
                )
