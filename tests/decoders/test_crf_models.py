"""Small CRF models, tested through the public interface."""

import copy
import pickle

import msgspec
import pytest

from slu_stream import DataError, Model
from tests.support.corpora import (
    build_annotated_record,
    build_frame_record,
    get_slots_by_intent,
    train_on_records,
)

CITIES = ["Leeds", "York", "Bath", "Derby", "Milton Keynes", "Hull", "Exeter", "Durham"]
LEXICON_ONLY_CITIES = ["Wolverhampton", "Stoke on Trent", "Manchester"]
DOMAIN = {
    "slots": {"city": {"lexicon": "cities"}},
    "lexicons": {"cities": [*CITIES, *LEXICON_ONLY_CITIES, {"value": "London", "say": ["the capital"]}]},
}
TEMPLATES_BY_INTENT = {
    "travel": ["trains to {} please", "i want to go to {}", "is there a bus to {} today"],
    "weather": ["is it raining in {}", "the forecast for {} please"],
}
TRAVEL_RECORDS = [
    build_annotated_record(template.format(city), intent, city=city)
    for intent, templates in TEMPLATES_BY_INTENT.items()
    for template in templates
    for city in CITIES
]
VENUES = ["北京饭店", "中国银行", "人民医院", "中山公园", "和平饭店", "工商银行"]
CHINESE_RECORDS = [
    build_annotated_record(template.format(place), intent, place=place)
    for intent, template in [("go", "我要去{}"), ("go", "导航到{}吧"), ("phone", "{}的电话是多少")]
    for place in VENUES
]


@pytest.fixture(scope="module")
def travel_model(tmp_path_factory):
    return train_on_records(tmp_path_factory.mktemp("travel"), TRAVEL_RECORDS, DOMAIN)


@pytest.fixture(scope="module")
def entity_model(tmp_path_factory):
    records = [
        build_annotated_record(f"we met {who} in {city}", None, who=who, city=city)
        for who in ("Ann", "Bo")
        for city in CITIES
    ]
    records += [build_annotated_record(text, None) for text in ("we met", "it was fine", "nothing to say")]
    return train_on_records(tmp_path_factory.mktemp("entities"), records)


@pytest.mark.parametrize(
    ("nbest", "city"),
    [
        ("trains to stoke on trent please", "Stoke on Trent"),
        ("trains to the capital please", "London"),
        ("trains to manchaster please", "Manchester"),
        ("trains to winchester please", None),
        (["trains to wolf hampton please", "trains to wolverhampton please"], "Wolverhampton"),
        (["trains to milton keys please", "trains to melton keynes please"], "Milton Keynes"),
    ],
    ids=["lexicon only", "synonym", "misrecognised", "not in lexicon", "second hypothesis", "split"],
)
def test_slot_text_is_linked_to_lexicon_value(travel_model, nbest, city):
    result = travel_model.parse(nbest)
    assert get_slots_by_intent(result) == {"travel": {"city": city}}
    [slot] = result.frames[0].slots
    assert result.text[slot.start : slot.end] == slot.text


def test_fuzzy_match_has_lower_confidence_than_exact_match(travel_model):
    exact, misrecognised = (
        travel_model.parse(f"is it raining in {city}") for city in ("manchester", "manchaster")
    )
    assert misrecognised.frames[0].slots[0].confidence < exact.frames[0].slots[0].confidence


def test_unlabelled_words_are_in_no_segment(travel_model):
    result = travel_model.parse("Trains to Milton Keynes, please")
    assert [(s.concept, s.start, s.end) for s in result.segments] == [("city", 10, 23)]
    assert [label for _, label in result.tags] == ["O", "O", "B-city", "I-city", "O"]


def test_corpus_without_intents_trains_entity_tagger(entity_model):
    result = entity_model.parse("we met Bo in Milton Keynes")
    assert get_slots_by_intent(result) == {None: {"who": "Bo", "city": "Milton Keynes"}}
    assert result.to_dict()["frames"][0]["intent"] is None
    assert [label for _, label in result.tags] == ["O", "O", "B-who", "O", "B-city", "I-city"]


def test_text_without_entities_has_no_frames(entity_model):
    result = entity_model.parse("it was fine")
    assert (result.frames, result.tags) == ([], [("it", "O"), ("was", "O"), ("fine", "O")])


@pytest.mark.parametrize("copy_result", [copy.copy, copy.deepcopy, lambda r: pickle.loads(pickle.dumps(r))])
def test_result_copy_preserves_tags(entity_model, copy_result):
    result = entity_model.parse("we met Ann in York")
    result_copy = copy_result(result)
    assert result_copy == result
    assert result_copy.tags[-1] == ("York", "B-city")
    assert copy_result(result_copy).tags == result.tags


