"""Each item of an order is a frame of its own. The menus and the sentences are model-written."""

import functools
import json

import msgspec
import pytest

import slu_stream
from slu_stream.candidates.orders.reader import OrderReader
from slu_stream.candidates.words.scanner import PhraseScanner
from slu_stream.candidates.words.stored import WordModel
from slu_stream.context import DialogueContext
from slu_stream.formats.sources import Sources
from slu_stream.languages import get_language
from slu_stream.training.dataset import TrainingSet
from slu_stream.training.options import parse_options
from slu_stream.training.orders.learner import learn_order_model
from slu_stream.training.schema import learn_schema

COLA = "drink count=1 drink=cola"
CREPE_MENU_BY_LANGUAGE = {
    "es": (
        "quiero {n} {item} [{size}] [con {add}] [sin {omit}]",
        "crepe café",
        "pequeño grande",
        "jamón queso",
    ),
    "fr": (
        "je veux {n} [{size}] {item} [avec {add}] [sans {omit}]",
        "crêpe café",
        "petit grand",
        "jambon sucre",
    ),
    "zh": ("我要{n}份[{size}]{item}[加{add}][不要{omit}]", "薄饼 咖啡", "小份 大份", "火腿 糖"),
}
"""One menu: its template, items, sizes and fillings."""


@pytest.fixture(scope="module")
def get_reader(tmp_path_factory):
    """A function that returns the order reader of the crepe menu in a language. It trains no decoder."""

    @functools.cache
    def build_reader(language):
        template, items, sizes, fillings = CREPE_MENU_BY_LANGUAGE[language]
        lexicon_by_slot = {"item": "items", "size": "sizes", "add": "fillings", "omit": "fillings"}
        domain = {
            "language": language,
            "intents": {"order": {"templates": [template]}},
            "slots": {"n": {"type": "number"}} | {k: {"lexicon": v} for k, v in lexicon_by_slot.items()},
            "lexicons": {"items": items.split(), "sizes": sizes.split(), "fillings": fillings.split()},
        }
        path = tmp_path_factory.mktemp(language) / "menu.yaml"
        path.write_text(json.dumps(domain, ensure_ascii=False), encoding="utf-8")
        training_set = TrainingSet(Sources([], path).read_domain(None), parse_options())
        schema = learn_schema(training_set.turns, [], training_set.domain.rules, {})
        word_classes, cues = get_language(language).word_classes, training_set.cues
        scanner = PhraseScanner(WordModel(word_classes), cues, training_set.tokeniser, language, {})
        model, resolver = learn_order_model(training_set, schema), training_set.resolver
        return OrderReader(
            model, schema, training_set.lexicons, resolver, scanner, word_classes, cues, language
        )

    return build_reader


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("two large teas and a cola", f"drink count=2 drink=tea size=large; {COLA}"),
        ("three teas one cola wrap ham", f"drink count=3 drink=tea; {COLA}; wrap count=1 filling=ham"),
        ("a ham and cheese wrap, large", "wrap count=1 filling=cheese filling=ham size=large"),
        ("a wrap but no olives or onions", "wrap count=1 no_filling=olives no_filling=onions"),
        ("a wrap, skip the ham, and a cola", f"wrap count=1 no_filling=ham; {COLA}"),
        ("a wrap, and I don't want any ham on it", "wrap count=1 no_filling=ham"),
        ("a wrap with lots of ham", "wrap count=1 extra_filling=ham"),
        ("a wrap without extra cheese", "wrap count=1 no_extra_filling=cheese"),
        (
            "two teas, one large and one small",
            "drink count=1 drink=tea size=large; drink count=1 drink=tea size=small",
        ),
        ("two, no wait, three teas and a cola", f"drink count=3 drink=tea; {COLA}"),
        ("a wrap with ham, sorry, cheese", "wrap count=1 filling=cheese"),
        ("a couple of teas and a cola", f"drink count=2 drink=tea; {COLA}"),
        (
            "remove the tea and get me a large lemonade a cola",
            f"remove drink=tea; drink count=1 drink=lemonade size=large; {COLA}",
        ),
    ],
)
def test_each_item_is_a_confident_frame(small_model, format_frames, text, expected):
    result = small_model("diner").parse(text)
    assert format_frames(result) == expected
    assert result.confidence >= 0.9


