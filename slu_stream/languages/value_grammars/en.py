"""The grammar of typed values in English."""

from slu_stream.languages.language import parse_phrase_list, parse_word_set
from slu_stream.languages.value_grammar import (
    NUMERIC_DATES,
    NumberWords,
    RangeWords,
    SpellingWords,
    ValueGrammar,
    ValuePatterns,
    enumerate_names,
    invert_phrases,
)


def _format_ordinal(number: int) -> str:
    last_digit = 0 if 11 <= number % 100 <= 13 else number % 10
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(last_digit, "th")


_NUMBER_WORDS = NumberWords(
    cardinal_rule_sets=["spellout-cardinal", "spellout-cardinal-verbose"],
    ordinal_rule_sets=["spellout-ordinal", "spellout-ordinal-verbose"],
    ordinal_suffixes=["st", "nd", "rd", "th"],
    format_ordinal=_format_ordinal,
    extra_ordinals={"hundredth": 100, "thousandth": 1000, "twelveth": 12},
    decimal_point_words=["point"],
    connector="and",
    article="a",
    zero_words=["oh", "zero", "o"],
)

_APPROXIMATORS = "[about | around | approximately | roughly | exactly | just]"

_AMOUNT_RULES = {
    "minus": "(minus | negative | - +) {negative=1} | ~ plus",
    "amount": "{number} | <fraction> | <large>",
    "fraction": "{few} and <part> | <part> | ~ (a couple [of] | couple of) {number=2}",
    "part": """(a | ~ one | ~ 1 | ~) half {number=0.5} | a half {number=0.5}
        | (a | one | ~ 1) quarter {number=0.25} | (three | ~ 3) (quarters | ~ quarter) {number=0.75}
        | ~ (a | one) third {number=0.333333} | ~ two thirds {number=0.666667}""",
    "large": """({multiple} | {few} and a half {number=0.5}) <scale> | a hundred {number=100}
        | (half a | ~ [a] half) {number=0.5} (million {scale=1e6} | dozen {scale=12})
        | (a {number=1} | {few}) dozen {scale=12} | ~ (a {number=1} | {few}) <scale> and a half {number=0.5}
        | ~ (a {number=1} | <part> [of] a | a couple [of] {number=2} | {few} and <part>) <scale>
        | ~ dozen {number=12} | ~ a couple [of] hundred {number=200}""",
    "scale": """(thousand | grand | ~ k) {scale=1e3} | million {scale=1e6} | billion {scale=1e9}
        | ~ dozen {scale=12}""",
    "currency": """(dollars | dollars | dollars | bucks | ~ dollar | ~ buck) {dollar=1}
        | (euros | ~ euro) {EUR=1}
        | (pounds | ~ quid | ~ pound | ~ pounds sterling | ~ british pounds | ~ gbp) {GBP=1}
        | ~ ((us | u.s. | american) dollars | usd) {USD=1} | ~ (canadian dollars | cad) {CAD=1}
        | ~ (australian dollars | aud) {AUD=1} | ~ eur {EUR=1} | ~ ([japanese] yen | jpy) {JPY=1}
        | ~ (yuan | renminbi | rmb | cny) {CNY=1} | ~ ([indian] (rupees | rupee) | inr) {INR=1}
        | ~ ([swiss] (francs | franc) | chf) {CHF=1} | ~ (pesos | peso) {peso=1}
        | ~ (mexican pesos | mxn) {MXN=1} | ~ <sign>""",
    "sign": "$ {dollar_sign=1} | € {EUR=1} | £ {GBP=1} | ~ ¥ {yen_sign=1} | ~ ₹ {INR=1} | ~ us $ {USD=1}",
    "cents": "cents | ~ cent | ~ pence | ~ p",
    "with_cents": """({number} | ~ a {number=1}) <currency> (and {cents} <cents> | {padded_cents}
        | ~ {cents} <cents> | ~ and {cents} | ~ and a half {cents=50})""",
}

_NUMBER = ValuePatterns(
    prefix=f"[at | to | by | for | of | number] {_APPROXIMATORS}",
    alternatives=[
        *["{number}"] * 12,
        "<minus> {number} | {few} [degrees] below zero {negative=1}",
        "<fraction>",
        "<large>",
        "~ <minus> (<fraction> | <large>) | ~ <amount> [<unit>] (below [zero] {negative=1} | above zero)",
        "~ [<minus>] {few} <unit> and <part> | ~ <with_cents> | ~ <sign> <amount>",
        "~ {hundreds} {last_two_digits} | ~ {hundreds} {tens} {units}",
    ],
    suffix="[<unit>]",
    rules=_AMOUNT_RULES | {"unit": "(degrees | degree | °) [celsius | fahrenheit | c | f] | percent | %"},
)

