"""Every code block of every page is run or validated, here or by the test named in `DEDICATED_TESTS`."""

import json
import logging
import re
import shlex
from pathlib import Path

import pytest
import trustme

import benchmarks.__main__
from slu_stream import cli
from slu_stream.server.logs import JsonFormatter, log_event
from tests.docs.page_runner import PageRunner, run_background_servers, split_commands
from tests.support import doc_pages
from tests.support.translation_cache import translation_cache  # noqa: F401

# Page -> test module -> languages of the blocks that the module covers, in page order.
DEDICATED_TESTS = {
    "CONTRIBUTING.md": {"docs/test_contributing.py": "python python"},
    "clients/javascript/README.md": {"server/test_browser.py": "js"},
    "docs/formats.md": {"formats/test_manual.py": "yaml sh yaml sh csv sh conll sh"},
    "docs/inspector.md": {"server/test_browser.py": "text", "cli/test_parse.py": "console"},
    "docs/integrations/home-assistant.md": {"integrations/hosts/test_wyoming.py": "yaml sh python text"},
    "docs/integrations/livekit.md": {"integrations/hosts/test_livekit.py": "python python text"},
    "docs/integrations/pipecat.md": {"integrations/hosts/test_pipecat.py": "python text"},
    "docs/integrations/rasa.md": {"server/test_rasa.py": "sh yaml sh json"},
    "docs/integrations/recognisers.md": {
        "integrations/recognisers/test_page.py": "python " * 8 + "js python sh text"
    },
    "docs/server.md": {"docs/test_examples.py": "json"},
    "examples/README.md": {"examples/test_bank_call.py": "text"},
    "docs/vectors.md": {"training/test_vectors.py": "sh yaml python"},
}

# Command pattern -> reason for not running it.
SKIPPED_COMMANDS = {
    r"(pip|sudo apt-get) install ": "needs a package index; test_install.py installs the wheel",
    r"mkdir |python3 -m venv |source ": "creates the directory and the environment that a test already has",
    r"python3 tasks\.py |(\w+=\d+ )?pytest ": "runs these tests, or the demo of examples/test_demo.py",
    r"python -m benchmarks |slu-stream .*\.\./shared/data": "takes minutes, on the public corpora",
    r"npm ci ": "needs a package index; .ci/run runs it",
    r"python examples/bank_call/": "examples/test_bank_call.py runs it, in process and through a server",
    r"haproxy ": "has fixed ports; client/test_haproxy.py runs that configuration on free ones",
    r"slu-stream serve .*--nats-url": "needs a NATS server, which server/test_jetstream.py starts",
    r"ws://HOST:PORT/": "is the pattern of a URL",
}

UNNAMED_DOMAINS = {"docs/templates.md": "home.yaml"}

DOMAIN = "slots:\n  city: {lexicon: cities}\nlexicons:\n  cities: [Leeds, York]\n"
CALLS = [
    {"text": "trains to york", "frames": [{"intent": "times", "slots": [{"name": "city", "value": "York"}]}]},
    {"text": "how much is it", "frames": [{"intent": "price"}]},
]


def is_skipped(command):
    return any(re.match(pattern, command) for pattern in SKIPPED_COMMANDS)


def get_runnable_blocks(page):
    """Return the blocks of `page` that no dedicated test covers."""
    covered_languages = " ".join(DEDICATED_TESTS.get(page, {}).values()).split()
    return [block for block in doc_pages.parse_blocks(page) if block.language not in covered_languages]


def list_shell_commands():
    scripts = [
        block.code
        for page in doc_pages.PAGES
        for block in doc_pages.parse_blocks(page)
        if block.language == "sh"
    ]
    return [argv for script in scripts for argv in split_commands(script)]


@pytest.fixture(scope="module")
def certificate():
    return trustme.CA().issue_cert("localhost")


