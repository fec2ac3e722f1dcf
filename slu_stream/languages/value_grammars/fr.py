"""The grammar of typed values in French."""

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
    cardinal_rule_sets=["spellout-cardinal-masculine", "spellout-cardinal-feminine"],
    rule_set_by_field=dict.fromkeys(
        ["hour", "hours", "minutes", "seconds", "weeks"], "spellout-cardinal-feminine"
    ),
    ordinal_rule_sets=["spellout-ordinal-masculine", "spellout-ordinal-feminine"],
    ordinal_suffixes=["er", "re", "ere", "e", "eme", "ieme", "nd", "nde"],
    format_ordinal=lambda number: "1er" if number == 1 else f"{number}{('ème', 'e')[number % 2]}",
    extra_cardinals="septante huitante octante nonante milles milliards",
    extra_ordinals={"second": 2, "seconde": 2},
    decimal_point_words=["virgule", "point"],
    connector="et",
    zero_words=["zéro"],
    decimal_comma=True,
)

_APPROXIMATORS = "[environ | à peu près | exactement]"

_AMOUNT_RULES = {
    "minus": "(moins | - +) {negative=1}",
    "amount": "{number} | <fraction> | <large>",
    "fraction": """{few} et <half> | (un | ~ une | ~) <half> | ~ [{few} [et]] trois quarts {number=0.75}
        | ~ ({few} et [un] | un) quart {number=0.25}""",
    "half": "(demi | ~ demie) {number=0.5}",
    "large": """{multiple} <scale> [~ et <half>] | un <half> million {scale=1e6}
        | (une {number=1} | une <half>) douzaine {scale=12} | {few} douzaines {scale=12}
        | ~ ({few} | <half>) (douzaine | douzaines) {scale=12} [et <half>]""",
    "scale": """(millions | ~ million) {scale=1e6} | (milliards | ~ milliard) {scale=1e9}
        | ~ (mille | k) {scale=1e3}""",
    "currency": """(euros | euros | euros | ~ euro | ~ balles | ~ eur) {EUR=1}
        | (dollars | ~ dollar) {dollar=1}
        | ~ (dollars (américains | us) | usd) {USD=1} | ~ (dollars canadiens | piastres) {CAD=1}
        | ~ (livres | livre) [sterling] {GBP=1} | ~ ((francs | franc) [suisses | suisse] | chf) {CHF=1}
        | ~ dirhams {MAD=1} | ~ (yens | yen) {JPY=1} | ~ (yuans | yuan) {CNY=1} | ~ pesos {peso=1}
        | ~ <sign>""",
    "sign": "€ {EUR=1} | ~ $ {dollar_sign=1} | ~ £ {GBP=1}",
    "cents": "centimes | ~ centime | ~ cents | ~ cts",
    "with_cents": """{number} <currency> ({padded_cents} | et {cents} <cents> | ~ {cents} <cents>
        | ~ et {cents}
        | ~ et demi {cents=50})""",
}

_NUMBER = ValuePatterns(
    prefix=f"[à | de | d' | pour | sur | le | [le] numéro] {_APPROXIMATORS}",
    alternatives=[
        *["{number}"] * 12,
        "<minus> {number} | {few} [degrés] <below_zero>",
        "<fraction>",
        "<large>",
        "~ <minus> <fraction> | ~ <amount> [<unit>] (<below_zero> | au-dessus de zéro)",
        "~ [<minus>] {few} <unit> et <half> | ~ <with_cents> | ~ {few} <unit> et <half> <below_zero>",
        "~ {hundreds} {tens} {units}",
    ],
    suffix="[<unit> | de | d']",
    rules=_AMOUNT_RULES
    | {
        "unit": "(degrés | degré | °) [celsius | c] | pour cent | pourcent | % | kilos | litres",
        "below_zero": "(en dessous de | au-dessous de | sous) zéro {negative=1}",
    },
)

