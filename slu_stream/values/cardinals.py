"""Parsing of spelled-out cardinal numbers, with text2num or cn2an."""

import functools
from collections.abc import Callable

CardinalParser = Callable[[tuple[str, ...]], int | None]

_CHINESE_DIGITS = {char: str(digit) for digit, char in enumerate("零一二三四五六七八九")} | {
    "〇": "0",
    "幺": "1",
}


def build_cardinal_parser(language_code: str) -> CardinalParser:
    """Return a cached function that parses an entire token tuple as one integer, or returns None."""
    # Both libraries reject input by raising, which is slow, and a stream's partials repeat the same tokens.
    return functools.lru_cache(4096)(
        _build_chinese_parser() if language_code == "zh" else _build_text2num_parser(language_code)
    )


def _build_text2num_parser(language_code: str) -> CardinalParser:
    from text_to_num import text2num  # type: ignore[import-untyped]

    def parse_cardinal(tokens: tuple[str, ...]) -> int | None:
        try:
            return int(text2num(" ".join(tokens), language_code))
        except ValueError:
            return None

    return parse_cardinal


def _build_chinese_parser() -> CardinalParser:
    from cn2an import an2cn, cn2an  # type: ignore[import-untyped]

    def parse_cardinal(chars: tuple[str, ...]) -> int | None:
        if all(char in _CHINESE_DIGITS for char in chars):
            digits = "".join(_CHINESE_DIGITS[char] for char in chars)
            is_approximation = (
                len(chars) == 2 and "0" not in digits and "幺" not in chars
            )  # 三四 is "three or four"
            return None if is_approximation else int(digits)
        text = "".join(chars).replace("〇", "零").replace("两", "二")
        try:
            number = int(cn2an(text, "normal"))
        except ValueError, KeyError:
            return None
        # cn2an accepts some malformed numerals, so the result must spell back to the same numeral.
        return (
            number
            if number < 10**15
            and _normalise_chinese_numeral(an2cn(number)) == _normalise_chinese_numeral(text)
            else None
        )

    parse_cardinal(tuple("二十"))  # warm-up: cn2an compiles regular expressions on its first call
    return parse_cardinal


def _normalise_chinese_numeral(text: str) -> str:
    """Drop the characters that speech may omit, so that 两百五 matches 二百五十 and 十 matches 一十."""
    text = text.replace("零", "").replace("一十", "十")
    return text[:-1] if len(text) > 1 and text[-1] in "十百千万" and text[-2] in _CHINESE_DIGITS else text
