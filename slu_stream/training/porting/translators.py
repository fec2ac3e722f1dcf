"""External translators: shell commands that read lines and write their translations. Results are cached on
disk.
"""

import contextlib
import os
import re
import signal
import sqlite3
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from slu_stream.errors import DataError
from slu_stream.filesystem import get_cache_directory

_BATCH_SIZE = 500
_SHELL_WORD = re.compile(r"""'[^']*'|"[^"]*"|[^\s|;&]+""")


def translate_lines(
    command: str, lines: list[str], timeout: float, progress: Callable[[float], None]
) -> list[str]:
    """Return the translation of each of `lines`, running `command` on those that are not cached.

    Each batch is cached when it completes, so a failure loses at most one. `timeout` is in seconds per batch.
    """
    translator_id = _compute_translator_id(command)
    with _open_cache() as cache:
        translations = dict(
            cache.execute("SELECT line, translation FROM translations WHERE tool = ?", [translator_id])
        )
        missing = [line for line in dict.fromkeys(lines) if line not in translations]
        for start in range(0, len(missing), _BATCH_SIZE):
            progress(start / len(missing))
            batch = missing[start : start + _BATCH_SIZE]
            batch_translations = dict(zip(batch, _run_translator(command, batch, timeout)))
            with cache:
                cache.executemany(
                    "INSERT OR REPLACE INTO translations VALUES (?, ?, ?)",
                    [(translator_id, *pair) for pair in batch_translations.items()],
                )
            translations |= batch_translations
    progress(1)
    return [translations[line] for line in lines]


def _run_translator(command: str, lines: list[str], timeout: float) -> list[str]:
    """Translate one batch. Raises DataError on a timeout, a non-zero exit status or malformed output.

    An empty line is sent after each line, because Apertium would otherwise move words between lines.
    """
    text = "".join(" ".join(line.split()) + "\n\n" for line in lines).encode()
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, shell=True, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
    ) as process:
        try:
            output, error_output = process.communicate(text, timeout)
        except BaseException as error:
            os.killpg(process.pid, signal.SIGKILL) if os.name == "posix" else process.kill()
            if isinstance(error, subprocess.TimeoutExpired):
                problem = f"took over {timeout:g} seconds for {len(lines)} lines (see --translator-timeout)"
                raise _create_translator_error(command, problem) from None
            raise
    if process.returncode:
        output_tail = (error_output or output).decode(errors="replace").strip()[-300:]
        raise _create_translator_error(
            command, f"failed with status {process.returncode}" + (f": {output_tail}" if output_tail else "")
        )
    try:
        return _remove_separator_lines(
            command, [line.decode().strip() for line in output.splitlines()], len(lines)
        )
    except UnicodeDecodeError:
        raise _create_translator_error(command, "wrote output that is not UTF-8") from None


def _remove_separator_lines(command: str, output_lines: list[str], expected_count: int) -> list[str]:
    """Return the `expected_count` translations in `output_lines`. The translator may drop the empty separator
    lines, or replace them all with the same text.
    """
    if (
        len(output_lines) in (2 * expected_count, 2 * expected_count - 1)
        and len(set(output_lines[1::2])) <= 1
        and any(output_lines[::2])
    ):
        return output_lines[::2]
    if len(output_lines) == expected_count and all(output_lines):
        return output_lines
    raise _create_translator_error(
        command,
        f"returned the wrong number of lines: {sum(map(bool, output_lines))} for {expected_count} sentences",
    )


def _create_translator_error(command: str, problem: str) -> DataError:
    return DataError(f"the translator `{command}` {problem}")


def _compute_translator_id(command: str) -> str:
    """Return the cache key of `command`. It includes the modification time of each file that the command
    names, so editing a script invalidates its translations.
    """
    parts = [command]
    for word in _SHELL_WORD.findall(command):
        with contextlib.suppress(OSError, RuntimeError):  # most words name no file
            if (file := Path(word.strip("'\"")).expanduser()).is_file():
                parts.append(f"{file.resolve()} {file.stat().st_mtime_ns}")
    return "\n".join(parts)


@contextlib.contextmanager
def _open_cache() -> Iterator[sqlite3.Connection]:
    """Open the translation cache, or an in-memory database if that fails.

    The cache directory is readable only by its owner, because it contains training sentences.
    """
    cache_directory = get_cache_directory("translations")
    table = "CREATE TABLE IF NOT EXISTS translations (tool, line, translation, PRIMARY KEY (tool, line))"
    try:
        cache_directory.mkdir(0o700, parents=True, exist_ok=True)
        cache = sqlite3.connect(cache_directory / "translations.sqlite")
        cache.execute(table)
    except OSError, sqlite3.Error:
        cache = sqlite3.connect(":memory:")
        cache.execute(table)
    with contextlib.closing(cache):
        yield cache
