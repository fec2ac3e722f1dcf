"""Application of a language's letter-to-sound rules, whose syntax `Pronunciation.rules` describes."""

import functools
import re
from typing import NamedTuple

from slu_stream.values.tokens import normalise_text

VOWEL_LETTERS = "aeiouyàâáéèêëíîïóôœúùûü"
_RULE = re.compile(r"(?P<left>.*)<(?P<letters>.+)>(?P<right>.*)=(?P<phones>.*)")
_LETTER_CLASSES = str.maketrans({"V": f"[{VOWEL_LETTERS}]", "C": f"[^#{VOWEL_LETTERS}]"})


class _Rule(NamedTuple):
    letters: re.Pattern[str]
    """Includes the right context, as a lookahead."""
    left_context: re.Pattern[str] | None
    phones: str


def transcribe_word(word: str, rules: str) -> str:
    """Return the phones of the lower-case `word`. A repeated phone is written once."""
    rules_by_letter = _compile_rules(rules)
    padded, offset, phones = f"#{word}#", 1, ""
    while offset <= len(word):
        for letters, left_context, rule_phones in rules_by_letter.get(padded[offset], ()):
            match = letters.match(padded, offset)
            if match and (left_context is None or left_context.search(padded, 0, offset)):
                next_phones, offset = rule_phones, match.end()
                break
        else:
            next_phones, offset = normalise_text(padded[offset]), offset + 1
        phones += next_phones.removeprefix(phones[-1:])
    return phones


@functools.cache
def _compile_rules(rules: str) -> dict[str, list[_Rule]]:
    """Return the rules that can start at each letter, in order."""
    rules_by_letter: dict[str, list[_Rule]] = {}
    for text in rules.split():
        if not (match := _RULE.fullmatch(text)):
            raise ValueError(f"invalid letter-to-sound rule {text!r}: expected left<letters>right=phones")
        left, right = (match[side].translate(_LETTER_CLASSES) for side in ("left", "right"))
        letters = match["letters"]
        rule = _Rule(
            re.compile(f"{letters}(?={right})"), re.compile(f"(?:{left})$") if left else None, match["phones"]
        )
        for letter in letters[1 : letters.index("]")] if letters[0] == "[" else letters[0]:
            rules_by_letter.setdefault(letter, []).append(rule)
    return rules_by_letter
