"""English order words."""

from slu_stream.languages.language import parse_phrase_list
from slu_stream.languages.order_words.record import OrderWords

ORDER_WORDS = OrderWords(
    phrases={
        "neutral": parse_phrase_list("""
            order, orders, an order of, an order for, an order in for, side, sides, side order, for a side,
            as a side, on the side, serving, servings, portion, portions, piece, pieces, size, sized, in size,
            item, items, drink, to drink, for a drink, topping, toppings, flavor, flavour, on, on it, on them,
            one topping, two topping, three topping, on that, on top, on there, in it, with it, with that,
            with them, to go with that, of them, each, both, ones, only, along, all, like, try, take, want,
            need, get, have, make, put, include, includes, be, it, that is, that's, which is, that has, it's,
            is fine, will do, would be good, make sure, be sure, that's it, that's all, that is all,
            that will be all, that'll be all, that's everything, that will do, i appreciate it, how are you,
            how are you doing, how's it going, yes, yeah, go ahead, today, too, as well, for now, for lunch,
            for dinner, any, in all, though, style, no problem, no thanks, no thank you, nothing else
        """),
        "same_day": parse_phrase_list("tonight, this morning, this afternoon, this evening"),
        "opener": parse_phrase_list("""
            get me, get us, give me, give us, gimme, bring me, bring us, send me, make me, order me, grab me,
            i'll go with, i'll go for, i will go with, i will go for, we'll go with, gonna go with,
            going to go with, we're gonna, we're going to, i'm gonna, i'm going to, i am going to, i'll try,
            i'd try, i will try, i'll do, we'll do, can i do, i'll order, i will order, i will take,
            i will get, we'll get, we will have, i'll also, i will also, i'll just, i will need, we also need,
            we also want, i'd take, i'd have, i prefer, i'd prefer, i would prefer, id like, i wanted, i wish,
            i'd want, i would want, to try, to order, to have, to get, go with, go for, place an order,
            put in an order, put an order in, start an order, my order is, my order will be, looking for,
            in the mood for, i feel like, let me get, let me have, lemme get, let me try, let's do, throw in,
            i think i'll, i guess i'll, i'm ordering, i like to, i'd like to, order is for
        """),
        "conjunction": ["and"],
        "disjunction": parse_phrase_list("or, nor"),
        "addition": parse_phrase_list("also, plus, then, as well as, add, in addition, followed by"),
        "link": parse_phrase_list("with, but, just, topped with, adding, including, put on, keep"),
        "negation": parse_phrase_list("""
            no, not, without, without adding, hold, hold on, hold off on, skip, avoid, omit, minus, except,
            leave off, leave out, take off, take out, remove, exclude, excluding, lose the, none of, hate,
            i hate, don't want, do not want, dont want, i don't want, i do not want, i dont want,
            we don't want, i don't like, i do not like, don't like, don't need, i don't need, don't add,
            do not add, don't put, do not put, don't include, do not include, i wouldn't like, i'm allergic to
        """),
        "increase": parse_phrase_list("""
            extra, an extra, more, double, additional, lots of, a lot of, loads of, plenty of, tons of, heavy,
            heavy on, go heavy on
        """),
        "decrease": parse_phrase_list("""
            light, lite, light on, go light on, easy, easy on, go easy on, less, little, a little,
            a little bit, a bit, a tiny bit, a touch of, a dash of, a splash of, a drizzle of, not much,
            not many, not too much, not too many, not a lot of
        """),
        "correction": parse_phrase_list("make those, make them, change that to, rather, correction"),
        "indefinite": parse_phrase_list("a, an, another, some"),
        "definite": parse_phrase_list("the, my, these, those"),
        "remainder": parse_phrase_list("the other, the other one, the others, the rest, the second one"),
        "unsupported": parse_phrase_list("""
            instead of, in place of, rather than, half, of each, swap, replace, substitute, anymore
        """),
    },
    quantities={
        "a couple": 2, "a pair of": 2, "a dozen": 12, "one dozen": 12, "two dozen": 24, "half a dozen": 6,
        "a half dozen": 6,
    },
    destination_words=parse_phrase_list("to, into, onto, from, at, for, my"),
    suffixes=[{"ss": "ss", "s": ""}, {"ie": "y", "e": ""}],
)  # fmt: skip
