"""Complete results of the released models, partials included, which a refactoring must leave equal.

Run this file to compare them, or with `--write` to record an intended change. It needs only the core.
"""

import json
import math
import sys
from pathlib import Path

from slu_stream import Model

DIRECTORY = Path(__file__).parent
RESULTS_FILE = DIRECTORY / "results.jsonl"
MODEL_NAMES = sorted(path.name for path in DIRECTORY.glob("*.slu"))
# Probabilities have three decimals, and the last may round differently on another processor.
PROBABILITY_TOLERANCE = 0.0015

# Each turn is a list of (method, n-best list). The sentences are model-written.
ENGLISH_TURNS = [
    [
        ("update", "switch on"),
        ("update", "switch on the light in"),
        ("finish", "Switch on the light in the lounge."),
    ],
    [("commit", "set a timer"), ("update", ["for ten", "four tin"]), ("finish", "for twenty-five minutes")],
    [
        (
            "finish",
            [
                {"text": "turn on the chicken light", "score": -1},
                {"text": "turn on the kitchen light", "score": -1.2},
            ],
        )
    ],
    [("finish", "turn on the kitchen light no sorry the lounge")],
    [("finish", "don't switch on the fan in the kitchen")],
    [("finish", "start a five minute timer and turn on the kitchin light")],
    [("update", "what is the"), ("finish", ["what is the number", "cool the lounge"])],
    [("finish", "who won the election")],
]
FRENCH_TURNS = [
    [
        ("update", "allume la"),
        ("finish", ["allume la lumière dans le salon", "allume la lumière dans le sable"]),
    ],
    [("commit", "lance un minuteur"), ("finish", "de cinq minutes")],
    [("finish", "qui a gagné")],
]


def compute_results(model_name):
    stream = Model.load(DIRECTORY / model_name).stream(alternatives=1)
    turns = FRENCH_TURNS if "translated" in model_name else ENGLISH_TURNS
    return [getattr(stream, method)(nbest).to_dict() for turn in turns for method, nbest in turn]


def read_recorded_results(model_name):
    rows = map(json.loads, RESULTS_FILE.read_text("utf-8").splitlines())
    return [row["result"] for row in rows if row["model"] == model_name]


def is_equivalent(actual, expected):
    if type(actual) is not type(expected):
        return False
    if isinstance(expected, dict):
        return is_equivalent(
            [list(item) for item in actual.items()], [list(item) for item in expected.items()]
        )
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(is_equivalent, actual, expected))
    if isinstance(expected, float):
        return math.isclose(actual, expected, abs_tol=PROBABILITY_TOLERANCE)
    return actual == expected


def find_differences(model_name):
    """Return the (actual, expected) pairs of results that differ."""
    pairs = zip(compute_results(model_name), read_recorded_results(model_name), strict=True)
    return [pair for pair in pairs if not is_equivalent(*pair)]


def write_results():
    rows = ({"model": name, "result": result} for name in MODEL_NAMES for result in compute_results(name))
    RESULTS_FILE.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows), "utf-8")


if __name__ == "__main__":
    if sys.argv[1:] == ["--write"]:
        write_results()
    elif differences := [pair for name in MODEL_NAMES for pair in find_differences(name)]:
        sys.exit(f"{len(differences)} results differ from the recording, first {differences[0]}")
    else:
        print(f"The results of {len(MODEL_NAMES)} released models equal the recording")
