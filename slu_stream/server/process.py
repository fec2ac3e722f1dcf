"""Runs the server as a standalone process: log handler, signal handlers and interpreter settings."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from slu_stream.server.admission.access import resolve_bind_address
from slu_stream.server.loading import load_from_cache
from slu_stream.server.logs import JsonFormatter, log_event, logger
from slu_stream.server.settings import Settings
from slu_stream.server.worker import Worker

# While a thread builds a lexicon, the loop waits this long for the GIL after each system call.
_GIL_SWITCH_SECONDS = 0.00005
_EXTRA_FILE_DESCRIPTORS = 2048


def run_until_signalled(
    model_paths: Mapping[str, Path], host: str, port: int, settings: Settings, log_level: str
) -> None:
    """Serve until SIGINT or SIGTERM, logging to standard error."""
    resolve_bind_address(host, settings)  # Reject an invalid host before the slow model load.
    _configure_json_logging(log_level)
    worker = Worker({name: load_from_cache(path) for name, path in model_paths.items()}, host, port, settings)
    port_count = 1 if settings.rasa_port is None else 2
    _raise_open_file_limit(port_count * settings.max_connections + _EXTRA_FILE_DESCRIPTORS)
    sys.setswitchinterval(_GIL_SWITCH_SECONDS)
    # A full garbage collection over numba's objects would stall every dialogue for 0.1 s.
    gc.collect()
    gc.freeze()
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve_until_terminated(worker, model_paths))


async def _serve_until_terminated(worker: Worker, model_paths: Mapping[str, Path]) -> None:
    """Run `worker`. Reload its models on SIGHUP; drain it and return on SIGTERM."""
    sigterm_event, sighup_event = asyncio.Event(), asyncio.Event()
    _add_signal_handler("SIGTERM", sigterm_event.set)
    _add_signal_handler("SIGHUP", sighup_event.set)
    async with worker:
        urls = {"url": worker.url, "inspector": worker.inspector_url, "rasa": worker.rasa_url}
        log_event(
            logging.INFO,
            "serving",
            **{name: url for name, url in urls.items() if url},
            models=list(model_paths),
        )
        reload_task = asyncio.create_task(_run_reload_loop(sighup_event, worker, model_paths))
        await sigterm_event.wait()
        reload_task.cancel()
        await worker.drain()


async def _run_reload_loop(
    reload_requested: asyncio.Event, worker: Worker, model_paths: Mapping[str, Path]
) -> None:
    """Reload every model each time `reload_requested` is set."""
    while True:
        await reload_requested.wait()
        reload_requested.clear()
        for name, path in model_paths.items():
            await worker.reload(name, path)


def _add_signal_handler(signal_name: str, callback: Callable[[], None]) -> None:
    if sys.platform != "win32":  # Windows event loops do not support signal handlers.
        asyncio.get_running_loop().add_signal_handler(signal.Signals[signal_name], callback)


def _configure_json_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler])
    logger.setLevel(level.upper())


def _raise_open_file_limit(target_limit: int) -> None:
    """Raise the soft limit on open files to `target_limit`, or to the hard limit if that is lower.

    The common default, 1,024, is far below the number of connections that a worker can serve.
    """
    if sys.platform != "win32":
        import resource

        soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
        new_limit = target_limit if hard_limit == resource.RLIM_INFINITY else min(target_limit, hard_limit)
        if 0 <= soft_limit < new_limit:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (new_limit, hard_limit))
