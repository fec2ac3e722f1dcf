"""Errors that a user can correct. Each message names the cause, and the file and line where there is one."""


class SluError(Exception):
    """The base of every error that slu-stream raises on purpose."""


class InputError(SluError, ValueError):
    """An n-best list or a context is malformed."""


class LimitError(InputError):
    """Input is past a stated limit."""


class DataError(SluError, ValueError):
    """A corpus, a domain or a training option is unusable."""


class ModelError(SluError, ValueError):
    """A model file cannot be read or written."""
