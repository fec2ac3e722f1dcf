import errno
import functools
import hashlib
import io
import operator
import os
import pickle
import subprocess
import sys
import zlib

import msgspec
import numpy as np
import pytest

from slu_stream import Model, ModelError
from slu_stream.storage.model_file import FORMAT_VERSION

SIGNATURE = b"slu-stream model\n"
HEADER_SIZE = len(SIGNATURE) + 4 + 32
NBEST = ["hello how much is a ticket to madrid", "yellow how much is a ticket two xanadu"]
SMALL_DOMAIN = """
intents:
  price: {examples: ["how much is a ticket to [madrid](destination)"]}
  greet: {examples: [hello]}
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.slu"


@pytest.fixture
def saved(train_domain, any_decoder, path):
    train_domain(SMALL_DOMAIN, any_decoder).save(path)
    return path.read_bytes()


def add_header(payload, version=FORMAT_VERSION):
    return SIGNATURE + version.to_bytes(4, "little") + hashlib.sha256(payload).digest() + payload


def decode_content(file):
    return msgspec.msgpack.decode(zlib.decompress(file[HEADER_SIZE:]))


def encode_content(content):
    return add_header(zlib.compress(msgspec.msgpack.encode(content)))


def pack_array(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def get_load_error(path, file):
    path.write_bytes(file)
    with pytest.raises(ModelError) as caught:
        Model.load(path)
    assert str(path) in str(caught.value)
    return str(caught.value).replace(str(path), "")


def iter_locations(node):
    """Yield each (container, key) in decoded MessagePack. The last of a list of strings stands for all."""
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    if isinstance(node, list) and all(isinstance(item, str) for item in node):
        keys = keys[-1:]
    for key in keys:
        yield node, key
        yield from iter_locations(node[key])


def iter_corrupt_arrays(array):
    yield from (array[:0], array[:-1], array[1:], array[::-1], array[None], np.zeros((), array.dtype))
    yield np.zeros(array.shape, np.float64)
    for name in array.dtype.names or [...]:
        dtype = array[name].dtype
        for value in (np.nan, np.inf, -1e6, 1e6) if dtype.kind == "f" else (-1, 0, np.iinfo(dtype).max):
            copy = array.copy()
            copy[name] = np.array(value).astype(dtype)
            yield copy


def get_corrupt_values(value):
    if isinstance(value, bytes) and value.startswith(b"\x93NUMPY"):
        return [
            value[:-1],
            value[:20],
            "text",
            *map(pack_array, iter_corrupt_arrays(np.load(io.BytesIO(value)))),
        ]
    if isinstance(value, list | dict):
        return [None, type(value)()]
    return [None, "other", -1, 1e30, float("nan")]


def test_a_loaded_model_gives_the_same_results(any_model, path):
    any_model.save(str(path))
    loaded = Model.load(str(path))
    assert loaded.explain(NBEST) == any_model.explain(NBEST)
    assert loaded.language == "en"


def test_the_layout_is_as_documented(saved):
    assert saved == add_header(saved[HEADER_SIZE:])
    assert decode_content(saved)["language"] == "en"


@pytest.mark.parametrize("file", [b"", b"language: en\n", b"PK\x03\x04" + bytes(99), pickle.dumps({})])
def test_a_foreign_file_is_refused(path, file):
    assert "not a slu-stream model" in get_load_error(path, file)


def test_a_missing_file_and_a_directory_are_refused(path):
    for invalid_path in (path, path.parent):
        with pytest.raises(ModelError, match="cannot read"):
            Model.load(invalid_path)


def test_a_truncated_changed_or_extended_file_is_refused(saved, path):
    for index in (HEADER_SIZE - 1, HEADER_SIZE, len(saved) // 2, len(saved) - 1):
        assert "checksum" in get_load_error(path, saved[:index])
        assert "checksum" in get_load_error(
            path, saved[:index] + bytes([saved[index] ^ 1]) + saved[index + 1 :]
        )
    assert "checksum" in get_load_error(path, saved + b"\n")
    assert "checksum" in get_load_error(path, SIGNATURE)


def test_a_newer_format_asks_for_an_upgrade(saved, path):
    assert "upgrade" in get_load_error(path, add_header(saved[HEADER_SIZE:], FORMAT_VERSION + 1))


def test_an_older_format_asks_for_training_again(saved, path):
    assert "train it again" in get_load_error(path, add_header(saved[HEADER_SIZE:], 0))


@pytest.mark.parametrize(
    "payload",
    [b"", b"not zlib", *map(zlib.compress, [b"", b"\xc1", b"\x80", b"\x81\xa1x" + b"\x91" * 100_000])],
    ids=range(6),
)
def test_garbage_under_a_valid_checksum_is_refused(path, payload):
    assert "malformed" in get_load_error(path, add_header(payload))


def test_a_pickled_array_is_refused(saved, path):
    content = decode_content(saved)
    container, key = next(
        (container, key) for container, key in iter_locations(content) if isinstance(container[key], bytes)
    )
    container[key] = pack_array(np.array([{}], object))
    assert "allow_pickle" in get_load_error(path, encode_content(content))


def test_a_corrupt_field_is_refused_on_loading_or_is_harmless(saved, path):
    """With NUMBA_BOUNDSCHECK=1, an index that slips past the checks raises IndexError."""
    content, failures, refused = decode_content(saved), [], 0
    for container, key in list(iter_locations(content)):
        original = container[key]
        for container[key] in get_corrupt_values(original):
            path.write_bytes(encode_content(content))
            try:
                Model.load(path).explain(NBEST)
            except ModelError:
                refused += 1
            except Exception as error:
                failures.append((key, str(container[key])[:80], error))
        container[key] = original
    assert not failures, "\n".join(map(str, failures))
    assert refused > 100


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (("generators",), ["unknown"]),
        (("ranker_weights", "unknown"), 1.0),
        (("ranker_weights", "no_action"), float("nan")),
        (("confidence_weights", "strict", "unknown"), 1.0),
        (("confidence_weights", "corpus", "bias"), float("inf")),
        (("confidence_weights", "min_confidence"), float("nan")),
        (("confidence_weights", "min_confidence"), 2.0),
        (("words", "unknown"), []),
        (("words", "intents", "price", "symbols"), [2**63]),
        (("words", "intents", "price", "constraints"), ["unknown"]),
        (("words", "word_classes", "markers", "unknown"), ["if"]),
        (("words", "word_classes", "target_phrases"), ["# " * 20]),
    ],
    ids=lambda value: ".".join(value) if isinstance(value, tuple) else str(value)[:12],
)
def test_a_malformed_field_of_the_candidate_stages_is_refused(train_domain, path, keys, value):
    train_domain(SMALL_DOMAIN, "crf").save(path)
    content = decode_content(path.read_bytes())
    functools.reduce(operator.getitem, keys[:-1], content)[keys[-1]] = value
    get_load_error(path, encode_content(content))


def test_a_failed_save_leaves_the_old_file_and_nothing_else(any_model, path, monkeypatch):
    def raise_disk_full(_):
        assert path.read_bytes() == b"old"
        raise OSError(errno.ENOSPC, "No space left on device")

    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(ModelError, match="No space left"):
        any_model.save(path)
    assert [(file, file.read_bytes()) for file in path.parent.iterdir()] == [(path, b"old")]


def test_a_reader_of_the_old_file_is_not_disturbed_by_a_save(any_model, saved, path):
    with path.open("rb") as reader:
        any_model.save(path)
        assert reader.read() == saved != path.read_bytes()
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "name", ["missing/model.slu", "directory", "n" * 300], ids=["no directory", "directory", "long"]
)
def test_an_unwritable_path_is_refused(concept_model, tmp_path, name):
    (tmp_path / "directory").mkdir()
    with pytest.raises(ModelError, match="cannot write"):
        concept_model.save(tmp_path / name)
    assert [file.name for file in tmp_path.rglob("*")] == ["directory"]


def run_python(program, *arguments, **environment):
    command = [sys.executable, "-W", "error", "-c", program, *arguments]
    process = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process.stdout.split()


def test_loading_and_running_imports_nothing_of_training(saved, path):
    program = """
import sys, slu_stream
model = slu_stream.Model.load(sys.argv[1])
assert model.stream().finish("hello").frames == model.explain("hello").result.frames != []
print(*sys.modules)
"""
    modules = run_python(program, path)
    assert "slu_stream.pipeline" in modules
    assert [m for m in modules if m.startswith(("slu_stream.training", "pycrfsuite", "sklearn"))] == []


def test_kernels_run_where_no_cache_can_be_written(path):
    """One kernel stands for all, which share one decorator: compiling a whole model takes many seconds."""
    program = """
import slu_stream.model
from slu_stream.text.keys import combine_hash
print(combine_hash(1, 2) != combine_hash(2, 1), combine_hash.stats.cache_path)
"""
    # Not even root can make a directory inside a file.
    path.touch()
    assert run_python(program, NUMBA_CACHE_DIR=str(path / "cache")) == ["True", "None"]
    directory = path.parent / "cache"
    run_python(program, NUMBA_CACHE_DIR=str(directory))
    assert list(directory.rglob("*combine_hash*.nbc"))
