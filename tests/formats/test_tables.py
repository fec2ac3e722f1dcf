"""Tests of the CSV and TSV reader."""

import pytest

from slu_stream.errors import DataError

EXPECTED_LABELS = [
    ("to Leeds, please", "go", ("city", "Leeds", "Leeds")),
    ("bye <3", "stop"),
    ("stop it", "stop"),
]


@pytest.mark.parametrize(
    "text",
    [
        'text,intent\n"to [Leeds](city), please",go\nbye <3,stop\nstop it,stop',
        '"to [Leeds](city), please",go\nbye <3,stop\nstop it,stop',
        "go\tto [Leeds](city), please\nstop\tbye <3\nstop\tstop it",
        "to [Leeds](city), please;go\nbye <3;stop\nstop it;stop",
        "\ufeffsep=;\r\nTrips;;\r\n;;\r\nID;Intent Name;Utterances\r\n"
        '1;go;"to [Leeds](city),\r\nplease"\r\n2; stop ;bye <3\r\n3;stop;stop it;\r\n;;\r\n',
        ',label,text\n0,go,"to [Leeds](city), please"\n1,stop,bye <3\n2,stop,stop it',
    ],
)
def test_spreadsheet_export_variants_are_parsed(domain_reader, label_extractor, text):
    assert label_extractor(domain_reader("trips.csv", text)) == EXPECTED_LABELS


def test_unrecognised_header_is_skipped_and_reported(domain_reader, label_extractor, caplog):
    domain = domain_reader("a.csv", "frase,intención\nhola,saludo\nbuenas,saludo")
    assert label_extractor(domain) == [("hola", "saludo"), ("buenas", "saludo")]
    assert caplog.messages == ["Not used: line 1, taken for a header, in a.csv"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("text,intent\nhi,a\nho,", "3: the row has no intent"),
        ("text,intent\nhi, there,a", "2: the row has more cells than the header"),
        ("text,intent\nhi,greet\nho,Greet.", "3: the intent 'Greet.' is 'greet' in other rows"),
        ("hi,a\nhi, there,a", "2: expected two cells, found 3"),
        ('text,intent\n"hi,a\nho,a', "2: .*must end with one"),
        ("text,intent\nto [Leeds,a", r"2: unbalanced `\[`"),
        ("good day\tbon jour\nthank you\tmerci bien", "1: neither column looks like intents"),
    ],
)
def test_errors_name_file_line_and_cause(domain_reader, text, error):
    with pytest.raises(DataError, match=rf"a\.csv, line {error}"):
        domain_reader("a.csv", text)
