"""`DialogueState`, which merges the results of a dialogue's turns into tasks. It needs no model."""

from typing import Any

import msgspec

from slu_protocol.results import Frame, Result, Slot

DEFAULT_MIN_CONFIDENCE = 0.5
"""The host confirms a task before it acts, so a result need only be more probably correct than wrong."""


class DialogueState:
    """The open tasks of one dialogue. Each is a frame, with the slots of all its turns.

    Their `text` is as it was spoken, and they have no offsets, since those would refer to different turns.
    """

    def __init__(self, min_confidence: float = DEFAULT_MIN_CONFIDENCE) -> None:
        self.min_confidence = min_confidence
        self.frames: list[Frame] = []
        """In the order in which they were opened."""

    def apply_result(self, result: Result) -> list[Frame]:
        """Merge a final result, and return the tasks that it opened or changed.

        A frame fills or corrects an open task of its intent, unless it adds a further item. Two frames of one
        result never merge. A result below `min_confidence` changes nothing.
        """
        if result.confidence is not None and result.confidence < self.min_confidence:
            return []
        changed_tasks: list[Frame] = []
        for frame in result.frames:
            task = self._find_task(frame, changed_tasks)
            if task is None:
                task = Frame(frame.intent, [], missing_slots=list(frame.missing_slots))
                self.frames.append(task)
            _merge_frame(task, frame)
            changed_tasks.append(task)
        return changed_tasks

    def close_task(self, task: Frame) -> None:
        """Remove `task`, one of `frames`, once the host has acted on it or dropped it."""
        if not any(task is other for other in self.frames):
            raise ValueError(f"the {task.intent!r} frame is not one of this state's `frames`")
        self.frames = [other for other in self.frames if other is not task]

    def to_context(self) -> dict[str, Any]:
        """Return the context for the next turn: the tasks that have or lack slots, the latest first.

        Their missing slots have no value, so they count as being asked for.
        """
        system = [
            {
                "intent": task.intent,
                "slots": [
                    {"name": slot.name, "value": slot.value} for slot in task.slots if slot.value is not None
                ]
                + [{"name": name} for name in task.missing_slots],
            }
            for task in reversed(self.frames)
            if task.slots or task.missing_slots
        ]
        return {"system": system}

    def _find_task(self, frame: Frame, changed_tasks: list[Frame]) -> Frame | None:
        """Return the task, other than `changed_tasks`, that `frame` continues; None if `frame` opens one.

        That is the latest task of its intent in which all its spoken slots are missing, or else the latest.
        """
        tasks = [task for task in reversed(self.frames) if task.intent == frame.intent]
        unchanged_tasks = [task for task in tasks if all(task is not other for other in changed_tasks)]
        spoken_names = _get_spoken_names(frame)
        for task in unchanged_tasks if spoken_names else ():
            if spoken_names.issubset(task.missing_slots):
                return task
        if not unchanged_tasks or unchanged_tasks[0] is not tasks[0] or _is_further_item(frame, tasks[0]):
            return None
        return tasks[0]


def _get_spoken_names(frame: Frame) -> set[str]:
    """Return the names of the slots that have both words and a value, which excludes defaults."""
    return {slot.name for slot in frame.slots if slot.value is not None and slot.text is not None}


def _is_further_item(frame: Frame, task: Frame) -> bool:
    """An addition that only fills empty slots continues the task: "and the amount is ten dollars"."""
    filled_names = _get_spoken_names(task)
    return frame.is_addition and any(
        slot.name in filled_names and slot.text is not None and not slot.multiple for slot in frame.slots
    )


def _merge_frame(task: Frame, frame: Frame) -> None:
    """A slot replaces the task's of that name, or joins them if it is `multiple`.

    Words that gave no value, and a default, never replace a value that was spoken.
    """
    spoken_names = _get_spoken_names(task)
    for slot in frame.slots:
        has_value = any(other.name == slot.name and other.value is not None for other in task.slots)
        if (slot.value is None and has_value) or (slot.text is None and slot.name in spoken_names):
            continue
        index = next((i for i, other in enumerate(task.slots) if _is_replaced(other, slot)), len(task.slots))
        task.slots = [other for other in task.slots if not _is_replaced(other, slot)]
        task.slots.insert(index, msgspec.structs.replace(slot, start=None, end=None, stability=None))
    filled_names = {slot.name for slot in task.slots if slot.value is not None}
    task.missing_slots = [name for name in task.missing_slots if name not in filled_names]
    task.confidence = frame.confidence


def _is_replaced(old: Slot, new: Slot) -> bool:
    return old.name == new.name and (not new.multiple or old.value in (None, new.value))
