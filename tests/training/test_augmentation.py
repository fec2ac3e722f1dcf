"""Tests of data augmentation from lexicon entries and from recogniser hypotheses."""

import pytest

from slu_protocol import Frame, Hypothesis, Slot
from slu_stream.formats.domain import Domain, Example
from slu_stream.languages import get_language
from slu_stream.languages.language import Cues
from slu_stream.lexicon.entries import Entry
from slu_stream.lexicon.linker import Lexicons
from slu_stream.lexicon.phonetics import PhoneticEncoder
from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.augmentation.paraphrases import TARGET_SENTENCE_COUNT, Paraphraser
from slu_stream.training.augmentation.rewording import project_onto_hypothesis
from slu_stream.training.labelling import label_examples


def build_labelled_turn(text, city, hypothesis=None, language="en"):
    example = Example(
        text, [Frame("go", [Slot("city", city)])], nbest=[Hypothesis(hypothesis)] if hypothesis else []
    )
    return label_examples(Domain(language, [example]), Tokeniser(language))[0]


def get_labelled_runs(turn):
    """Return (text, slot name) for each labelled run of `turn`."""
    return tuple(
        (turn.sentence.get_text(labelled_run.run), labelled_run.label.slot)
        for labelled_run in turn.labelled_runs
    )


def generate_city_variants(turns, entries, language="en"):
    lexicons, tokeniser = Lexicons({"cities": entries}, {"city": "cities"}, {}), Tokeniser(language)
    # Above this corpus size, lexicon substitution is the only augmentation.
    turns, generator = turns * (TARGET_SENTENCE_COUNT + 1), PseudowordGenerator(Cues(), tokeniser.spaced)
    return Paraphraser(turns, lexicons, {}, tokeniser, generator, use_entries=True).generate_variants()


def project_labels(text):
    """Project the labels of "trains to madrid please" onto the hypothesis `text`."""
    turn = build_labelled_turn("trains to madrid please", "madrid", text)
    return project_onto_hypothesis(turn, Tokeniser("en"), PhoneticEncoder(get_language("en")))


def test_each_synonym_of_an_entry_is_substituted_for_the_slot():
    variants = generate_city_variants(
        [build_labelled_turn("go to york now", "york")], [Entry("NYC", ["new york", "gotham"])]
    )
    assert {get_labelled_runs(turn) for turn in variants} == {
        (("go to", None), (name, "city"), ("now", None)) for name in ("new york", "gotham")
    }
    assert {
        (mention.value, turn.sentence.get_text(mention.run)) for turn in variants for mention in turn.mentions
    } == {
        ("NYC", "new york"),
        ("NYC", "gotham"),
    }


def test_chinese_is_joined_without_spaces_and_latin_words_with_spaces():
    turn = build_labelled_turn("ok北京吧", "北京", language="zh")
    variants = generate_city_variants([turn], [Entry(name, [name]) for name in ("上海", "KFC")], "zh")
    assert {turn.sentence.text for turn in variants} == {"ok上海吧", "ok KFC吧"}
    assert {get_labelled_runs(turn)[1] for turn in variants} == {("上海", "city"), ("KFC", "city")}


def test_variants_from_a_large_lexicon_are_capped_for_a_large_corpus():
    entries = [Entry(f"town {n}", [f"town {n}"]) for n in range(5_000)]
    assert (
        0
        < len(generate_city_variants([build_labelled_turn("to york", "york")], entries))
        <= TARGET_SENTENCE_COUNT / 2
    )


def test_empty_lexicon_yields_no_variants():
    assert generate_city_variants([build_labelled_turn("to york", "york")], []) == []


@pytest.mark.parametrize(
    ("hypothesis", "expected"),
    [
        ("rains two madrid please", (("rains two", None), ("madrid", "city"), ("please", None))),
        ("trains to mad rid please", (("trains to", None), ("mad rid", "city"), ("please", None))),
        ("madrid", (("madrid", "city"),)),
        (
            "uh trains to madrid please bye",
            (("uh trains to", None), ("madrid", "city"), ("please bye", None)),
        ),
    ],
)
def test_transcript_labels_are_projected_onto_the_hypothesis(hypothesis, expected):
    assert get_labelled_runs(project_labels(hypothesis)) == expected


def test_word_inserted_before_a_name_is_excluded_from_the_slot():
    assert ("madrid", "city") in get_labelled_runs(project_labels("trains to the madrid please"))


@pytest.mark.parametrize(
    "hypothesis", [None, "...", "Trains to Madrid, please", "trains to please", "trains to york please"]
)
def test_projection_is_none_if_hypothesis_is_empty_identical_or_lacks_the_slot(hypothesis):
    assert project_labels(hypothesis) is None
