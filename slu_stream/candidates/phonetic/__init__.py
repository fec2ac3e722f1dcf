"""Phonetic search: respells a hypothesis into the domain's carrier words and closed lexicons' entries.

The stages, for each distinct hypothesis:

1. `words` gives each token a spelling and phones, by the rules of `letter_to_sound`.
2. `index` finds the targets that a run of words spells, or is close to in the `trie` of phones.
3. `guards` rejects the matches that would change the meaning, and `plurals` adds the safe singulars.
4. `segmentation` gives each run one role: kept, replaced or unmatched.
5. `search` drops the ambiguous replacements.

`lenient` is a separate search with wider limits, for a turn whose intent is known.
"""

from slu_stream.candidates.phonetic.search import PhoneticSearch, Replacement, RespelledHypothesis

__all__ = ["PhoneticSearch", "Replacement", "RespelledHypothesis"]
