"""A number outside a Home Assistant range is no value."""

import pytest

import slu_stream

SENTENCES_YAML = """\
language: en
intents:
  Dim: {data: [{sentences: ["dim the lamp to {brightness}"]}]}
  Heat: {data: [{sentences: ["heat the room to {temperature} degrees"]}]}
  Fan: {data: [{sentences: ["fan speed {20..60:speed}"]}]}
lists:
  brightness: {range: {from: 0, to: 100}}
  temperature: {range: {from: 10, to: 30}}
"""


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    path = tmp_path_factory.mktemp("ranges") / "en.yaml"
    path.write_text(SENTENCES_YAML, "utf-8")
    return slu_stream.train(path, decoder="concepts")


@pytest.mark.parametrize(
    ("template", "minimum", "maximum"),
    [("dim the lamp to {}", 0, 100), ("heat the room to {} degrees", 10, 30), ("fan speed {}", 20, 60)],
)
def test_both_bounds_are_inclusive_and_enforced(model, template, minimum, maximum):
    results = [
        model.parse(template.format(number)) for number in (minimum - 1, minimum, maximum, maximum + 1)
    ]
    values = [[slot.value for frame in result.frames for slot in frame.slots] for result in results]
    assert values == [[None], [minimum], [maximum], [None]]


def test_a_number_in_words_is_checked_against_the_range(model, format_frames):
    assert format_frames(model.parse("heat the room to twenty two degrees")) == "Heat temperature=22"
    assert format_frames(model.parse("heat the room to eighty two degrees")) == "Heat temperature=None"
