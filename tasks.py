"""Run the demo or the checks with nothing installed but Python: `python3 tasks.py demo|test`.

Any Python 3 may start this script. uv then finds or downloads the release that `.python-version` names.
"""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PYTHON_VERSION = (ROOT / ".python-version").read_text().strip()
BIN = "Scripts" if os.name == "nt" else "bin"
VENV, UV_VENV = ROOT / ".venv", ROOT / ".tools"
LINT_COMMANDS = ["ruff check", "ruff format --check", "mypy", "lint-imports"]
BOUNDS_CHECKED_TESTS = "pytest --numprocesses=logical --maxprocesses=4"
UNCHECKED_TESTS = "pytest tests/released"
"""The recorded results again, on the machine code that users get."""


def print_heading(message: str) -> None:
    print(f"==> {message}", file=sys.stderr, flush=True)


def build_command(command_line: str) -> list[str]:
    """Return the arguments that run a program of the virtual environment."""
    program, *arguments = command_line.split()
    return [str(VENV / BIN / program), *arguments]


def run_or_exit(command: list[str], error_message: str) -> None:
    if subprocess.call(command, cwd=ROOT):
        sys.exit(error_message)


def find_uv() -> str:
    """Return the path of uv, which is installed into `UV_VENV` if the machine lacks it."""
    uv = shutil.which("uv") or shutil.which("uv", path=UV_VENV / BIN)
    if uv:
        return uv
    print_heading(f"Installing uv into {UV_VENV}")
    error_message = (
        "Could not install uv. Install it yourself (https://docs.astral.sh/uv), and run this again."
    )
    run_or_exit([sys.executable, "-m", "venv", str(UV_VENV)], error_message)
    run_or_exit([str(UV_VENV / BIN / "python"), "-m", "pip", "install", "--quiet", "uv"], error_message)
    return str(UV_VENV / BIN / "uv")


def hash_install_inputs() -> str:
    """Return a digest of what an editable install copies: the metadata and the example domains."""
    files = [ROOT / "pyproject.toml", *sorted((ROOT / "examples" / "trains").glob("*.yaml"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def install_project(task: str, requirement: str) -> None:
    """Install `requirement` into the virtual environment, unless it is up to date for `task`."""
    version_stamp, task_stamp = VENV / f"python-{PYTHON_VERSION}.installed", VENV / f"{task}.installed"
    if not version_stamp.exists():
        print_heading(f"Creating {VENV} with Python {PYTHON_VERSION}")
        run_or_exit(
            [find_uv(), "venv", "--quiet", "--clear", "--python", PYTHON_VERSION, str(VENV)],
            f"Could not find or download Python {PYTHON_VERSION}. Install it, and run this again.",
        )
        version_stamp.touch()
    digest = hash_install_inputs()
    if not task_stamp.exists() or task_stamp.read_text() != digest:
        print_heading("Installing slu-stream and its dependencies")
        run_or_exit(
            [find_uv(), "pip", "install", "--quiet", "--python", str(VENV), "--editable", requirement],
            "Could not install slu-stream: see uv's message above.",
        )
        task_stamp.write_text(digest)


def run_demo() -> int:
    install_project("demo", ".")
    return subprocess.call(build_command("slu-stream demo"), cwd=ROOT)


def run_captured(command_line: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        build_command(command_line), cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )


def run_checks() -> int:
    """Run every check, even after one fails, so that one run shows every failure."""
    install_project("test", ".[dev]")
    os.environ.pop("NUMBA_BOUNDSCHECK", None)
    background_commands = [*LINT_COMMANDS, UNCHECKED_TESTS]
    with ThreadPoolExecutor(1) as executor:
        processes = executor.map(run_captured, background_commands)
        print_heading(BOUNDS_CHECKED_TESTS)
        environment = {**os.environ, "NUMBA_BOUNDSCHECK": "1"}
        status = subprocess.call(build_command(BOUNDS_CHECKED_TESTS), cwd=ROOT, env=environment)
    failures = [BOUNDS_CHECKED_TESTS] if status else []
    for command_line, process in zip(background_commands, processes):
        print_heading(command_line)
        sys.stdout.buffer.write(process.stdout)
        sys.stdout.buffer.flush()
        if process.returncode:
            failures.append(command_line)
    print_heading(f"Failed: {', '.join(failures)}" if failures else "All checks passed")
    return 1 if failures else 0


def main() -> int:
    tasks = {"demo": run_demo, "test": run_checks}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=tasks)
    return tasks[parser.parse_args().task]()


if __name__ == "__main__":
    sys.exit(main())
