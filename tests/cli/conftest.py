"""Fixtures that run the command line in-process."""

import pytest
from click import testing

from slu_stream.cli import main

LIGHTS_YAML = """\
intents:
  light:
    examples:
      - turn on the [kitchen](room) light
      - turn on the [hall](room) light
      - light the [garage](room)
  stop:
    examples: [stop, stop that, be quiet]
"""


@pytest.fixture
def cli_runner():
    """A function that runs a command in-process. An uncaught exception fails the test."""

    def run_command(*arguments, stdin=None):
        return testing.CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)

    return run_command


@pytest.fixture
def terminal_runner(cli_runner, monkeypatch):
    """Like `cli_runner`, but the standard streams report that they are terminals."""
    monkeypatch.setattr(testing._NamedTextIOWrapper, "isatty", lambda self: True)
    monkeypatch.setenv("TERM", "dumb")  # no colours, so any escape sequence comes from user text
    monkeypatch.setenv("COLUMNS", "100")
    return cli_runner


@pytest.fixture
def lights_domain(tmp_path):
    path = tmp_path / "lights.yaml"
    path.write_text(LIGHTS_YAML)
    return path
