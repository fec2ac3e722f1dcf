"""Running external translators, and caching their output."""

import os
import shlex
import sys

import pytest

from slu_stream.errors import DataError
from slu_stream.training.porting import translators

LINES = ["uno", "dos  o\ntres", "sí", "uno"]
UPPER_CASE_LINES = ["UNO", "DOS O TRES", "SÍ", "UNO"]


@pytest.fixture
def write_script(tmp_path):
    """A function from a program to its command. The input is in `lines`, and is logged to input.log."""

    def write_program(program):
        path = tmp_path / "my translator.py"
        path.write_text(
            "import sys, time\n"
            "sys.stdout.reconfigure(encoding='utf-8')\n"
            "lines = sys.stdin.buffer.read().decode().splitlines()\n"
            f"print(*filter(None, lines), file=open({str(tmp_path / 'input.log')!r}, 'a'), flush=True)\n"
            + program
        )
        return shlex.join([sys.executable, "-S", str(path)])

    return write_program


def run_translator(command, lines=LINES, timeout=60):
    return translators.translate_lines(command, lines, timeout, lambda fraction: None)


@pytest.mark.parametrize(
    "program",
    [
        "for line in lines: print(line.upper())",
        "for line in filter(None, lines): print(line.upper())",
        "for line in lines: print(line.upper() or 'NOTHING TO TRANSLATE')",
        "print('\\r\\n'.join(lines).upper().strip(), end='')",
    ],
    ids=["keeps empty lines", "drops them", "answers them", "CRLF and no last newline"],
)
def test_each_line_is_translated(write_script, program):
    assert run_translator(write_script(program)) == UPPER_CASE_LINES


def test_cached_lines_are_not_resent(write_script, tmp_path, translation_cache):
    command = write_script("for line in lines: print(line.upper())")
    assert (
        run_translator(command, ["uno", "dos"]) == run_translator(command, ["uno", "dos"]) == ["UNO", "DOS"]
    )
    assert run_translator(command, ["tres", "uno"]) == ["TRES", "UNO"]
    assert (tmp_path / "input.log").read_text().splitlines() == ["uno dos", "tres"]
    assert translation_cache.stat().st_mode & 0o077 == 0


def test_editing_the_script_invalidates_the_cache(write_script, tmp_path):
    assert run_translator(write_script("for line in lines: print(line.upper())"), ["uno"]) == ["UNO"]
    command = write_script("for line in lines: print(line.title())")
    os.utime(tmp_path / "my translator.py", (1, 1))
    assert run_translator(command, ["uno"]) == ["Uno"]


def test_batches_before_a_failure_are_cached(write_script, tmp_path, monkeypatch):
    monkeypatch.setattr(translators, "_BATCH_SIZE", 1)
    command = write_script("assert 'dos' not in lines; print('un')")
    with pytest.raises(DataError):
        run_translator(command, ["uno", "dos"])
    assert run_translator(command, ["uno"]) == ["un"]
    assert (tmp_path / "input.log").read_text().split() == ["uno", "dos"]


def test_corrupt_cache_is_ignored(write_script, translation_cache):
    translation_cache.mkdir(exist_ok=True)
    cache_file = translation_cache / "translations.sqlite"
    cache_file.write_text("not a database " * 100)
    assert run_translator(write_script("for line in lines: print(line.upper())")) == UPPER_CASE_LINES
    cache_file.unlink()


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("sys.exit('no such language pair')", "failed with status 1: no such language pair"),
        ("pass", "wrong number of lines: 0 for 3 sentences"),
        ("for line in lines[2:]: print(line)", "wrong number of lines: 2 for 3 sentences"),
        ("for line in ['Ready', *lines]: print(line)", "wrong number of lines: 4 for 3 sentences"),
        ("for line in lines[:3]: print(line)", "wrong number of lines: 2 for 3 sentences"),
        ("for line in lines: sys.stdout.buffer.write(line.encode('latin-1') + b'\\n')", "not UTF-8"),
    ],
)
def test_translator_error_names_the_command_and_cause(write_script, program, message):
    command = write_script(program)
    with pytest.raises(DataError, match=message) as raised:
        run_translator(command)
    assert command in str(raised.value)


def test_missing_translator_error_names_the_command():
    with pytest.raises(DataError, match="`no-such-translator es-fr` failed with status 127"):
        run_translator("no-such-translator es-fr")


def test_hanging_pipeline_times_out(write_script):
    with pytest.raises(DataError, match=r"took over 0\.2 seconds for 3 lines"):
        run_translator(write_script("time.sleep(600)") + " | cat", timeout=0.2)
