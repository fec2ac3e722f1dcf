"""English word classes."""

from slu_stream.languages.language import parse_phrase_groups, parse_phrase_list
from slu_stream.languages.word_classes import WordClasses

WORD_CLASSES = WordClasses(
    courtesies=parse_phrase_list("""
        hi, hello, hi there, hello there, hey there, good morning, good afternoon, good evening, good night,
        ^morning, excuse me, sorry to bother you, ok, alright, all right, ^right, ^yeah, ^yes, ^yep, ^sure,
        ^great, ^cool, ^perfect, ^listen, ^look, ^anyway, ^actually, ^sorry, ^and, ^also, ^then, ha, wow, ow,
        oops, ugh, phew, uhm, umm, uhh, hm, mhm, yo, like, you know, i guess, i think, basically, maybe,
        perhaps, really, quickly, real quick, quick question, one more thing, one last thing,
        before i forget, by the way, right now, right away, straight away, immediately, at once, asap,
        as soon as possible, as soon as you can, for us, again, as well, too, instead, cheers, thanks a lot,
        thanks so much, thanks very much, thank you very much, thank you so much, if you can, if you could,
        if you would, if you don't mind, if possible, if you have it, if that works, if available, mm hmm,
        uh huh, sir, ma'am, you guys, if that's possible, if that's okay, if that's ok, if that's alright,
        when you can, when you get a chance, when you have a moment, when you get a moment, would be great,
        that would be great, that'd be great, let me see, let's see
    """),
    request_openers=parse_phrase_list("""
        can you, could you, would you, will you, can we, could we, can i, could i, may i, can i get,
        could i get, may i get, can we get, could we get, can i have, could i have, may i have, can we have,
        could we have, would you mind, do you mind, ^mind, do you think you could, do you think you can,
        any chance, any chance you could, any chance you can, is there any chance, is it possible to,
        is it possible for you to, would it be possible to, would you be able to, are you able to,
        be able to, would you be so kind as to, i was wondering if, i'm wondering if, i wonder if,
        i would just like, i'd just like, i would just like to know, i'd just like to know,
        i'm just looking for, i'm just wondering, i was just wondering, i'm actually wondering,
        i need to ask you, i wanted to ask, i'd like to ask, i was wondering, i'm wondering, i wanted,
        i wanted to know, i just wanted, i would like to know, i was calling to, i'm calling to ask,
        i'm calling to find out, i'm calling about, i'm calling for, to find out, i was hoping,
        i'm hoping to, it would be great if, it'd be great if, i want, i wanna, i need, i just need,
        i just want, i also need, i also want, i really need, i'm going to need, i'm gonna need, i'll need,
        i would like, i'd like, i'd also like, i would also like, i'd love, i would love, i'll have,
        i will have, i'll take, i'll get, i wish to, i have to, i've got to, i gotta, we want, we need,
        we'll need, we'd like, we would like, we'll have, we'll take, i'm after, i could do with,
        we could do with, i could use, we could use, have someone, can someone, could someone,
        i'm looking to, i'm looking for, we're looking for, i'm trying to, i'm calling to, i am calling to,
        let's, let me, help me, do me a favour, do me a favor, go ahead and, why don't you, why not,
        how about, make sure to, be sure to, don't forget to, do not forget to, remember to, time to,
        it's time to, ^need, ^need to, ^want to, ^wanna, you can, tell me, let me know, do you know,
        i want to know, i'd like to know, i need to know
    """),
    markers={
        "how_to": parse_phrase_list("""
            how to, how do i, how do you, how do we, how can i, how can you, how would i, how would you,
            how should i, how does, explain, teach me, show me how, what happens, what would happen
        """),
        "question": parse_phrase_list("""
            what, whats, why, how, who, whom, whose, which, where, whether, ^when is, ^when's, ^when are,
            ^when do, ^when does, ^when did, ^when was, ^when will, ^when can, ^when should, ^is, ^are,
            ^am i, ^isn't, ^aren't, ^does, ^doesn't, ^do i, ^do you, ^do we, ^do they, ^do the, ^has,
            ^hasn't, ^have i, ^have you, ^have we, ^have they, ^should, ^shall, ^will, ^would, ^can, ^could,
            ^must, tell me if, let me know if, know if, check if, check whether, see if, i wonder
        """),
        "condition": parse_phrase_list("""
            if, unless, when, whenever, once, until, till, while, as soon as, as long as, in case, provided,
            every time, each time, next time, after, before, suppose, supposing
        """),
        "exception": parse_phrase_list("""
            except, excluding, apart from, aside from, other than, besides, without, all but, everything but,
            anything but, but the, but my, save for
        """),
        "cancellation": parse_phrase_list("""
            cancel, stop, quit, undo, abort, delete, remove, erase, clear, disable, deactivate, forget,
            scrap, skip, avoid, call off, get rid of, take back, no longer, anymore, any more, no more, un,
            refund, reverse, dismiss, snooze, pause
        """),
        "quotation": parse_phrase_list("""
            said, says, told, tells, asked, asks, wants, wanted, suggested, yelled, shouted
        """),
        "past": parse_phrase_list("""
            did, didn't, was, wasn't, were, weren't, had, hadn't, been, already, yesterday, earlier, ago,
            last night, last week, last month, last year, last time, used to, forgot, took, went, came, got,
            gave, made, sent, paid, bought, brought, spent, rang, woke, kept, lost, broke, found, thought,
            saw, heard, ran, drove, ate, sold, wrote, spoke, did not
        """),
        "report": parse_phrase_list("""
            ^i, ^we, ^he, ^she, ^they, ^it, ^you, ^there, ^that's, ^this is, someone, somebody, nobody,
            everyone, is, isn't, are, aren't, has, hasn't, haven't, doesn't, won't, can't, cannot, couldn't,
            wouldn't, keeps, seems, always, usually, often, sometimes, still, by itself, broken, might,
            going to, gonna
        """),
        "deferral": parse_phrase_list("""
            later, afterwards, tomorrow, tonight, this morning, this afternoon, this evening, in the morning,
            in the afternoon, in the evening, at night, at noon, at midnight, at sunset, at sunrise,
            at bedtime, at lunchtime, at dinner, overnight, weekend, next week, next month, next year, every,
            daily, weekly, monday, tuesday, wednesday, thursday, friday, saturday, sunday, seconds, minute,
            minutes, hour, hours, days, weeks, months, o'clock, pm, p m, a m, half past, quarter past,
            quarter to, in a bit, in a while, in a moment, in a second, at #, in #, schedule
        """),
        "relative_change": parse_phrase_list("""
            by #, # more, another #, an extra, more, less, fewer, a bit, a little, slightly, a notch,
            increase, decrease, raise, lower, reduce, extend, shorten, double, halve, higher, warmer, cooler,
            colder, hotter, louder, quieter, softer, brighter, dimmer, darker, faster, slower, longer,
            shorter, bigger, smaller, larger, sooner, up #, down #
        """),
    },
    target_phrases=["to #"],
    synonyms=parse_phrase_groups("""
        turn on, switch on, put on, power on, flip on, fire up, start up, activate, enable
        turn off, switch off, shut off, shut down, power off, power down, flip off, kill, deactivate, disable
        turn, switch, flip, shut, power
        set, change, adjust, put, make, switch, turn
        start, begin, launch, run, kick off, commence
        stop, end, halt, finish, quit
        pause, hold, suspend
        resume, continue, carry on, unpause
        open, open up
        close, shut, close up
        lock, lock up, secure
        increase, raise, turn up, bump up, boost, crank up
        decrease, lower, reduce, turn down
        cancel, scrap, call off, delete, remove, get rid of, drop
        add, put, stick, include, throw
        book, reserve, schedule, arrange, organise, organize, set up
        order, buy, purchase, get
        send, bring, deliver, send up, bring up, send over, fetch, give, get
        send, transfer, move, wire, shift
        call, phone, ring, dial
        talk, speak, chat
        show, display, list, see, view, pull up, give, read
        check, look up, find out, check on, verify
        find, search for, look for, locate, look up
        play, put on, listen to, hear
        navigate, drive, head, go, take me, get me
        to, into, over to, towards
        from, out of
        on, onto
    """),
    answer_padding=parse_phrase_list("""
        hold on, hang on, one moment, one second, one sec, just a second, just a moment, just a minute,
        let me check, let me think, it is, it's, its, that is, that's, that would be, that'd be,
        that will be, that'll be, it would be, it'll be, it should be, should be, would be, will be, is, are,
        was, i said, i mean, i meant, i'd say, let's say, say, let's do, let's go with, i'll go with,
        go with, make it, make that, change it to, change that to, use, do, take, prefer, i'd prefer, rather,
        what about, probably, around, about, only, good, fine, great, best, better, works, work, suits me,
        spelled, spelt, that's spelled, the one, one, number, name, going to be, gonna be, this is, i'm,
        i am
    """),
    non_answers=parse_phrase_list("""
        don't know, do not know, dunno, not sure, no idea, no clue, can't remember, don't remember,
        can't recall, don't have, haven't got, i forgot, i forget, rather not, not certain
    """),
    affirmations=parse_phrase_list("""
        yes, yeah, yep, yup, sure, correct, right, okay, ok, that's right, that's correct, sounds good
    """),
    denials=parse_phrase_list("""
        no, nope, nah, that's wrong, not quite
    """),
    additives=parse_phrase_list("""
        and, also, plus, another, add, too, as well, one more
    """),
    dangling_words=parse_phrase_list("""
        a, an, the, my, our, your, to, from, of, for, at, with, into, and, or, but, then, because
    """),
    determiners=parse_phrase_list("""
        a, an, the, this, that, these, those, my, your, our, his, her, their, its, some
    """),
    function_words=parse_phrase_list("and, then, also, plus, into, onto, between, through"),
    remark_openers=parse_phrase_list("""
        i, we, he, she, they, it, there, that, this, the, my, our, everyone, everybody, because, since,
        cause, too, so
    """),
    remark_verbs=parse_phrase_list("is, are, am, s, m, re, feel, have, ve"),
    request_suffixes=["ing", "es", "s", "e"],
    report_suffixes=["ed"],
)  # fmt: skip
