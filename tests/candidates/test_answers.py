"""Answers to the system's question, and the end of such a turn. The sentences are model-labelled."""

import pytest

from slu_stream import InputError
from slu_stream.ranking.history import TurnHistory
from tests.support import example_models
from tests.support.small_domain_fixtures import WEDNESDAY, validate_and_format_frames

PHONE_SEGMENTS = ["uh it's four one five", "five five five", "two six", "seven one"]
CONFIRMATION = {
    "system": [
        {
            "intent": "transfer",
            "slots": [{"name": "amount", "value": 50}, {"name": "date", "value": "2027-01-11"}],
        }
    ],
    "prompt": "Fifty dollars on Monday. Is that right?",
}


def build_question(intent, *slot_names, **context):
    return {"system": [{"intent": intent, "slots": [{"name": name} for name in slot_names]}], **context}


@pytest.fixture(scope="module")
def model():
    return example_models.get_bank_model()


@pytest.fixture
def parse_turn(model):
    """A function that returns a turn's formatted frames, which must have a confidence of at least 0.5."""

    def parse_and_format(text, context):
        result = model.parse(text, {"now": WEDNESDAY, **context})
        assert result.confidence >= 0.5 or not result.frames
        return validate_and_format_frames(result)

    return parse_and_format


@pytest.mark.parametrize("padding", ["{}", "uh, {} please", "yeah, it's {}"])
@pytest.mark.parametrize(
    ("intent", "slot_name", "text", "value"),
    [
        ("balance", "account", "savings", "savings"),
        ("transfer", "amount", "forty two dollars", 42),
        ("transfer", "amount", "sixty", 60),
        ("transfer", "date", "tuesday", "2027-01-12"),
        ("callback", "time", "three thirty", "15:30"),
        ("callback", "phone", "four one five five five five two six seven one", "4155552671"),
        ("callback", "name", "Priya Raman", "Priya Raman"),
        ("alerts", "event", "overdrafts", "overdrafts"),
    ],
)
def test_answer_fills_the_requested_slot(parse_turn, padding, intent, slot_name, text, value):
    assert (
        parse_turn(padding.format(text), build_question(intent, slot_name)) == f"{intent} {slot_name}={value}"
    )


@pytest.mark.parametrize("slot_name", ["from_account", "to_account"])
def test_system_selects_the_source_or_the_destination(parse_turn, slot_name):
    assert parse_turn("my savings", build_question("transfer", slot_name)) == f"transfer {slot_name}=savings"


@pytest.mark.parametrize("context", [{}, build_question("transfer", "from_account", "to_account")])
@pytest.mark.parametrize(
    ("prompt", "slot_name"),
    [
        ("Okay. Which account does the money come from?", "from_account"),
        ("And where should it go to?", "to_account"),
    ],
)
def test_prompt_selects_the_source_or_the_destination(parse_turn, context, prompt, slot_name):
    assert parse_turn("my savings", {**context, "prompt": prompt}) == f"transfer {slot_name}=savings"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("what time do you close", "opening_hours"),
        ("how much is in my checking", "balance account=checking"),
        ("from savings", "transfer from_account=savings"),
        ("savings, fifty dollars", "transfer amount=50 to_account=savings"),
        ("from checking to savings", "transfer from_account=checking to_account=savings"),
        ("savings, and when do you close", "transfer to_account=savings; opening_hours"),
        ("savings, no, checking", "transfer to_account=checking"),
    ],
)
def test_other_and_further_content_is_understood(parse_turn, text, expected):
    assert parse_turn(text, build_question("transfer", "to_account")) == expected


@pytest.mark.parametrize("text", ["I don't know", "uh, I'm not sure"])
@pytest.mark.parametrize(("intent", "slot_name"), [("transfer", "to_account"), ("callback", "name")])
def test_non_answer_fills_no_slot(model, text, intent, slot_name):
    frames = model.parse(text, build_question(intent, slot_name)).frames
    assert [slot for frame in frames for slot in frame.slots] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("yes", "affirm"),
        ("no", "deny"),
        ("yes, but make it Tuesday", "affirm; transfer date=2027-01-12"),
        ("no, Tuesday", "deny; transfer date=2027-01-12"),
    ],
)
def test_reply_to_a_confirmation_keeps_both_parts(parse_turn, text, expected):
    assert parse_turn(text, CONFIRMATION) == expected


