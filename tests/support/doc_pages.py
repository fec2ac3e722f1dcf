"""Access to the documentation pages and their code blocks. A page is identified by its repository path."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
FENCED_BLOCK_PATTERN = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)

_CANDIDATE_SCORE_PATTERN = r"[-+]\d+\.\d\d\b|\d+\.\d\d(?=:|  \w+\(|  no action)"
"""A signed score or score term, the winner's margin, or the score before a candidate's frames."""

_PAGE_GLOBS = ["*.md", *(f"{directory}/**/*.md" for directory in ("docs", "examples", "protocol", "clients"))]
PAGES = sorted(path.relative_to(ROOT).as_posix() for pattern in _PAGE_GLOBS for path in ROOT.glob(pattern))


class CodeBlock(NamedTuple):
    """A fenced code block, with its indentation removed."""

    language: str
    code: str
    line: int
    """The 1-based line number of the opening fence."""
    save_as: str | None
    """The file name in the text just before the block, as in "Save this as `cafe.yaml`:"."""


def read_page(page):
    return (ROOT / page).read_text("utf-8")


def parse_blocks(page):
    source, code_blocks = read_page(page), []
    for match in FENCED_BLOCK_PATTERN.finditer(source):
        preceding_text = source[: match.start()]
        file_name_match = re.search(r"this\s+as\s+`([^`]+)`:\s*\Z", preceding_text)
        unindented = re.sub(rf"(?m)^{match[1]}", "", match[3])
        code_blocks.append(
            CodeBlock(
                match[2], unindented, preceding_text.count("\n") + 1, file_name_match and file_name_match[1]
            )
        )
    return code_blocks


def get_code_blocks(page, language):
    """Return the code of each block of `page` in `language`. Fail if there is none."""
    sources = [block.code for block in parse_blocks(page) if block.language == language]
    assert sources, f"{page} has no {language} block"
    return sources


def join_code_blocks(page, language):
    return "".join(get_code_blocks(page, language))


def extract_expected_output(program):
    """Return the output lines that the trailing comments of the `print` calls in `program` document."""
    return re.findall(r"print\(.*\)  # (.*)", program)


def strip_scores(output):
    """Remove from terminal `output` the percentages and scores, which vary with any change to training."""
    return re.sub(rf" *(\d+%|-?\d+\.\d+$|{_CANDIDATE_SCORE_PATTERN})", "", output, flags=re.MULTILINE)
