"""Tests of the calibration and out-of-scope metrics."""

from slu_protocol import Frame, Result, Slot
from slu_stream.evaluation.calibration import Calibration, CalibrationBin, compute_calibration
from slu_stream.evaluation.report import score_results
from slu_stream.formats.domain import Example
from slu_stream.formats.markup import parse_markup


def test_calibration_matches_precomputed_values():
    predictions = [(1.0, True), (0.9, False), (0.3, True), (0.0, False), (None, True)]
    bins = [CalibrationBin(0, 1, 0, 0), CalibrationBin(0.3, 1, 0.3, 1), CalibrationBin(0.9, 2, 0.95, 0.5)]
    assert compute_calibration(predictions) == Calibration((0.7 + 2 * 0.45) / 4, 4, bins)
    assert compute_calibration([(None, True)]) is None


def test_frames_are_compared_by_intent_and_slots_by_name_and_text():
    example = parse_markup("wake me at [six thirty](at) on [monday](day)", "alarm")
    slots = [Slot("at", "06:30", "six thirty", confidence=0.8), Slot("at", None, "monday", confidence=0.4)]
    report = score_results([example], [Result("", [Frame("alarm", [], 0.7), Frame("timer", slots, 0.2)], [])])
    assert [(bin_.claimed, bin_.observed) for bin_ in report.frame_calibration.bins] == [(0.2, 0), (0.7, 1)]
    assert [(bin_.claimed, bin_.observed) for bin_ in report.slot_calibration.bins] == [(0.4, 0), (0.8, 1)]


def test_out_of_scope_recall_requires_out_of_scope_turns():
    go, stay = [Frame("go", [])], [Frame("stay", [])]
    turns = [(go, go), (go, stay), (go, []), (stay, stay), ([], []), ([], []), ([], []), ([], go)]
    examples, results = zip(
        *((Example("", expected), Result("", predicted, [])) for expected, predicted in turns)
    )
    mixed, in_scope = score_results(examples, results), score_results(examples[:4], results[:4])
    assert (mixed.in_scope_accuracy, mixed.out_of_scope_recall) == (50, 75)
    assert (in_scope.in_scope_accuracy, in_scope.out_of_scope_recall) == (50, None)
