import gc
import logging
import os
import signal
import tempfile
from pathlib import Path

# Before numpy or torch is loaded: their idle threads spin, on the cores that other tests need.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", RAYON_NUM_THREADS="1")

import pytest
from hypothesis import settings

import slu_stream
from slu_stream.filesystem import get_cache_directory
from tests.support import example_models, prerequisites, shared_work

pytest_plugins = ["tests.support.model_fixtures", "tests.support.small_domain_fixtures"]

ROOT = Path(__file__).parent.parent

# So that no worker is left with a long module at the end. The first two compile different kernels.
LONGEST_MODULES = [
    "tests/decoders/test_crf_accuracy.py",
    "tests/decoders/test_concept_accuracy.py",
    "tests/training/test_vectors.py",
    "tests/docs/test_examples.py",
    "tests/test_context.py",
    "tests/training/porting/test_ported_models.py",
    "tests/test_install.py",
    "tests/training/test_logs.py",
    "tests/storage/test_model_fuzz.py",
    "tests/decoders/test_crf_models.py",
    "tests/storage/test_model_file.py",
]

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    # A shell's background job ignores SIGINT, and so would the subprocesses that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(config, "workerinput"):
        shared_work.serialise_kernel_compilation()
    else:
        directory = tempfile.TemporaryDirectory(prefix="slu-tests-")
        config.add_cleanup(directory.cleanup)
        os.environ[shared_work.DIRECTORY_VARIABLE] = directory.name
        # Imports and compiling make millions of long-lived objects, which each collection would visit.
        gc.set_threshold(50_000)
    # Tests that redirect SLU_STREAM_CACHE still share the compiled kernels.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(get_cache_directory("kernels")))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    rank_by_path = {ROOT / module: rank for rank, module in enumerate(LONGEST_MODULES)}
    items.sort(key=lambda item: rank_by_path.get(item.path, len(rank_by_path)))
    gc.freeze()


@pytest.fixture(autouse=True)
def log_levels():
    """A command that runs in this process sets them, as if it were alone."""
    levels = {logger: logger.level for logger in map(logging.getLogger, ["slu_stream", "slu_stream.server"])}
    yield
    for logger, level in levels.items():
        logger.setLevel(level)


@pytest.fixture(scope="session")
def shared_data():
    directory = ROOT.parent / "shared" / "data"
    if not directory.is_dir():
        prerequisites.skip_or_fail("the public corpora are not in ../shared/data")
    return directory


@pytest.fixture(scope="session")
def trains_model():
    return example_models.get_trains_model()


@pytest.fixture(scope="session")
def trains_model_path():
    return example_models.get_trains_model.path()


@pytest.fixture(scope="session")
def massive_model_path(shared_data):
    @shared_work.cache_model
    def massive():
        return slu_stream.train(shared_data / "massive/en-train.jsonl")

    return massive.path()
