"""Chinese word classes."""

from slu_stream.languages.language import parse_phrase_groups, parse_phrase_list
from slu_stream.languages.word_classes import WordClasses

WORD_CLASSES = WordClasses(
    courtesies=parse_phrase_list("""
        您好, 早上好, 下午好, 晚上好, 晚安, 喂, 嗨, 嘿, 哎, 哎呀, 哈, 哇, 呀, 啦, 哈哈, 嘛, 呗, 噢, 这个,
        就是, 那么, 对了, 还有, 另外, 顺便, 然后, 接着, 同时, 再, 先, 也, 不好意思, 对不起, 打扰一下, 劳驾,
        拜托, 请问, 问一下, 麻烦您, 辛苦, 辛苦了, 谢谢你, 谢谢您, 谢了, 多谢, 感谢, 现在, 马上, 立刻, 立即,
        赶紧, 赶快, 快点, 尽快, ^快, ^好的, ^好, ^行, 行吗, 可以吗, 好不好, 行不行, 好么, 方便的话, 如果可以,
        如果可以的话, 可以的话, 如果方便, 如果方便的话, 下
    """),
    request_openers=parse_phrase_list("""
        请, 请你, 请您, 帮我, 帮忙, 帮我们, 替我, 给我, 为我, 麻烦, 麻烦你, 能, 你能, 您能, 能不能, 你能不能,
        能否, 可以, 你可以, 可不可以, 可否, 我想, 我想要, 我要, 我需要, 我得, 我们想, 我们要, 我们需要,
        我还要, 我还想, ^想, ^要, 记得, 别忘了, 不要忘了, 告诉我, 我想知道, 我想问, 我想问一下
    """),
    markers={
        "how_to": parse_phrase_list("怎么, 怎样, 如何, 咋, 教我, 解释, 会怎么样, 会怎样"),
        "question": parse_phrase_list("""
            什么, 为什么, 为啥, 啥, 谁, 哪, 多少, 多久, 几, 怎么样, 是不是, 是否, 有没有, 要不要, 该不该,
            会不会, 了吗, 着吗, 的吗, 过吗, 有吗, 了没, 了么, 着没
        """),
        "condition": parse_phrase_list("""
            如果, 要是, 假如, 万一, 假设, 除非, 只要, 一旦, 每当, 每次, 的话, 的时候, ^等, ^当, 直到, 之前,
            以前
        """),
        "exception": parse_phrase_list("除了, 除外, 以外, 之外, 除去"),
        "cancellation": parse_phrase_list("""
            取消, 撤销, 撤回, 删除, 删掉, 删了, 去掉, 移除, 清除, 清空, 停止, 退掉, 退订, 退了, 算了, 不再,
            没让, 没叫, 没说, 没要
        """),
        "quotation": parse_phrase_list("他说, 她说, 说过, 说要, 让我, 叫我"),
        "past": parse_phrase_list("""
            已经, 刚才, 刚刚, 刚, 昨天, 昨晚, 前天, 上周, 上次, 上个月, 去年, 曾经, 过了, 过, 忘了
        """),
        "report": parse_phrase_list("""
            ^我, ^他, ^她, ^它, 有人, 没, 没有, 总是, 老是, 一直, 经常, 常常, 有时, 自己, 坏, 失灵, 不了,
            不开, 不上, 不掉, 不动, 着, 正在, 还在, 好像, 被
        """),
        "deferral": parse_phrase_list("""
            以后, 之后, 稍后, 待会, 等会, 一会, 过会, 晚点, 回头, 明天, 明早, 明晚, 后天, 今晚, 早上, 上午,
            中午, 下午, 晚上, 下周, 下个月, 周末, 星期, 每天, 每周, 小时, 分钟, 秒, #点, #天
        """),
        "relative_change": parse_phrase_list("""
            一点, 一些, 点儿, 稍微, 更, 调高, 调低, 调大, 调小, 升高, 降低, 提高, 增加, 减少, 加大, 减小,
            延长, 缩短, 高点, 低点, 大点, 小点
        """),
    },
    target_phrases=["到#", "至#"],
    synonyms=parse_phrase_groups("""
        打开, 开启, 启动, 启用, 开开, 开
        关闭, 关掉, 关上, 关了, 停用, 关
        调到, 调成, 调至, 调为, 设为, 设成, 设到, 设置为, 设置成, 设置到, 设定为, 改为, 改到
        换到, 切到, 切换到, 转到, 换成, 切换成
        开始, 启动
        停止, 结束, 停下
        调高, 调大, 提高, 增加, 加大, 升高
        调低, 调小, 降低, 减少, 减小
        取消, 撤销, 删除, 删掉, 去掉, 退掉
        添加, 加上, 加入, 加
        预订, 预定, 预约, 订, 约, 安排
        购买, 买, 订购
        发送, 发, 寄, 送
        呼叫, 拨打, 联系
        查询, 查看, 查查, 看看, 查, 看, 显示
        搜索, 查找, 搜, 找
        播放, 放, 播, 听
    """),
    answer_padding=parse_phrase_list("""
        是, 就, 我叫, 叫, 我是, 我说, 说的是, 改成, 改为, 改到, 换成, 用, 选, 要, 应该, 大概, 可能, 左右,
        就行, 就好, 就可以, 好了, 比较好, 号码, 名字
    """),
    non_answers=parse_phrase_list("""
        不知道, 不清楚, 不确定, 不记得, 记不清, 忘了, 没想好, 等一下, 稍等
    """),
    affirmations=parse_phrase_list("""
        是的, 对的, 对, 好的, 好, 可以, 没错, 行
    """),
    denials=parse_phrase_list("""
        不是, 不对, 不行, 不
    """),
    reply_padding=parse_phrase_list("""
        啊, 的, 了, 呢
    """),
    additives=parse_phrase_list("""
        再, 还要, 还有, 另外, 也, 加, 和
    """),
    dangling_words=parse_phrase_list("""
        把, 从, 到, 给, 和, 跟, 是
    """),
    determiners=parse_phrase_list("这, 那, 个, 的"),
    function_words=parse_phrase_list("和, 跟, 并, 且, 将, 一, 里, 儿, 您"),
    remark_openers=parse_phrase_list("我, 他, 她, 太, 好, 真, 有, 天, 今, 外, 屋, 这, 家"),
    remark_verbs=parse_phrase_list("了, 很, 太, 好, 点"),
)  # fmt: skip
