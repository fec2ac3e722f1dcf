"""The grammar of typed values in Spanish."""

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

_NUMBER_WORDS = NumberWords(
    cardinal_rule_sets=["spellout-numbering", "spellout-cardinal-masculine", "spellout-cardinal-feminine"],
    rule_set_by_field=dict.fromkeys(["hour", "hours", "weeks"], "spellout-cardinal-feminine")
    | dict.fromkeys(["days", "minutes", "seconds"], "spellout-cardinal-masculine"),
    ordinal_rule_sets=[
        "spellout-ordinal-masculine",
        "spellout-ordinal-feminine",
        "spellout-ordinal-masculine-adjective",
    ],
    ordinal_suffixes=["o", "a", "er", "ro", "ra", "do", "da", "to", "ta"],
    format_ordinal="{}º".format,
    extra_ordinals={"undécimo": 11, "undécima": 11, "duodécimo": 12, "duodécima": 12}
    | {"décimo primero": 11, "décima primera": 11, "décimo segundo": 12, "décima segunda": 12}
    | {"décima tercera": 13, "décima cuarta": 14, "décima quinta": 15, "décima sexta": 16}
    | {"décima séptima": 17, "décima octava": 18, "décima novena": 19, "décimo octavo": 18},
    synonyms={"veintiún": "veintiuno"},
    decimal_point_words=["coma", "punto", "con"],
    connector="y",
    zero_words=["cero"],
    decimal_comma=True,
)

_APPROXIMATORS = "[unos | unas | aproximadamente | exactamente | alrededor de | cerca de]"

_AMOUNT_RULES = {
    "minus": "(menos | - +) {negative=1}",
    "amount": "{number} | <fraction> | <large>",
    "fraction": "[{few} y] <part> | ~ un par [de] {number=2}",
    "part": """(medio | ~ media) {number=0.5} | medio {number=0.5} | (un | ~) cuarto {number=0.25}
        | tres cuartos {number=0.75}""",
    "large": """{multiple} (millones | ~ millón) {scale=1e6} [~ y medio {number=0.5}]
        | medio {number=0.5} millón {scale=1e6} | ~ {multiple} mil {scale=1e3}
        | (una {number=1} | media {number=0.5}) docena {scale=12} | {few} docenas {scale=12}
        | ~ ({few} (docena | docenas) | {number=1} docena) {scale=12} [y media {number=0.5}]
        | ~ millón y medio {number=1.5} {scale=1e6} | ~ {few} y medio {number=0.5} millones {scale=1e6}""",
    "currency": """(euros | euros | ~ euro | ~ pavos | ~ eur) {EUR=1} | (pesos | ~ peso) {peso=1}
        | (dólares | ~ dólar) {dollar=1} | ~ (dólares (americanos | estadounidenses) | usd) {USD=1}
        | ~ dólares canadienses {CAD=1} | ~ (pesos mexicanos | mxn) {MXN=1} | ~ pesos argentinos {ARS=1}
        | ~ pesos colombianos {COP=1} | ~ pesos chilenos {CLP=1} | ~ (libras | libra) [esterlinas] {GBP=1}
        | ~ (soles | sol) {PEN=1} | ~ quetzales {GTQ=1} | ~ yenes {JPY=1} | ~ yuanes {CNY=1}
        | ~ francos [suizos] {CHF=1} | ~ <sign>""",
    "sign": "€ {EUR=1} | $ {dollar_sign=1} | ~ £ {GBP=1} | ~ us $ {USD=1}",
    "cents": "céntimos | centavos | ~ céntimo | ~ centavo",
    "with_cents": """{number} <currency> ((con | y) {cents} [<cents>] | ~ {padded_cents} | ~ {cents} <cents>
        | ~ y medio {cents=50}) | ~ {integer} con {cents} <cents>""",
}

_NUMBER = ValuePatterns(
    prefix=f"[a | al | en | de | para | por | el | [el] número] {_APPROXIMATORS}",
    alternatives=[
        *["{number}"] * 12,
        "<minus> {number} | {few} [grados] bajo cero {negative=1}",
        "<fraction>",
        "<large>",
        "~ <minus> <fraction> | ~ <amount> [<unit>] (bajo cero {negative=1} | sobre cero)",
        "~ [<minus>] {few} <unit> y <part> | ~ <with_cents> | ~ <sign> <amount>",
        "~ {few} <unit> y <part> bajo cero {negative=1} | ~ {hundreds} {tens} {units}",
        "~ veinte y {units} {number=20}",
    ],
    suffix="[<unit> | de]",
    rules=_AMOUNT_RULES
    | {"unit": "(grados | grado | ° | º) [centígrados | celsius | c] | por ciento | % | kilos | litros"},
)