_MONEY = ValuePatterns(
    prefix=f"[for | of | to | at] {_APPROXIMATORS}",
    alternatives=[
        *["{number} <currency>"] * 4,
        "<sign>+{number} | $+{number} {dollar_sign=1} | $+{integer}+.+{padded_cents} {dollar_sign=1}",
        "{number}",
        "<with_cents>",
        "<with_cents> | <large> [<currency>] | {cents} (cents {cent=1} | ~ (pence | p) {GBP=1})",
        "~ [<minus>] (<sign> <amount> [dollars] | <amount> [<currency>]) | ~ a {number=1} <currency>",
        "~ (usd {USD=1} | eur {EUR=1} | gbp {GBP=1}) <amount> | ~ <part> [of] a <currency>",
        "~ <sign> {number} [and] {cents} <cents> | ~ {cents} (cent | ¢) {cent=1}",
        # "Three fifty" is 3.50 or 350, so it has a value only where `min` or `max` excludes one.
        "~ {hundreds} {last_two_digits} [<currency>]",
        "~ {under_hundred} {padded_cents} {without_separator=1}",
    ],
    suffix="[even | exactly]",
    rules=_AMOUNT_RULES,
)

_ORDINAL = ValuePatterns(
    prefix="[on | at | in | to | for] [the]", alternatives=["{nth}", "~ number {rank}"], suffix="[one]"
)

_TIME = ValuePatterns(
    prefix=f"[at | for | by | to] {_APPROXIMATORS}",
    alternatives=[
        "{hour} [o'clock] [<part>]",
        "{hour} <part>",
        "{hour} {mm} [<part>]",
        "{hour}+:+({mm} | 00) [<part>]",
        "{hour24} {mm} | ({hour24} | {hh})+:+({mm} | 00)",
        "<offset> {hour} [~ o'clock] [<part>]",
        "<named> | <named> | <offset> <named> | (twelve | 12) <named> | {hour} thirty {minute=30} [<part>]",
        "~ {hour} (. | :) {mm} [o'clock | hours] [<part>] | ~ {hour} {mm} (o'clock | hours) [<part>]",
        "~ {hour} and {mm} <part>",
        "{clock} [<part>] | ~ {clock} hours {is_24_hour=1} | ~ {hour} hundred [hours] {is_24_hour=1}",
        "~ {hh} ({mm} | hundred) [hours] [<part>] | ~ {hour} oclock [<part>]",
        "~ half {minute=30} {hour} [<part>] | ~ <part> [at] {hour} [o'clock | [:] {mm}]",
    ],
    suffix="[sharp | exactly | on the dot]",
    rules={
        "offset": """([a] quarter {minute=15} | <minutes>)
            (past | after | (to | to | before | till | ~ til | ~ of) {to=1})
            | half past {minute=30}""",
        "minutes": """{few_minutes} [minutes] | five {minute=5} | ten {minute=10} | twenty {minute=20}
            | ~ (a | one | 1) minute {minute=1}""",
        "named": "(noon | midday) {hour=12} {is_24_hour=1} | midnight {hour=24}",
        "part": """(am | a.m. | a. m.) {am=1} [~ in the morning]
            | (pm | p.m. | p. m.) {pm=1} [~ in the (afternoon | evening) | ~ at night | ~ tonight]
            | (in the | ~ this | ~) (morning {morning=1} | afternoon {afternoon=1} | evening {evening=1})
            | (at night | ~ tonight | ~ in the night) {night=1}""",
    },
)

