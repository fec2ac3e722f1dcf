"""The key and the directory of the kernel cache."""

import pytest

from slu_stream.jit import cache


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A stand-in for slu_stream, whose `sub/kernel.py` a test writes."""
    for name in ("__init__", "unrelated", "sub/__init__", "sub/callee", "other/__init__", "other/constants"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.py").write_text("")
    (tmp_path / "sub/callee.py").write_text("from ..other.constants import LIMIT\nfrom . import kernel\n")
    monkeypatch.setitem(cache._PACKAGE_DIRECTORIES, "slu_stream", tmp_path)
    return tmp_path


def changes_key(source_file, edited_file):
    key = cache.hash_sources(source_file)
    edited_file.write_text(edited_file.read_text() + "# edited\n")
    for function in (cache.hash_sources, cache._hash_file, cache._find_imported_files):
        function.cache_clear()
    return cache.hash_sources(source_file) != key


@pytest.mark.parametrize(
    ("statement", "dependency"),
    [
        ("from slu_stream.sub.callee import f", "sub/callee.py"),
        ("from slu_stream.sub.callee import f", "other/constants.py"),
        ("from slu_stream.sub import callee as renamed", "sub/callee.py"),
        ("from slu_stream.other import (\n    LIMIT,  # a comment\n    constants,\n)", "other/constants.py"),
        ("from slu_stream.other import LIMIT", "other/__init__.py"),
        ("import slu_stream.other.constants", "other/constants.py"),
        ("from .callee import f", "sub/callee.py"),
        ("from . import callee", "sub/callee.py"),
        ("from ..other import constants", "other/constants.py"),
        ("if True:\n    from slu_stream.other import LIMIT", "other/__init__.py"),
    ],
)
def test_the_key_covers_every_imported_file_and_no_other(package, statement, dependency):
    source_file = package / "sub/kernel.py"
    source_file.write_text(f"import numpy\n{statement}\n")
    assert changes_key(source_file, package / dependency)
    assert changes_key(source_file, source_file)
    assert not changes_key(source_file, package / "unrelated.py")


def test_the_directory_follows_the_environment(package, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("SLU_STREAM_CACHE", str(package / "shared"))
    assert cache.get_kernel_directory(package / "unrelated.py").parent == package / "shared/kernels"
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(package / "numba"))
    assert cache.get_kernel_directory(package / "unrelated.py").parent == package / "numba"
