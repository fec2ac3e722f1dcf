"""Conversion of a labelled turn to a sequence of concepts."""

import msgspec

from slu_stream.frames.labels import DialogueAct, Label
from slu_stream.frames.rules import Rules
from slu_stream.training.labelling import OUTSIDE, LabelledTurn


class Concept(msgspec.Struct, frozen=True):
    """A label within a family."""

    family: tuple[DialogueAct, ...] | None
    """Concepts follow one another only within a family. Concepts that the data marks are all in family None.
    """
    label: Label


def map_concepts_to_intents(turns: list[LabelledTurn], rules: Rules) -> dict[str, str | None]:
    """Return the intent that each concept opens.

    `rules` take precedence. Otherwise a concept opens the intent of the same name or, unless it carries a
    slot, the only intent that occurs in all of its turns.
    """
    cooccurring_intents: dict[str, set[str | None]] = {}
    for turn in turns:
        for segment in turn.example.segments:
            cooccurring_intents[segment.concept] = cooccurring_intents.get(
                segment.concept, set(turn.intents)
            ) & set(turn.intents)
    intent_by_concept = {
        concept: next(iter(intents)) for concept, intents in cooccurring_intents.items() if len(intents) == 1
    }
    intent_by_concept |= {intent: intent for turn in turns for intent in turn.intents if intent}
    slot_concepts = {
        labelled_run.label.concept
        for turn in turns
        for labelled_run in turn.labelled_runs
        if labelled_run.label.slot
    }
    intent_by_concept = {
        concept: intent
        for concept, intent in intent_by_concept.items()
        if concept not in slot_concepts or concept == intent
    }
    return {
        concept: intent
        for concept, intent in (intent_by_concept | rules.open).items()
        if concept not in rules.drop
    }


def build_concept_sequence(turn: LabelledTurn, intent_by_concept: dict[str, str | None]) -> list[Concept]:
    """Return the concept of each labelled run of `turn`.

    Unlabelled words form a concept named after the turn's intents. If the turn marks no concepts, each slot
    is also specific to those intents, so a path has the same intents throughout.
    """
    acts, marked = turn.build_dialogue_acts(), turn.has_concepts
    filler = Label("+".join(act.intent for act in acts if act.intent) or None, opened_acts=acts)
    concepts = []
    for labelled_run in turn.labelled_runs:
        label = labelled_run.label
        if label == OUTSIDE:
            label = filler if filler.concept else OUTSIDE
        elif not marked:
            label = msgspec.structs.replace(label, opened_acts=acts)
        elif label.concept in intent_by_concept:
            intent = intent_by_concept[label.concept]
            label = msgspec.structs.replace(
                label,
                opened_acts=tuple(act for act in acts if act.intent == intent) or (DialogueAct(intent),),
            )
        concepts.append(Concept(None if marked else acts, label))
    return concepts
