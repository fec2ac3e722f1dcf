"""Models of the domains in `domains/`, which have the slots of a phone call. Each is trained once per run."""

from pathlib import Path

import slu_stream
from tests.support import shared_work
from tests.support.small_domain_fixtures import WEDNESDAY, validate_and_format_frames


@shared_work.cache_model
def get_call_model(language):
    # Values are resolved after decoding, and this decoder trains about 8 times faster than the CRF.
    return slu_stream.train(domain=Path(__file__).parent / f"domains/{language}.yaml", decoder="concepts")


def parse_call(language, *texts):
    """Return the result for the hypotheses `texts`, the likeliest first."""
    nbest = [slu_stream.Hypothesis(text) for text in texts]
    return get_call_model(language).parse(nbest, {"now": WEDNESDAY})


def format_call(language, *texts):
    return validate_and_format_frames(parse_call(language, *texts))


def parse_only_slot(language, *texts):
    [frame] = parse_call(language, *texts).frames
    [slot] = frame.slots
    return slot
