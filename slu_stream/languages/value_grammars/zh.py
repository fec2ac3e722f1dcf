"""The grammar of typed values in Chinese."""

from slu_stream.languages.language import parse_phrase_list, parse_word_set
from slu_stream.languages.value_grammar import (
    DIGIT_BY_DIGIT,
    NUMERIC_DATES,
    NumberWords,
    RangeWords,
    SpellingWords,
    ValueGrammar,
    ValuePatterns,
    enumerate_names,
    invert_phrases,
)

_NUMBER_WORDS = NumberWords(
    cardinal_rule_sets=["spellout-cardinal", "spellout-cardinal-alternate2"],
    rule_set_by_field={"year": DIGIT_BY_DIGIT}
    | dict.fromkeys(["hour", "weeks", "days", "hours", "minutes", "seconds"], "spellout-cardinal-alternate2"),
    extra_cardinals="〇幺两",
    decimal_point_words=["点"],
    zero_words=["零", "〇"],
)

_APPROXIMATORS = "[大约 | 大概 | 约 | 差不多]"
_MEASURE_WORDS = "[个 | 位 | 次 | 名 | 条 | 首 | 张 | 份 | 项 | 件 | 只 | 号]"

_AMOUNT_RULES = {
    "minus": "(负 | 零下 | - +) {negative=1}",
    "amount": "{number} | <fraction> | <large>",
    "fraction": """俩 {number=2} | 仨 {number=3} | [一] 半 {number=0.5} | {few} 个半 {number=0.5}
        | [{few} 又] (二分之一 {number=0.5} | 四分之一 {number=0.25} | 四分之三 {number=0.75}
        | 三分之一 {number=0.333333} | 三分之二 {number=0.666667})""",
    "large": """{multiple}+(万 {scale=1e4} | 亿 {scale=1e8} | ~ 千 {scale=1e3} | ~ 百万 {scale=1e6})
        | ~ ({few} | 半 {number=0.5}) 打 {scale=12} [半 {number=0.5}]""",
    "currency": """(元 | 块 | 块钱 | ~ 圆 | ~ 元钱) {yuan=1} | (元 | 块) {yuan=1}
        | 美元 {USD=1} | 欧元 {EUR=1}
        | ~ [元 | 块] (人民币 {CNY=1} | 美金 {USD=1} | 港币 {HKD=1} | [新] 台币 {TWD=1}) | ~ 欧 {EUR=1}
        | ~ 港元 {HKD=1} | ~ 英镑 {GBP=1} | ~ (日元 | 日圆) {JPY=1} | ~ 韩元 {KRW=1} | ~ 澳元 {AUD=1}
        | ~ 加元 {CAD=1}""",
    "sign": "¥ {yen_sign=1} | ~ $ {dollar_sign=1} | ~ € {EUR=1} | ~ £ {GBP=1} | ~ 人民币 {CNY=1}",
    "dimes": "{dimes} (毛 | 角) [{cent_digit} [分]] [~ 钱]",
    "with_cents": """{integer} (块 | 元) {yuan=1}
        ({dimes} | <dimes> | ~ 零 {cent_digit} [分] | ~ {dimes} {cent_digit} | ~ 半 {cents=50})""",
}

_NUMBER = ValuePatterns(
    prefix=f"[到 | 为 | 成] {_APPROXIMATORS}",
    alternatives=[
        *["{number}"] * 10,
        "<minus> {number}",
        "<large> | ~ <fraction> | ~ 百分之 {number}",
        "~ [<minus>] {few} <unit> 半 {number=0.5} | ~ <with_cents>",
    ],
    suffix=f"({_MEASURE_WORDS} | <unit>) [左右]",
    rules=_AMOUNT_RULES | {"unit": "度 | 摄氏度 | ° [c] | % | 斤 | 公斤 | 岁"},
)

_MONEY = ValuePatterns(
    prefix=_APPROXIMATORS,
    alternatives=[
        *["{number} <currency>"] * 4,
        "{number} | <sign>+{number}",
        "<with_cents>",
        "<large> [<currency>] | <dimes> {yuan=1}",
        "~ [<minus>] (<sign> <amount> [元] | <amount> [<currency>]) | ~ {cents} 分 [钱] {yuan=1}",
    ],
    suffix="[整] [左右]",
    rules=_AMOUNT_RULES,
)

_ORDINAL = ValuePatterns(alternatives=["第 {rank} [个]"], suffix=_MEASURE_WORDS)

