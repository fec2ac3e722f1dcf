"""Spanish order words."""

from slu_stream.languages.language import parse_phrase_list
from slu_stream.languages.order_words.record import OrderWords

ORDER_WORDS = OrderWords(
    phrases={
        "neutral": parse_phrase_list("""
            ración, raciones, orden, porción, porciones, unidad, unidades, tamaño, sabor, de beber,
            para beber, de tomar, para tomar, de postre, de primero, de segundo, para mí, encima, aparte,
            solo, sólo, cada una, cada uno, de ellas, de ellos, que sea, que sean, nada más, eso es todo,
            y ya está, hoy, pedir, tomar, poner
        """),
        "same_day": parse_phrase_list("esta noche, esta tarde"),
        "opener": parse_phrase_list("""
            ponme, ponnos, póngame, pónganos, me pones, me pone, nos pones, nos pone, dame, deme, danos,
            me das, me da, nos da, tráeme, tráigame, me traes, me trae, mándame, apúntame, voy a querer,
            voy a pedir, voy a tomar, vamos a pedir, me vas a poner, me va a poner, me llevo, tomaré,
            me apetece, va a ser, van a ser, hacer un pedido
        """),
        "conjunction": parse_phrase_list("y, e"),
        "disjunction": parse_phrase_list("o, u, ni"),
        "addition": parse_phrase_list("""
            también, además, luego, y luego, y también, añade, añádele, agrega, agrégale
        """),
        "link": parse_phrase_list("con, pero, que lleve, que lleven, ponle, échale"),
        "negation": parse_phrase_list("""
            sin, no, nada de, sin nada de, no quiero, no le pongas, no le ponga, no pongas, no le eches,
            que no lleve, que no lleven, que no tenga, quítale, quítele, excepto, salvo, menos el, menos la
        """),
        "increase": parse_phrase_list("""
            extra, más, doble, mucho, mucha, muchos, muchas, bastante, un extra de
        """),
        "decrease": parse_phrase_list("""
            poco, poca, pocos, pocas, poquito, poquita, un poco de, un poquito de, menos, no mucho, no mucha,
            sin mucho, sin mucha
        """),
        "indefinite": parse_phrase_list("un, una, unos, unas, otro, otra"),
        "definite": parse_phrase_list("el, la, los, las, mi"),
        "remainder": parse_phrase_list("el otro, la otra, los otros, las otras, el resto"),
        "unsupported": parse_phrase_list("en vez de, en lugar de, mitad, de cada, cambia, cámbiame, ya no"),
    },
    quantities={"un par": 2, "una docena": 12, "media docena": 6, "dos docenas": 24},
    destination_words=parse_phrase_list("a, al, para, desde, mi"),
    suffixes=[{"s": ""}, {"e": "", "a": "", "o": ""}],
)  # fmt: skip
