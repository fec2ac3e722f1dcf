"""Migrations of a model file's content from each released format to the next.

The content is plain data: structs are dicts by field name, named tuples are lists, and arrays are bytes.

Invariants: each step is a pure function that uses none of today's model classes, and no other module knows an
earlier format. A step copies keys that it does not know, so that validation rejects them afterwards.
"""

from collections.abc import Callable
from typing import Any

type Content = dict[str, Any]


def migrate_1_to_2(model: Content) -> Content:
    """Add the empty template groups and pretrained features of format 2, and drop the unused `mixture`."""

    def migrate_decoder(decoder: Content) -> Content:
        match decoder["type"]:
            case "crf":
                return {**decoder, "network": [*decoder["network"], 0], "window": None}
            case "concepts":
                # `mixture` fed only the look-ahead of a beam search. Today's search computes exact bounds
                # from the language models, and no score or confidence depends on it.
                return {key: value for key, value in decoder.items() if key != "mixture"}
        return {**decoder, "decoder": migrate_decoder(decoder["decoder"])}

    empty_groups: Content = {"senses": [], "sources": [], "ignored": [], "steps": {}, "affixes": []}
    return {**model, "decoder": migrate_decoder(model["decoder"]), "senses": empty_groups}


def migrate_2_to_3(model: Content) -> Content:
    """Give the keys their names of format 3. Lexicons stay open, and Chinese tokens keep their keys.

    The file has no examples to account for words with. So the ranker only prefers a clause split or a
    template alignment to its source, and a result's confidence is the product of its frames' and slots'.
    """
    schema = _rename_keys(
        model["schema"],
        takers="intents_by_slot",
        hollow="intents_requiring_slot",
        types="typed_slots",
        order="slot_order",
    )
    schema["typed_slots"] = {slot: {"spec": {"type": name}} for slot, name in schema["typed_slots"].items()}
    schema["labels"] = [_rename_keys(label, opens="opened_acts") for label in schema["labels"]]
    groups = _rename_keys(model["senses"], senses="groups", ignored="ignored_phrases", steps="trigrams")
    groups["groups"] = [
        _rename_keys(group, fixed="fixed_slots", sources="source_indices", shares="feature_frequencies")
        for group in groups["groups"]
    ]
    groups["sources"] = [_rename_keys(source, free="is_wildcard") for source in groups["sources"]]
    return _rename_keys(model, cue_use="cue_config", forecast="stability", senses="template_groups") | {
        "schema": schema,
        "lexicons": _rename_keys(model["lexicons"], of_slot="lexicon_by_slot"),
        "cue_config": _rename_keys(model["cue_use"], literal="literal_cues"),
        "stability": _rename_keys(model["forecast"], habits="intent_bias", endings="end_of_turn_log_odds"),
        "decoder": _migrate_decoder_2_to_3(model["decoder"]),
        "template_groups": groups,
        "words": {},
        "forms": {},
        "generators": [],
        "orders": {},
        "ranker_weights": {"no_action": -1.0, "unresolved_cue": -10.0, "contradicts_templates": -5.0},
        "confidence_weights": {"strict": {}, "corpus": {"joint_log_odds": 1.0}, "no_action": {"bias": 30.0}},
        "simplifies_chinese": False,
    }


def _migrate_decoder_2_to_3(decoder: Content) -> Content:
    match decoder["type"]:
        case "crf":
            value_classifier = decoder["judge"] and _rename_keys(
                decoder["judge"],
                items="role_values",
                values="lexicon_values",
                roles_of_group="roles_by_group",
            )
            if value_classifier:
                # Format 3 adds 4 features after the first 23. The roles' biases follow the features.
                weights = value_classifier["weights"]
                value_classifier["weights"] = weights[:23] + [0.0] * 4 + weights[23:]
            renamed = _rename_keys(
                decoder, names="gazetteers", groups="group_by_lexicon", judge="value_classifier"
            )
            return {**renamed, "value_classifier": value_classifier}
        case "concepts":
            return _rename_keys(
                decoder, model_of="model_by_concept", family_of="family_by_concept", unseen="oov_scores"
            )
    return {**decoder, "decoder": _migrate_decoder_2_to_3(decoder["decoder"])}


def _rename_keys(struct: Content, **new_names: str) -> Content:
    return {new_names.get(key, key): value for key, value in struct.items()}


MIGRATIONS: dict[int, Callable[[Content], Content]] = {1: migrate_1_to_2, 2: migrate_2_to_3}
"""The step from each earlier format version to the next."""
