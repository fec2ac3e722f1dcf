"""Keeps tests out of the user's cache of translations."""

import pytest


@pytest.fixture(scope="module", autouse=True)
def translation_cache(tmp_path_factory):
    directory = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SLU_STREAM_CACHE", str(directory))
        yield directory / "translations"
