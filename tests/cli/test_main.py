"""Tests of the top-level command: help, version and error reporting."""

import subprocess
import sys
from importlib.metadata import version

from slu_stream.cli import COMMANDS


def test_help_lists_every_command_without_heavy_imports():
    command = [sys.executable, "-X", "importtime", "-m", "slu_stream", "--help"]
    process = subprocess.run(command, capture_output=True, text=True, check=True)
    assert all(f"\n  {name} " in process.stdout for name in COMMANDS)
    imported = {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "numba", "rich", "yaml", "websockets"}


def test_version_option_prints_package_version(cli_runner):
    assert version("slu-stream") in cli_runner("--version").stdout


def test_unknown_command_is_a_usage_error(cli_runner):
    invocation = cli_runner("progress")
    assert invocation.exit_code == 2
    assert "No such command" in invocation.stderr


def test_error_is_one_line_with_escaped_control_characters(cli_runner, tmp_path):
    invocation = cli_runner("parse", "model.slu", tmp_path / "a\nb\x1b[2J")
    assert (invocation.exit_code, invocation.stdout) == (1, "")
    assert invocation.stderr == f"Error: {tmp_path}/a\\nb\\x1b[2J: No such file or directory\n"