_MONEY = ValuePatterns(
    prefix=f"[pour | de | d' | à] {_APPROXIMATORS}",
    alternatives=[
        *["{number} <currency>"] * 4,
        "{number}+ <sign> | {integer}+,+{padded_cents} <sign>",
        "{number}",
        "<with_cents>",
        "<with_cents> | <large> [d'euros {EUR=1}] | {cents} centimes {cent=1}",
        "~ [<minus>] (<sign> <amount> | <amount> [[de | d'] <currency>])",
    ],
    rules=_AMOUNT_RULES,
)

_ORDINAL = ValuePatterns(
    prefix="[à | de | en | pour] [le | la | l' | au | du]", alternatives=["{nth}", "~ numéro {rank}"]
)

_TIME = ValuePatterns(
    prefix=f"[à | pour | vers | de | d'] {_APPROXIMATORS}",
    alternatives=[
        "{plural_hour} <heures> [<part>]",
        "{plural_hour24} <heures> [{minute}]",
        "{plural_hour} <heures> {minute} [<part>]",
        "{plural_hour} <heures> <offset> [<part>]",
        "{hour24}+h[+{mm}] | {hour24} h [{mm}] | {hh}+:+({mm} | 00)",
        "<named> [<offset> | {minute}] | une heure {hour=1} [<offset> | {minute}] [<part>]",
        "~ {hour} [[: | .] {mm}] [<part>] | ~ {hour} <offset> [<part>]",
        "~ {hour} <heures> ({mm} | [et] {minute} [minute | minutes]) [<part>] | ~ <named> {mm}",
        "~ {clock} [<part>] | ~ {hh} <heures> [{minute} | {mm}]",
        "~ <part> [à] {hour} <heures> [{minute} | <offset>]",
    ],
    suffix="[pile | précises | environ]",
    rules={
        "heures": "heures | ~ heure | ~ h",
        "offset": """et (demie | ~ demi) {minute=30} | (et | ~ un) quart {minute=15}
            | ~ trois quarts {minute=45}
            | moins {to=1} ((le | ~ un | ~) quart {minute=15} | {few_minutes} [~ minutes])""",
        "named": "midi {hour=12} {is_24_hour=1} | minuit {hour=24}",
        "part": """<du> matin {forenoon=1} | <du> soir {evening=1} | ~ (de la | cette) nuit {night=1}
            | (de l'après-midi | ~ [d' | l' | cet | cette] après-midi) {afternoon=1}
            | ~ (am | a.m.) {am=1} | ~ (pm | p.m.) {pm=1}""",
        "du": "du | ~ le | ~ ce | ~ au | ~",
    },
)

