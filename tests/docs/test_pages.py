"""Documentation links resolve, and the pages agree with the CLI and the package version."""

import json
import re
import tomllib

import pytest

from slu_stream import cli
from tests.support import doc_pages
from tests.support.doc_pages import PAGES, ROOT

PAGE_BY_COMMAND = {
    "serve": "docs/server.md",
    "wyoming": "docs/integrations/home-assistant.md",
    "replay": "docs/harness.md",
}


def read_prose(page):
    """Return the text of `page` without its fenced code blocks."""
    return doc_pages.FENCED_BLOCK_PATTERN.sub("", doc_pages.read_page(page))


def iter_links(page):
    """Yield (file, anchor) for each repository-relative link in `page`."""
    for target in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]*`", "", read_prose(page))):
        if not re.match(r"\w+:", target):
            file, _, anchor = target.partition("#")
            yield ((ROOT / page).parent / file if file else ROOT / page).resolve(), anchor


def get_anchors(page):
    """Return the anchors that GitHub generates from the headings of `page`."""
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve_to_files_and_headings(page):
    broken_links = [
        f"{file}#{anchor}"
        for file, anchor in iter_links(page)
        if not file.exists() or (anchor and anchor not in get_anchors(file))
    ]
    assert broken_links == []


def test_readme_links_to_every_docs_page():
    linked = {file for file, _ in iter_links("README.md")}
    assert [
        page for page in PAGES if page.startswith("docs/") and (ROOT / page).resolve() not in linked
    ] == []


def test_paths_in_contributing_guide_exist():
    paths = re.findall(r"`([\w/]+(?:\.py|/))`", read_prose("CONTRIBUTING.md"))
    concrete_paths = [path for path in paths if not re.search(r"NAME|/(xx|pt|share)\.py", path)]
    assert concrete_paths
    assert [
        path
        for path in concrete_paths
        if not ((ROOT / "slu_stream" / path).exists() or (ROOT / path).exists())
    ] == []


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_and_option_is_documented(name):
    assert f"`{name}`" in doc_pages.read_page("docs/cli.md")
    documented_flags = set(
        re.findall(r"(?<![\w-])--?[a-z][\w-]*", doc_pages.read_page(PAGE_BY_COMMAND.get(name, "docs/cli.md")))
    )
    options = [
        parameter.opts
        for parameter in cli.main.get_command(None, name).params
        if parameter.param_type_name == "option"
    ]
    assert [flags for flags in options if documented_flags.isdisjoint(flags)] == []


def test_version_matches_across_packages_and_changelog():
    version = tomllib.loads(doc_pages.read_page("pyproject.toml"))["project"]["version"]
    assert (
        tomllib.loads(doc_pages.read_page("clients/python/pyproject.toml"))["project"]["version"] == version
    )
    assert json.loads(doc_pages.read_page("clients/javascript/package.json"))["version"] == version
    assert re.search(r"^## (.*)", doc_pages.read_page("CHANGELOG.md"), re.MULTILINE)[1] == version
