"""`DialogueState` and `Frame.to_arguments`, on plain data."""

import copy

import msgspec
import pytest

from slu_protocol import Context, DialogueState, Frame, Result, Slot

REQUIRED_SLOTS = ("item", "size")


def build_slot(name, value, **fields):
    return Slot(name, value, str(value), 0, 1, multiple=name == "extra", **fields)


def build_order(*slots, is_addition=False, **values):
    slots = [*slots, *(build_slot(name, value) for name, value in values.items())]
    filled_names = {slot.name for slot in slots if slot.value is not None}
    missing_slots = [name for name in REQUIRED_SLOTS if name not in filled_names]
    return Frame("order", slots, missing_slots=missing_slots, is_addition=is_addition)


def build_result(*frames, confidence=0.9):
    return Result("", list(frames), [], confidence=confidence)


def build_state(*frames):
    """Return the state after one turn for each of `frames`."""
    state = DialogueState()
    for frame in frames:
        state.apply_result(build_result(frame))
    return state


def list_arguments(state):
    return [task.to_arguments() for task in state.frames]


def test_arguments_omit_valueless_slots_and_keep_falsy_values():
    slots = [Slot("size"), Slot("count", 0), Slot("iced", False), Slot("extra", multiple=True)]
    assert Frame("order", slots).to_arguments() == {"count": 0, "iced": False}


def test_multiple_slot_is_a_list_even_of_one_value():
    assert build_order(extra="milk").to_arguments() == {"extra": ["milk"]}
    assert build_order(build_slot("extra", "ice"), extra="milk").to_arguments() == {"extra": ["ice", "milk"]}


def test_answer_fills_the_open_task():
    state = build_state(build_order(item="tea"))
    [task] = state.frames
    assert task.missing_slots == ["size"]
    [changed_task] = state.apply_result(build_result(build_order(size="large")))
    assert changed_task is task
    assert (list_arguments(state), task.missing_slots) == ([{"item": "tea", "size": "large"}], [])


def test_correction_replaces_the_value_at_the_same_index():
    [task] = build_state(build_order(item="tea", size="large"), build_order(item="coffee")).frames
    assert [(slot.name, slot.value) for slot in task.slots] == [("item", "coffee"), ("size", "large")]


def test_frame_of_another_intent_opens_a_task():
    state = build_state(build_order(item="tea"), Frame("hours", []), build_order(size="large"))
    assert [task.intent for task in state.frames] == ["order", "hours"]
    assert list_arguments(state) == [{"item": "tea", "size": "large"}, {}]


@pytest.mark.parametrize("item", ["coffee", "tea"])
def test_addition_of_a_filled_slot_opens_a_further_task(item):
    state = build_state(build_order(item="tea", size="large"), build_order(item=item, is_addition=True))
    assert list_arguments(state) == [{"item": "tea", "size": "large"}, {"item": item}]
    assert [task.missing_slots for task in state.frames] == [[], ["size"]]


@pytest.mark.parametrize("default_slots", [[], [Slot("size", "medium")]])
def test_addition_of_an_unspoken_slot_continues_the_task(default_slots):
    state = build_state(build_order(*default_slots, item="tea"), build_order(size="large", is_addition=True))
    assert list_arguments(state) == [{"item": "tea", "size": "large"}]


def test_two_frames_of_one_result_do_not_merge():
    state = DialogueState()
    assert (
        state.apply_result(build_result(build_order(item="tea"), build_order(size="large"))) == state.frames
    )
    assert list_arguments(state) == [{"item": "tea"}, {"size": "large"}]


def test_answers_fill_the_tasks_that_lack_the_slot_latest_first():
    state = DialogueState()
    state.apply_result(build_result(build_order(item="tea"), build_order(item="coffee")))
    for size in ("large", "small"):
        state.apply_result(build_result(build_order(size=size)))
    assert list_arguments(state) == [{"item": "tea", "size": "small"}, {"item": "coffee", "size": "large"}]


@pytest.mark.parametrize("is_addition", [False, True])
def test_multiple_slot_accumulates_distinct_values(is_addition):
    frames = [build_order(extra=extra, is_addition=is_addition) for extra in ("milk", "ice", "ice")]
    assert list_arguments(build_state(*frames)) == [{"extra": ["milk", "ice"]}]


def test_values_of_one_frame_are_kept_with_or_without_a_span():
    frame = build_order(build_slot("extra", "milk"), Slot("extra", "ice", multiple=True))
    assert list_arguments(build_state(frame)) == [{"extra": ["milk", "ice"]}]


@pytest.mark.parametrize("slot", [Slot("size", None, "huge", 0, 4), Slot("size", "medium")])
def test_spoken_value_survives_a_valueless_slot_and_a_default(slot):
    assert list_arguments(build_state(build_order(size="large"), build_order(slot))) == [{"size": "large"}]


def test_valueless_slot_stays_missing_until_a_value_replaces_it():
    state = build_state(build_order(Slot("size", None, "huge", 0, 4), item="tea"))
    assert state.frames[0].missing_slots == ["size"]
    state.apply_result(build_result(build_order(size="large")))
    assert [slot.value for slot in state.frames[0].slots] == ["large", "tea"]


@pytest.mark.parametrize(("confidence", "is_applied"), [(0.79, False), (0.8, True), (None, True)])
def test_result_below_min_confidence_changes_nothing(confidence, is_applied):
    state = DialogueState(min_confidence=0.8)
    changed_tasks = state.apply_result(build_result(build_order(item="tea"), confidence=confidence))
    assert len(changed_tasks) == len(state.frames) == is_applied


def test_results_are_not_modified_and_tasks_have_no_offsets():
    frames = [build_order(build_slot("item", "tea", stability=0.5)), build_order(size="large")]
    original_frames = copy.deepcopy(frames)
    [task] = build_state(*frames).frames
    assert task.slots == [Slot("item", "tea", "tea"), Slot("size", "large", "large")]
    assert frames == original_frames


def test_close_task_removes_one_of_two_equal_tasks():
    state = build_state(build_order(item="tea"), build_order(item="tea", is_addition=True))
    first_task, second_task = state.frames
    state.close_task(second_task)
    assert [task is first_task for task in state.frames] == [True]
    with pytest.raises(ValueError, match="'order' frame is not one of"):
        state.close_task(second_task)


def test_closed_task_is_not_continued():
    state = build_state(build_order(item="tea", size="large"))
    state.close_task(state.frames[0])
    state.apply_result(build_result(build_order(item="coffee")))
    assert list_arguments(state) == [{"item": "coffee"}]


def test_context_has_the_tasks_with_slots_latest_first():
    assert DialogueState().to_context() == {"system": []}
    pay_frame = Frame("pay", [], missing_slots=["card"])
    context = build_state(build_order(item="tea"), Frame("affirm", []), pay_frame).to_context()
    assert context == {
        "system": [
            {"intent": "pay", "slots": [{"name": "card"}]},
            {"intent": "order", "slots": [{"name": "item", "value": "tea"}, {"name": "size"}]},
        ]
    }
    msgspec.convert(context, Context)