_MONEY = ValuePatterns(
    prefix=f"[por | de | a] {_APPROXIMATORS}",
    alternatives=[
        *["{number} <currency>"] * 4,
        "{number}+ <sign> | $+{number} {dollar_sign=1} | {integer}+,+{padded_cents} € {EUR=1}",
        "{number}",
        "<with_cents>",
        "<with_cents> | <large> [de <currency>] | {cents} <cents> {cent=1}",
        "~ [<minus>] (<sign> <amount> [pesos | dólares] | <amount> [[de] <currency>])",
        "~ $ <amount> (mxn {MXN=1} | usd {USD=1})",
        "~ {under_hundred} {padded_cents} {without_separator=1}",
    ],
    rules=_AMOUNT_RULES,
)

_ORDINAL = ValuePatterns(
    prefix="[a | en | de | para] [el | la | al | del]", alternatives=["{nth}", "~ número {rank}"]
)

_TIME = ValuePatterns(
    prefix="[a | para | de | sobre | hacia | a eso de | alrededor de] [la | las | el | al]",
    alternatives=[
        "{hour} [en punto] [<part>]",
        "{hour} <part>",
        "{hour} ({mm} | y {minute} [~ minutos]) [<part>]",
        "{hour} <offset> [<part>]",
        "{hour}+:+({mm} | 00) [<part>]",
        "{hour24} ({mm} | horas) | ({hour24} | {hh})+:+({mm} | 00)",
        "<named> [<offset>] | (cuarto {minute=15} | {few_minutes}) para {to=1} (las | ~ la) {hour} [<part>]",
        "~ {hour} (. | : | h) {mm} [h | horas] [<part>] | ~ {hour} con {minute} [minutos] [<part>]",
        "~ {hour} (h | hora | horas) [[y | con] {minute} [minutos] | <offset>] [<part>]",
        "~ {hour} {mm} horas | ~ <named> y {minute} | ~ {clock} [h | horas] [<part>]",
        "~ {hour} [[: | .] {mm}] (hrs | hs) | ~ {hour} y {mm} [<part>] | ~ <part> a (la | las) {hour}",
        "~ [un] (cuarto {minute=15} | {few_minutes} minutos) para {to=1} (las | la) {hour} [<part>]",
        "~ {hour} y tres cuartos {minute=45} [<part>] | ~ (doce | 12) del día {hour=12} {is_24_hour=1}",
    ],
    suffix="[en punto | y punto | más o menos]",
    rules={
        "offset": """y media {minute=30} | y cuarto {minute=15}
            | menos {to=1} (cuarto {minute=15} | {few_minutes} [~ minutos] | ~ un cuarto {minute=15})""",
        "named": """(mediodía | ~ medio día) {hour=12} {is_24_hour=1}
            | (medianoche | ~ media noche) {hour=24}""",
        "part": """(am | a.m. | a. m.) {am=1} | (pm | p.m. | p. m.) {pm=1}
            | <of> mañana {forenoon=1} | <of> tarde {afternoon=1} | <of> noche {night=1}
            | (<of> madrugada {small_hours=1} | (del | ~ de) (mediodía | ~ medio día) {midday=1})""",
        "of": "de la | ~ (por | en) la | ~ [de] esta",
    },
)

