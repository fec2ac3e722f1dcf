"""Simulated recognition errors: substitutions from confusion sets, deletions and truncated words."""

from collections.abc import Mapping, Sequence
from random import Random

_WORD_CONFUSION_SETS = """
to/two/too for/four/far a/the/uh an/and/in/on is/as/his it/at/eat of/off/have are/our/or I/eye/hi no/know/now
one/won/when eight/ate/hate there/their/they what/but/watt here/hear right/write/light by/buy/bye me/be/we
my/may/why time/dime/tine set/said/sit new/knew/you weather/whether/wetter from/form/for how/now/who
thirteen/thirty fourteen/forty fifteen/fifty sixteen/sixty seventeen/seventy eighteen/eighty nineteen/ninety
hay/ay/ahí hola/ola tu/tú si/sí que/qué el/él/al de/del/te dos/los/doce tres/trece/tren sesenta/setenta
à/a/as et/est/es ou/où/août ces/ses/c'est deux/de/des vingt/vin/vient cent/sans/sang mais/mes/mai
的/得/地 是/十/四/市/时 在/再/载 到/道/倒/导 去/区/取/曲 一/衣/医/以 要/药/摇 我/窝/握 他/她/它 店/电/点/典
路/录/陆/鹿 近/进/金/斤 京/经/精/惊 北/被/杯/背 航/行/杭 附/付/富/复 家/加/佳 站/战/占 园/元/员/原 院/愿/远
中/钟/终/宗 南/男/难/蓝 西/希/吸/息 东/冬/动 海/还/害 上/尚/商 饭/范/反 有/又/油/由 找/照/早 哪/那/拿
天/添/田 气/器/七/起 明/名/鸣 打/大/达 开/凯/该 关/官/观 车/撤/彻 场/厂/常/长 机/几/鸡/基 不/部/步 么/吗/嘛
"""
_GRAPHEME_CONFUSION_SETS = "b/p d/t g/k m/n s/z f/v l/r c/s a/e e/i o/u ee/i th/f sh/ch ai/ay"


def _parse_confusion_sets(groups: str) -> dict[str, list[str]]:
    """Map each item to the others in its sets. Whitespace separates sets, and slashes separate items."""
    confusions: dict[str, list[str]] = {}
    for group in (text.split("/") for text in groups.lower().split()):
        for item in group:
            confusions.setdefault(item, []).extend(other for other in group if other != item)
    return confusions


_WORD_CONFUSIONS = _parse_confusion_sets(_WORD_CONFUSION_SETS)
_GRAPHEME_CONFUSIONS = _parse_confusion_sets(_GRAPHEME_CONFUSION_SETS)


def sample_misrecognition(word: str, rng: Random, custom_confusions: Mapping[str, Sequence[str]]) -> str:
    """Return a confusable word, or else `word` with one grapheme substituted, or else "" (a deletion)."""
    lowercase_word = word.lower()
    if (
        confusable_words := custom_confusions.get(word)
        or custom_confusions.get(lowercase_word)
        or _WORD_CONFUSIONS.get(lowercase_word)
    ):
        return rng.choice(confusable_words)
    misspellings = [
        lowercase_word.replace(grapheme, replacement, 1)
        for grapheme in _GRAPHEME_CONFUSIONS
        if grapheme in lowercase_word
        for replacement in _GRAPHEME_CONFUSIONS[grapheme]
    ]
    return rng.choice(misspellings) if misspellings else ""


def truncate_word(word: str) -> str:
    """Return the first half of a long word, as a recogniser reports it while it is being spoken."""
    return word[: (len(word) + 1) // 2] if len(word) > 4 else word
