"""English: phonetic substitutions and cues."""

from slu_stream.languages.language import Cues, Language, parse_phrase_list, parse_word_set
from slu_stream.languages.value_grammars.en import VALUE_GRAMMAR
from slu_stream.languages.word_lists.en import WORD_CLASSES

LANGUAGE = Language(
    "en",
    phonetic_substitutions={
        "ight": "ite", "ph": "f", "ck": "k", "ch": "C", "sh": "S", "ce": "se", "ci": "si", "c": "k",
        "qu": "kw", "x": "ks", "ee": "i", "ea": "i", "y": "i", "z": "s", "wh": "w", "kn": "n", "wr": "r",
    },
    numeral_words=parse_word_set("""
        zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand
    """),
    cues=Cues(
        negation=parse_phrase_list("""
            don't, dont, do not, never, not, nor, no need to, shouldn't, mustn't, never mind
        """),
        correction=parse_phrase_list("""
            no, no wait, wait, i mean, i meant, sorry, actually, or rather, make that, make it, scratch that,
            never mind, not … but
        """),
        conjunction=parse_phrase_list("""
            and, then, and then, also, and also, but, as well as, after that, plus
        """),
        exceptions=parse_phrase_list("""
            don't forget, do not forget, don't let me forget, not to forget, why not, why don't, if you don't
            mind, or not, not sure, don't know, do not know, no problem, and a half, and a quarter, hundred
            and, thousand and, go ahead and
        """),
        fillers=parse_phrase_list("""
            uh, um, er, erm, ah, hmm, mm, oh, eh, huh
        """),
        politeness=parse_phrase_list("""
            please, could you, can you, would you, could you please, hey, okay, so, well, just, thanks, thank
            you, for me, now, i'd like to, i want to, kindly
        """),
        grammar=parse_phrase_list("""
            a, an, the, this, that, these, those, my, your, our, his, her, their, its, i, you, we, he, she,
            it, they, me, us, him, them, is, are, was, were, be, been, am, do, does, did, have, has, had,
            will, would, can, could, should, shall, may, might, to, of, for, in, at, by, with, from, about,
            as, or, if, so, some, any, there, here, what, which, who, how, when, where, why, s, m, re, ll, ve,
            d
        """),
    ),
    word_classes=WORD_CLASSES,
    value_grammar=VALUE_GRAMMAR,
    builtin_examples={
        "affirm": parse_phrase_list("""
            yes, yes please, yeah, yep, sure, okay, correct, that's right, that is correct, yes it is,
            exactly, sounds good, go ahead, that works
        """),
        "deny": parse_phrase_list("""
            no, no thanks, no thank you, nope, that's wrong, that is not right, incorrect, no it isn't, not
            really, i don't think so
        """),
        "repeat": parse_phrase_list("""
            pardon, sorry what, say that again, can you repeat that, repeat that please, come again, what
            did you say, i didn't catch that
        """),
        "wait": parse_phrase_list("""
            wait, hold on, hang on, one moment, just a second, give me a minute, wait a moment, let me
            check, bear with me
        """),
        "thanks": parse_phrase_list("""
            thanks, thank you, thanks a lot, thank you very much, many thanks, cheers, i appreciate it
        """),
        "goodbye": parse_phrase_list("""
            bye, goodbye, bye bye, see you, see you later, that's all, have a nice day
        """),
    },
)  # fmt: skip
