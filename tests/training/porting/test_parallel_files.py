"""Parsing of parallel files, and porting from one through the CLI."""

import pytest
from click.testing import CliRunner

from slu_stream import Model
from slu_stream.cli import main
from slu_stream.errors import DataError
from slu_stream.formats.domain_file import read_domain
from slu_stream.training.porting.parallel import read_parallel_file
from tests.support.corpora import get_slots_by_intent
from tests.training.porting import toy

PAIRS = [("sí, claro", "oui, bien sûr"), ('el "ave"', 'le "tgv"')]
BASE_CONTENT = 'sí, claro\toui, bien sûr\nel "ave"\tle "tgv"\n'
SPANISH = [example.text for example in read_domain(toy.DOMAIN).examples]


def write_and_read(tmp_path, content):
    (tmp_path / "fr.tsv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_parallel_file(tmp_path / "fr.tsv"))


def add_formatting(text):
    return text.capitalize().replace(" ", "\N{NO-BREAK SPACE}", 1) + "."


def run_train(tmp_path, pairs, *options):
    (tmp_path / "fr.tsv").write_text(
        "".join(f"{source}\t{target}\n" for source, target in pairs), encoding="utf-8"
    )
    files = [toy.DOMAIN, "--parallel", tmp_path / "fr.tsv", "-o", tmp_path / "fr.slu"]
    return CliRunner().invoke(main, ["train", *map(str, files), "--decoder", "concepts", *options])


@pytest.mark.parametrize(
    "content",
    [
        BASE_CONTENT,
        BASE_CONTENT.rstrip(),
        "\ufeff" + BASE_CONTENT.replace("\n", "\r\n"),
        BASE_CONTENT.replace("\n", "\r"),
        "\n" + BASE_CONTENT.replace("\n", "\n\t\n"),
        BASE_CONTENT.replace("\t", " \t ").replace("\n", "\t\t\n"),
        '"sí, claro"\t"oui, bien sûr"\n"el ""ave"""\t"le ""tgv"""\n',
    ],
    ids=["plain", "no last newline", "Windows", "CR", "empty rows", "padded", "quoted"],
)
def test_newline_styles_padding_and_quoting_are_accepted(tmp_path, content):
    assert write_and_read(tmp_path, content) == PAIRS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BASE_CONTENT + "adiós;au revoir\n", "line 3: expected a sentence, a tab and its translation"),
        (BASE_CONTENT + "\tau revoir\n", "line 3: .* only one of the two"),
        ("1\tsí\toui\n", "line 1: .* 3 columns"),
        (BASE_CONTENT.encode("cp1252"), "line 1: this is not UTF-8"),
        (BASE_CONTENT.encode("utf-16"), "line 1: this is not UTF-8"),
        ("\n\n", "has no sentences"),
    ],
)
def test_error_names_the_file_and_line(tmp_path, content, message):
    with pytest.raises(DataError, match=rf"fr\.tsv.* {message}"):
        write_and_read(tmp_path, content)


@pytest.mark.parametrize("method", ["projection", "translation"])
def test_examples_missing_from_the_file_are_ported(tmp_path, method):
    """No line asks for the price of a journey, so those examples are translated from the other lines."""
    lines = [text for text in SPANISH if not ("precio" in text and "hacia" in text)]
    run = run_train(
        tmp_path,
        [(add_formatting(text), toy.translate_to_french(text)) for text in lines],
        "--port-to",
        "fr",
        "--port-by",
        method,
    )
    assert run.exit_code == 0, run.output
    result = Model.load(tmp_path / "fr.slu").parse("le prix vers tolède")
    assert get_slots_by_intent(result) == {"price": {"destination": "Toledo"}}


def test_swapped_columns_are_rejected(tmp_path):
    run = run_train(tmp_path, [(toy.translate_to_french(text), text) for text in SPANISH], "--port-to", "fr")
    assert run.exit_code == 1
    assert "its first column must be in the examples' language" in run.stderr


def test_parallel_file_without_port_to_is_rejected(tmp_path):
    run = run_train(tmp_path, PAIRS)
    assert run.exit_code != 0
    assert "need a language to port to" in run.stderr
