"""Fixtures for small domains typical of a new user. Their sentences and the tests' are model-labelled."""

import pytest

from tests.support import example_models

WEDNESDAY = "2027-01-06T09:00:00+01:00"


def validate_and_format_frames(result):
    """Validate the offsets of `result`; format its frames as "turn_on device=light; timer length=300"."""
    for slot in (slot for frame in result.frames for slot in frame.slots if slot.start is not None):
        assert 0 <= slot.start < slot.end <= len(result.text)
        assert result.text[slot.start : slot.end] == slot.text
    boundaries = [offset for segment in result.segments for offset in (segment.start, segment.end)]
    assert [0, *boundaries, len(result.text)] == sorted([0, *boundaries, len(result.text)])
    return "; ".join(
        " ".join([frame.intent, *sorted(f"{slot.name}={slot.value}" for slot in frame.slots)])
        for frame in result.frames
    )


@pytest.fixture(scope="session")
def small_model():
    """A function that returns the model of a domain in tests/domains, by name."""
    return example_models.get_small_model


@pytest.fixture(scope="session")
def format_frames():
    return validate_and_format_frames


@pytest.fixture(scope="session")
def parse_frames(small_model):
    """A function that parses `text` with the model of the domain `name`, and returns the formatted frames."""
    return lambda name, text, **context: validate_and_format_frames(
        small_model(name).parse(text, {"now": WEDNESDAY, **context})
    )