_DATE = ValuePatterns(
    prefix="[para | de | del | en | al] [el] [día [de]]",
    alternatives=[
        "<near>",
        "<near> | <day_with_part> | ~ <near> <weekday>",
        "<weekday>",
        "<shifted_weekday>",
        "<shifted_weekday> | <weekday> de <week> | ~ <week> [el] <weekday>",
        "<offset_date> | <nth> <weekday> de <some_month>",
        "~ (último día | fin | final) {month_end=1} de <some_month> | ~ primer día {day=1} de <some_month>",
        "~ <nth> <weekday> (<month_shift> | del mes) | ~ último día {month_end=1} (<month_shift> | del mes)",
        "~ (pasado {last=1} | próximo) <day> de <month> | ~ <day> de <month> pasado {last=1}",
        "(dentro de | en | hace {ago=1} | ~ después de) <distance>",
        "<day> (de | ~) <month> [<year>]",
        "[<weekday>] <day> de <month> [<year>]",
        "día {day} | <day> <month_shift> | <numeric> | ~ [<weekday>] <day> | ~ <month> {day}",
    ],
    rules={
        "near": """hoy [~ día | ~ mismo] {days=0} | mañana {days=1} | pasado mañana {days=2} | ayer {days=-1}
            | (anteayer | antes de ayer | ~ antier) {days=-2}""",
        "weekday": enumerate_names(
            "weekday", "lunes, martes, miércoles, jueves, viernes, sábado, domingo", 0
        ),
        "day": "{day} | {day} | {day} | (primero | 1º) {day=1}",
        "month": enumerate_names(
            "month",
            """enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre | ~ setiembre, octubre,
            noviembre, diciembre""",
        ),
        "week": enumerate_names(
            "week_shift",
            "la semana pasada, esta semana, la (semana (que viene | próxima) | próxima semana)",
            -1,
        ),
        "month_shift": """de este mes {month_shift=0} | del mes pasado {month_shift=-1}
            | del (mes que viene | próximo mes) {month_shift=1}""",
        "year": """(de | del | ~ del año | ~) {year} | (del | ~ de | ~ del año) {short_year}
            | (de | ~) este año {year_shift=0}
            | del (año que viene {year_shift=1} | próximo año {year_shift=1} | año pasado {year_shift=-1})""",
        "distance": """{days} días | {weeks} semanas | una semana {weeks=1} | ~ {days} día | ~ {weeks} semana
            | ~ {months} (mes | meses) | ~ {years} (año | años)""",
        "day_with_part": """esta <day_part> {days=0} | ~ anoche {days=-1}
            | ~ (<near> | <weekday> | <shifted_weekday>) (por | en | a | de) la <day_part>""",
        "day_part": "mañana | tarde | noche | ~ madrugada",
        "shifted_weekday": """(este | próximo {next=1} | pasado {last=1} | ~ este próximo {next=1}) <weekday>
            | <weekday> ((que viene | próximo) {next=1} | pasado {last=1})""",
        "some_month": """<month> [~ <year>] | este mes {month_shift=0} | ~ mes""",
        "nth": "{nth_week} | último {nth_week=-1}",
        "offset": """{offset_days} (días | ~ día) | {offset_weeks} (semanas | ~ semana)
            | una semana {offset_weeks=1} | ~ día {offset_days=1} | ~ {offset_months} (mes | meses)""",
        "offset_date": """[~ dentro de | ~ en] <offset> (después | antes {offset_back=1} | ~ a partir)
            (de <near> | del <weekday> | del <day> de <month> [~ <year>] | ~ (de | del) <shifted_weekday>)
            | ~ (<near> | <weekday>) en (ocho {offset_weeks=1} | quince {offset_weeks=2}) [días]""",
        "numeric": f"{{day}}+/+{{month}}[+/+{{year}}] | {NUMERIC_DATES} | ~ {{day}} del {{month}} <year>"
        "| ~ ({day} | {dd}) ({month} | {mm}) {year}",
    },
)


_PERIOD = ValuePatterns(
    prefix="[para | por | en | de | durante] [todo | toda] [el]",
    alternatives=[
        "<week>",
        "<week> | este mes {month_shift=0} | <shifted_month> | <shifted_year>",
        "(este | próximo {week_shift=1} | ~) <weekend>",
        "<weekend> (que viene | pasado {week_shift=-1} | ~ próximo {week_shift=1})",
        "[~ mes de] <month> [~ <year>] | ~ {year}",
        "(los | ~ las) (próximos | ~ próximas | (últimos | ~ últimas) {ago=1}) <distance>",
    ],
    rules=_DATE.rules
    | {
        "weekend": "(fin de semana | ~ finde) {weekend=1}",
        "shifted_month": """(mes (que viene | próximo) | próximo mes) {month_shift=1}
            | mes pasado {month_shift=-1}""",
        "shifted_year": """este año {year_shift=0} | (año que viene | próximo año) {year_shift=1}
            | año pasado {year_shift=-1}""",
    },
)


def _build_unit_pattern(field: str, unit: str, article: str, half: str, extra_alternatives: str = "") -> str:
    """Return the pattern for a quantity of `unit`: "una hora", "dos horas y media", "media hora"."""
    counted = f"{{{field}}} ({unit}s | ~ {unit} {extra_alternatives})"
    half_pattern = f"{half} {{{field}=0.5}}"
    return f"""{counted} | {counted} | {counted} | {article} {unit} {{{field}=1}} [y {half_pattern}]
        | ({counted} y {half_pattern} | {half_pattern} {unit}) | ~ {unit} {{{field}=1}} y {half_pattern}"""


