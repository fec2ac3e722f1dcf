"""Chinese order words."""

from slu_stream.languages.language import parse_phrase_list
from slu_stream.languages.order_words.record import OrderWords

ORDER_WORDS = OrderWords(
    phrases={
        "neutral": parse_phrase_list("""
            个, 份, 杯, 碗, 瓶, 罐, 盘, 盒, 块, 张, 只, 根, 串, 笼, 听, 包, 袋, 片, 条, 套, 的, 都, 其中,
            口味, 上面, 里面, 就这些, 就这样, 就行, 就好, 今天, 一共
        """),
        "same_day": ["今晚"],
        "opener": parse_phrase_list("""
            来, 给我来, 我来, 点, 我点, 我想点, 我要点, 要, 想要, 买, 我想喝, 我想吃
        """),
        "conjunction": parse_phrase_list("和, 跟, 与"),
        "disjunction": parse_phrase_list("或, 或者"),
        "addition": parse_phrase_list("还有, 还要, 再, 再来, 再要, 再加, 另外, 外加, 以及, 然后"),
        "link": parse_phrase_list("加, 放, 配, 带, 加上, 但, 但是"),
        "negation": parse_phrase_list("""
            不, 不是, 不要, 不加, 不放, 别加, 别放, 不要加, 不要放, 不用加, 不带, 去, 去掉, 免, 无
        """),
        "increase": parse_phrase_list("多, 多加, 多放, 多点, 多加点, 多放点, 多一点, 双份, 双倍, 加倍"),
        "decrease": parse_phrase_list("少, 少加, 少放, 少点, 少加点, 少放点, 少一点, 一点, 一点点, 少量"),
        "correction": parse_phrase_list("换成, 改为"),
        "remainder": parse_phrase_list("另一, 另外一杯, 剩下的, 其余"),
        "unsupported": parse_phrase_list("一半, 各, 不要了"),
    },
    quantities={"俩": 2, "仨": 3, "一打": 12, "半打": 6},
    destination_words=parse_phrase_list("到, 从, 给"),
)  # fmt: skip
