"""French order words."""

from slu_stream.languages.language import parse_phrase_list
from slu_stream.languages.order_words.record import OrderWords

ORDER_WORDS = OrderWords(
    phrases={
        "neutral": parse_phrase_list("""
            portion, portions, part, parts, taille, format, parfum, dessus, dedans, à part, à boire,
            en boisson, comme boisson, en dessert, comme dessert, avec ça, pour moi, chacun, chacune,
            seulement, juste, c'est tout, ce sera tout, ça sera tout, aujourd'hui, commander, prendre, avoir,
            de la, de l', à la, à l', dont
        """),
        "same_day": parse_phrase_list("ce soir, ce midi"),
        "opener": parse_phrase_list("""
            donnez-moi, donne-moi, mettez-moi, mets-moi, mettez-nous, apportez-moi, vous me mettez,
            je prendrai, je prendrais, on prend, on va prendre, nous prendrons, nous allons prendre,
            je commande, ce sera, ça sera, passer une commande
        """),
        "conjunction": ["et"],
        "disjunction": parse_phrase_list("ou, ni"),
        "addition": parse_phrase_list("""
            aussi, puis, et puis, et aussi, ensuite, plus, ainsi que, ainsi qu', également, ajoute, ajoutez,
            rajoute, rajoutez
        """),
        "link": parse_phrase_list("avec, mais, au, aux"),
        "negation": parse_phrase_list("""
            sans, pas, sauf, je ne veux pas, je veux pas, ne mettez pas, ne mets pas, enlevez, enlève,
            retirez, retire, aucun, aucune
        """),
        "increase": parse_phrase_list("""
            extra, supplément, un supplément, double, plus de, plus d', beaucoup, plein de, davantage
        """),
        "decrease": parse_phrase_list("peu, un peu, un petit peu, moins, pas trop, pas beaucoup, sans trop"),
        "indefinite": parse_phrase_list("un, une, des, un autre, une autre"),
        "definite": parse_phrase_list("le, la, les, l', mon, ma"),
        "remainder": parse_phrase_list("l'autre, les autres, le reste"),
        "unsupported": parse_phrase_list("""
            au lieu, à la place, moitié, de chaque, remplace, remplacez, ne veux plus
        """),
    },
    quantities={"une paire": 2, "une douzaine": 12, "une demi-douzaine": 6, "deux douzaines": 24},
    destination_words=parse_phrase_list("pour, dans, vers, sur, chez, mon, ma"),
    suffixes=[{"s": "", "x": ""}, {"nne": "n", "e": ""}],
)  # fmt: skip