_DATE = ValuePatterns(
    prefix="[on | for | by]",
    alternatives=[
        "<near>",
        "<near> | <day_with_part> | ~ <near> <weekday>",
        "<weekday>",
        "<shifted_weekday>",
        "<weekday_in_week>",
        "in <distance> | <distance> (from now | ago {ago=1} | ~ back {ago=1}) | ~ in <distance> ['s] time",
        "<month_first>",
        "<day_first>",
        "the {nth_day} [of <month_shift>] | <numeric> | ~ <weekday> [the] {nth_day} | ~ {nth_day}",
        "<offset_date> | [the] <nth> <weekday> (of | in) <some_month>",
        "~ after <distance> | ~ [<weekday>] [the] {nth_day} [of] <month_shift> | ~ {range_day}",
        "~ [the] (last day | end) {month_end=1} of <some_month> | ~ [the] first day {day=1} of <some_month>",
        "~ <month_shift> on the {nth_day} | ~ (last {last=1} | next | this) <month_first>",
    ],
    suffix="['s]",
    rules={
        "near": """today {days=0} | tomorrow {days=1} | yesterday {days=-1}
            | [the] day (after tomorrow {days=2} | before yesterday {days=-2})
            | ~ todays {days=0} | ~ tomorrows {days=1} | ~ yesterdays {days=-1}""",
        "day_with_part": """(tonight | this <day_part>) {days=0} | ~ last night {days=-1}
            | ~ (<near> | <weekday> | <shifted_weekday>) (<day_part> | night)""",
        "day_part": "morning | afternoon | evening",
        "weekday": enumerate_names(
            "weekday", "monday, tuesday, wednesday, thursday, friday, saturday, sunday", 0
        ),
        "shifted_weekday": """(this [coming] | [~ the] next {next=1} | last {last=1} | ~ [the] coming
            | ~ this past {last=1}) <weekday>""",
        "weekday_in_week": """<weekday> [of] <week> | <week> [on] <weekday>
            | ~ <weekday> (in {week_shift} weeks | after next {next=1} {offset_weeks=1})""",
        "month": enumerate_names(
            "month",
            """january | ~ jan, february | ~ feb, march | ~ mar, april | ~ apr, may, june | ~ jun,
            july | ~ jul, august | ~ aug, september | ~ sep | ~ sept, october | ~ oct, november | ~ nov,
            december | ~ dec""",
        ),
        "month_first": "[<weekday>] <month> ([the] {nth_day} | {day}) [<year>]",
        "day_first": """[<weekday>] ([the] {nth_day} [of] | {day} [~ of]) <month> [<year>]
            | ~ [the] ({nth_day} | {day}) of [the] {nth_month} <year> | ~ {dd} [of] <month> [<year>]""",
        "week": f"({enumerate_names('week_shift', 'last, this, next', -1)}) week"
        "| ~ [the] week after next {week_shift=2}",
        "month_shift": f"({enumerate_names('month_shift', 'last, this, next', -1)}) month",
        "some_month": "<month> [~ <year>] | <month_shift> | ~ the month",
        "nth": "{nth_week} | last {nth_week=-1}",
        "year": "[~ of | ~ in] ({year} | <halves> | <year_shift> year | {short_year})",
        "year_shift": enumerate_names("year_shift", "last, this, next", -1),
        "halves": "{century} {yy} | ~ {century} hundred [[and] {year_of_century}]",
        "distance": """{days} days | {weeks} weeks | a week {weeks=1} | ~ {days} day | ~ {weeks} week
            | ~ a day {days=1} | ~ a fortnight {weeks=2} | ~ ({months} | a {months=1}) (month | months)
            | ~ ({years} | a {years=1}) (year | years) | ~ a couple [of] (days {days=2} | weeks {weeks=2})""",
        "offset": """{offset_days} (days | ~ day) | {offset_weeks} (weeks | ~ week) | a week {offset_weeks=1}
            | ~ (a | the) day {offset_days=1} | ~ a fortnight {offset_weeks=2}
            | ~ ({offset_months} | a {offset_months=1}) (month | months)""",
        "offset_date": """<offset> (from | after | before {offset_back=1} | ~ ago {offset_back=1} | ~ on | ~)
            (<near> | <weekday> | <month> {nth_day} | ~ <shifted_weekday> | ~ <month_first> | ~ <day_first>
            | ~ the {nth_day})
            | ~ (<near> | <weekday>) (week {offset_weeks=1} | fortnight {offset_weeks=2})""",
        "numeric": f"{{early_first}}+/+{{late_second}}+/+{{year}} | {NUMERIC_DATES}"
        "| ~ {first} {second} <year> | ~ {padded_first} {padded_second} <year>",
    },
)

_PERIOD = ValuePatterns(
    prefix="[for | in | during | over | of | from] [all [of]]",
    alternatives=[
        "<week>",
        "<week> | <month_shift> | <year_shift> year",
        "(this | next {week_shift=1} | last {week_shift=-1} | ~ the | ~ this coming) weekend {weekend=1}",
        "[~ the month of] <month> [~ <year>] | ~ {year}",
        "[the] (next | ~ coming | (last | past) {ago=1}) ({days} days | {weeks} weeks | ~ {months} months)",
    ],
    rules=_DATE.rules,
)


def _build_unit_pattern(unit: str, article: str, extra_alternatives: str = "") -> str:
    """Return the pattern for a quantity of `unit`: "an hour", "two hours and a half", "half an hour"."""
    half = f"and a half {{{unit}s=0.5}}"
    singular = f"({article} | one | ~ a | ~ an) {{{unit}s=1}}"
    counted = f"{{{unit}s}} ({unit}s | ~ {unit} {extra_alternatives})"
    return f"""{counted} | {counted} | {counted} | {singular} {unit} [{half}]
        | ({{{unit}s}} {half} ({unit}s | ~ {unit}) | (half {article} | ~ [a] half) {unit} {{{unit}s=0.5}})
        | ~ {counted} {half}"""


