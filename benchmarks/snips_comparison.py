"""Benchmark of Snips NLU on the sentences that `python -m benchmarks speed --only parse` times.

usage: snips_comparison.py TRAIN.jsonl DEV.jsonl > RESULTS.jsonl

Snips needs Python 3.7 and a separate environment, so this script imports nothing from the project. Times are
written to standard error, and are CPU time, since Snips is single-threaded. The results are input for
`score.py`.
"""

import json
import statistics
import sys
import time
from pathlib import Path

from snips_nlu import SnipsNLUEngine, load_resources
from snips_nlu.default_configs import CONFIG_EN
from snips_nlu.resources import MissingResource


def read_records(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def split_into_chunks(text, slots):
    """Yield `text` as Snips utterance chunks: unlabelled text alternating with slots."""
    offset = 0
    for slot in sorted(slots, key=lambda slot: slot["start"]):
        yield {"text": text[offset : slot["start"]]}
        yield {"text": text[slot["start"] : slot["end"]], "entity": slot["name"], "slot_name": slot["name"]}
        offset = slot["end"]
    yield {"text": text[offset:]}


def build_dataset(records):
    """Convert single-frame `records` to a Snips dataset, with an extensible entity for each slot name."""
    intents, entities = {}, {}
    open_entity = {"use_synonyms": False, "automatically_extensible": True, "matching_strictness": 1.0}
    for record in records:
        [frame] = record["frames"]
        data = [chunk for chunk in split_into_chunks(record["text"], frame["slots"]) if chunk["text"]]
        intents.setdefault(frame["intent"], {"utterances": []})["utterances"].append({"data": data})
        entities.update({slot["name"]: {"data": [], **open_entity} for slot in frame["slots"]})
    return {"language": "en", "intents": intents, "entities": entities}


def load_language_resources(records):
    """Return Snips's English resources or, if they are not installed, minimal ones built from `records`."""
    try:
        return load_resources("en")
    except MissingResource:
        print("`snips-nlu download en` was not run: no stems, stop words or word clusters", file=sys.stderr)
    words = [word for record in records for word in record["text"].split()]
    return {
        "metadata": {"language": "en"},
        "gazetteers": {"top_10000_words_stemmed": set(words)},
        "noise": words,
        "stems": {},
        "stop_words": set(),
        "word_clusters": {"brown_clusters": {}},
    }


def convert_to_frames(parsed):
    """Convert a Snips parse result to the frames that `score.py` reads."""
    intent = parsed["intent"]["intentName"]
    slots = [{"name": slot["slotName"], "value": slot["rawValue"]} for slot in parsed["slots"]]
    return [{"intent": intent, "slots": slots}] if intent else []


def main(training_records, dev_records):
    engine = SnipsNLUEngine(CONFIG_EN, resources=load_language_resources(training_records), random_state=0)
    start_time = time.process_time()
    engine.fit(build_dataset(training_records))
    print(f"Training: {time.process_time() - start_time:.0f} s", file=sys.stderr)

    seen_texts, durations = {record["text"] for record in training_records}, []
    for text in (record["text"] for record in dev_records):
        start_time = time.process_time()
        parsed = engine.parse(text)
        if text not in seen_texts:
            durations.append(1e6 * (time.process_time() - start_time))
            seen_texts.add(text)
        print(json.dumps({"text": text, "frames": convert_to_frames(parsed)}))
    mean, median = statistics.mean(durations), statistics.median(durations)
    print(
        f"{len(durations):,} unseen sentences: mean {mean:,.0f} µs, median {median:,.0f} µs", file=sys.stderr
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*map(read_records, sys.argv[1:]))
