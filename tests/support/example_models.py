"""Models shared by several test modules. Each takes seconds to train, so it is trained once per run."""

import subprocess
from pathlib import Path

import slu_stream
from tests.support import prerequisites, shared_work

EXAMPLES = Path(__file__).parents[2] / "examples"


@shared_work.cache_model
def get_trains_model():
    return slu_stream.train(domain=EXAMPLES / "trains/en.yaml")


@shared_work.cache_model
def get_trains_model_with_decoder(decoder):
    return slu_stream.train(domain=EXAMPLES / "trains/en.yaml", decoder=decoder)


@shared_work.cache_model
def get_spanish_trains_model():
    return slu_stream.train(domain=EXAMPLES / "trains/es.yaml")


@shared_work.cache_model
def get_french_trains_model():
    if b"es-fr" not in subprocess.check_output([prerequisites.require_program("apertium"), "-l"]):
        prerequisites.skip_or_fail("apertium-fr-es is not installed")
    return slu_stream.train(
        domain=EXAMPLES / "trains/es.yaml",
        port_to="fr",
        translators="apertium -u es-fr",
        parallel=EXAMPLES / "trains/fr.tsv",
    )


@shared_work.cache_model
def get_local_search_model():
    return slu_stream.train(domain=EXAMPLES / "local_search/zh.yaml")


@shared_work.cache_model
def get_bank_model():
    return slu_stream.train(domain=EXAMPLES / "bank_call/en.yaml")


@shared_work.cache_model
def get_small_model(name):
    """Return the model of the domain tests/domains/`name`.yaml."""
    return slu_stream.train(domain=Path(__file__).parents[1] / f"domains/{name}.yaml")