@pytest.mark.parametrize(
    ("unit", "tokens"), [(None, list("我要去友谊宾馆")), ("word", ["我要", "去", "友谊", "宾馆"])]
)
def test_chinese_is_tagged_by_character_or_by_word(tmp_path, unit, tokens):
    domain = {"slots": {"place": {"lexicon": "places"}}, "lexicons": {"places": [*VENUES, "友谊宾馆"]}}
    train_on_records(tmp_path, CHINESE_RECORDS, domain, language="zh", unit=unit).save(tmp_path / "zh.slu")
    model = Model.load(tmp_path / "zh.slu")
    result = model.parse("我要去友谊宾馆")
    assert get_slots_by_intent(result) == {"go": {"place": "友谊宾馆"}}
    assert [token for token, _ in result.tags] == tokens
    assert get_slots_by_intent(model.parse("背景饭店的电话是多少")) == {"phone": {"place": "北京饭店"}}


def test_space_delimited_language_supports_character_tagging(tmp_path):
    result = train_on_records(tmp_path, TRAVEL_RECORDS[::2], DOMAIN, unit="char").parse(
        "is it raining in york"
    )
    assert get_slots_by_intent(result) == {"weather": {"city": "York"}}
    assert result.tags[-4:] == [("y", "B-city"), ("o", "I-city"), ("r", "I-city"), ("k", "I-city")]


@pytest.mark.parametrize("use_lexicon", ["none", "feature", "data", "both"])
def test_use_lexicon_disambiguates_slots_of_lexicon_only_entries(tmp_path, use_lexicon):
    lexicons = {
        "song": [f"s{letter}" for letter in "abcdefghijklmnopqrst"],
        "band": [f"b{letter}" for letter in "abcdefghijklmnopqrst"],
    }
    domain = {"slots": {slot: {"lexicon": slot} for slot in lexicons}, "lexicons": lexicons}
    records = [
        build_annotated_record(f"play {n}", "play", **{slot: n})
        for slot in lexicons
        for n in lexicons[slot][:15]
    ]
    data = train_on_records(tmp_path, records, domain, use_lexicon=use_lexicon).data
    model = Model(msgspec.structs.replace(data, generators=[]))  # entry spotting would correct the tagger
    is_correct = [
        get_slots_by_intent(model.parse(f"play {name.upper()}")) == {"play": {slot: name}}
        for slot, names in lexicons.items()
        for name in names[15:]
    ]
    # Without the lexicon, the tagger assigns every name to one slot, so half are correct and still linked.
    assert sum(is_correct) == (5 if use_lexicon == "none" else 10)


@pytest.mark.parametrize(
    ("records", "expected"),
    [
        ([build_annotated_record("hello", "greet")], {"greet": {}}),
        ([build_annotated_record("to york", "go", city="york")], {"go": {"city": "york"}}),
        ([build_annotated_record("york", None, city="york")], {None: {"city": "york"}}),
        (
            [
                build_annotated_record("hello", "greet"),
                build_annotated_record("goodbye", "bye"),
                build_annotated_record("...", "dots"),
            ],
            {"greet": {}},
        ),
        ([build_annotated_record("uh", None)], {}),
        (
            [{"text": "to york", "nbest": [], "frames": [build_frame_record("go", city="york")]}],
            {"go": {"city": "york"}},
        ),
        (
            [{"text": "the number", "frames": [build_frame_record("request", phone=None)]}],
            {"request": {"phone": None}},
        ),
        ([build_annotated_record("a\0b 🚆", "x\0y", **{"s\0t": "🚆"})], {"x\0y": {"s\0t": "🚆"}}),
    ],
    ids=["one word", "one slot", "one entity", "no slots", "no frames", "one log", "one request", "NUL"],
)
def test_minimal_corpus_model_parses_its_first_example(tmp_path, records, expected):
    train_on_records(tmp_path, records).save(tmp_path / "tiny.slu")
    model = Model.load(tmp_path / "tiny.slu")
    assert get_slots_by_intent(model.parse(records[0]["text"])) == expected
    assert model.parse(["never heard", "never herd"]).text == "never heard"


def test_corpus_without_words_raises_data_error(tmp_path):
    with pytest.raises(DataError, match="no example has any words"):
        train_on_records(tmp_path, [build_annotated_record("...", "dots")])


@pytest.mark.parametrize("decoder", ["crf", "concepts"])
def test_drop_rule_removes_nested_slots(tmp_path, decoder):
    examples = [
        f"<hello from [{a}](city)>(aside) trains to [{b}](city)" for a in CITIES[:4] for b in CITIES[:4]
    ]
    domain = {"intents": {"travel": {"examples": examples}}, "rules": {"drop": ["aside"]}}
    model = train_on_records(
        tmp_path, [build_annotated_record("trains to Hull", "travel", city="Hull")], domain, decoder=decoder
    )
    result = model.parse("hello from York trains to Bath")
    assert [slot.value for frame in result.frames for slot in frame.slots] == ["Bath"]
    assert result.tags[:3] == [("hello", "B-aside"), ("from", "I-aside"), ("York", "I-aside")]
