"""Measures the wall-clock time and peak memory of a subprocess."""

import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click

CLI_PATH = Path(sys.executable).with_name("slu-stream")

_POLL_SECONDS = 0.05


class ProcessUsage(NamedTuple):
    """The resource usage of a completed process."""

    seconds: float
    peak_megabytes: float
    """The peak resident size, summed over the process and its descendants."""
    stderr: str


def measure_process(*command: str | Path, **environment: str) -> ProcessUsage:
    """Run `command` with `environment` added to the inherited one, discarding standard output. It must
    succeed.
    """
    with tempfile.TemporaryFile("w+") as stderr_file:
        start_time, peak = time.perf_counter(), 0.0
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=stderr_file, env=os.environ | environment
        ) as process:
            # Polled, since the peak that `wait4` reports is never less than the parent's size.
            waiter = threading.Thread(target=process.wait)  # `wait` with a timeout would poll too coarsely
            waiter.start()
            while waiter.is_alive():
                peak = max(peak, _read_peak_megabytes(process.pid))
                waiter.join(_POLL_SECONDS)
            seconds = time.perf_counter() - start_time
        stderr_file.seek(0)
        if process.returncode:
            raise click.ClickException(f"{' '.join(map(str, command))} failed: {stderr_file.read()}")
        return ProcessUsage(seconds, peak, stderr_file.read())


def _read_peak_megabytes(pid: int) -> float:
    """Return the summed peak resident sizes of `pid` and its running descendants; 0 if it has exited."""
    with suppress(OSError):  # The process may exit at any time.
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            children_files = Path(f"/proc/{pid}/task").glob("*/children")
            child_pids = [
                int(child) for children_file in children_files for child in children_file.read_text().split()
            ]
            return int(peak[1]) * 1024 / 1e6 + sum(map(_read_peak_megabytes, child_pids))
    return 0.0
