"""Spanish: phonetic substitutions and cues."""

from slu_stream.languages.language import Cues, Language, parse_phrase_list, parse_word_set
from slu_stream.languages.value_grammars.es import VALUE_GRAMMAR
from slu_stream.languages.word_lists.es import WORD_CLASSES

LANGUAGE = Language(
    "es",
    phonetic_substitutions={
        "ch": "C", "ce": "se", "ci": "si", "c": "k", "qu": "k", "z": "s", "v": "b", "ll": "i", "y": "i",
        "ge": "je", "gi": "ji", "h": "",
    },
    numeral_words=parse_word_set("""
        cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis
        diecisiete dieciocho diecinueve veinte veintiuno veintidós veintitrés veinticuatro veinticinco
        veintiséis veintisiete veintiocho veintinueve treinta cuarenta cincuenta sesenta setenta ochenta
        noventa cien ciento mil
    """),
    cues=Cues(
        negation=parse_phrase_list("""
            no, nunca, jamás, tampoco, ni, ni se te ocurra, no hace falta
        """),
        correction=parse_phrase_list("""
            no, no espera, espera, perdón, perdona, digo, quiero decir, mejor, mejor dicho, o sea,
            olvídalo
        """),
        conjunction=parse_phrase_list("""
            y, e, y luego, luego, y después, y también, también, además, pero
        """),
        exceptions=parse_phrase_list("""
            no olvides, no te olvides, por qué no, o no, no sé, si no te importa, y media, y medio, y cuarto,
            treinta y, cuarenta y, cincuenta y, sesenta y, setenta y, ochenta y, noventa y
        """),
        fillers=parse_phrase_list("""
            eh, em, mm, ah, ehm, mmm, pues
        """),
        politeness=parse_phrase_list("""
            por favor, puedes, podrías, oye, hola, bueno, vale, gracias, ahora, quiero, me gustaría, porfa
        """),
        grammar=parse_phrase_list("""
            el, la, los, las, un, una, unos, unas, lo, al, del, de, a, en, con, por, para, que, qué, mi, mis,
            tu, tus, su, sus, me, te, se, le, les, nos, yo, tú, él, ella, es, son, está, están, hay, ser, ha,
            he, este, esta, esto, ese, esa, eso, o, si, como, cómo, cuál, quién, cuándo, dónde, muy
        """),
    ),
    word_classes=WORD_CLASSES,
    value_grammar=VALUE_GRAMMAR,
    builtin_examples={
        "affirm": parse_phrase_list("""
            sí, sí por favor, claro, vale, de acuerdo, correcto, eso es, así es, exacto, está bien,
            perfecto, adelante
        """),
        "deny": parse_phrase_list("""
            no, no gracias, no es correcto, no es así, incorrecto, para nada, creo que no, está mal
        """),
        "repeat": parse_phrase_list("""
            perdón, cómo dice, puede repetir, repítelo por favor, otra vez, qué has dicho, no te he
            entendido
        """),
        "wait": parse_phrase_list("""
            espera, espere, un momento, un segundo, espera un momento, dame un minuto, déjame ver
        """),
        "thanks": parse_phrase_list("""
            gracias, muchas gracias, muchísimas gracias, mil gracias, te lo agradezco, muy amable
        """),
        "goodbye": parse_phrase_list("""
            adiós, hasta luego, hasta pronto, chao, nos vemos, eso es todo, buen día
        """),
    },
)  # fmt: skip
