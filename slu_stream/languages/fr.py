"""French: phonetic substitutions and cues."""

from slu_stream.languages.language import Cues, Language, parse_phrase_list, parse_word_set
from slu_stream.languages.value_grammars.fr import VALUE_GRAMMAR
from slu_stream.languages.word_lists.fr import WORD_CLASSES

LANGUAGE = Language(
    "fr",
    phonetic_substitutions={
        "ph": "f", "ch": "S", "ce": "se", "ci": "si", "c": "k", "qu": "k", "eau": "o", "au": "o", "ai": "e",
        "ei": "e", "y": "i", "z": "s", "ge": "je", "gi": "ji", "h": "",
    },
    numeral_words=parse_word_set("""
        zéro deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize vingt
        trente quarante cinquante soixante cent mille
    """),
    cues=Cues(
        negation=parse_phrase_list("""
            ne, n', pas, jamais, inutile de, inutile d'
        """),
        correction=parse_phrase_list("""
            non, non attends, attends, pardon, je veux dire, plutôt, ou plutôt, enfin, en fait, laisse tomber
        """),
        conjunction=parse_phrase_list("""
            et, puis, et puis, ensuite, et ensuite, et aussi, mais, ainsi que
        """),
        exceptions=parse_phrase_list("""
            n'oublie pas, n'oubliez pas, ne pas oublier, pourquoi pas, ou pas, ou non, n'importe, n'est-ce
            pas, ne sais pas, et demi, et demie, et quart, vingt et un, trente et un, quarante et un,
            cinquante et un, soixante et un, vingt et une, trente et une, quarante et une, cinquante et une,
            soixante et une, et onze
        """),
        fillers=parse_phrase_list("""
            euh, heu, hum, ben, bah, ah, oh, hein
        """),
        politeness=parse_phrase_list("""
            s'il te plaît, s'il vous plaît, peux-tu, pouvez-vous, tu peux, bonjour, alors, bon, merci,
            maintenant, je veux, je voudrais
        """),
        grammar=parse_phrase_list("""
            le, la, les, l, un, une, des, du, de, d, à, au, aux, en, dans, sur, pour, par, avec, que, qu, qui,
            quoi, quel, quelle, ce, c, cet, cette, ces, mon, ma, mes, ton, ta, tes, son, sa, ses, je, j, tu,
            il, elle, on, nous, vous, ils, me, m, te, t, se, s, moi, toi, y, est, sont, suis, es, a, ai, as,
            ou, si, comment, où, quand
        """),
    ),
    word_classes=WORD_CLASSES,
    value_grammar=VALUE_GRAMMAR,
    builtin_examples={
        "affirm": parse_phrase_list("""
            oui, oui s'il vous plaît, ouais, d'accord, bien sûr, c'est ça, c'est exact, exactement, tout à
            fait, parfait, allez-y
        """),
        "deny": parse_phrase_list("""
            non, non merci, ce n'est pas ça, c'est faux, pas du tout, incorrect, je ne pense pas
        """),
        "repeat": parse_phrase_list("""
            pardon, comment, pouvez-vous répéter, répète s'il te plaît, encore une fois, qu'avez-vous dit,
            je n'ai pas compris
        """),
        "wait": parse_phrase_list("""
            attends, attendez, un instant, un moment, une seconde, attendez une minute, je vérifie
        """),
        "thanks": parse_phrase_list("""
            merci, merci beaucoup, merci bien, je vous remercie, mille mercis, c'est gentil
        """),
        "goodbye": parse_phrase_list("""
            au revoir, à bientôt, à plus tard, bonne journée, bonne soirée, c'est tout
        """),
    },
)  # fmt: skip
