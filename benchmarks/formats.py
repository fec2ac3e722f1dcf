"""Benchmark on other tools' unmodified training data: a Rasa project, and Home Assistant's sentence
templates.

The Home Assistant model is compared with hassil, Home Assistant's template matcher.
"""

import os
import time
from collections.abc import Callable
from random import Random
from statistics import mean, median
from string import ascii_lowercase

import click
import msgspec
from hassil import Intents, recognize_best

import slu_stream
from benchmarks.common import Record, get_data_path, print_table, read_records, report_progress, score_results
from slu_protocol import Frame, Result, Slot
from slu_stream.formats.corpora import read_evaluation_examples
from slu_stream.text.misspelling import CharacterEdit, misspell_word

_SENTENCES_DIRECTORY = "home/en/sentences"
_CONTEXT_AREA = "the speaker's area"

_Parser = Callable[[str], Result]


@click.command("formats")
def run_formats_benchmark() -> None:
    """Measure accuracy, training time and speed on Rasa's and Home Assistant's files."""
    rasa_model, rasa_seconds = _train_timed("rasa")
    home_model, home_seconds = _train_timed(_SENTENCES_DIRECTORY)
    print_table(
        ["Trained on", "CPU seconds", "Exact, by value"],
        [
            ["Rasa: its own examples", rasa_seconds, _measure_exact_match(rasa_model, "rasa")],
            [
                "Home Assistant: fresh draws",
                home_seconds,
                _measure_exact_match(home_model, _SENTENCES_DIRECTORY),
            ],
        ],
    )
    parsers: dict[str, _Parser] = {"slu-stream": home_model.parse, "hassil": _build_hassil_parser()}
    for print_comparison in (_print_test_accuracy, _print_rejection_rates):
        click.echo()
        print_comparison(parsers)


def _print_test_accuracy(parsers: dict[str, _Parser]) -> None:
    """Print each parser's metrics on Home Assistant's test sentences, for each perturbation."""
    gold = read_records("home/en/test.jsonl")
    perturbations = {
        "as written": lambda text, rng: text,
        'with "uh"': _insert_filler,
        "misspelt": _substitute_random_letter,
    }
    rows = []
    for label, perturb in perturbations.items():
        rng = Random(0)
        texts = [perturb(record["text"], rng) for record in gold]
        rows += [
            [f"{name}, {label}", *_measure_parser(parse, texts, gold)] for name, parse in parsers.items()
        ]
    print_table(["Test sentences", "Intent", "Slot F1", "µs a sentence"], rows)


def _print_rejection_rates(parsers: dict[str, _Parser]) -> None:
    """Print the percentage of CLINC's out-of-scope requests for which each parser returns no frame."""
    out_of_scope = [record["text"] for record in read_records("clinc/dev.jsonl") if not record["frames"]]
    print_table(
        ["CLINC's out-of-scope requests", "Given no frame"],
        [
            [name, 100 * mean(not parse(text).frames for text in out_of_scope)]
            for name, parse in parsers.items()
        ],
    )


def _train_timed(relative_path: str) -> tuple[slu_stream.Model, float]:
    """Return the trained model and the CPU seconds of training, including crfsuite's child processes."""
    report_progress(f"Training on {relative_path}")
    start_cpu_seconds = sum(os.times()[:4])
    model = slu_stream.train(get_data_path(relative_path))
    return model, sum(os.times()[:4]) - start_cpu_seconds


def _measure_exact_match(model: slu_stream.Model, relative_path: str) -> float:
    """Return the exact-match percentage on the examples in `relative_path`, ignoring slot spans."""
    examples = read_evaluation_examples(get_data_path(relative_path))
    spanless_frames = [
        [Frame(frame.intent, [Slot(slot.name, slot.value) for slot in frame.slots]) for frame in turn.frames]
        for turn in examples
    ]
    gold = [
        {"text": turn.text, "frames": msgspec.to_builtins(frames)}
        for turn, frames in zip(examples, spanless_frames)
    ]
    return score_results(gold, (model.parse(example.text) for example in examples))["exact"]


def _measure_parser(parse: _Parser, texts: list[str], gold: list[Record]) -> list[float]:
    """Return intent accuracy, slot F1 and the median CPU time of a parse in microseconds.

    The median is insensitive to a garbage collection of the objects left by training.
    """
    results, durations = [], []
    for text in texts:
        start_time = time.thread_time()
        results.append(parse(text))
        durations.append(time.thread_time() - start_time)
    metrics = score_results(gold, results)
    return [metrics["intent"], metrics["slot_f1"], 1e6 * median(durations)]


def _build_hassil_parser() -> _Parser:
    """Return a parser that calls hassil as Home Assistant does. The speaker's area is context, not a slot."""
    intents = Intents.from_files(sorted(get_data_path(_SENTENCES_DIRECTORY).glob("*.yaml")))

    def parse_text(text: str) -> Result:
        match = recognize_best(text, intents, intent_context={"area": _CONTEXT_AREA}, best_slot_name="name")
        if match is None:
            return Result(text, [], [])
        slots = [
            Slot(entity.name, entity.value) for entity in match.entities_list if entity.value != _CONTEXT_AREA
        ]
        return Result(text, [Frame(match.intent.name, slots)], [])

    return parse_text


def _insert_filler(text: str, rng: Random) -> str:
    words = text.split()
    words.insert(rng.randint(0, len(words)), "uh")
    return " ".join(words)


def _substitute_random_letter(text: str, rng: Random) -> str:
    """Return `text` with one random letter replaced by a different one."""
    index = rng.choice([index for index, letter in enumerate(text) if letter.isalpha()])
    other_letters = ascii_lowercase.replace(text[index].lower(), "")
    substitute = misspell_word(text[index], rng, other_letters, [CharacterEdit.SUBSTITUTE])
    return text[:index] + substitute + text[index + 1 :]
