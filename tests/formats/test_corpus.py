"""Tests of the JSON Lines readers."""

import json

import msgspec
import pytest

from slu_protocol import Context, Frame, Hypothesis, Segment, Slot, SystemFrame
from slu_stream.errors import DataError
from slu_stream.formats.corpora import read_evaluation_examples
from slu_stream.formats.corpus_records import read_corpus, read_inputs
from slu_stream.formats.domain import Example, Partial

MINIMAL_RECORD = '{"text": "to León", "frames": []}'


@pytest.fixture
def corpus_reader(tmp_path):
    def write_and_read(content):
        path = tmp_path / "corpus.jsonl"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(path)

    return write_and_read


def make_record(**fields):
    return json.dumps({"text": "to León", "frames": [], **fields})


def make_record_with_slots(*slots):
    return make_record(frames=[{"intent": "go", "slots": slots}])


def test_every_field_is_read_and_unknown_keys_are_ignored(corpus_reader):
    line = make_record(
        id=7,
        speaker="x",
        nbest=[{"text": "to lion", "score": -1, "words": []}, "two león"],
        partials=[{"ms": 160, "nbest": "to"}],
        context={"system": [{"intent": "request", "slots": [{"name": "city"}]}], "channel": "phone"},
        frames=[{"intent": "go", "slots": [{"name": "city", "start": 3, "end": 7, "by": "x"}]}],
        segments=[{"concept": "city", "start": 3, "end": 7}, {"concept": "go", "start": 0, "end": 2}],
    )
    assert corpus_reader(line) == [
        Example(
            text="to León",
            frames=[Frame("go", [Slot("city", "León", "León", 3, 7)])],
            segments=[Segment("go", 0, 2), Segment("city", 3, 7)],
            nbest=[Hypothesis("to lion", -1.0), Hypothesis("two león")],
            partials=[Partial([Hypothesis("to")], 160)],
            context=Context([SystemFrame("request", [Slot("city")])]),
            id="7",
        )
    ]


def test_slot_span_and_value_are_optional(corpus_reader):
    [example] = corpus_reader(
        make_record_with_slots({"name": "phone"}, {"name": "n", "value": 2.0}, {"name": "id", "value": "2"})
    )
    assert example.frames[0].slots == [Slot("phone"), Slot("n", 2), Slot("id", "2")]
    assert type(example.frames[0].slots[1].value) is int


def test_offsets_accept_floats_and_strings(corpus_reader):
    [example] = corpus_reader(make_record_with_slots({"name": "city ", "start": 3.0, "end": "7"}))
    assert example.frames[0].slots == [Slot("city", "León", "León", 3, 7)]


def test_frames_can_share_a_span_and_omit_intent(corpus_reader):
    frame = {"slots": [{"name": "city", "start": 3, "end": 7}]}
    [example] = corpus_reader(make_record(frames=[frame, {"intent": "go", **frame}]))
    assert [frame.intent for frame in example.frames] == [None, "go"]


def test_empty_nbest_becomes_one_empty_hypothesis(corpus_reader):
    assert corpus_reader(make_record(nbest=[]))[0].nbest == [Hypothesis("")]
    assert corpus_reader(make_record(nbest=None))[0].nbest == []


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n \n"])
def test_newline_styles_empty_lines_and_bom_are_accepted(corpus_reader, newline):
    assert corpus_reader(f"\ufeff{MINIMAL_RECORD}{newline}{MINIMAL_RECORD}") == [Example("to León", [])] * 2