_DURATION = ValuePatterns(
    prefix=f"[durante | por | de | en | dentro de | para | a | después de] <more> {_APPROXIMATORS}",
    alternatives=[
        "<minutes> | <minutes> | <hours> | <hours> | <seconds> | (<days> | <weeks>)",
        "{hours} horas [y] {minutes} minutos | {minutes} minutos [y] {seconds} segundos | <quarters>",
        "~ [<weeks> <and>] [<days> <and>] [<hours> <and>] [<minutes> <and>] <seconds>",
        "~ [<weeks> <and>] [<days> <and>] [<hours> <and>] <minutes>",
        "~ [<weeks> <and>] [<days> <and>] <hours> [[y] {extra_minutes}] | ~ <weeks> <and> <days>",
        "~ <minutes> [y] {extra_seconds} | ~ (<hours> | hora {hours=1}) y cuarto {minutes=15}",
    ],
    suffix="[más | después | más tarde | a partir de ahora | desde ahora]",
    rules={
        "and": "[y | con]",
        "more": "[otros | otras | [los | las] (próximos | próximas | siguientes)]",
        "weeks": _build_unit_pattern("weeks", "semana", "una", "media"),
        "days": _build_unit_pattern("days", "día", "un", "medio"),
        "hours": _build_unit_pattern("hours", "hora", "una", "media", "| ~ h"),
        "minutes": _build_unit_pattern("minutes", "minuto", "un", "medio", "| ~ min"),
        "seconds": _build_unit_pattern("seconds", "segundo", "un", "medio", "| ~ s | ~ seg"),
        "quarters": "((un | ~ 1 | ~) cuarto {minutes=15} | (tres | ~ 3) cuartos {minutes=45}) de hora",
    },
)

_TIME_FROM_NOW = ValuePatterns(
    alternatives=["(dentro de | en | hace {ago=1}) <time> | ~ ahora [mismo] {minutes=0}"],
    rules=_DURATION.rules | {"time": "<minutes> | <hours> | <quarters> | ~ <hours> [y] <minutes>"},
)

_SPELLING = SpellingWords(
    letter_names=invert_phrases({
        "b": "be, be larga, be grande", "c": "ce, se", "d": "de", "f": "efe", "g": "ge", "h": "hache",
        "i": "i latina", "j": "jota", "k": "ka", "l": "ele", "m": "eme", "n": "ene", "ñ": "eñe", "p": "pe",
        "q": "cu", "r": "erre, ere", "s": "ese", "t": "te", "v": "uve, ve, ve corta, ve chica",
        "w": "uve doble, doble uve, doble u, doble ve", "x": "equis", "y": "i griega, ye", "z": "zeta, ceta",
    }),
    example_markers=parse_phrase_list("de, como, como en"),
    repeaters={"doble": 2, "triple": 3},
    symbols=invert_phrases({
        ".": "punto", "@": "arroba", "_": "guion bajo, barra baja", "-": "guion, guion medio", "+": "más",
        "/": "barra, diagonal", "'": "apóstrofo", " ": "espacio",
    }),
    carriers=parse_word_set("mayúscula minúscula letra escribe deletrea luego"),
)  # fmt: skip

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
    function_words=parse_word_set("a o y con de del el la las en por para que este esta número"),
    spelling=_SPELLING,
    ranges=RangeWords(
        openers=parse_phrase_list("de, entre, desde, del"),
        connectors=parse_phrase_list("a, y, hasta, al"),
        samples={
            "time": [
                "de {} a {}",
                "entre las {} y las {}",
                "de las {} a las {}",
                "desde las {} hasta las {}",
            ],
            "date": ["del {} al {}", "entre el {} y el {}", "desde el {} hasta el {}"],
        },
        date_markers=parse_word_set("el del al"),
    ),
    time_preposition="a las",
    day_parts=invert_phrases(
        {
            "forenoon": "la mañana, esta mañana",
            "afternoon": "la tarde, esta tarde",
            "night": "la noche, esta noche, anoche",
            "small_hours": "madrugada",
        }
    ),
    likely_day_parts=invert_phrases(
        {
            "forenoon": "despiértame, despiérteme, despertador, alarma, desayuno, desayunar",
            "midday": "almuerzo, almorzar",
            "evening": "cena, cenar",
        }
    ),
    number_homophones=invert_phrases({"doce": "dose", "trece": "trese", "cien": "sien", "seis": "ceis"}),
    date_order="dm",
)
