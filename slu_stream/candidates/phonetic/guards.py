"""The rules that reject a match whose words sound alike but mean something else."""

import re
from itertools import combinations, product

from slu_stream.candidates.phonetic.targets import Target
from slu_stream.candidates.phonetic.words import Word, WordReader
from slu_stream.values.tokens import normalise_word

_NUMBER = re.compile(r"-?\d+(?:[.,:/]\d+)*º?")
_MAX_ABSORBING_COST = 0.5
"""For a run that loses a carrier word. It admits one similar phone, but not "heat up" for "heater"."""
_MIN_STEM_LENGTH = 3


def is_replaceable(
    reader: WordReader, run: tuple[Word, ...], target: Target, cost: float, starts_turn: bool
) -> bool:
    """Return whether `run`, which is at a distance of `cost` from `target`, may be replaced by it."""
    lost_words = [word for word in run if word.key not in target.keys]
    if not _do_numbers_agree(reader, run, target, cost):
        return False
    if _has_redundant_word(run, target):
        return False
    if any(word.is_negation for word in lost_words):
        return False
    if cost > _MAX_ABSORBING_COST and any(word.is_carrier for word in lost_words):
        return False
    if target.value is not None:
        # "The fans" are more than the entry "fan".
        suffixes = reader.pronunciation.plural_suffixes
        plurals = {word.spelling + suffix for word in target.words for suffix in suffixes}
        return len(run) != len(target.words) or not any(word.spelling in plurals for word in lost_words)
    if len(run) > len(target.words):
        return True
    if all(word.is_free for word in run):
        return False
    # "Locked" reports what "lock" requests. As the first word, a homophone is a misspelt imperative.
    word, carrier = run[0], target.words[0]
    return (starts_turn and word.phones == carrier.phones) or not _is_inflection(
        word.text, carrier.text, reader.pronunciation.inflection_suffixes
    )


def is_leniently_replaceable(reader: WordReader, run: tuple[Word, ...], entry: Target, cost: float) -> bool:
    """Return whether `run` may be replaced by `entry` at any `cost`, at which it may lose a function word."""
    return not any(
        word.is_carrier and not word.is_protected and word.key not in entry.keys for word in run
    ) and is_replaceable(reader, run, entry, min(cost, _MAX_ABSORBING_COST), starts_turn=False)


def _do_numbers_agree(reader: WordReader, run: tuple[Word, ...], target: Target, cost: float) -> bool:
    """Return whether `target` has the numbers of `run`. A number word may be part of a homophone that has no
    number: "ten is" for "tennis".
    """
    if not any(word.is_numeral for word in run):
        return True
    numbers, target_numbers = (
        _NUMBER.findall(reader.normaliser.normalise_name(" ".join(word.text for word in words)))
        for words in (run, target.words)
    )
    if target_numbers or any(word.text[-1:].isdigit() for word in run):
        return numbers == target_numbers
    return cost == 0


def _has_redundant_word(run: tuple[Word, ...], target: Target) -> bool:
    """Return whether a part of `run` has the phones of `target`, so that a word would merely be deleted."""
    phones = "".join(word.phones for word in target.words)
    return any(
        stop - start < len(run) and "".join(word.phones for word in run[start:stop]) == phones
        for start, stop in combinations(range(len(run) + 1), 2)
    )


def _is_inflection(word: str, other_word: str, suffixes: tuple[str, ...]) -> bool:
    """Return whether two words are one stem with different endings, each empty or among `suffixes`."""
    splits, other_splits = (
        [
            (normalise_word(text.removesuffix(suffix)), suffix)
            for suffix in ("", *suffixes)
            if text.endswith(suffix)
        ]
        for text in (word, other_word)
    )
    return any(
        stem == other_stem and suffix != other_suffix and len(stem) >= _MIN_STEM_LENGTH
        for (stem, suffix), (other_stem, other_suffix) in product(splits, other_splits)
    )