@pytest.mark.parametrize(
    "text",
    [
        "how much are two teas and a cola",
        "did you get me two teas and a cola",
        "yesterday I had a wrap with ham and a cola",
        "two teas and a cola were missing",
        "I'd like two teas and a cola if they are free",
        "don't give me two teas and a cola",
    ],
)
def test_a_near_miss_has_no_frames(parse_frames, text):
    assert parse_frames("diner", text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "a large cola and two muffins",
        "a wrap with ham and a drink",
        "a wrap with bacon and a cola",
        "a cola and nine teas",
        "a wrap with no onions and ham",
        "a wrap with ham or cheese",
    ],
)
def test_an_unlisted_or_ambiguous_item_is_not_confident(small_model, text):
    result = small_model("diner").parse(text)
    assert not result.frames or result.confidence < 0.9


def test_two_items_share_a_following_head(parse_frames):
    assert parse_frames("diner", "a large and a small cola") == f"{COLA} size=large; {COLA} size=small"


def test_a_dialogue_lexicon_adds_items(parse_frames):
    frames = parse_frames("diner", "a cola two ciders", lexicons={"drinks": ["cider"]})
    assert frames == f"{COLA}; drink count=2 drink=cider"


def test_partials_keep_valid_offsets(small_model, format_frames):
    stream, text = small_model("diner").stream(), "two wraps, one with no ham, uh, and a large cola"
    for length in range(1, len(text) + 1):
        result = stream.update(text[:length])
        format_frames(result)
    assert format_frames(result).endswith(f"{COLA} size=large")


def test_only_counting_intents_are_items(small_model):
    assert set(small_model("diner").data.orders.item_intents) == {"wrap", "drink"}
    assert not small_model("en").data.orders.item_intents


def test_an_item_slot_without_a_lexicon_is_rejected(small_model):
    data = small_model("diner").data
    item = msgspec.structs.replace(data.orders.item_intents["wrap"], quantity_slot="weight")
    orders = msgspec.structs.replace(data.orders, item_intents={"wrap": item})
    with pytest.raises(slu_stream.ModelError, match="'weight', which has no lexicon"):
        orders.validate_names(data.schema, data.lexicons)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "un café grande y dos crepes", "n=1 item=café size=grande; n=2 item=crepe"),
        ("es", "una crepe sin jamón ni queso", "n=1 item=crepe omit=jamón omit=queso"),
        (
            "es",
            "dos cafés, uno grande y otro pequeño",
            "item=café n=1 size=grande; item=café n=1 size=pequeño",
        ),
        (
            "fr",
            "deux grandes crêpes au jambon un café",
            "n=2 size=grand item=crêpe add=jambon; n=1 item=café",
        ),
        ("fr", "un grand, non, un petit café mais pas de sucre", "n=1 size=petit item=café omit=sucre"),
        (
            "zh",
            "两个大份薄饼加火腿一杯不加糖的咖啡",
            "n=2 size=大份 item=薄饼 add=火腿; n=1 omit=糖 item=咖啡",
        ),
        ("zh", "咖啡两杯，薄饼一份", "item=咖啡 n=2; item=薄饼 n=1"),
    ],
)
def test_items_are_read_in_other_languages(get_reader, language, text, expected):
    frames = get_reader(language).read_order(text, DialogueContext()).frames
    assert "; ".join(" ".join(f"{s.name}={s.value}" for s in frame.slots) for frame in frames) == expected


@pytest.mark.parametrize(
    ("text", "expected_drinks"),
    [
        ("two colas", ["tea", "cola"]),
        ("I'd like a cola", ["tea", "cola"]),
        ("sorry, a cola", ["cola"]),
        ("make it a cola", ["cola"]),
    ],
)
def test_an_item_in_a_later_turn_replaces_only_as_a_correction(small_model, text, expected_drinks):
    model, state = small_model("diner"), slu_stream.DialogueState()
    for turn_text in ("a large tea", text):
        state.apply_result(model.parse(turn_text, state.to_context()))
    assert [task.to_arguments()["drink"] for task in state.frames] == expected_drinks
