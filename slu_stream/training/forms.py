"""Learns a domain's `Forms` from its declarations and examples."""

from collections import Counter, defaultdict

from slu_stream.frames.forms import Forms
from slu_stream.languages import get_language
from slu_stream.text.alphabet import fold_text
from slu_stream.training.dataset import TrainingSet
from slu_stream.training.labelling import LabelledTurn

_MIN_PROMPTED_SHARE = 0.1
"""From this share of examples with a `system` context, the decoder learns answers from the examples."""
_MIN_REPEATED_SHARE = 0.05
"""Of a corpus's frames with a slot. A rarer repetition is a correction or a second request, and no list."""
_BARE_ANSWER_WEIGHT = 100


def learn_forms(training_set: TrainingSet) -> Forms:
    domain, turns = training_set.domain, training_set.turns
    slot_weights = Counter[str]()
    bare_intents: dict[str, Counter[str]] = defaultdict(Counter)
    for turn in turns:
        is_bare = all(labelled_run.label.slot for labelled_run in turn.labelled_runs)
        for mention in turn.mentions:
            slot_weights[mention.name] += bool(mention.run) * (1 + _BARE_ANSWER_WEIGHT * is_bare)
            if is_bare and mention.run and mention.intent:
                bare_intents[mention.name][mention.intent] += 1
    learns_answers = sum(bool(turn.system_frames) for turn in turns) >= _MIN_PROMPTED_SHARE * len(turns)
    # A required slot may be in no example, if callers give it only when they are asked.
    required_names = [name for names in domain.required_slots.values() for name in names]
    spoken_names = [name for name, weight in slot_weights.most_common() if weight]
    declared_multiple = [name for name, spec in domain.slots.items() if spec.is_multiple]
    return Forms(
        domain.required_slots,
        sorted({*declared_multiple, *_find_repeated_slots(turns)}),
        [] if learns_answers else list(dict.fromkeys([*spoken_names, *required_names, *domain.slots])),
        {name: intents.most_common(1)[0][0] for name, intents in bare_intents.items()},
        {name: spec.prompts for name, spec in domain.slots.items() if spec.prompts},
        *(_find_reply_intent(training_set, builtin) for builtin in ("affirm", "deny")),
    )


def _find_repeated_slots(turns: list[LabelledTurn]) -> set[str]:
    """Return the slots that a template repeats in one frame, or that the examples repeat often enough."""
    frame_counts, repetition_counts, template_slots = Counter[str](), Counter[str](), set[str]()
    for turn in turns:
        for frame in turn.example.frames:
            slot_counts = Counter(slot.name for slot in frame.slots)
            repeated_names = [name for name, count in slot_counts.items() if count > 1]
            frame_counts.update(slot_counts.keys())
            repetition_counts.update(repeated_names)
            template_slots.update(repeated_names * turn.example.is_template_sample)
    return template_slots.union(
        name for name, count in repetition_counts.items() if count >= _MIN_REPEATED_SHARE * frame_counts[name]
    )


def _find_reply_intent(training_set: TrainingSet, builtin: str) -> str | None:
    """Return the intent that is this built-in one, or has its first sentence ("yes") among its examples."""
    sentences = get_language(training_set.language).builtin_examples.get(builtin, [])[:1]
    intents = [intent for intent, name in training_set.domain.builtin_by_intent.items() if name == builtin]
    intents += [
        turn.intents[0]
        for turn in training_set.turns
        if len(turn.intents) == 1
        and turn.intents[0]
        and fold_text(turn.sentence.text) in map(fold_text, sentences)
    ]
    return next(iter(intents), None)
