"""Reader of CSV and TSV files with a column of sentences, in inline markup, and a column of intents."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from slu_stream.errors import DataError
from slu_stream.formats.domain import Domain, Example
from slu_stream.formats.files import make_line_error, read_lines
from slu_stream.formats.format import Format, ReadOptions, UnusedInput
from slu_stream.formats.markup import parse_markup
from slu_stream.text.alphabet import fold_text

_TEXT_COLUMN_NAMES = ("text", "utterance", "sentence", "example", "phrase", "query", "question", "message")
_INTENT_COLUMN_NAMES = ("intent", "intentname", "label", "category", "class")
_DELIMITERS = "\t,;|"
_HEADER_SEARCH_ROWS = 10
"""How many leading rows are searched for a header."""
_ANGLE_BRACKET_PATTERN = re.compile(r"(?<!\\)[<>]")
_HEADER_HINT = "add a header that names the columns `text` and `intent`"


class _Row(NamedTuple):
    """The cells of one row, and the line on which it starts."""

    line_number: int
    cells: list[str]

    def get_cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def get_nonempty_columns(self) -> set[int]:
        return {column for column, cell in enumerate(self.cells) if cell}


class _Table(NamedTuple):
    """The data rows, and the indices of the text and intent columns."""

    rows: list[_Row]
    text_column: int
    intent_column: int


def _recognises_file(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".tsv")


def _read_files(paths: list[Path], options: ReadOptions) -> Domain:
    return Domain(examples=[example for path in paths for example in _read_examples(path, options.unused)])


def _read_examples(path: Path, unused: UnusedInput) -> Iterator[Example]:
    """Yield one example per data row. Intents that differ only in case or final dots are a DataError."""
    rows = _read_rows(path)
    if not rows:
        return
    table = _parse_with_header(rows, path, unused) or _parse_without_header(rows, path, unused)
    first_spellings: dict[str, str] = {}
    for row in table.rows:
        text, intent = row.get_cell(table.text_column), row.get_cell(table.intent_column)
        if not intent:
            raise make_line_error(path, row.line_number, "the row has no intent")
        if (first_spelling := first_spellings.setdefault(fold_text(intent).rstrip("."), intent)) != intent:
            raise make_line_error(
                path,
                row.line_number,
                f"the intent {intent!r} is {first_spelling!r} in other rows; spell it one way",
            )
        # Angle brackets are more often literal text ("<3", "->") than concept markup.
        markup = text if ">(" in text else _ANGLE_BRACKET_PATTERN.sub(r"\\\g<0>", text)
        try:
            yield parse_markup(markup, intent)
        except DataError as error:
            raise make_line_error(path, row.line_number, error) from None


def _read_rows(path: Path) -> list[_Row]:
    """Return the non-empty rows, split at the delimiter that occurs in the most lines."""
    lines = [f"{line}\n" for _, line in read_lines(path)]
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines]
    delimiter = max(_DELIMITERS, key=lambda candidate: sum(candidate in line for line in unquoted))
    if delimiter == "," and all(line.count(";") == 1 for line in unquoted if line.strip()):
        delimiter = ";"
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows, line_number = [], 1
    try:
        for cells in reader:
            rows.append(_Row(line_number, [" ".join(cell.split()) for cell in cells]))
            line_number = reader.line_num + 1
    except csv.Error as error:
        cause = f"{error}; a cell that starts with a quote must end with one, and double those inside it"
        raise make_line_error(path, line_number, cause) from None
    return [row for row in rows if row.get_nonempty_columns() and not row.cells[0].startswith("sep=")]


def _parse_with_header(rows: list[_Row], path: Path, unused: UnusedInput) -> _Table | None:
    """Return the table below a header that names both columns, or None if there is no such header."""
    for header_index, header in enumerate(rows[:_HEADER_SEARCH_ROWS]):
        text_column = _find_column(header, _TEXT_COLUMN_NAMES)
        intent_column = _find_column(header, _INTENT_COLUMN_NAMES)
        if text_column is None or intent_column is None:
            continue
        if header_index:
            unused.add_part("the rows above the header", path)
        for column in sorted(header.get_nonempty_columns() - {text_column, intent_column}):
            unused.add_part(f"the column {header.cells[column]!r}", path)
        body = [row for row in rows[header_index + 1 :] if row.cells != header.cells]
        for row in body:
            # An unnamed first column is a data frame's index.
            if max(row.get_nonempty_columns()) > max(header.get_nonempty_columns()):
                raise make_line_error(
                    path, row.line_number, "the row has more cells than the header; put its text in quotes"
                )
        return _Table(body, text_column, intent_column)
    return None


def _find_column(header: _Row, names: tuple[str, ...]) -> int | None:
    """Return the column titled by the earliest of `names`, ignoring case, punctuation and a plural `s`."""
    titles = [re.sub(r"[\W_]|s$", "", cell.lower()) for cell in header.cells]
    matching_columns = (
        titles.index(name) for name in (name.removesuffix("s") for name in names) if name in titles
    )
    return next(matching_columns, None)


def _parse_without_header(rows: list[_Row], path: Path, unused: UnusedInput) -> _Table:
    """Infer the roles of two columns: the intent column has fewer distinct values, or else fewer words.

    The first row may be dropped as a header if its intent is the only one that occurs once.
    """
    columns = sorted(rows[0].get_nonempty_columns())
    for row in rows:
        if len(columns) != 2 or not row.get_nonempty_columns().issubset(columns):
            cause = (
                f"expected two cells, found {len(row.get_nonempty_columns())}; "
                f"put text in quotes, or {_HEADER_HINT}"
            )
            raise make_line_error(path, row.line_number, cause)
    cells = {column: [row.get_cell(column) for row in rows] for column in reversed(columns)}
    intent_column, text_column = sorted(
        cells, key=lambda column: (len(set(cells[column])), "".join(cells[column]).count(" "))
    )
    first_count, *other_counts = Counter(cells[intent_column]).values()
    if (
        max([first_count, *other_counts]) == 1
        and sum(" " in cell for cell in cells[intent_column]) > len(rows) / 2
    ):
        raise make_line_error(path, rows[0].line_number, f"neither column looks like intents; {_HEADER_HINT}")
    may_have_header = len(rows) > _HEADER_SEARCH_ROWS or cells[text_column][0].isalpha()
    if may_have_header and first_count == 1 and other_counts and min(other_counts) > 1:
        unused.add_part(f"line {rows[0].line_number}, taken for a header,", path)
        rows = rows[1:]
    return _Table(rows, text_column, intent_column)


FORMAT = Format(_recognises_file, _read_files, rank=2)
