"""Training on dialogue logs: n-best lists, the system's last act, and frames without spans."""

import random

import pytest

from slu_protocol import Frame, Hypothesis, Slot
from slu_stream import Model
from slu_stream.formats.domain import Domain, Example
from slu_stream.training.dataset import FOLD_COUNT, TrainingSet
from slu_stream.training.options import TrainingOptions
from tests.support.corpora import build_frame_record, get_slots_by_intent, train_on_records

FOODS = ["thai", "indian", "french", "italian", "korean", "greek", "north african", "spanish", "turkish"]
AREAS = ["north", "south", "east", "west", "centre"]
LEXICON_ONLY_FOODS = ["lebanese", "modern european"]
DOMAIN = {
    "slots": {"food": {"lexicon": "foods"}, "area": {"lexicon": "areas"}},
    "lexicons": {"foods": FOODS + LEXICON_ONLY_FOODS, "areas": AREAS},
}
NOISE = ["uh", "hm", "the", "oh", "a", "it"]


def build_request_context(slot):
    """Return a dialogue context in which the system has just requested `slot`."""
    return {"system": [{"intent": "request", "slots": [{"name": slot}]}]}


def sample_logged_turn(rng):
    """Sample a corpus record with a 3-best list. With probability 0.25 the transcript ranks second."""
    food, other_food = rng.sample(FOODS, 2)
    area, slot = rng.choice(AREAS), rng.choice(["food", "area"])
    requested_slot = rng.choice(["phone", "address"])
    text, frames = rng.choice(
        [
            (f"i want {food} food", [build_frame_record("inform", food=food)]),
            (f"{food} food in the {area}", [build_frame_record("inform", food=food, area=area)]),
            (
                f"somewhere in the {area.replace('centre', 'center')}",
                [build_frame_record("inform", area=area)],
            ),
            (f"yes {food} food", [build_frame_record("affirm"), build_frame_record("inform", food=food)]),
            (
                f"not {other_food} i want {food}",
                [build_frame_record("deny", food=other_food), build_frame_record("inform", food=food)],
            ),
            (f"what is the {requested_slot}", [build_frame_record("request", **{requested_slot: None})]),
            ("phone and address please", [build_frame_record("request", phone=None, address=None)]),
            (rng.choice(["i do not mind", "any"]), [build_frame_record("inform", **{slot: "dontcare"})]),
            ("yes", [build_frame_record("affirm")]),
            ("thank you goodbye", [build_frame_record("thankyou"), build_frame_record("bye")]),
            (" ".join(rng.sample(NOISE, 2)), []),
        ]
    )
    nbest = [text, substitute_noise_word(text, rng), substitute_noise_word(text, rng)]
    if rng.random() < 0.25:
        nbest[:2] = nbest[1::-1]
    return {"text": text, "nbest": nbest, "context": build_request_context(slot), "frames": frames}


def substitute_noise_word(text, rng):
    words = text.split()
    words[rng.randrange(len(words))] = rng.choice(NOISE)
    return " ".join(words)


@pytest.fixture(scope="module")
def logs():
    rng = random.Random(0)
    return [sample_logged_turn(rng) for _ in range(400)]


@pytest.fixture(scope="module")
def model(logs, tmp_path_factory):
    return train_on_records(tmp_path_factory.mktemp("logs"), logs, DOMAIN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("korean food in the west", {"inform": {"food": "korean", "area": "west"}}),
        ("north african food in the north", {"inform": {"food": "north african", "area": "north"}}),
        ("somewhere in the center", {"inform": {"area": "centre"}}),
        ("yes greek food", {"affirm": {}, "inform": {"food": "greek"}}),
        ("thank you goodbye", {"thankyou": {}, "bye": {}}),
        ("not thai i want french", {"deny": {"food": "thai"}, "inform": {"food": "french"}}),
        ("what is the phone", {"request": {"phone": None}}),
        ("phone and address please", {"request": {"phone": None, "address": None}}),
        ("hm oh", {}),
    ],
)
def test_frames_are_learned_without_spans(model, text, expected):
    assert get_slots_by_intent(model.parse(text)) == expected


def test_a_spoken_value_has_its_span(model):
    result = model.parse("I want Thai food")
    [slot] = result.frames[0].slots
    assert (slot.value, slot.text, slot.start, slot.end) == ("thai", "Thai", 7, 11)
    assert [label for _, label in result.tags] == ["O", "O", "B-food", "O"]


@pytest.mark.parametrize("name", ["food", "area"])
def test_dontcare_applies_to_the_slot_that_the_system_requested(model, name):
    result = model.parse("i do not mind", build_request_context(name))
    assert get_slots_by_intent(result) == {"inform": {name: "dontcare"}}
    assert result.frames[0].slots[0].start is None


def test_stream_uses_the_latest_system_request(model):
    stream = model.stream()
    for name in ("area", "food"):
        stream.set_context(build_request_context(name))
        assert get_slots_by_intent(stream.finish("any")) == {"inform": {name: "dontcare"}}


def test_value_is_recovered_from_a_lower_ranked_hypothesis(model):
    assert get_slots_by_intent(model.parse(["i want uh food", "i want korean food"])) == {
        "inform": {"food": "korean"}
    }


@pytest.mark.parametrize("food", LEXICON_ONLY_FOODS)
def test_lexicon_entry_absent_from_the_logs_is_recognised(model, food):
    assert get_slots_by_intent(model.parse(f"i want {food} food")) == {"inform": {"food": food}}


def test_out_of_lexicon_slot_keeps_its_text_and_has_no_value(model):
    result = model.parse("i want peruvian food")
    assert get_slots_by_intent(result) == {"inform": {"food": None}}
    assert result.frames[0].slots[0].text == "peruvian"


def test_misrecognised_value_is_linked(model):
    assert get_slots_by_intent(model.parse("i want italien food")) == {"inform": {"food": "italian"}}


@pytest.mark.parametrize(("has_nbest", "block_size"), [(True, 4), (False, 1)])
def test_consecutive_turns_share_a_fold_only_in_logs(has_nbest, block_size):
    nbest = [Hypothesis("thai food")] if has_nbest else []
    examples = [Example("thai food", [Frame("inform", [Slot("food", "thai")])], nbest=nbest)] * 100
    turns = TrainingSet(Domain(examples=examples), TrainingOptions()).turns
    assert len({turn.example_index for turn in turns}) == 100
    assert [turn.example_index % FOLD_COUNT for turn in turns] == [
        index // block_size % FOLD_COUNT for index in range(100)
    ]


def test_training_is_deterministic_and_loaded_model_gives_equal_results(model, logs, tmp_path):
    model.save(tmp_path / "first.slu")
    train_on_records(tmp_path, logs, DOMAIN).save(tmp_path / "second.slu")
    assert (tmp_path / "first.slu").read_bytes() == (tmp_path / "second.slu").read_bytes()
    loaded = Model.load(tmp_path / "second.slu")
    for turn in logs[:50]:
        assert loaded.parse(turn["nbest"], turn["context"]) == model.parse(turn["nbest"], turn["context"])