_DATE = ValuePatterns(
    prefix="[pour | de | d' | du | à | au] [le | ce]",
    alternatives=[
        "<near>",
        "<near> | <day_with_part> | ~ <near> <weekday>",
        "<weekday>",
        "<shifted_weekday>",
        "<offset_date> | <nth> <weekday> <of_month>",
        "~ (dernier jour | [la] fin) {month_end=1} <of_month> | ~ premier jour {day=1} <of_month>",
        "~ <day> <month> (dernier {last=1} | prochain)",
        "<weekday> (de | ~) <week> | <weekday> prochain {next=1} | ~ <week> <weekday>",
        "~ prochain {next=1} <weekday>",
        "(dans | d'ici | il y a {ago=1} | ~ après) <distance>",
        "<day> <month> [<year>]",
        "[<weekday> [~ le]] <day> <month> [<year>]",
        "<day> <month_shift> | <numeric> | ~ [<weekday> [le]] <day>",
    ],
    rules={
        "near": """aujourd'hui {days=0} | demain {days=1} | après-demain {days=2} | hier {days=-1}
            | avant-hier {days=-2}""",
        "weekday": enumerate_names("weekday", "lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche", 0),
        "day": "{day} | {day} | {day} | (premier | 1er) {day=1} | ~ {nth_day}",
        "month": enumerate_names(
            "month",
            "janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre",
        ),
        "week": enumerate_names("week_shift", "la semaine dernière, cette semaine, la semaine prochaine", -1),
        "month_shift": """(de | ~) ce mois [~ ci] {month_shift=0}
            | du mois (prochain {month_shift=1} | dernier {month_shift=-1})""",
        "year": """{year} | {year} | {short_year} | ~ {century} {yy}
            | ~ [de] cette année {year_shift=0}
            | ~ [de] l'année (prochaine {year_shift=1} | dernière {year_shift=-1})""",
        "distance": """{days} jours | {weeks} semaines | une semaine {weeks=1} | ~ {days} jour
            | ~ {weeks} semaine | ~ {months} mois | ~ {years} (an | ans)""",
        "day_with_part": """(ce soir | ce matin | cet après-midi | ~ cette (nuit | après-midi)) {days=0}
            | ~ (<near> | <weekday> | <shifted_weekday>) [au] (matin | soir | après-midi)""",
        "shifted_weekday": "ce <weekday> | <weekday> (prochain {next=1} | (dernier | passé) {last=1})",
        "of_month": "[~ du mois] (de | ~ d') <month> [~ <year>] | <month_shift> | ~ du mois",
        "nth": "{nth_week} | dernier {nth_week=-1}",
        "offset": """{offset_days} (jours | ~ jour) | {offset_weeks} (semaines | ~ semaine)
            | une semaine {offset_weeks=1} | ~ {offset_months} mois""",
        "offset_base": "<near> | <weekday> | le <day> <month> [~ <year>] | ~ <shifted_weekday>",
        "offset_date": """[~ dans] <offset> (après | avant {offset_back=1} | ~ à partir (de | d'))
            <offset_base>
            | (<near> | <weekday>) en (huit {offset_weeks=1} | quinze {offset_weeks=2})
            | ~ (lendemain | [la] veille {offset_back=1}) {offset_days=1}
                (de <offset_base> | du <day> <month> [<year>])""",
        "numeric": f"{{dd}}+/+{{mm}}[+/+{{year}}] | {NUMERIC_DATES}"
        "| ~ ({day} | {dd}) ({month} | {mm}) {year} | ~ {dd} {mm} {short_year}",
    },
)

_PERIOD = ValuePatterns(
    prefix="[pour | pendant | en | de | d' | du | au | sur] [tout | toute] [le]",
    alternatives=[
        "<week>",
        "<week> | <shifted_month> | <shifted_year>",
        "(ce | ~) <weekend> | <weekend> (prochain {week_shift=1} | dernier {week_shift=-1})",
        "[~ mois (de | d')] <month> [~ <year>] | ~ {year}",
        "(les | ~ ces) ({days} <which> jours | {weeks} <which> semaines | ~ {months} <which> mois)",
    ],
    rules=_DATE.rules
    | {
        "weekend": "(week-end | ~ weekend) {weekend=1}",
        "which": "prochains | ~ prochaines | (derniers | ~ dernières) {ago=1}",
        "shifted_month": """ce mois [ci] {month_shift=0}
            | mois (prochain {month_shift=1} | dernier {month_shift=-1})""",
        "shifted_year": """cette année {year_shift=0}
            | l'année (prochaine {year_shift=1} | dernière {year_shift=-1})""",
    },
)


def _build_unit_pattern(field: str, unit: str, article: str, extra_alternatives: str = "") -> str:
    """Return the pattern for a quantity of `unit`: "une heure", "deux heures et demie", "une demi-heure"."""
    counted = f"{{{field}}} ({unit}s | ~ {unit} {extra_alternatives})"
    half = f"et {'(demie | ~ demi)' if article == 'une' else '(demi | ~ demie)'} {{{field}=0.5}}"
    return f"""{counted} | {counted} | {counted} | {article} {unit} {{{field}=1}} [{half}]
        | ({counted} {half} | ({article} | ~ 1 | ~) (demi-{unit} | ~ demie {unit}) {{{field}=0.5}})"""


