"""Tests of the streaming metrics, and of replaying examples."""

import pytest

from slu_protocol import Context, Frame, Hypothesis, Result, Slot
from slu_stream.errors import DataError
from slu_stream.evaluation.inference import replay_examples
from slu_stream.evaluation.streams import Replay, score_streams
from slu_stream.formats.domain import Example, Partial


def make_result(intent=None, to=None, stability=None, complete=None):
    slots = [Slot("to", to, stability=stability)] if to else []
    return Result("", [Frame(intent, slots, stability=stability)] if intent else [], [], complete)


def make_replay(*results, step_ms=200):
    """Return a replay labelled go(to=York), with the last of `results` as its final."""
    partials = [Partial([], step_ms and index * step_ms) for index in range(len(results) - 1)]
    return Replay(
        Example("", make_result("go", "York").frames, partials=partials), list(results[:-1]), results[-1]
    )


YORK, HULL = make_result("go", "York"), make_result("go", "Hull")


def test_settling_and_revisions_match_precomputed_values():
    report = score_streams(
        [
            make_replay(
                make_result(), make_result("go"), YORK, YORK, YORK, YORK
            ),  # 400 ms early, with additions only
            make_replay(YORK, HULL, YORK, YORK),  # at the last partial, after two revisions
            make_replay(YORK, YORK, HULL),  # incorrect in the final
            make_replay(make_result("stay"), YORK),  # correct only in the final
        ],
        compare_text=False,
    )
    assert (report.settled, report.median_lead_ms, report.mean_lead_ms) == (50, 200, 200)
    assert [report.settled_by_lead[lead] for lead in (0, 200, 400, 600)] == [50, 25, 25, 0]
    assert (report.revisions_per_turn, report.turns_by_revisions[:4]) == (1, [1, 2, 1, 0])


def test_partials_without_timestamps_have_no_lead():
    report = score_streams([make_replay(YORK, YORK, step_ms=None)], compare_text=False)
    assert (report.settled, report.median_lead_ms, report.settled_by_lead) == (100, None, {})


def test_stability_and_completeness_are_compared_with_final_result():
    report = score_streams(
        [
            make_replay(make_result("go", "York", 0.9, 0.2), make_result("go", "Hull", 1.0, 0.6), HULL),
            make_replay(make_result("go", None, 0.5, 0.0), make_result("stay", None, 0.95, 0.0), HULL),
        ],
        compare_text=False,
    )
    assert (report.stable_intents_kept, report.stable_slots_kept, report.stable_early) == (66.67, 50, 50)
    assert report.intent_stability_calibration.error == (0.5 + 0.85) / 4
    assert report.slot_stability_calibration.error == 0.45
    assert report.complete_calibration.error == 0.15


def test_each_record_is_replayed_in_a_separate_context(trains_model):
    text = "how much is a ticket to valencia"
    partials = [Partial([Hypothesis("how much")]), Partial([Hypothesis(text)])]
    restricted_example = Example(text, [], partials=partials, context=Context(allow=["timetable"]))
    first, second = replay_examples(
        trains_model, [restricted_example, Example(text, []), Example(text, [], partials=partials)]
    )
    assert (first.final, second.final) == (
        trains_model.parse(text, restricted_example.context),
        trains_model.parse(text),
    )
    assert first.final != second.final
    assert [partial.text for partial in second.partials] == ["how much", text]


def test_invalid_partial_error_names_the_record(trains_model):
    invalid_example = Example("hi", [], partials=[Partial([Hypothesis("hi", float("nan"))])])
    with pytest.raises(DataError, match="record 2: "):
        replay_examples(trains_model, [Example("hi", []), invalid_example])
