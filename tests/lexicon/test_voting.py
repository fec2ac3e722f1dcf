"""Selection of a lexicon entry by the spellings of all hypotheses."""

import pytest

from slu_stream.lexicon.voting import vote_for_entry

NAMES = ["hartley", "hartman", "bentley"]
VALUES = ["Hartley", "Hartman", "Bentley"]


def test_agreeing_lower_hypotheses_outweigh_the_first():
    assert vote_for_entry([["hartman"], ["hartley"], ["hartley"]], NAMES, VALUES).value == "Hartley"


def test_the_higher_hypothesis_wins_a_disagreement_with_a_lower_probability():
    disputed = vote_for_entry([["hartman"], ["hartley"]], NAMES, VALUES)
    unanimous = vote_for_entry([["hartman"], ["hartman"]], NAMES, VALUES)
    assert disputed.value == unanimous.value == "Hartman"
    assert disputed.probability < 0.6 < 0.9 < unanimous.probability


def test_a_hypothesis_counts_its_closest_spelling():
    vote = vote_for_entry([[], ["ventlee", "bentley"]], NAMES, VALUES)
    assert (vote.value, vote.similarity) == ("Bentley", 1)


@pytest.mark.parametrize("spellings_by_rank", [[], [[]], [["okonkwo"]]])
def test_no_entry_wins_without_a_similar_spelling(spellings_by_rank):
    assert vote_for_entry(spellings_by_rank, NAMES, VALUES) is None


def test_a_tie_has_a_winner_only_if_the_entries_share_a_value():
    assert vote_for_entry([["ab12"]], ["ab123", "ab124"], [1, 2]) is None
    assert vote_for_entry([["ab12"]], ["ab123", "ab124"], [1, 1]).value == 1
