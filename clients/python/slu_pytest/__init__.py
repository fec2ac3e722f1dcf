"""The pytest plugin. It is outside `slu_client`, so that test runs that do not use it import no SDK code."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import cache
from os import PathLike

import pytest


@pytest.fixture(scope="session")
def slu_serve() -> Iterator[Callable[..., str]]:
    """`slu_serve(MODEL, ..., options=[...])` returns the URL of a server that lasts for the test session."""
    from slu_client.harness import Worker

    with ExitStack() as workers:

        @cache
        def start_server(models: tuple[str | PathLike[str], ...], options: tuple[str, ...]) -> str:
            return workers.enter_context(Worker(*models, options=options)).url

        yield lambda *models, options=(): start_server(models, tuple(options))
