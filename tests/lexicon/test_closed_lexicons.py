"""Unlisted words have no value in a closed lexicon, and are their own value in an open one."""

import pytest

from slu_stream.formats.sources import Sources
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.labelling import label_examples
from slu_stream.training.schema import learn_lexicons
from tests.values.call_models import parse_only_slot


@pytest.mark.parametrize(
    ("language", "prefix", "unlisted_name"),
    [
        ("en", "find me a train to ", "Gdansk"),
        ("es", "busca un tren a ", "Gdansk"),
        ("fr", "un train pour ", "Gdansk"),
        ("zh", "坐火车去", "成都"),
    ],
)
def test_an_unlisted_name_keeps_its_text_and_has_no_value(small_model, language, prefix, unlisted_name):
    [frame] = small_model(language).parse(prefix + unlisted_name).frames
    assert [(slot.name, slot.text, slot.value) for slot in frame.slots] == [("city", unlisted_name, None)]


def test_an_open_lexicon_links_listed_names_and_keeps_other_names():
    values = [parse_only_slot("en", f"invite {name}").value for name in ("felix", "Gudrun")]
    assert values == ["Felix", "Gudrun"]


def test_a_dialogue_adds_entries_to_a_closed_lexicon(parse_frames):
    lexicons = {"cities": [{"value": 17, "say": ["Gdansk"]}]}
    assert parse_frames("en", "find me a train to Gdansk", lexicons=lexicons) == "trains city=17"


@pytest.mark.parametrize(
    ("guest", "open_key", "expected"),
    [
        ("Nora", "", ["guest"]),
        ("Gudrun", "", []),
        ("Gudrun", ", open: false", ["guest"]),
        ("Nora", ", open: true", []),
    ],
)
def test_an_unlisted_example_opens_a_lexicon_unless_the_slot_says_otherwise(
    tmp_path, guest, open_key, expected
):
    path = tmp_path / "domain.yaml"
    path.write_text(
        f'intents: {{invite: {{examples: ["invite [{guest}](guest)"]}}}}\n'
        f"slots: {{guest: {{lexicon: guests{open_key}}}}}\n"
        "lexicons: {guests: [Nora, Felix]}\n"
    )
    domain = Sources([path]).read_domain("en")
    assert learn_lexicons(label_examples(domain, Tokeniser("en")), domain).closed_slots == expected