@pytest.fixture
def user_files(trains_model_path, certificate, tmp_path):
    """Populate `tmp_path` with links into the repository and the files that the pages assume to exist."""
    for directory in "examples", "tests":
        (tmp_path / directory).symlink_to(doc_pages.ROOT / directory)
    for model_name in "trains.slu", "en.slu", "es.slu":
        (tmp_path / model_name).write_bytes(trains_model_path.read_bytes())
    (tmp_path / "more-calls").mkdir()
    for corpus in "calls.jsonl", "more-calls/monday.jsonl", "held-out.jsonl":
        (tmp_path / corpus).write_text("".join(json.dumps(call) + "\n" for call in CALLS))
    (tmp_path / "domain.yaml").write_text(DOMAIN)
    (tmp_path / "tokens").write_text("s3cret\n")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")


@pytest.mark.parametrize("page", list(filter(get_runnable_blocks, doc_pages.PAGES)))
def test_code_blocks_of_page_run_in_order(page, request, tmp_path, monkeypatch):
    if page != "docs/tutorial.md":  # the tutorial starts from an empty directory
        request.getfixturevalue("user_files")
    monkeypatch.chdir(tmp_path)
    if page in UNNAMED_DOMAINS:
        Path(UNNAMED_DOMAINS[page]).write_text(doc_pages.get_code_blocks(page, "yaml")[0], "utf-8")

    blocks = get_runnable_blocks(page)
    with run_background_servers() as start_server:
        runner = PageRunner(start_server, request.getfixturevalue, is_skipped)
        while blocks:
            block = blocks.pop(0)
            has_output = block.language in ("sh", "python") and blocks and blocks[0].language == "text"
            try:
                runner.run_block(block, blocks.pop(0).code if has_output else None)
            except Exception as error:
                error.add_note(f"in the block at {page}:{block.line}")
                raise


@pytest.mark.parametrize("page", DEDICATED_TESTS)
def test_page_with_dedicated_tests_has_exactly_the_blocks_that_they_cover(page):
    for test, languages in DEDICATED_TESTS[page].items():
        covered = languages.split()
        assert [
            block.language for block in doc_pages.parse_blocks(page) if block.language in covered
        ] == covered
        assert page in (doc_pages.ROOT / "tests" / test).read_text("utf-8")


def test_skipped_commands_name_existing_options_and_files():
    programs = {"slu-stream": cli.main, "benchmarks": benchmarks.__main__.main}
    skipped_commands = [argv for argv in list_shell_commands() if is_skipped(shlex.join(argv))]
    assert skipped_commands
    for argv in skipped_commands:
        for argument in argv:
            if argument.startswith(("tests/", "examples/", "./")) or argument.endswith(".py"):
                assert (doc_pages.ROOT / argument).exists(), argv
        match argv:
            case ["slu-stream" as program, name, *arguments] | ["python", "-m", program, name, *arguments]:
                command = programs[program].get_command(None, name)
                assert command, argv
                while hasattr(command, "commands") and arguments and arguments[0] in command.commands:
                    command = command.commands[arguments.pop(0)]
                options = {option for parameter in command.params for option in parameter.opts}
                assert {argument for argument in arguments if argument.startswith("-")} <= options, argv


def test_every_skip_pattern_matches_a_documented_command():
    documented = [
        *map(shlex.join, list_shell_commands()),
        *doc_pages.get_code_blocks("protocol/README.md", "text"),
    ]
    assert [
        pattern for pattern in SKIPPED_COMMANDS if not any(re.match(pattern, line) for line in documented)
    ] == []


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("toml", "a = 1\n"),
        ("", "slu-stream demo\n"),
        ("sh", "make all\n"),
        ("sh", "slu-stream parse --no-such-option\n"),
        ("python", "print(1 + 1)  # 3\n"),
        ("python", "print('unannounced')\n"),
    ],
)
def test_incorrect_or_uncovered_block_fails(language, code):
    with pytest.raises(AssertionError):
        PageRunner(None, None, is_skipped).run_block(doc_pages.CodeBlock(language, code, 1, None))


def test_server_log_line_matches_the_documented_one(caplog):
    documented = json.loads(doc_pages.join_code_blocks("docs/server.md", "json"))
    with caplog.at_level(logging.INFO, "slu_stream.server"):
        log_event(logging.INFO, "serving", url="ws://127.0.0.1:8765", models=["trains"])
    logged = json.loads(JsonFormatter().format(caplog.records[-1]))
    assert logged | {"time": len(logged["time"])} == documented | {"time": len(documented["time"])}
