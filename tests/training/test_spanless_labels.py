"""A label with a value and no span never removes its slot from the model."""

import json
import logging

import slu_stream
from slu_stream.formats.sources import Sources
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.labelling import label_examples
from tests.support.small_domain_fixtures import WEDNESDAY

DOMAIN_YAML = """\
language: en
intents:
  deliver: {templates: ["deliver [the {item}] [on] {day}"]}
slots:
  day: {type: date}
  item: {lexicon: items}
lexicons:
  items: [desk, {value: sofa, say: [couch]}]
"""
LOCATABLE_RECORD = ("bring the couch tomorrow please", {"item": "sofa", "day": "2026-05-12"})
UNLOCATABLE_RECORDS = [("deliver it as agreed", {"day": "2026-05-12"}), ("bring the usual", {"item": "desk"})]


def write_sources(directory, records):
    """Write a domain file and a corpus of (text, values by slot) `records`, and return their paths."""
    domain_path, corpus_path = directory / "domain.yaml", directory / "corpus.jsonl"
    domain_path.write_text(DOMAIN_YAML)
    with corpus_path.open("w") as corpus:
        for text, values in records:
            slots = [{"name": name, "value": value} for name, value in values.items()]
            print(json.dumps({"text": text, "frames": [{"intent": "deliver", "slots": slots}]}), file=corpus)
    return domain_path, corpus_path


def test_a_span_is_found_through_the_type_or_the_lexicon(tmp_path):
    domain = Sources(write_sources(tmp_path, [LOCATABLE_RECORD])).read_domain(None)
    [turn] = [
        turn for turn in label_examples(domain, Tokeniser("en")) if turn.example.text == LOCATABLE_RECORD[0]
    ]
    spans = {mention.name: turn.sentence.get_text(mention.run) for mention in turn.mentions}
    assert spans == {"item": "couch", "day": "tomorrow"}
    assert not turn.is_intent_only


def test_labels_without_words_are_counted_and_their_slots_stay(tmp_path, caplog, format_frames):
    domain_path, corpus_path = write_sources(tmp_path, [LOCATABLE_RECORD, *UNLOCATABLE_RECORDS])
    with caplog.at_level(logging.WARNING, "slu_stream.training"):
        model = slu_stream.train(corpus_path, domain=domain_path)
    [message] = [message for message in caplog.messages if "Only the intent" in message]
    assert "from 2 of the examples" in message
    assert "'deliver it as agreed'" in message
    result = model.parse("deliver the couch on monday", {"now": WEDNESDAY})
    assert format_frames(result) == "deliver day=2027-01-11 item=sofa"
    assert format_frames(model.parse("deliver it as agreed")) == "deliver"
