"""One small kernel stands for all, since compiling a whole model takes many seconds."""

import os
import subprocess
import sys

TWO_KERNELS = """
import slu_stream.model
from slu_stream.text.keys import combine_hash
combine_hash(1, 2), combine_hash(1, True)
"""


def run_program(program, cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    process = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process


def test_compiling_is_announced_once_and_a_cached_start_is_silent(tmp_path):
    first, second = run_program(TWO_KERNELS, tmp_path), run_program(TWO_KERNELS, tmp_path)
    [notice] = first.stderr.splitlines()
    assert "compiling for the first time" in notice
    assert (first.stdout, second.stderr) == ("", "")


def test_with_no_cache_directory_the_notice_says_what_to_do(tmp_path):
    (tmp_path / "file").touch()
    assert "set SLU_STREAM_CACHE" in run_program(TWO_KERNELS, tmp_path / "file" / "cache").stderr


def test_a_host_can_silence_the_notice(tmp_path):
    silence = "import logging; logging.getLogger('slu_stream').setLevel(logging.ERROR)"
    assert run_program(silence + TWO_KERNELS, tmp_path).stderr == ""


def test_kernels_of_the_host_are_not_announced(tmp_path):
    assert (
        run_program("import numba, slu_stream.model; numba.njit(lambda x: x + 1)(1)", tmp_path).stderr == ""
    )


def test_a_server_leaves_compiling_to_a_child_if_there_is_a_cache_to_fill(tmp_path):
    program = """
from slu_stream.server import loading
from slu_stream.text.keys import combine_hash
loading._LOAD_SCRIPT = "from slu_stream.text.keys import combine_hash; combine_hash(1, 2)"
loading.Model.load = lambda path: combine_hash(1, 2)
loading.load_from_cache("any.slu")
print("cached" if combine_hash.stats.cache_hits else "compiled")
"""
    (tmp_path / "file").touch()
    assert run_program(program, tmp_path / "cache").stdout == "cached\n"
    assert run_program(program, tmp_path / "file" / "cache").stdout == "compiled\n"
