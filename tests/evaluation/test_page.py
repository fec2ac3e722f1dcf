"""Tests of the HTML report and its selection of errors."""

from html.parser import HTMLParser

from slu_protocol import Frame, Result, Slot
from slu_stream.evaluation.page import render_report_page
from slu_stream.evaluation.report import score_results
from slu_stream.evaluation.turn_errors import find_worst_errors
from slu_stream.formats.domain import Example


class ParsedPage(HTMLParser):
    """The tag names, attribute names and text nodes of a rendered report."""

    def __init__(self, title, examples, results):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), []
        self.feed(
            render_report_page(title, score_results(examples, results), find_worst_errors(examples, results))
        )

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, text):
        self.texts.append(text)


def test_user_text_is_escaped_and_no_resource_is_fetched():
    markup_strings = [f'"></title><script>{index}</script><img src=x>&amp;' for index in range(8)]
    example = Example(
        markup_strings[0],
        [Frame(markup_strings[1], [Slot(markup_strings[2], markup_strings[3])])],
        id=markup_strings[4],
    )
    page = ParsedPage(
        markup_strings[5], [example], [Result(markup_strings[6], [Frame(markup_strings[7], [], 0.9)], [])]
    )
    assert "svg" in page.tags
    assert not page.tags & {"script", "img", "link"}
    assert not page.attributes & {"src", "href"}
    assert all(any(markup in text for text in page.texts) for markup in markup_strings)


def test_report_without_predictions_has_no_charts():
    assert "svg" not in ParsedPage("empty", [Example("hm", [])], [Result("hm", [], [])]).tags


def test_precision_curve_marks_the_threshold():
    go, stay = [Frame("go", [])], [Frame("stay", [])]
    results = [Result("", go, [], confidence=0.95), Result("", stay, [], confidence=0.5)]
    texts = ParsedPage("curve", [Example("", go)] * 2, results).texts
    assert {
        "Precision at 0.9",
        "Result confidence",
        "0.9",
        "at 0.5: precision 50.0%, coverage 50.0%",
        "at 0.9: precision 100.0%, coverage 50.0%",
    } <= set(texts)


def test_errors_are_sorted_by_descending_confidence():
    expected = [Frame("go", [Slot("to", "York")])]
    results = [
        Result("missed", [], [], confidence=0.9),
        Result("correct", expected, [], confidence=1),
        Result("low-confidence slot", [Frame("go", [Slot("to", "Hull")], 0.99)], [], confidence=0.3),
        Result("high-confidence intent", [Frame("stay", [], 0.8)], [], confidence=0.8),
    ]
    turn_errors = find_worst_errors([Example(result.text, expected) for result in results], results)
    assert [(turn_error.record_number, turn_error.example.text) for turn_error in turn_errors] == [
        (4, "high-confidence intent"),
        (3, "low-confidence slot"),
        (1, "missed"),
    ]
    assert [comparison.is_correct for comparison in turn_errors[1].predicted] == [True, False]