@pytest.mark.parametrize(
    ("language", "intent", "slot_name", "text", "value"),
    [
        ("es", "trains", "origin", "Valencia", "Valencia"),
        ("es", "trains", "city", "pues Valencia, por favor", "Valencia"),
        ("es", "timer", "length", "eh, diez minutos", 600),
        ("fr", "trains", "origin", "Valence", "Valencia"),
        ("fr", "trains", "city", "euh, Valence s'il vous plaît", "Valencia"),
        ("fr", "timer", "length", "euh, dix minutes", 600),
        ("zh", "trains", "origin", "北京", "北京"),
        ("zh", "trains", "city", "嗯，北京吧", "北京"),
        ("zh", "timer", "length", "嗯，十分钟", 600),
    ],
)
def test_answer_in_another_language(parse_frames, language, intent, slot_name, text, value):
    assert (
        parse_frames(language, text, **build_question(intent, slot_name)) == f"{intent} {slot_name}={value}"
    )


def test_prompt_expires_at_the_final(model):
    stream, context = model.stream(), {"prompt": "Which account should it go to?"}
    stream.set_context(context)
    results = [stream.finish("savings").to_dict() for _ in range(2)]
    assert results == [model.parse("savings", context).to_dict(), model.parse("savings").to_dict()]
    assert results[0] != results[1]


@pytest.mark.parametrize("prompt", ["", "?", "😀\0", "word " * 100_000], ids=range(4))
def test_uninformative_prompt_does_not_change_the_answer(parse_turn, prompt):
    assert (
        parse_turn("savings", build_question("balance", "account", prompt=prompt))
        == "balance account=savings"
    )


def test_prompt_with_a_lone_surrogate_is_rejected_when_it_is_set(model):
    stream = model.stream()
    with pytest.raises(InputError, match="`prompt` holds a lone surrogate"):
        stream.set_context({"prompt": "Which account\ud800?"})
    assert stream.finish("savings").to_dict() == model.parse("savings").to_dict()


def test_multiple_slot_takes_several_values(model):
    [frame] = model.parse("deposits and fees", build_question("alerts", "event")).frames
    assert (frame.to_arguments(), frame.missing_slots) == ({"event": ["deposits", "fees"]}, [])


def test_alternatives_have_missing_slots(model):
    result = model.parse("check my savings", alternatives=7)
    missing_by_intent = {frame.intent: frame.missing_slots for frame in result.alternatives}
    assert missing_by_intent["callback"] == ["name", "phone"]


def test_held_frame_lacks_the_slot_whose_words_were_revised(model, monkeypatch):
    monkeypatch.setattr(TurnHistory, "_should_hold_frames", lambda *_: True)
    stream = model.stream()
    assert stream.update("transfer ten dollars to savings").frames[0].missing_slots == ["from_account"]
    [frame] = stream.update("what are your opening hours").frames
    assert (frame.intent, frame.missing_slots) == ("transfer", ["amount", "from_account", "to_account"])


def test_phone_number_is_complete_only_with_its_last_segment(model):
    stream = model.stream()
    stream.set_context(build_question("callback", "phone"))
    assert [stream.commit(segment).complete >= 0.5 for segment in PHONE_SEGMENTS] == [
        False,
        False,
        False,
        True,
    ]
    assert stream.finish().frames[0].to_arguments() == {"phone": "4155552671"}


@pytest.mark.parametrize(
    ("text", "is_complete"),
    [
        ("um", False),
        ("from savings to", False),
        ("from savings to um", False),
        ("from savings to checking", True),
        ("checking", True),
    ],
)
def test_turn_is_complete_once_the_answer_is_whole(model, text, is_complete):
    stream = model.stream()
    stream.set_context(build_question("transfer", "to_account"))
    assert (stream.update(text).complete >= 0.5) == is_complete


def test_value_that_only_a_lower_hypothesis_has_is_not_confident(model):
    result = model.parse(["thirsty", "Thursday"], build_question("transfer", "date", now=WEDNESDAY))
    assert result.frames[0].to_arguments() == {"date": "2027-01-07"}
    assert result.confidence < 0.9


def test_form_of_address_before_a_question_is_no_command(model):
    result = model.parse("hey balance what time do you close")
    assert [frame.intent for frame in result.frames] == ["opening_hours"]
