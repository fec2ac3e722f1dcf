"""Chinese: number words and cues."""

from slu_stream.languages.language import Cues, Language, parse_phrase_list
from slu_stream.languages.value_grammars.zh import VALUE_GRAMMAR
from slu_stream.languages.word_lists.zh import WORD_CLASSES

LANGUAGE = Language(
    "zh",
    spaced=False,
    numeral_words=frozenset("零一二三四五六七八九十百千两幺"),
    cues=Cues(
        negation=parse_phrase_list("""
            不要, 别, 不用, 不必, 不许, 不想, 不需要, 先不, 请勿, 甭, 不, 不是
        """),
        correction=parse_phrase_list("""
            不对, 不是, 不, 错了, 说错了, 我是说, 改成, 还是, 应该是, 不是…是
        """),
        conjunction=parse_phrase_list("""
            和, 跟, 还有, 然后, 并且, 并, 再, 以及, 接着, 同时, 顺便, 但是
        """),
        exceptions=parse_phrase_list("""
            别忘, 不要忘, 是不是, 要不要, 能不能, 可不可以, 好不好, 行不行, 会不会, 需不需要, 不好意思,
            对不起, 不错, 不知道, 差不多, 特别, 分别, 区别, 别的, 别人,
            类别, 级别, 识别, 再见, 暖和, 柔和
        """),
        fillers=parse_phrase_list("""
            嗯, 呃, 啊, 哦, 额, 那个, 唉
        """),
        politeness=parse_phrase_list("""
            请, 帮我, 请帮我, 麻烦, 麻烦你, 你好, 谢谢, 一下, 吧, 好吗, 我想, 我要, 给我
        """),
        grammar=parse_phrase_list("""
            的, 了, 吗, 呢, 我, 你, 他, 她, 它, 们, 是, 在, 有, 这, 那, 个, 把, 给, 就, 都, 也, 很, 什,
            么, 怎, 谁, 哪
        """),
    ),
    word_classes=WORD_CLASSES,
    value_grammar=VALUE_GRAMMAR,
    builtin_examples={
        "affirm": parse_phrase_list("""
            是, 是的, 对, 对的, 好, 好的, 可以, 没错, 行, 没问题, 确认
        """),
        "deny": parse_phrase_list("""
            不, 不是, 不对, 不要, 不用了, 不行, 错了, 不是的
        """),
        "repeat": parse_phrase_list("""
            再说一遍, 请再说一次, 请重复一遍, 你说什么, 我没听清, 没听懂
        """),
        "wait": parse_phrase_list("""
            等一下, 等等, 稍等, 请稍等, 等一会儿, 我看一下
        """),
        "thanks": parse_phrase_list("""
            谢谢, 谢谢你, 多谢, 非常感谢, 太感谢了, 辛苦了
        """),
        "goodbye": parse_phrase_list("""
            再见, 拜拜, 回头见, 下次再聊, 就这样, 没别的事了
        """),
    },
)  # fmt: skip
