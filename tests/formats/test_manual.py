"""Run the commands in each section of docs/formats.md, and check the frames in that section's table."""

import json
import re

import pytest
from click.testing import CliRunner

from slu_stream import Model
from slu_stream.cli import main
from tests.support import doc_pages

FORMATS_PAGE = doc_pages.read_page("docs/formats.md")
SECTIONS = [section for section in FORMATS_PAGE.split("\n## ") if "```" in section]


@pytest.mark.parametrize("section", SECTIONS, ids=lambda section: section.split("\n")[0])
def test_documented_example_produces_documented_frames(section, file_writer):
    [(name, content)] = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
    file_writer(name, content)
    for command in re.findall(r"^slu-stream (.*)", section, re.MULTILINE):
        invocation = CliRunner().invoke(main, command.split(), catch_exceptions=False)
        assert invocation.exit_code == 0, invocation.stderr
        if command.startswith("eval"):
            assert json.loads(invocation.stdout)["exact"] >= 90

    [(model_name, table)] = re.findall(r"\| Said to `(\S+)`.*\n.*\n((?:\|.*\n)+)", section)
    model = Model.load(model_name)
    for row in table.splitlines():
        text, intent, slots = (cell.strip(" `") for cell in row.split("|")[1:-1])
        [frame] = model.parse(text).frames
        assert (frame.intent, " ".join(f"{slot.name}={slot.value}" for slot in frame.slots)) == (
            intent,
            slots,
        )
