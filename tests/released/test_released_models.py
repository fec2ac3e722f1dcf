"""Model files of each released format. Never regenerate them: every later release must open them."""

from math import prod
from pathlib import Path

import pytest

from slu_stream import Model
from tests.released.recorded_results import MODEL_NAMES, find_differences

LOUNGE, TEN_MINUTES = ("light_on", {"room": "living_room"}), ("timer", {"minutes": 10})
ENGLISH = {"switch on the light in the lounge": LOUNGE, "set a timer for 10 minutes": TEN_MINUTES}
EXPECTED_FRAMES = {
    "1-crf.slu": ENGLISH,
    "1-concepts.slu": ENGLISH,
    "1-logs.slu": {"what is the number": ("request", {"phone": None})},
    "1-translated.slu": {"allume la lumière dans le salon": LOUNGE},
    "2-vectors.slu": ENGLISH,
    "2-concepts.slu": ENGLISH,
    "2-sentences.slu": {
        "switch on the fan in the lounge": ("HassTurnOn", {"area": "living_room", "domain": "fan"})
    },
}


@pytest.mark.parametrize("name", EXPECTED_FRAMES)
def test_a_released_model_loads_and_gives_the_expected_frames(name):
    model = Model.load(Path(__file__).with_name(name))
    for sentence, expected in EXPECTED_FRAMES[name].items():
        frames = model.parse(sentence).frames
        assert [(frame.intent, {slot.name: slot.value for slot in frame.slots}) for frame in frames] == [
            expected
        ]


@pytest.mark.parametrize("name", EXPECTED_FRAMES)
def test_confidence_is_the_product_over_frames_and_slots_and_no_word_is_unmatched(name):
    model = Model.load(Path(__file__).with_name(name))
    for sentence in EXPECTED_FRAMES[name]:
        result = model.parse(sentence)
        parts = [part for frame in result.frames for part in (frame, *frame.slots)]
        assert result.confidence == pytest.approx(prod(part.confidence for part in parts), abs=1e-3)
        assert model.parse(f"{sentence} xanadu").unmatched_spans == []


@pytest.mark.parametrize("name", MODEL_NAMES)
def test_results_equal_the_recording(name):
    assert find_differences(name) == []
