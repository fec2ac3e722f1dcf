"""Helpers that build small corpora, train on them and convert results to dictionaries."""

import json

import slu_stream


def build_frame_record(intent, **values):
    return {"intent": intent, "slots": [{"name": name, "value": value} for name, value in values.items()]}


def build_annotated_record(text, intent, **slot_texts):
    """Return a corpus record in which each slot spans the first occurrence of its text in `text`."""
    slots = [
        {"name": name, "start": text.index(slot_text), "end": text.index(slot_text) + len(slot_text)}
        for name, slot_text in slot_texts.items()
    ]
    return {"text": text, "frames": [{"intent": intent, "slots": slots}] if intent or slots else []}


def train_on_records(directory, records, domain=None, **options):
    """Write `records` and the optional `domain` into `directory`, and train a model on them."""
    corpus, domain_file = directory / "corpus.jsonl", directory / "domain.yaml"
    corpus.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    if domain:
        domain_file.write_text(json.dumps(domain, ensure_ascii=False), encoding="utf-8")
    return slu_stream.train(corpus, domain=domain_file if domain else None, **options)


def get_slots_by_intent(result):
    """Return the frames of `result` as {intent: {slot name: value}}."""
    return {frame.intent: {slot.name: slot.value for slot in frame.slots} for frame in result.frames}
