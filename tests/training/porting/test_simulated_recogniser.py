"""The recogniser that the porting benchmark simulates."""

import pytest

from benchmarks.simulated_recogniser import SimulatedRecogniser, compute_word_error_rate
from slu_stream.formats.domain_file import read_domain
from tests.training.porting import toy

REFERENCES = [toy.translate_to_french(example.text) for example in read_domain(toy.DOMAIN).examples] * 20


def simulate_nbest_lists(seed):
    return list(map(SimulatedRecogniser(REFERENCES, seed).generate_nbest, REFERENCES))


def test_seed_determines_the_nbest_lists():
    assert simulate_nbest_lists(0) == simulate_nbest_lists(0) != simulate_nbest_lists(1)


def test_error_rate_matches_the_paper_and_lower_ranks_contain_the_reference():
    nbest_texts = [[hypothesis.text for hypothesis in nbest] for nbest in simulate_nbest_lists(0)]
    assert compute_word_error_rate(REFERENCES, [texts[0] for texts in nbest_texts]) == pytest.approx(
        22, abs=3
    )
    assert (
        sum(reference in texts[1:] for reference, texts in zip(REFERENCES, nbest_texts)) > len(REFERENCES) / 4
    )
