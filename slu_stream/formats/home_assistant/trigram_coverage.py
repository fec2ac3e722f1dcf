"""Sampling from a grammar until its token trigrams saturate."""

from collections.abc import Iterator

from slu_stream.templates.grammar import GrammarNode, SlotReference
from slu_stream.templates.sampler import CoveragePolicy, sample_terminals

_MAX_SAMPLES_WITHOUT_GAIN = 250


def sample_until_saturated(
    grammar: GrammarNode[SlotReference],
    policy: CoveragePolicy[SlotReference],
    spaced: bool,
    max_sample_count: int,
) -> Iterator[list[str | SlotReference]]:
    """Yield each sample that contains a new trigram of tokens, until a run of samples adds none.

    Tokens are words, or characters unless `spaced`. A slot reference counts as one character.
    """
    seen_trigrams: set[tuple[str, str, str]] = set()
    symbols: dict[SlotReference, str] = {}
    last_gain_index = 0
    for sample_index in range(max_sample_count):
        terminals = sample_terminals(grammar, policy)
        # A private-use character represents each slot reference.
        text = "".join(
            terminal
            if isinstance(terminal, str)
            else symbols.setdefault(terminal, chr(0xE000 + len(symbols)))
            for terminal in terminals
        )
        tokens = ["", *(text.split() if spaced else "".join(text.split())), ""]
        if not seen_trigrams.issuperset(trigrams := set(zip(tokens, tokens[1:], tokens[2:]))):
            seen_trigrams |= trigrams
            last_gain_index = sample_index
            yield terminals
        elif sample_index > last_gain_index + min(_MAX_SAMPLES_WITHOUT_GAIN, 3 * len(seen_trigrams)):
            return
