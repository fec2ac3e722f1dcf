"""Tests of the Chinese local-search example with the default decoder, a character-level CRF."""

from pathlib import Path

import pytest

from slu_stream.formats.domain_file import read_domain
from tests.support import example_models

DOMAIN = Path(__file__).parents[2] / "examples" / "local_search" / "zh.yaml"

HELD_OUT = {
    "东湖附近有没有加油站": "search(area=东湖, kind=petrol_station)",
    "帮我找一家便宜的湖南菜": "search(price=cheap, cuisine=湘菜)",
    "我想在滨江找个四星级酒店": "search(area=滨江, stars=4, kind=hotel)",
    "周围哪儿有看电影的地方": "search(area=nearby, kind=cinema)",
    "今天晚上想吃火锅": "search(cuisine=火锅)",
    "开发区有银行吗": "search(area=开发区, kind=bank)",
    "请问青松宾馆的电话是多少": "ask_phone(place=青松宾馆)",
    "他们的号码是多少": "ask_phone()",
    "康宁医院在什么地方": "ask_address(place=康宁医院)",
    "听涛酒店住一晚多少钱": "ask_price(place=听涛酒店)",
    "麻烦带我去极光影院": "navigate(place=极光影院)",
    "到瑞禾银行怎么走": "navigate(place=瑞禾银行)",
    "湘水人家": "inform(place=湘水人家)",
    "实惠点的吧": "inform(price=cheap)",
    "嗯是的": "affirm()",
    "不是不是": "deny()",
    "太谢谢你了": "thanks()",
}
QUESTIONS = {"{}的电话是多少": "ask_phone", "导航到{}": "navigate", "{}": "inform"}
LEXICON_ONLY = [
    "通澜银行码头支行",
    "紫藤花园酒店",
    "烟雨楼私房菜",
    "蓝鲸巨幕影城",
    "明澈眼科医院",
    "青石岭加油站",
    "岩羊攀岩馆",
]
HOMOPHONES = {
    "云西大酒店": "云栖大酒店",
    "会穿银行": "汇川银行",
    "银性宾馆": "银杏宾馆",
    "蓝京剧目影城": "蓝鲸巨幕影城",
    "名车眼科医院": "明澈眼科医院",
}
# The last three are one character away from an entry.
OUT_OF_LEXICON = ["翡翠谷大酒店", "胖头鱼饭庄", "鸿运银行", "市第四人民医院", "青山宾馆", "环城南路加油站"]
SHORTENED = ["烟雨楼", "紫藤花园", "蓝鲸影城", "明澈眼科", "铜锅居"]


@pytest.fixture(scope="module")
def domain():
    return read_domain(DOMAIN)


@pytest.fixture(scope="module")
def poi_names(domain):
    """The values of the `places` lexicon: names of points of interest (POIs)."""
    return [entry.value for entry in domain.lexicons["places"]]


@pytest.fixture(scope="module")
def model():
    return example_models.get_local_search_model()


def format_frames(result):
    return " ".join(
        f"{frame.intent}({', '.join(f'{slot.name}={slot.value}' for slot in frame.slots)})"
        for frame in result.frames
    )


def get_slots(result):
    return [slot for frame in result.frames for slot in frame.slots]


def occurs_in_examples(text, domain):
    return any(text in example.text for example in domain.examples)


def test_poi_names_are_distinct_and_rarely_occur_in_examples(domain, poi_names):
    assert len(set(poi_names)) == len(poi_names)
    assert sum(occurs_in_examples(poi_name, domain) for poi_name in poi_names) < len(poi_names) / 4


def test_held_out_sentences_occur_in_no_example(domain):
    assert not {example.text for example in domain.examples} & set(HELD_OUT)


@pytest.mark.parametrize("sentence", HELD_OUT)
def test_held_out_sentence_is_parsed_correctly(model, sentence):
    assert format_frames(model.parse(sentence)) == HELD_OUT[sentence]


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("poi_name", LEXICON_ONLY)
def test_poi_is_learnt_from_the_lexicon_alone(model, domain, poi_names, poi_name, question):
    assert poi_name in poi_names
    assert not occurs_in_examples(poi_name, domain)
    assert format_frames(model.parse(question.format(poi_name))) == f"{QUESTIONS[question]}(place={poi_name})"


def test_nearly_every_isolated_name_parses_as_inform(model, poi_names):
    misparsed_names = [
        poi_name
        for poi_name in poi_names
        if format_frames(model.parse(poi_name)) != f"inform(place={poi_name})"
    ]
    assert len(misparsed_names) < len(poi_names) / 20


@pytest.mark.parametrize("homophone", HOMOPHONES)
def test_homophone_is_linked_to_the_phonetically_matching_entry(model, homophone):
    result = model.parse(f"帮我查一下{homophone}的地址")
    assert format_frames(result) == f"ask_address(place={HOMOPHONES[homophone]})"
    [poi_name] = get_slots(result)
    assert poi_name.text == result.text[poi_name.start : poi_name.end] == homophone


@pytest.mark.parametrize("name", OUT_OF_LEXICON)
def test_out_of_lexicon_name_is_returned_verbatim(model, domain, poi_names, name):
    assert name not in poi_names
    assert not occurs_in_examples(name, domain)
    assert format_frames(model.parse(f"带我去{name}")) == f"navigate(place={name})"


@pytest.mark.parametrize("name", SHORTENED)
def test_a_shortened_name_is_still_tagged(model, domain, poi_names, name):
    assert name not in poi_names
    assert not occurs_in_examples(name, domain)
    result = model.parse(f"请问{name}在哪里")
    assert [(slot.name, slot.text) for slot in get_slots(result)] == [("place", name)]


def test_tags_label_each_character(model):
    assert model.parse("去银杏宾馆怎么走").tags == [
        ("去", "O"),
        ("银", "B-place"),
        ("杏", "I-place"),
        ("宾", "I-place"),
        ("馆", "I-place"),
        ("怎", "O"),
        ("么", "O"),
        ("走", "O"),
    ]


def test_tags_separate_adjacent_slots(model):
    labels = [label for _, label in model.parse("找个北关三星级宾馆").tags]
    assert labels[2:] == ["B-area", "I-area", "B-stars", "I-stars", "I-stars", "B-kind", "I-kind"]
