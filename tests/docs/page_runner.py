"""Runs the code blocks of a documentation page in order, in the current directory and process."""

import ast
import asyncio
import inspect
import io
import re
import shlex
import threading
from contextlib import AsyncExitStack, contextmanager, redirect_stdout
from pathlib import Path
from unittest import mock

from click import testing

import slu_stream
from slu_protocol import decode_client_message, decode_server_message
from slu_stream.cli import main
from slu_stream.formats.corpus_records import read_corpus
from slu_stream.formats.domain import Domain
from slu_stream.formats.domain_file import read_domain
from slu_stream.formats.sources import Sources
from slu_stream.server import Worker
from slu_stream.server.admission.access import resolve_bind_address
from tests.support import doc_pages, example_models

DEFAULT_URL = "ws://127.0.0.1:8765"

# Other tests train these same models, so the pages reuse them. Keyed by the options of `slu-stream train`.
CACHED_MODELS = {
    "--domain examples/trains/en.yaml": example_models.get_trains_model,
    "--domain examples/trains/es.yaml": example_models.get_spanish_trains_model,
    "--domain examples/local_search/zh.yaml": example_models.get_local_search_model,
    "--domain examples/bank_call/en.yaml": example_models.get_bank_model,
    "--domain tests/domains/en.yaml": lambda: example_models.get_small_model("en"),
    "--domain examples/trains/es.yaml --port-to fr --translator 'apertium -u es-fr' "
    "--parallel examples/trains/fr.tsv": example_models.get_french_trains_model,
}


def split_commands(script):
    """Return the argument vector of each command in the shell block `script`."""
    lines = script.replace("\\\n", " ").splitlines()
    return [argv for line in lines if (argv := shlex.split(line, comments=True))]