_DURATION = ValuePatterns(
    prefix=f"[for | in | of | after | within | by | to] {_APPROXIMATORS} [another | [the] next]",
    alternatives=[
        "<minutes> | <minutes> | <hours> | <hours> | <seconds> | (<days> | <weeks>)",
        "{hours} hours [and] {minutes} minutes | {minutes} minutes [and] {seconds} seconds | <quarters>",
        "~ [<weeks> [and]] [<days> [and]] [<hours> [and]] [<minutes> [and]] <seconds>",
        "~ [<weeks> [and]] [<days> [and]] [<hours> [and]] <minutes>",
        "~ [<weeks> [and]] [<days> [and]] <hours> [{extra_minutes}] | ~ <weeks> [and] <days>",
        "~ <minutes> {extra_seconds} | ~ <hours> and a quarter {minutes=15}",
        "~ {hours} and (a quarter {minutes=15} | (three | 3) (quarter | quarters) {minutes=45}) hours",
        "~ {hours} [of] an hour | ~ a couple [of] (minutes {minutes=2} | hours {hours=2} | days {days=2})",
    ],
    suffix="[long | more | later | from now]",
    rules={
        "weeks": _build_unit_pattern("week", "a") + "| ~ a fortnight {weeks=2}",
        "days": _build_unit_pattern("day", "a"),
        "hours": _build_unit_pattern("hour", "an", "| ~ h | ~ hr | ~ hrs"),
        "minutes": _build_unit_pattern("minute", "a", "| ~ min | ~ mins"),
        "seconds": _build_unit_pattern("second", "a", "| ~ s | ~ sec | ~ secs"),
        "quarters": "([a] quarter {minutes=15} | (three | ~ 3) quarters {minutes=45}) (of an | ~ [an]) hour",
    },
)

_TIME_FROM_NOW = ValuePatterns(
    alternatives=[
        f"in <time> | ~ in {_APPROXIMATORS} <time> ['s time]",
        "<time> (from now | ago {ago=1}) | ~ [right] now {minutes=0}",
    ],
    rules=_DURATION.rules | {"time": "<minutes> | <hours> | <quarters> | ~ <hours> [and] <minutes>"},
)

_SPELLING = SpellingWords(
    letter_names=invert_phrases({
        "a": "ay, eh", "b": "bee, be", "c": "see, sea, cee", "d": "dee", "f": "ef, eff", "g": "gee",
        "h": "aitch, haitch", "i": "eye", "j": "jay", "k": "kay", "l": "el, elle", "m": "em", "n": "en",
        "o": "oh, owe", "p": "pee, pea", "q": "queue, cue", "r": "are", "s": "es, ess", "t": "tea, tee",
        "u": "you", "v": "vee", "w": "double you", "x": "ex", "y": "why", "z": "zed, zee",
    }),
    example_markers=parse_phrase_list("as in, as for, for, like, like in"),
    repeaters={"double": 2, "triple": 3, "treble": 3},
    symbols=invert_phrases({
        ".": "dot, period, point, full stop", "@": "at, at sign", "_": "underscore, under score",
        "-": "dash, hyphen", "+": "plus", "/": "slash", "'": "apostrophe", " ": "space",
    }),
    carriers=parse_word_set("capital uppercase lowercase letter spelled spelt thats that's then area"),
    splits_round_hundreds=True,
)  # fmt: skip

_RANGE_SAMPLES = ["from {} to {}", "between {} and {}", "from {} until {}", "{} to {}"]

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
    function_words=parse_word_set("a an and at in of on the to from this o clock s number time"),
    spelling=_SPELLING,
    ranges=RangeWords(
        openers=parse_phrase_list("from, between"),
        connectors=parse_phrase_list("to, until, and, through, till, til, thru, up to, up until"),
        samples={"time": _RANGE_SAMPLES, "date": _RANGE_SAMPLES},
    ),
    time_preposition="at",
    day_parts=invert_phrases(
        {
            "morning": "morning, mornings",
            "afternoon": "afternoon, afternoons",
            "evening": "evening, evenings",
            "night": "tonight, night, nights",
            "": "good morning, good afternoon, good evening, good night",
        }
    ),
    likely_day_parts=invert_phrases(
        {"morning": "wake, alarm, breakfast", "midday": "lunch", "evening": "dinner, supper"}
    ),
    number_homophones=invert_phrases({"one": "won", "two": "to, too", "four": "for, fore", "eight": "ate"}),
)
