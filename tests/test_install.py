"""The built wheel is complete: the demo runs from it, away from the checkout, in a read-only directory."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from slu_stream.jit.cache import get_kernel_directory

CHECKOUT = Path(__file__).parents[1]
WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
PRINT_PACKAGE_PATHS = """
import importlib.metadata, slu_client, slu_protocol, slu_stream
print(slu_client.__file__, slu_protocol.__file__, slu_stream.__file__, sep="\\n")
print(importlib.metadata.distribution("slu-stream").locate_file("slu_stream"))
"""


def run_command(*command, **options):
    process = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def run_pip(*arguments):
    run_command(sys.executable, "-m", "pip", *arguments, "--no-deps", "--disable-pip-version-check")


def list_paths(directory):
    return [directory, *sorted(directory.rglob("*"))]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A read-only directory with the wheel alone in it; the dependencies are this environment's."""
    wheels, directory = tmp_path_factory.mktemp("wheels"), tmp_path_factory.mktemp("installed")
    run_pip("wheel", CHECKOUT, "--wheel-dir", wheels)
    run_pip("install", *wheels.glob("*.whl"), "--target", directory)
    for path in list_paths(directory):
        path.chmod(path.stat().st_mode & ~WRITE_BITS)
    yield directory
    for path in list_paths(directory):
        path.chmod(path.stat().st_mode | stat.S_IWUSR)


@pytest.fixture
def cache(tmp_path_factory):
    """An empty kernel cache directory."""
    return tmp_path_factory.mktemp("cache")


def copy_cached_kernels(cache_directory, excluded_module):
    """Copy the checkout's machine code, which equal sources share, to save compiling it again."""
    for source_file in CHECKOUT.glob("slu_stream/**/*.py"):
        if source_file.stem != excluded_module and (directory := get_kernel_directory(source_file)).is_dir():
            directory.copy_into(cache_directory)


@pytest.fixture
def run_installed(installed, cache, tmp_path):
    environment = {**os.environ, "PYTHONPATH": str(installed), "NUMBA_CACHE_DIR": str(cache)}
    return lambda *command: run_command(*command, cwd=tmp_path, env=environment)


def test_the_packages_and_the_domain_come_from_the_install(installed, run_installed):
    paths = run_installed(sys.executable, "-c", PRINT_PACKAGE_PATHS).splitlines()
    assert [Path(path).is_relative_to(installed) for path in paths] == [True] * 4


@pytest.mark.usefixtures("trains_model")  # for its kernels
def test_the_demo_runs_and_writes_nothing_beside_itself(installed, run_installed, cache, tmp_path):
    copy_cached_kernels(cache, excluded_module="keys")
    before = list_paths(installed)
    [command] = installed.glob("*/slu-stream*")
    assert "price(class=first, trip=return)" in run_installed(command, "demo")
    assert list(cache.glob("keys-*/*.nbc")), "it compiled something itself"
    # Permissions do not stop root, so look as well.
    assert list_paths(installed) == before
    assert not list(tmp_path.iterdir())


def test_the_inspector_finds_its_page_and_its_client(installed, run_installed):
    program = (
        "from slu_stream.server.inspector import _find_client_directory; print(_find_client_directory())"
    )
    client = Path(run_installed(sys.executable, "-c", program).strip())
    assert client.is_relative_to(installed)
    assert (client / "dialogue.js").is_file()
    assert (installed / "slu_stream/server/inspector/page/index.html").is_file()
