"""An integration whose optional package is missing reports the extra to install."""

import importlib
import sys

import pytest
from click.testing import CliRunner

from slu_stream.cli import main


@pytest.fixture
def block_import(monkeypatch):
    def block_package(package):
        for name in [package, *(name for name in sys.modules if name.startswith(f"{package}."))]:
            monkeypatch.setitem(sys.modules, name, None)
        monkeypatch.delitem(sys.modules, f"slu_stream.integrations.{package}", raising=False)

    return block_package


@pytest.mark.parametrize("extra", ["pipecat", "livekit", "wyoming"])
def test_import_error_names_missing_extra(block_import, extra):
    block_import(extra)
    with pytest.raises(ImportError, match=rf'pip install "\.\[{extra}\]"'):
        importlib.import_module(f"slu_stream.integrations.{extra}")


def test_cli_reports_missing_extra_without_traceback(block_import):
    block_import("wyoming")
    result = CliRunner().invoke(main, ["wyoming", "home.slu"], catch_exceptions=False)
    assert result.exit_code == 1
    assert ".[wyoming]" in result.stderr