_TIME = ValuePatterns(
    prefix=f"[在 | 于 | 到] {_APPROXIMATORS}",
    alternatives=[
        "[<part>] {hour} <点> [钟 | 整]",
        "<part> {hour} <点>",
        "[<part>] {hour} <点> ({mm} [分] | {minute} 分 | ~ 过 {minute} [分] | ~ {minute})",
        "[<part>] {hour} <点> (半 {minute=30} [~ 钟] | <quarters>)",
        "[<part>] {hour}+:+({mm} | 00) | {hour24} <点> [{mm} 分] | {hh}+:+({mm} | 00)",
        "[<part>] (差 <short> {hour} <点> | {hour} <点> 差 <short>) {to=1} | <named>",
        "~ [<part>] ({clock} | {hour}) | ~ [<part>] {hh} <点> [{mm} [分] | 半 {minute=30}]",
    ],
    suffix="[左右] [的时候 | 的]",
    rules={
        "点": "点 | ~ 时",
        "quarters": "(一 | ~ 1) 刻 {minute=15} | (三 | ~ 3) 刻 {minute=45}",
        "short": "{few_minutes} 分 | 一刻 {minute=15}",
        "named": "(中午 | 正午) {hour=12} {is_24_hour=1} | 午夜 {hour=24}",
        "part": """(上午 | 早上 | 早晨 | ~ 早 | ~ 清晨 | ~ 今早) {forenoon=1} | (下午 | ~ 午后) {afternoon=1}
            | (晚上 | 夜里 | ~ 晚 | ~ 今晚 | ~ 夜间 | ~ 半夜 | ~ 深夜 | ~ 午夜) {night=1}
            | (凌晨 {small_hours=1} | (中午 | ~ 正午) {midday=1} | 傍晚 {afternoon=1})""",
    },
)

_DATE = ValuePatterns(
    prefix="[在 | 于 | 到]",
    alternatives=[
        "<near>",
        "<near> | <day_with_part> | ~ <near> <week> <weekday>",
        "<week> <weekday>",
        "<offset_date> | <some_month> [的] (第 {nth_week_number} | 最后一 {nth_week=-1}) 个 <week> <weekday>",
        "~ (<some_month> | 月) (底 | 末 | [的] 最后一天) {month_end=1}",
        "<shift> <week> <weekday> | ~ <shift> <week> [的] <week> <weekday>",
        "<distance> ([以 | 之] (后 | 前 {ago=1})) | ~ 过 <distance>",
        "[<year>] {month} 月 <day> [~ <week> <weekday>]",
        "{month} 月 <day> | ~ [<year>] {month} 月 {day}",
        "[<month_shift>] <day> [~ <week> <weekday>] | ~ {range_day}",
        f"~ {{year}} . {{month}} . {{day}} | {NUMERIC_DATES}",
        "~ [<year>] {mm} 月 ({dd} | {day}) [号 | 日]",
    ],
    suffix="[那天] [的]",
    rules={
        "near": enumerate_names(
            "days", "大前天, 前天, 昨天 | ~ 昨日, 今天 | 今日, 明天 | 明日, 后天, 大后天", -3
        ),
        "week": "周 | 星期 | 礼拜",
        "weekday": enumerate_names(
            "weekday", "一 | ~ 1, 二 | ~ 2, 三 | ~ 3, 四 | ~ 4, 五 | ~ 5, 六 | ~ 6, 日 | 天", 0
        ),
        "shift": enumerate_names("week_shift", "上上 [个], 上 [个], 这 [个] | 本, 下 [个], 下下 [个]", -2),
        "day": "{day} (号 | 日)",
        "month_shift": f"({enumerate_names('month_shift', '上 [个], 这个 | 本, 下 [个]', -1)}) 月 [~ 的]",
        "decade": " | ".join(
            f"{digit} {{short_year={10 * n}}}" for n, digit in enumerate("一二三四五六七八九", 1)
        ),
        "year": f"({{year}} | {{short_year}} | ~ <decade> {{year_digit}}) 年 | "
        f"({enumerate_names('year_shift', '前年, 去年, 今年, 明年, 后年', -2)}) [~ 的]",
        "day_with_part": """(今 {days=0} | 明 {days=1} | 昨 {days=-1}) (晚 | 早 | ~ 夜 | ~ 晨)
            | ~ (<near> | [<shift>] <week> <weekday>) (早上 | 上午 | 中午 | 下午 | 晚上)""",
        "some_month": "[~ <year>] {month} 月 [~ 份] | <month_shift>",
        "offset_date": """(<near> | [<shift>] <week> <weekday> | [~ <year>] {month} 月 <day>)
            ([的] [之] <direction> <offset> | ~ [的] <offset> [以 | 之] <direction>)""",
        "direction": "后 | 前 {offset_back=1}",
        "offset": "{offset_days} 天 | {offset_weeks} (周 | [个] (星期 | 礼拜))",
        "distance": "{days} 天 | {weeks} (周 | [个] (星期 | 礼拜)) | ~ {months} 个月 | ~ {years} 年",
    },
)

