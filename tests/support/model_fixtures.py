"""Model fixtures for the pipeline tests."""

import functools

import pytest

import slu_stream
from benchmarks.common import DECODER_NAMES
from slu_stream.training.options import TrainingOptions
from tests.support import example_models


def _get_trains_model(decoder):
    return (
        example_models.get_trains_model()
        if decoder == TrainingOptions().decoder
        else example_models.get_trains_model_with_decoder(decoder)
    )


@pytest.fixture(scope="session", params=DECODER_NAMES)
def any_decoder(request):
    return request.param


@pytest.fixture(scope="session")
def any_model(any_decoder):
    """The English trains model, parametrised over the decoders."""
    return _get_trains_model(any_decoder)


@pytest.fixture(scope="session")
def concept_model():
    return _get_trains_model("concepts")


@pytest.fixture(scope="session")
def train_domain(tmp_path_factory):
    """A memoised function that trains a model from the YAML text of a domain."""

    @functools.cache
    def train_from_yaml(text, decoder, **options):
        path = tmp_path_factory.mktemp("domain") / "domain.yaml"
        path.write_text(text, encoding="utf-8")
        return slu_stream.train(domain=path, decoder=decoder, **options)

    return train_from_yaml
