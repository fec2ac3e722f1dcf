"""Fixtures for the tests of recogniser adapters."""

import pytest

from tests.server.conftest import url
from tests.support import prerequisites

__all__ = ["url"]


@pytest.fixture
def stream(trains_model):
    return trains_model.stream()


@pytest.fixture(scope="session")
def find_program():
    return prerequisites.require_program