_PERIOD = ValuePatterns(
    prefix="[在 | 于] [整个]",
    alternatives=[
        "<shift> <week>",
        "<shift> <week> | <month_shift> | <year>",
        "[<shift>] 周末 {weekend=1}",
        "[~ <year>] {month} 月 [份]",
        "(未来 | 接下来 [的] | (最近 | 过去 [的]) {ago=1}) <distance>",
    ],
    suffix="[期间] [的]",
    rules=_DATE.rules,
)

_DURATION = ValuePatterns(
    prefix=f"[在 | 过 | 再 | 再过 | 持续 | 今后 | 未来 | 接下来 [的]] {_APPROXIMATORS}",
    alternatives=[
        "<minutes> | <minutes> | <hours> | <hours> | <seconds> | (<days> | <weeks>)",
        "{hours} [个] 小时 {int_minutes} 分 [钟] | {int_minutes} 分 {seconds} 秒 | <quarters>",
        "~ [<weeks> [零]] [<days> [零]] [<hours> [零]] [<minutes> [零]] <seconds>",
        "~ [<weeks> [零]] [<days> [零]] [<hours> [零]] <minutes>",
        "~ [<weeks> [零]] [<days> [零]] <hours> | ~ <weeks> [零] <days> | ~ {minutes} 分 {extra_seconds}",
    ],
    suffix="[左右] [[以 | 之] (后 | 内)] [的]",
    rules={
        "weeks": "{weeks} (周 | [个] (星期 | 礼拜)) | ~ [{weeks} 个] 半 {weeks=0.5} [个] (星期 | 礼拜)",
        "days": "{days} 天 [半 {days=0.5}] | 半天 {days=0.5} | 一天 {days=1}",
        "hours": """({hours} [个] | 一 [个] {hours=1} | ((一 {hours=1} | {hours}) 个半 | 半 [个]) {hours=0.5})
            (小时 | 小时 | 钟头) | ~ {hours} [个] 小时半 {hours=0.5}
            | ~ (俩 {hours=2} | 仨 {hours=3}) (小时 | 钟头)""",
        "minutes": """{minutes} 分钟 | ~ {int_minutes} 分 | {minutes} 分钟
            | (一分钟 {minutes=1} | ({minutes} 分半 [~ 钟] | 半分钟) {minutes=0.5})""",
        "seconds": "{seconds} 秒 [钟] | ~ 半秒 [钟] {seconds=0.5}",
        "quarters": "((一 | ~ 1) {minutes=15} | (三 | ~ 3) {minutes=45}) 刻钟",
    },
)

_TIME_FROM_NOW = ValuePatterns(
    alternatives=["<time> [以 | 之] (后 | 前 {ago=1}) | ~ [再] 过 <time> | ~ (现在 | 马上) {minutes=0}"],
    rules=_DURATION.rules | {"time": "<minutes> | <hours> | <quarters> | ~ <hours> [零] <minutes>"},
)

_RANGE_SAMPLES = ["{}到{}", "{}到{}", "从{}到{}", "{}至{}", "{}到{}之间"]

VALUE_GRAMMAR = ValueGrammar(
    _NUMBER_WORDS,
    patterns_by_type={
        "number": _NUMBER,
        "money": _MONEY,
        "ordinal": _ORDINAL,
        "time": _TIME,
        "date": _DATE,
        "duration": _DURATION,
        "datetime": _TIME_FROM_NOW,
        "interval": _PERIOD,
    },
    function_words=parse_word_set("的 个 以 之 过 这"),
    word_separator="",
    spelling=SpellingWords(
        counter="个",
        symbols=invert_phrases({".": "点, dot", "@": "艾特, at", "_": "下划线", "-": "杠, 横杠, 横线, 减号"}),
        carriers=parse_word_set("大写 小写 字母 数字 然后"),
    ),
    ranges=RangeWords(
        openers=parse_phrase_list("从"),
        connectors=parse_phrase_list("到, 至, 和"),
        samples={"time": _RANGE_SAMPLES, "date": _RANGE_SAMPLES},
        closers=parse_phrase_list("之间, 期间, 为止"),
    ),
    day_parts=invert_phrases(
        {
            "forenoon": "早上, 上午, 早晨, 今早, 明早",
            "midday": "中午",
            "afternoon": "下午, 傍晚",
            "night": "晚上, 今晚, 明晚, 昨晚, 夜里, 今夜",
            "small_hours": "凌晨",
            "": "早上好, 上午好, 中午好, 下午好, 晚上好",
        }
    ),
    likely_day_parts=invert_phrases(
        {"forenoon": "起床, 叫醒, 闹钟, 早餐, 早饭", "midday": "午餐, 午饭", "evening": "晚餐, 晚饭"}
    ),
    number_homophones=invert_phrases({"一": "妖, 腰", "两": "俩", "五": "无"}),
    date_order="md",
)