def test_unicode_line_separator_does_not_end_a_record(corpus_reader):
    assert corpus_reader('{"text": "a\u2028b", "frames": []}')[0].text == "a\u2028b"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "to', "one whole JSON object"),
        (f"[{MINIMAL_RECORD}]", "one whole JSON object"),
        ('{"text": "hi"}', "missing required field `frames`"),
        (make_record(text=5), r"Expected `str`, got `int` - at `\$.text`"),
        (make_record(nbest=[{"score": 1}]), "missing required field `text`"),
        (make_record(frames=[{"name": "go"}]), "needs `intent` or `slots`"),
        (make_record(frames=[{"intent": ""}]), "an intent has an empty name"),
        (make_record_with_slots({"name": "a", "start": 3}), "both `start` and `end`"),
        (make_record_with_slots({"name": "a", "start": 3, "end": 8}), "'a' spans 3:8, but the text has 7"),
        (make_record_with_slots({"name": "a", "start": -1, "end": 2}), "spans -1:2"),
        (make_record_with_slots({"name": "a", "start": 2, "end": 3}), "holds no words"),
        (make_record_with_slots({"name": "a", "start": 0, "end": -1}), "holds no words"),
        (
            make_record_with_slots({"name": "a", "start": 0, "end": 5}, {"name": "b", "start": 3, "end": 7}),
            "overlap",
        ),
        (make_record(segments=[{"concept": "a", "start": 0, "end": 9}]), "segment 'a' spans 0:9"),
        (make_record(segments=[{"concept": "a", "start": 0, "end": 2}] * 2), "overlap"),
    ],
)
def test_errors_name_file_line_and_cause(corpus_reader, line, cause):
    with pytest.raises(DataError, match=rf"corpus\.jsonl, line 3: .*{cause}"):
        corpus_reader(f"{MINIMAL_RECORD}\n\n{line}\n")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_non_utf8_encodings_are_rejected(corpus_reader, encoding):
    with pytest.raises(DataError, match="line 1: this is not UTF-8"):
        corpus_reader(MINIMAL_RECORD.encode(encoding))


def test_missing_and_empty_corpora_are_errors(corpus_reader, tmp_path):
    with pytest.raises(DataError, match=r"holds no \.jsonl"):
        read_evaluation_examples(tmp_path)
    with pytest.raises(DataError, match=r"cannot read .*missing\.jsonl: No such file"):
        read_corpus(tmp_path / "missing.jsonl")
    with pytest.raises(DataError, match="holds no records"):
        corpus_reader("\n")


def test_directory_is_read_recursively_in_sorted_order(tmp_path):
    for name in ("b.jsonl", "a/deep/c.ndjson", "notes.txt", ".checkpoints/b.jsonl", "._b.jsonl"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(make_record(id=name))
    assert [example.id for example in read_evaluation_examples(tmp_path)] == ["a/deep/c.ndjson", "b.jsonl"]


def test_inputs_are_sentences_or_records_and_nbest_overrides_text():
    lines = [b"[um] hi", b"", b' {"text": "a"}', b'{"text": "a", "nbest": [], "context": {"system": []}}']
    inputs = list(read_inputs(lines, "calls"))
    assert [(line_number, nbest) for line_number, nbest, _ in inputs] == [
        (1, "[um] hi"),
        (2, ""),
        (3, "a"),
        (4, []),
    ]
    assert [context and context.system for _, _, context in inputs] == [None, None, None, []]


def test_inputs_are_read_lazily():
    inputs = read_inputs([b"fine", b'{"id": 1}'], "calls")
    assert next(inputs) == (1, "fine", None)
    with pytest.raises(DataError, match="calls, line 2: a record needs `nbest` or `text`"):
        next(inputs)


def test_context_keeps_supported_keys_and_ignores_others(corpus_reader):
    supported_context = {
        "expect": ["call"],
        "allow": None,
        "lexicons": {"contacts": ["007", {"value": 7, "say": ["Bond"]}]},
        "now": "2026-03-01T09:00:00+01:00",
    }
    line = make_record(context={**supported_context, "caller": 12})
    assert msgspec.to_builtins(corpus_reader(line)[0].context) == supported_context
    assert msgspec.to_builtins(next(read_inputs([line.encode()], "input"))[2]) == supported_context
