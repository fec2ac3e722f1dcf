"""Measures the accuracy of slot values, on small domains and on real callers."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import click

import slu_stream
from benchmarks.common import (
    Record,
    get_data_path,
    load_action_scorer,
    parse_record,
    print_table,
    read_records,
    report_progress,
)
from slu_stream.languages.language import parse_word_set

_VALUE_KINDS = parse_word_set("""
    apostrophe-in-name below-zero boolean code date-offset-from-a-day digits-mixed-with-words dozens email
    evening-hour-as-morning fraction-after-unit fraction-of-large-number leading-point
    lower-hypothesis-number money name name-split-or-joined number-as-homophone number-word-in-name
    open-name other-unit past-date-as-future phone punctuation-in-name range-read-as-minutes-to
    range-shares-pm room-in-device-name sound-tag-as-command sound-tag-beside-command time
    time-half-in-digits time-without-colon two-digit-year unlisted-device weekday-of-month written-form
    written-fraction-duration year-after-spelled-day zh-minus-sign zh-traditional
""")
"""The `kind` of each day-one turn whose difficulty is a value."""


def _iter_corpora() -> Iterator[tuple[str, list[tuple[str, Record]]]]:
    """Yield the path of each domain, and its records with the names of their table rows."""
    for path in sorted(get_data_path("day-one").glob("*.yaml")):
        records = read_records(f"day-one/{path.stem}.jsonl")
        yield f"day-one/{path.name}", [("day-one", r) for r in records if r["kind"] in _VALUE_KINDS]
    records = read_records("evi/dev.jsonl")
    yield "evi/domain.yaml", [(f"evi, {r['frames'][0]['slots'][0]['name']}", r) for r in records]


@click.command("values")
def run_values_benchmark() -> None:
    """Train on the day-one and EVI domains alone, and score their values."""
    scorer = load_action_scorer()

    def collect_values(frames: list[Record]) -> set[tuple[str, str]]:
        slots = (slot for frame in frames for slot in frame["slots"] if slot.get("value") is not None)
        return {(slot["name"], scorer.normalise_value(slot["value"])) for slot in slots}

    counts_by_row: dict[str, Counter[str]] = defaultdict(Counter)
    for domain, records in _iter_corpora():
        report_progress(f"Training on {domain}")
        model = slu_stream.train(domain=get_data_path(domain))
        for row, record in records:
            result = parse_record(model, record)
            expected = set().union(*map(collect_values, [record["frames"], *record.get("or", [])]))
            counts_by_row[row].update(
                turns=1,
                correct=int(scorer.is_correct(record, result)),
                wrong=int(not collect_values(result["frames"]) <= expected),
            )
    print_table(
        ["Corpus", "Turns", "Correct", "With a wrong value"],
        (
            [
                row,
                f"{counts['turns']:,}",
                *(100 * counts[key] / counts["turns"] for key in ("correct", "wrong")),
            ]
            for row, counts in counts_by_row.items()
        ),
    )
