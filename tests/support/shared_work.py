"""File locks and a cache that make the pytest workers train each model and compile each kernel once."""

import functools
import os
import pickle
from pathlib import Path

from filelock import FileLock
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import Dispatcher

from slu_stream import Model

DIRECTORY_VARIABLE = "SLU_TESTS_FOLDER"


def _get_shared_path(name):
    return Path(os.environ[DIRECTORY_VARIABLE], name)


def _get_file_lock(name):
    return FileLock(_get_shared_path(f"{name}.lock"), is_singleton=True)


def cache_model(train):
    """Decorate `train`, whose arguments are strings, so that all processes share its models.

    The `path` attribute of the returned function takes the same arguments and returns the model file. The
    file is named after `train`, without a `get_` prefix or a `_model` suffix.
    """

    def get_model_path(*arguments):
        """Return the model file. The first caller trains the model; other processes block on the lock."""
        stem = train.__name__.removeprefix("get_").removesuffix("_model")
        file = _get_shared_path("-".join([stem, *arguments]) + ".slu")
        with _get_file_lock(file.name):
            if not file.exists():
                trained_model = train(*arguments)
                # Pickled separately, because tests compare the trained model with the loaded one.
                file.with_suffix(".pickle").write_bytes(pickle.dumps(trained_model.data))
                trained_model.save(file)
        return file

    @functools.cache
    def get_model(*arguments):
        return Model(pickle.loads(get_model_path(*arguments).with_suffix(".pickle").read_bytes()))

    get_model.path = get_model_path
    return get_model


def serialise_kernel_compilation():
    """Patch numba so that a process waits while another compiles a kernel, then loads it from the cache."""
    compile_or_load = Dispatcher.compile

    def compile_with_lock(kernel, signature):
        if kernel.stats.cache_path is None:
            return compile_or_load(kernel, signature)
        # A kernel's callees are in its module or in those it imports, so these locks cannot deadlock.
        with global_compiler_lock, _get_file_lock(kernel.py_func.__module__):
            return compile_or_load(kernel, signature)

    Dispatcher.compile = compile_with_lock
