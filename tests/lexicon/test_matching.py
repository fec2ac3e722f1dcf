"""Tests of gazetteer matching on word graphs, and of splitting names into parts."""

from hypothesis import given
from hypothesis import strategies as st

from slu_stream.lexicon.matching import PREFIX_GROUP
from slu_stream.lexicon.parts import NAME_MIDDLE, NAME_PREFIX, NAME_SUFFIX, split_names
from tests.graph.graphs import build_graph
from tests.lexicon.gazetteers import find_matches, find_reference_matches, get_match_arcs

texts = st.lists(st.sampled_from("abc"), min_size=1, max_size=4).map(" ".join)
phrases = st.lists(
    st.tuples(texts, st.integers(0, 2), st.integers(-1, 9)), max_size=8, unique_by=lambda phrase: phrase[:2]
)


def get_complete_matches(matches):
    """Return (arcs, group, value) for each match of a complete phrase."""
    return [
        (get_match_arcs(matches, index), int(match["group"]), int(match["value"]))
        for index, match in enumerate(matches)
        if match["group"] != PREFIX_GROUP
    ]


@given(st.lists(texts, min_size=1, max_size=4), phrases)
def test_every_phrase_on_every_path_is_matched_once(nbest, phrases):
    graph = build_graph(nbest)
    matches = find_matches(graph, phrases)
    assert sorted(get_complete_matches(matches)) == sorted(find_reference_matches(graph, phrases))
    assert matches["first"].tolist() == [get_match_arcs(matches, index)[0] for index in range(len(matches))]


def test_name_is_matched_across_hypotheses():
    graph = build_graph(["knew york city", "new york sitting"])
    assert [match[1:] for match in get_complete_matches(find_matches(graph, [("New York City", 3, 7)]))] == [
        (3, 7)
    ]


def test_first_duplicate_phrase_wins_and_tokenless_phrase_is_ignored():
    phrases = [("...", 0, 1), ("york", 0, 2), ("YORK", 0, 3), ("york", 1, 4)]
    assert sorted(get_complete_matches(find_matches(build_graph("york"), phrases))) == [
        ((0,), 0, 2),
        ((0,), 1, 4),
    ]


def test_matching_stops_when_the_buffer_is_full():
    graph, phrases = build_graph("a a a a a a"), [("a", 0, 0), ("a a", 0, 1)]
    assert find_matches(graph, phrases, capacity=4).tolist() == find_matches(graph, phrases)[:4].tolist()


def test_names_split_on_shared_prefixes_and_suffixes():
    names = [tuple(name) for name in ["北京长城饭店", "北京和平饭店", "北京友谊饭店", "故宫博物院"]]
    parts = {("".join(part), kind) for part, kind in split_names(names, spaced=False)}
    assert parts == {
        ("北京", NAME_PREFIX),
        ("长城", NAME_MIDDLE),
        ("和平", NAME_MIDDLE),
        ("友谊", NAME_MIDDLE),
        ("饭店", NAME_SUFFIX),
    }


def test_single_word_may_be_a_name_part_but_single_character_may_not():
    names = [("ritz", "hotel"), ("savoy", "hotel"), ("grand", "hotel")]
    assert {(("hotel",), NAME_SUFFIX), (("ritz",), NAME_MIDDLE)} <= set(split_names(names, spaced=True))
    assert list(split_names([tuple("书店"), tuple("花店"), tuple("药店")], spaced=False)) == []