@contextmanager
def run_background_servers():
    """Yield a function that starts a worker and returns its URL. The event loop runs in a separate thread."""
    loop, workers = asyncio.new_event_loop(), AsyncExitStack()
    thread = threading.Thread(target=loop.run_forever)
    thread.start()

    def run_coroutine(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()

    try:
        yield lambda worker: run_coroutine(workers.enter_async_context(worker)).url
    finally:
        run_coroutine(workers.aclose())
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()


class PageRunner:
    """Runs or validates the blocks of one page, which share a Python namespace and a server.

    `get_fixture` returns a pytest fixture by name; `is_skipped` selects the commands not to run.
    """

    def __init__(self, start_server, get_fixture, is_skipped):
        self._start_server, self._get_fixture, self._is_skipped = start_server, get_fixture, is_skipped
        self._namespace = {"__name__": "__main__"}
        self._url = None

    def run_block(self, block, expected_output=None):
        """Run or validate `block`. `expected_output` is the next block's text, if that shows the output."""
        if block.save_as:
            Path(block.save_as).write_text(block.code, "utf-8")
        match block.language:
            case "python" if block.save_as:
                compile(block.code, block.save_as, "exec")  # a later command runs it
            case "python":
                self._run_program(block.code, self._namespace, expected_output)
            case "sh":
                self._run_script(block.code, expected_output)
            case "yaml":
                _validate_domain(block.code)
            case "json":
                _validate_records(block.code)
            case "text" if block.code.startswith(("→", "←")):
                _validate_messages(block.code)
            case _:
                assert self._is_skipped(block.code), "no test covers this block"

    def _run_program(self, program, namespace, expected_output=None):
        """Execute `program`, compare its output with the documented one, then call its test functions."""
        compiled = compile(
            self._substitute_server_url(program), "the page", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        )
        with redirect_stdout(io.StringIO()) as output, mock.patch("slu_stream.train", _train_or_reuse):
            if inspect.iscoroutine(awaitable := eval(compiled, namespace)):
                asyncio.run(awaitable)
        assert output.getvalue().splitlines() == (
            expected_output.splitlines() if expected_output else doc_pages.extract_expected_output(program)
        )
        for test in (namespace[name] for name in re.findall(r"^def (test_\w+)", program, re.MULTILINE)):
            test(*map(self._get_fixture, inspect.signature(test).parameters))

    def _run_script(self, script, expected_output):
        runnable_commands = [
            argv for argv in split_commands(script) if not self._is_skipped(shlex.join(argv))
        ]
        output = "".join(map(self._run_command, runnable_commands))
        if expected_output:
            assert doc_pages.strip_scores(output) == doc_pages.strip_scores(expected_output)
        else:
            assert "nothing understood" not in output

    def _run_command(self, argv, stdin=None):
        """Emulate one shell command in this process and return its stdout."""
        match argv:
            case [*command, "&"]:
                return self._run_command(command)
            case ["echo", line, "|", *command]:
                return self._run_command(command, line + "\n")
            case ["slu-stream", *arguments, ">", file]:
                Path(file).write_text(self._invoke_cli(arguments, stdin, on_terminal=False), "utf-8")
                assert Path(file).stat().st_size
            case ["slu-stream", "train", *options, "-o", _] if get_model := CACHED_MODELS.get(
                shlex.join(options)
            ):
                with mock.patch("slu_stream.training.fit.fit_model", return_value=get_model()):
                    return self._invoke_cli(argv[1:], stdin)
            case ["slu-stream", *arguments]:
                return self._invoke_cli(arguments, stdin)
            case ["python", file]:
                self._run_program(Path(file).read_text("utf-8"), {"__name__": "__main__"})
            case _:
                raise AssertionError(f"no test covers `{shlex.join(argv)}`")
        return ""

    def _invoke_cli(self, arguments, stdin, on_terminal=True):
        arguments = list(map(self._substitute_server_url, arguments))
        with (
            mock.patch.object(testing._NamedTextIOWrapper, "isatty", lambda _: on_terminal),
            mock.patch("slu_stream.server.process.run_until_signalled", self._serve_in_background),
        ):
            runner = testing.CliRunner(env={"TERM": "dumb", "COLUMNS": "100"})
            result = runner.invoke(main, arguments, stdin, catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def _serve_in_background(self, paths, host, port, settings, log_level):
        """Replace `run_until_signalled`: serve in the background, always on a free loopback port."""
        resolve_bind_address(host, settings)
        models = {name: slu_stream.Model.load(path) for name, path in paths.items()}
        url = self._start_server(Worker(models, settings=settings))
        if f"ws://{host}:{port}" == DEFAULT_URL:
            self._url = url

    def _substitute_server_url(self, text):
        """Replace `DEFAULT_URL` in `text` with the URL of the server that the page started."""
        if DEFAULT_URL not in text:
            return text
        assert self._url, f"the page has not started a server at {DEFAULT_URL}"
        return text.replace(DEFAULT_URL, self._url)


def _train_or_reuse(*corpora, _real_train=slu_stream.train, **options):
    """Replace `slu_stream.train`: return the cached model if the only argument is a cached domain."""
    if (
        not corpora
        and list(options) == ["domain"]
        and (get_model := CACHED_MODELS.get(f"--domain {options['domain']}"))
    ):
        return get_model()
    return _real_train(*corpora, **options)


def _validate_domain(yaml):
    """Validate a YAML block: a complete domain, a subset of its keys, or a list of examples."""
    if yaml.startswith("- "):
        yaml = "intents:\n  some:\n    examples:\n" + re.sub(r"(?m)^(?=.)", "      ", yaml)
    path = Path("shown.yaml")
    path.write_text(yaml, "utf-8")
    if re.search(r"(?m)^intents:", yaml):
        assert Sources([], path).read_domain().examples
    else:
        assert read_domain(path) != Domain()


def _validate_records(lines):
    path = Path("shown.jsonl")
    path.write_text(lines, "utf-8")
    assert len(read_corpus(path)) == len(lines.splitlines())


def _validate_messages(exchange):
    """Decode each message of a protocol exchange: `→` marks the client's, `←` the server's."""
    _, *parts = re.split(r"(?m)^([→←]) ", exchange)
    for direction, message in zip(parts[::2], parts[1::2]):
        (decode_client_message if direction == "→" else decode_server_message)(message)
