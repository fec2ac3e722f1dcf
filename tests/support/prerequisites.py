"""Optional test prerequisites. A test that lacks one is skipped with the reason, but fails under CI."""

import os
import shutil

import pytest


def skip_or_fail(reason):
    """Skip the current test with `reason`, or fail it if the `CI` environment variable is set."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def require_program(name):
    """Return the path of the executable `name`; skip or fail the test if it is not installed."""
    return shutil.which(name) or skip_or_fail(f"{name} is not installed")
