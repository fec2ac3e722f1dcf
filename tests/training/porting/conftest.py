import pytest

import slu_stream
from tests.support.translation_cache import translation_cache  # noqa: F401
from tests.training.porting import toy

CONFIGURATIONS = [
    (method, decoder) for method in ("projection", "translation") for decoder in ("crf", "concepts")
]


@pytest.fixture(scope="session")
def port_model():
    """A function that returns the model for a porting method and a decoder, training each once."""
    models = {}

    def get_model(method, decoder):
        if (method, decoder) not in models:
            translators = [toy.build_command(), toy.build_command(precio="tarif", hacia="direction")]
            models[method, decoder] = slu_stream.train(
                domain=toy.DOMAIN, port_to="fr", translators=translators, port_by=method, decoder=decoder
            )
        return models[method, decoder]

    return get_model


@pytest.fixture(scope="module", params=CONFIGURATIONS, ids="-".join)
def ported_model(request, port_model, translation_cache):  # noqa: F811
    return port_model(*request.param)