_DURATION = ValuePatterns(
    prefix="[pendant | durant | pour | de | d' | dans | en | d'ici | après | à | sur] [encore] "
    + _APPROXIMATORS,
    alternatives=[
        "<minutes> | <minutes> | <hours> | <hours> | <seconds> | (<days> | <weeks>)",
        "{hours} heures ([et] {minutes} minutes | {extra_minutes}) | {minutes} minutes {extra_seconds}",
        "<quarters>",
        "~ [<weeks> [et]] [<days> [et]] [<hours> [et]] [<minutes> [et]] <seconds>",
        "~ [<weeks> [et]] [<days> [et]] [<hours> [et]] <minutes>",
        "~ [<weeks> [et]] [<days> [et]] <hours> [{extra_minutes}] | ~ <weeks> [et] <days>",
        "~ <minutes> {extra_seconds} | ~ <hours> ((et | un) quart {minutes=15} | trois quarts {minutes=45})",
    ],
    suffix="[environ | de plus | plus tard | à partir de maintenant]",
    rules={
        "weeks": _build_unit_pattern("weeks", "semaine", "une"),
        "days": _build_unit_pattern("days", "jour", "un", "| ~ journée | ~ journées"),
        "hours": _build_unit_pattern("hours", "heure", "une", "| ~ h"),
        "minutes": _build_unit_pattern("minutes", "minute", "une", "| ~ min | ~ mn"),
        "seconds": _build_unit_pattern("seconds", "seconde", "une", "| ~ s | ~ sec"),
        "quarters": "((un | ~ 1 | ~) quart {minutes=15} | (trois | ~ 3) quarts {minutes=45}) d'heure",
    },
)

_TIME_FROM_NOW = ValuePatterns(
    alternatives=["(dans | d'ici | il y a {ago=1}) <time> | ~ (maintenant | tout de suite) {minutes=0}"],
    rules=_DURATION.rules
    | {"time": "<minutes> | <hours> | <quarters> | ~ <hours> ([et] <minutes> | {extra_minutes})"},
)

_SPELLING = SpellingWords(
    letter_names=invert_phrases({
        "b": "bé", "c": "cé", "d": "dé", "f": "effe", "g": "gé", "h": "ache, hache", "j": "ji", "k": "ka",
        "l": "elle", "m": "emme, aime", "n": "enne", "p": "pé", "q": "ku", "r": "erre, air", "s": "esse",
        "t": "té, thé", "v": "vé", "w": "double v, double vé", "x": "ixe", "y": "i grec", "z": "zède",
        "é": "e accent aigu", "è": "e accent grave", "ç": "c cédille",
    }),
    example_markers=parse_phrase_list("comme"),
    repeaters={"double": 2, "triple": 3},
    counter="fois",
    symbols=invert_phrases({
        ".": "point", "@": "arobase, arrobase, at", "_": "tiret du bas, tiret bas, tiret du huit, underscore",
        "-": "tiret, tiret du six, trait d'union", "+": "plus", "/": "slash", "'": "apostrophe",
        " ": "espace",
    }),
    carriers=parse_word_set("majuscule minuscule lettre ça s'écrit puis"),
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
    function_words=parse_word_set("a à au ce cet cette d dans de du et il l la le s y numéro"),
    spelling=_SPELLING,
    ranges=RangeWords(
        openers=parse_phrase_list("de, entre, du, d', à partir de, à partir du"),
        connectors=parse_phrase_list("à, et, au, jusqu'à, jusqu'au"),
        closers=parse_phrase_list("inclus"),
        samples={"time": ["de {} à {}", "entre {} et {}"], "date": ["du {} au {}", "entre le {} et le {}"]},
        date_markers=parse_word_set("le du au"),
    ),
    time_preposition="à",
    day_parts=invert_phrases(
        {
            "forenoon": "matin, matinée",
            "afternoon": "après-midi",
            "evening": "soir, soirée",
            "night": "nuit",
            "": "bonne soirée, bonne nuit, bon après-midi",
        }
    ),
    likely_day_parts=invert_phrases(
        {
            "forenoon": "réveille, réveillez, réveil, alarme, petit déjeuner",
            "midday": "déjeuner",
            "evening": "dîner",
        }
    ),
    number_homophones=invert_phrases(
        {
            "deux": "de",
            "six": "sis",
            "sept": "set, cette, cet",
            "dix": "dis",
            "vingt": "vin, vins, vain",
            "cent": "sang, sans, sent",
        }
    ),
    date_order="dm",
)
