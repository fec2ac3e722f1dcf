"""Reader of CoNLL-style BIO files: one word and its tag per line, and an empty line after each sentence."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from slu_protocol import Frame, Slot
from slu_stream.formats.domain import Domain, Example
from slu_stream.formats.files import make_line_error, read_lines
from slu_stream.formats.format import DEFAULT_LANGUAGE, Format, ReadOptions, UnusedInput
from slu_stream.languages import get_language
from slu_stream.templates.sentence_builder import SentenceBuilder

_SUFFIXES = (".bio", ".iob", ".iob2", ".conll")
_AMBIGUOUS_SUFFIXES = (".txt", ".tsv")
_DETECTION_LINE_COUNT = 200
"""How many lines are inspected to detect the format of a file with an ambiguous suffix."""
_TAG_PATTERN = re.compile(r"O|[BIESLUM]-\S+")
_INTENT_COMMENT_PATTERN = re.compile(r"#\s*intent\s*[:=]\s*(.*)", re.IGNORECASE)
_INDEX_CELL_PATTERN = re.compile(r"[\d.-]+|_")


class _Row(NamedTuple):
    """The cells of one word's line."""

    line_number: int
    cells: list[str]


@dataclass
class _Sentence:
    """The rows of one sentence, and its intent if a comment or a separate line gives one."""

    rows: list[_Row] = field(default_factory=list)
    intent: str | None = None


def _recognises_file(path: Path) -> bool:
    """Return whether `path` is a BIO file. With an ambiguous suffix, most leading rows must have a tag."""
    if path.suffix.lower() not in _AMBIGUOUS_SUFFIXES or not (path.is_file() and os.access(path, os.R_OK)):
        return path.suffix.lower() in _SUFFIXES
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = [line.split() for line in islice(file, _DETECTION_LINE_COUNT)]
    rows = [cells for cells in lines if len(cells) > 1 and not cells[0].startswith(("#", "{"))]
    return sum(map(_has_tag, rows)) > len(rows) / 2


def _read_files(paths: list[Path], options: ReadOptions) -> Domain:
    spaced = get_language(options.language or DEFAULT_LANGUAGE).spaced
    return Domain(
        examples=[example for path in paths for example in _read_examples(path, spaced, options.unused)]
    )


def _read_examples(path: Path, spaced: bool, unused: UnusedInput) -> Iterator[Example]:
    """Yield one example per sentence of `path`. Either all sentences have an intent, or none has."""
    sentences = list(_read_sentences(path))
    if not sentences:
        return
    word_column, tag_column, intent_column = _detect_columns(sentences, path, unused)
    has_intents = intent_column is not None or any(sentence.intent for sentence in sentences)
    for sentence in sentences:
        intent = sentence.intent or (None if intent_column is None else sentence.rows[0].cells[intent_column])
        if has_intents and not intent:
            raise make_line_error(
                path, sentence.rows[0].line_number, "this sentence has no intent, though others have"
            )
        text, slots = _decode_tags(
            [(row.cells[word_column], row.cells[tag_column]) for row in sentence.rows], spaced
        )
        yield Example(text, [Frame(intent, slots)] if intent or slots else [])


def _has_tag(cells: list[str]) -> bool:
    return len(cells) > 1 and any(map(_TAG_PATTERN.fullmatch, cells))


def _read_sentences(path: Path) -> Iterator[_Sentence]:
    """Yield the file's sentences. A single cell on a block's first or last line is the sentence's intent."""
    lines = ((line_number, line.strip()) for line_number, line in read_lines(path))
    for is_nonempty, group in groupby(lines, key=lambda pair: bool(pair[1])):
        sentence, block = _Sentence(), list(group) if is_nonempty else []
        for line_number, line in block:
            cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None) if cell.strip()]
            if comment := _INTENT_COMMENT_PATTERN.match(line):
                sentence.intent = comment[1]
            elif line.startswith("-DOCSTART-") or (
                line.startswith("#") and not _TAG_PATTERN.fullmatch(cells[-1])
            ):
                continue
            elif len(cells) == 1 and len(block) > 1 and line_number in (block[0][0], block[-1][0]):
                sentence.intent = line
            else:
                sentence.rows.append(_Row(line_number, cells))
        if sentence.rows:
            yield sentence


def _detect_columns(
    sentences: list[_Sentence], path: Path, unused: UnusedInput
) -> tuple[int, int, int | None]:
    """Return the indices of the word, tag and intent columns; the last is None if there is no such column.

    The intent column is constant within each sentence. A header row is removed from `sentences` in place.
    """
    if not _has_tag(sentences[0].rows[0].cells) and len(sentences[0].rows) > 1:
        unused.add_part(f"line {sentences[0].rows.pop(0).line_number}, taken for a header,", path)
    rows = [row for sentence in sentences for row in sentence.rows]
    column_count = max(2, len(rows[0].cells))
    for row in rows:
        if len(row.cells) != column_count:
            raise make_line_error(
                path, row.line_number, f"expected {column_count} columns, found {len(row.cells)}"
            )

    # Syntactic chunk columns also have BIO tags, but precede the entity column, so take the last.
    tag_counts = [
        sum(bool(_TAG_PATTERN.fullmatch(row.cells[column])) for row in rows) for column in range(column_count)
    ]
    tag_column = max(column for column in range(column_count) if 2 * tag_counts[column] >= max(tag_counts))
    for row in rows:
        if not _TAG_PATTERN.fullmatch(row.cells[tag_column]):
            raise make_line_error(
                path, row.line_number, f"{row.cells[tag_column]!r} is not a tag: write O, B-name or I-name"
            )

    other_columns = [column for column in range(column_count) if column != tag_column]
    text_columns = [
        column
        for column in other_columns
        if not all(_INDEX_CELL_PATTERN.fullmatch(row.cells[column]) for row in rows)
    ] or other_columns
    constant_columns = [
        column
        for column in text_columns
        if all(len({row.cells[column] for row in sentence.rows}) == 1 for sentence in sentences)
    ]
    word_column = next((column for column in text_columns if column not in constant_columns), text_columns[0])
    intent_column = next((column for column in reversed(constant_columns) if column != word_column), None)
    for column in sorted(set(text_columns) - {word_column, intent_column}):
        unused.add_part(f"column {column + 1}", path)
    return word_column, tag_column, intent_column


def _decode_tags(tagged_words: list[tuple[str, str]], spaced: bool) -> tuple[str, list[Slot]]:
    """Join (word, tag) pairs into a text and its slots. An orphan inner tag starts a slot, as in IOB1."""
    line, slots, open_slot_name = SentenceBuilder(spaced), list[Slot](), None
    for word, tag in tagged_words:
        line.append_fragment(" ")
        line.append_fragment(word)
        prefix, _, slot_name = tag.partition("-")
        if slot_name and (slot_name != open_slot_name or prefix in "BSU"):
            slots.append(Slot(slot_name, start=len(line.text) - len(word)))
        if slot_name:
            slots[-1].end = len(line.text)
            slots[-1].value = slots[-1].text = line.text[slots[-1].start :]
        open_slot_name = slot_name if prefix in "BIM" else None
    return line.text, slots


FORMAT = Format(_recognises_file, _read_files, rank=2)
