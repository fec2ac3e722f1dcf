"""Tests of `explain`: the alignment, the word graph and the concept graph."""

import json
import re
from collections import Counter
from itertools import batched, chain

import pytest
from hypothesis import given, settings

from tests.decoders import paper
from tests.decoders.beams import UNPRUNED_BEAM, replace_beam
from tests.graph.graphs import build_graph, get_token_keys
from tests.support.strategies import draw_edge_case_nbest, sentence_nbest_lists


def format_token_keys(text):
    return "".join(f"<{key}>" for key in get_token_keys(text))


def test_the_alignment_and_the_word_graph_of_two_hypotheses(any_model):
    nbest = [{"text": "Trains to Madrid", "confidence": 0.6}, {"text": "trains madrid", "confidence": 0.2}]
    explanation = any_model.explain(nbest)
    assert [(row.words, row.weight) for row in explanation.alignment] == [
        (["Trains", "to", "Madrid"], pytest.approx(0.75)),
        (["trains", None, "madrid"], pytest.approx(0.25)),
    ]
    assert {
        (arc.source, arc.target, arc.word): arc.weight for arc in explanation.word_graph
    } == pytest.approx({(0, 1, "Trains"): 0.75, (1, 2, "to"): 1, (0, 2, "trains"): 0.25, (2, 3, "Madrid"): 1})


@settings(max_examples=60)
@given(draw_edge_case_nbest() | sentence_nbest_lists)
def test_explanation_is_json_serialisable_and_agrees_with_parse(any_model, nbest):
    explanation = any_model.explain(nbest)
    assert explanation.result == any_model.parse(nbest)
    assert json.loads(json.dumps(explanation.to_dict(), allow_nan=False))["nodes"] == explanation.nodes

    outgoing_weights = Counter()
    for arc in explanation.word_graph:
        outgoing_weights[arc.source] += arc.weight
    assert outgoing_weights == pytest.approx(dict.fromkeys(outgoing_weights, 1), abs=1e-5)
    word_arcs, concept_arcs = (
        [arc for arc in arcs if arc.won] for arcs in (explanation.word_graph, explanation.concept_graph)
    )
    for best_path in (word_arcs, concept_arcs):
        assert [0, *(arc.target for arc in best_path)] == [
            *(arc.source for arc in best_path),
            explanation.nodes - 1,
        ]
    assert [arc.word for arc in word_arcs] == [word for arc in concept_arcs for word in arc.words]


@settings(max_examples=30)
@given(sentence_nbest_lists)
def test_best_path_words_match_the_result_text_outside_typed_slots(any_model, nbest):
    explanation = any_model.explain(nbest)
    text = explanation.result.text
    # A typed slot may have taken its words from a hypothesis that is not on the best path.
    typed_spans = sorted(
        (slot.start, slot.end)
        for frame in explanation.result.frames
        for slot in frame.slots
        if slot.name in any_model.data.schema.typed_slots and slot.text and len(nbest) > 1
    )
    offsets = [0, *chain.from_iterable(typed_spans), len(text)]
    pattern = ".+".join(format_token_keys(text[start:end]) for start, end in batched(offsets, 2, strict=True))
    best_path_text = " ".join(arc.word for arc in explanation.word_graph if arc.won)
    assert re.fullmatch(pattern, format_token_keys(best_path_text))


def test_concept_arcs_are_arcs_of_the_papers_build_concept_graph(concept_model):
    nbest = ["hello train times to madrid", "yellow train time two madrid", "hello rain times madrid"]
    labels = concept_model.data.schema.labels
    expected = {}
    oracle = paper.build_concept_graph(paper.SemanticModel(concept_model.data.decoder), build_graph(nbest))
    for (source, target, label_index), score in oracle.items():
        expected.setdefault(
            (source, target, labels[label_index].concept, labels[label_index].slot), []
        ).append(score)

    arcs = replace_beam(concept_model, UNPRUNED_BEAM).explain(nbest).concept_graph
    assert len(arcs) > len(concept_model.explain(nbest).concept_graph) > sum(arc.won for arc in arcs)
    for arc in arcs:
        assert pytest.approx(arc.score, abs=1e-3) in expected[arc.source, arc.target, arc.concept, arc.slot]


def test_explain_covers_the_open_turn_without_modifying_the_stream(any_model):
    stream = any_model.stream()
    assert stream.explain().word_graph == []
    stream.commit("train times")
    stream.update(["to madrid", "two madrid"])
    explanation = stream.explain()
    assert {arc.word for arc in explanation.word_graph} == {"train", "times", "to", "two", "madrid"}
    assert explanation.result == stream.finish()


def test_candidates_are_sorted_by_a_score_that_is_the_sum_of_their_terms(small_model):
    explanation = small_model("en").explain(["tern own the ray dio", "turn on the radio"])
    winner, *others = explanation.candidates
    assert (winner.text, winner.frames) == ("turn on the radio", explanation.result.frames)
    assert any(candidate.frames == [] for candidate in others)
    assert all(candidate.score <= winner.score for candidate in others)
    for candidate in explanation.candidates:
        assert candidate.generators
        assert sum(candidate.score_terms.values()) == pytest.approx(candidate.score, abs=1e-3)


def test_forbidden_winner_names_its_constraint(small_model):
    explanation = small_model("en").explain("turn on the fan unless it is cold")
    winner = explanation.candidates[0]
    assert (winner.violation, [frame.intent for frame in winner.frames]) == ("condition", ["turn_on"])
    assert explanation.result.frames == []
