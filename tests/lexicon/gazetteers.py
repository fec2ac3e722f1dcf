"""Gazetteer matching on a word graph: a wrapper of the kernel, and a brute-force reference."""

import numpy as np

from slu_stream.lexicon.matching import GAZETTEER_ENTRY, MATCH, build_gazetteer, match_gazetteer
from tests.graph.graphs import TOKENISER, get_token_keys, iter_paths
from tests.support.kernels import wrap_inline_kernel

_match_kernel = wrap_inline_kernel(match_gazetteer)


def build_phrase_table(phrases):
    """Build an indexed gazetteer from (text, group, value) tuples."""
    tokenised = TOKENISER.tokenise_phrases([text for text, _, _ in phrases])
    groups, values = (np.array([phrase[column] for phrase in phrases], np.int32) for column in (1, 2))
    return build_gazetteer(tokenised.words, tokenised.starts, groups, values).build_table(GAZETTEER_ENTRY)


def find_matches(graph, phrases, capacity=5_000):
    """Run the matching kernel on `graph` and return at most `capacity` match records."""
    matches, arc_match_offsets = np.empty(capacity, MATCH), np.empty(len(graph.arcs) + 1, np.int32)
    return matches[
        : _match_kernel(
            graph, graph.arcs["key"].copy(), build_phrase_table(phrases), matches, 0, arc_match_offsets
        )
    ]


def get_match_arcs(matches, index):
    """Return the arc indices of `matches[index]` in path order, by following its back-pointers."""
    return (
        ()
        if index < 0
        else (*get_match_arcs(matches, matches[index]["previous"]), int(matches[index]["last"]))
    )


def get_subpaths(path):
    """Return every non-empty contiguous subsequence of `path`."""
    return {tuple(path[start:stop]) for stop in range(len(path) + 1) for start in range(stop)}


def find_reference_matches(graph, phrases):
    """Return (arcs, group, value) for each phrase occurrence, by enumerating every path."""
    runs = {run for path in iter_paths(graph) for run in get_subpaths(path)}
    phrase_keys = [(get_token_keys(text), group, value) for text, group, value in phrases]
    keys_by_run = {run: graph.arcs["key"][list(run)].tolist() for run in runs}
    return {
        (run, group, value) for run in runs for keys, group, value in phrase_keys if keys_by_run[run] == keys
    }
