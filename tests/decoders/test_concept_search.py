import copy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from slu_stream.context import DialogueContext
from slu_stream.decoders.concepts.decoder import _CONTEXT_BIAS_SCALE, ConceptDecoder
from slu_stream.decoders.concepts.families import group_concepts_by_family
from slu_stream.decoders.interface import compute_context_bias
from slu_stream.graph.turn import Turn
from slu_stream.jit.arrays import LANE_COUNT
from slu_stream.jit.boxes import unbox_content
from tests.decoders import paper
from tests.decoders.beams import UNPRUNED_BEAM, replace_beam
from tests.graph.graphs import BUILDER, get_final_node
from tests.support.strategies import WORDS, sentence_nbest_lists

# With no concepts marked, each intent is a separate family, so a path has a single intent.
UNMARKED = """
intents:
  timetable:
    examples:
      - trains to [madrid](destination)
      - trains from [toledo](origin) to [madrid](destination) at [six](hour)
  price:
    examples: [how much is it, "how much to [toledo](destination)"]
  affirm:
    examples: [yes, yes yes]
"""


NAMES = [*WORDS, *["red", "green", "blue", "pink", "grey", "black", "white", "brown"]]
# More than LANES families, one of which has more than LANES concepts.
MULTI_BLOCK = UNMARKED + "".join(
    [
        *(
            f"  other{n}:\n    examples: ['{word} to [madrid](place{n % 3})']\n"
            for n, word in enumerate(NAMES)
        ),
        "  wide:\n    examples:\n",
        *(f"      - from [{word}](slot{n}) [{NAMES[n - 1]}](slot{n // 2})\n" for n, word in enumerate(NAMES)),
    ]
)


@pytest.fixture(scope="module", params=["marked", "unmarked", "multi_block"])
def model(request, concept_model, train_domain):
    if request.param == "marked":
        return concept_model
    return train_domain(UNMARKED if request.param == "unmarked" else MULTI_BLOCK, "concepts")


@pytest.fixture(scope="module")
def oracle(model):
    return paper.SemanticModel(model.data.decoder)


@pytest.fixture(scope="module")
def decoders(model):
    return {
        beam: ConceptDecoder(replace_beam(model, beam).data.decoder, model.data.schema.labels, BUILDER)
        for beam in (UNPRUNED_BEAM, 1e-6)
    }


def search_segments(decoder, *segments):
    """Return the graph, the best score, and the best path as (concept, arcs) pairs."""
    turn = Turn(BUILDER)
    for nbest in segments:
        turn.commit_segment()
        turn.set_hypotheses(nbest)
    graph, best, concept_spans = unbox_content(turn.graphs).full, decoder.search_turn(turn), []
    for arc, concept, begins in zip(best.arcs.tolist(), best.concepts.tolist(), best.begins):
        if begins:
            concept_spans.append((concept, []))
        assert concept == concept_spans[-1][0]
        concept_spans[-1][1].append(arc)
    arcs = graph.arcs[best.arcs]
    assert [0, *arcs["target"]] == [*arcs["source"], get_final_node(graph)]
    return graph, best.score, concept_spans


@settings(max_examples=60)
@given(sentence_nbest_lists)
def test_unpruned_search_matches_the_two_stage_oracle(oracle, decoders, nbest):
    graph, score, concept_spans = search_segments(decoders[UNPRUNED_BEAM], nbest)
    assert score == pytest.approx(paper.compute_best_score(oracle, graph), abs=1e-3)
    assert score == pytest.approx(paper.score_path(oracle, graph, concept_spans), abs=1e-3)


@settings(max_examples=10)
@given(sentence_nbest_lists, sentence_nbest_lists)
def test_search_spans_committed_segments(oracle, decoders, earlier, later):
    graph, score, _ = search_segments(decoders[UNPRUNED_BEAM], earlier, later)
    assert score == pytest.approx(paper.compute_best_score(oracle, graph), abs=1e-3)


@settings(max_examples=60)
@given(sentence_nbest_lists)
def test_narrowest_beam_returns_a_complete_path_with_its_exact_score(oracle, decoders, nbest):
    graph, score, concept_spans = search_segments(decoders[1e-6], nbest)
    assert score == pytest.approx(paper.score_path(oracle, graph, concept_spans), abs=1e-3)


@pytest.fixture(scope="module")
def multi_block(train_domain):
    """An unpruned decoder, and for each family its intents and an oracle restricted to its concepts."""
    data = replace_beam(train_domain(MULTI_BLOCK, "concepts"), UNPRUNED_BEAM).data
    full_oracle, families = paper.SemanticModel(data.decoder), []
    for concepts in group_concepts_by_family(data.decoder):
        oracle = copy.copy(full_oracle)
        oracle.concepts = concepts.tolist()
        families.append(([act.intent for act in data.schema.labels[concepts[0]].opened_acts], oracle))
    assert min(len(families), max(len(oracle.concepts) for _, oracle in families)) > LANE_COUNT
    return ConceptDecoder(data.decoder, data.schema.labels, BUILDER), families


@settings(max_examples=40)
@given(sentence_nbest_lists, st.lists(st.sampled_from(["timetable", "price", "wide", "other19"]), max_size=2))
def test_bounds_prune_neither_the_best_nor_the_second_family(multi_block, nbest, expected):
    (decoder, families), turn, context = multi_block, Turn(BUILDER), DialogueContext()
    turn.set_hypotheses(nbest)
    context.expect = expected
    graph, best = unbox_content(turn.graphs).full, decoder.search_turn(turn, context)
    *_, second, first = sorted(
        paper.compute_best_score(oracle, graph)
        + _CONTEXT_BIAS_SCALE * compute_context_bias(intents, context.expect, context.allow)
        for intents, oracle in families
    )
    assert (best.score, best.intents_margin) == pytest.approx((first, first - second), abs=1e-3)


def test_fewer_than_half_of_the_families_are_searched(multi_block):
    turn = Turn(BUILDER)
    turn.set_hypotheses("trains from toledo to madrid at six")
    searched = multi_block[0].search_turn(turn).is_searched
    assert 2 <= np.count_nonzero(searched) < len(searched) / 2


def test_unknown_word_gets_its_concept_from_context(concept_model):
    (frame,) = concept_model.parse("train times from Xanadu to madrid").frames
    assert [(slot.name, slot.text, slot.value) for slot in frame.slots] == [
        ("origin", "Xanadu", None),
        ("destination", "madrid", "Madrid"),
    ]


def test_language_models_select_a_path_that_combines_hypotheses(concept_model):
    result = concept_model.parse(["how match is a ticket to madrid", "how much is a ticket to mad rid"])
    assert result.text == "how much is a ticket to madrid"


def test_graph_weights_decide_between_equally_likely_words(concept_model):
    for likelier, other in [("cuenca", "segovia"), ("segovia", "cuenca")]:
        nbest = [{"text": f"trains to {other}", "score": -9}, {"text": f"trains to {likelier}", "score": -1}]
        assert concept_model.parse(nbest).text == f"trains to {likelier}"


def test_close_runner_up_lowers_slot_confidence(concept_model):
    unambiguous = concept_model.parse("trains to cuenca").frames[0].slots[0]
    ambiguous = concept_model.parse(["trains to cuenca", "trains to segovia"]).frames[0].slots[0]
    assert unambiguous.value == ambiguous.value == "Cuenca"
    assert 0.5 <= ambiguous.confidence < unambiguous.confidence <= 1
