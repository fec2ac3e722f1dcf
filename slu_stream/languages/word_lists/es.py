"""Spanish word classes."""

from slu_stream.languages.language import parse_phrase_groups, parse_phrase_list
from slu_stream.languages.word_classes import WordClasses

WORD_CLASSES = WordClasses(
    courtesies=parse_phrase_list("""
        buenos días, buenas tardes, buenas noches, buenas, disculpa, disculpe, perdone, ^perdona, ^perdón,
        oiga, ^mira, ^mire, ^venga, ^anda, ^sí, ^claro, ^perfecto, ^y, ^entonces, ok, uf, ay, ja, vaya,
        ^este, a ver, vamos a ver, o sea, porfi, por cierto, una cosa, otra cosa, una cosa más, una pregunta,
        antes de que se me olvide, antes de que me olvide, ahora mismo, ahorita, ya mismo, enseguida,
        inmediatamente, rápido, cuanto antes, otra vez, de nuevo, también, muchas gracias, mil gracias,
        si puedes, si puede, si puede ser, si es posible, si no te importa, si no le importa,
        si eres tan amable, si es tan amable, cuando puedas, cuando pueda
    """),
    request_openers=parse_phrase_list("""
        puedes, puede, podrías, podría, podéis, pueden, podemos, puedo, me puedes, me puede, me podrías,
        me podría, se puede, te importa, te importaría, le importa, le importaría, sería posible, es posible,
        serías tan amable de, sería tan amable de, haz el favor de, hazme el favor de, hazme un favor,
        haga el favor de, quiero, quiero que, quisiera, quería, querría, queremos, yo quiero, me gustaría,
        nos gustaría, necesito, necesito que, necesitamos, necesitaría, tengo que, hay que, llamo para,
        llamaba para, vamos a, ayúdame a, por qué no, qué tal si, no olvides, no te olvides de, dime, dígame,
        me dices, decirme, sabes, quiero saber, quisiera saber, quería saber
    """),
    markers={
        "how_to": parse_phrase_list("""
            cómo se, cómo puedo, cómo hago, cómo podría, cómo funciona, ^como se, ^como puedo, explica,
            explícame, explicar, explicarme, enséñame, qué pasa si, qué tengo que, qué hay que
        """),
        "question": parse_phrase_list("""
            qué, cómo, cuál, cuáles, quién, quiénes, cuándo, dónde, cuánto, cuánta, cuántos, cuántas,
            por qué, ^como, ^cual, ^quien, ^donde, ^cuanto, ^cuantos, ^está, ^están, ^sigue, ^siguen, ^hay,
            ^tienen, ^tienes, ^debo, ^debería, dime si, decirme si, sabes si, saber si, mira si,
            comprueba si
        """),
        "condition": parse_phrase_list("""
            si, cuando, mientras, en cuanto, en caso de, siempre que, cada vez que, a menos que,
            a no ser que, hasta que, tan pronto como, después de, antes de, al llegar, al salir
        """),
        "exception": parse_phrase_list("""
            excepto, salvo, menos el, menos la, menos los, menos las, menos en, menos mi, aparte de,
            a excepción de, sin
        """),
        "cancellation": parse_phrase_list("""
            cancela, cancele, cancelar, cancélame, anula, anule, anular, borra, borre, borrar, elimina,
            elimine, eliminar, quita, quite, quitar, quítame, detén, detener, deshaz, desactiva, desactivar,
            olvida, deja de, dejar de, para de, ^para el, ^para la, ya no, evita, devuelve
        """),
        "quotation": parse_phrase_list("dijo, dije, dice, dicho, dijeron, dijiste, pidió, quiere que"),
        "past": parse_phrase_list("""
            ayer, anoche, anteayer, ^ya, hace #, hace un, hace una, hace rato, semana pasada, mes pasado,
            año pasado, el otro día, he, has, ha, hemos, han, había, fue, fui, era, estaba, estuvo, hice,
            hizo, puse, puso, pusiste, tuve, acabo de, acaba de
        """),
        "report": parse_phrase_list("""
            ^yo, ^él, ^ella, ^ellos, ^nosotros, ^estoy, ^estamos, ^tengo, ^voy, ^me voy, ^me gusta,
            ^me encanta, ^hace, ^creo, ^parece, alguien, nadie, se, es, son, está, están, sigue, siempre,
            suelo, suele, a veces, normalmente, todavía, funciona, roto, rota
        """),
        "deferral": parse_phrase_list("""
            más tarde, luego, después, mañana, esta noche, esta tarde, por la noche, por la tarde, dentro de,
            en un rato, a las #, a la una, en #, al mediodía, a medianoche, fin de semana, que viene,
            próxima, próximo, cada, todos los días, lunes, martes, miércoles, jueves, viernes, sábado,
            domingo, segundos, minuto, minutos, hora, horas, días, semanas, meses, programa
        """),
        "relative_change": parse_phrase_list("""
            más, menos, un poco, un poquito, sube, suba, subir, súbele, baja, baje, bajar, bájale, aumenta,
            aumentar, reduce, reducir, disminuye, alarga, acorta, el doble, otros #
        """),
    },
    target_phrases=["a #", "al #", "hasta #"],
    synonyms=parse_phrase_groups("""
        enciende, encender, prende, prender, activa, activar, conecta, conectar
        apaga, apagar, desactiva, desactivar, desconecta, desconectar
        pon, poner, ponme, ajusta, ajustar, cambia, cambiar, fija, configura, establece, coloca
        inicia, iniciar, empieza, empezar, comienza, comenzar, arranca, lanza
        detén, detener, termina, terminar, finaliza
        sube, subir, aumenta, aumentar, incrementa
        baja, bajar, reduce, reducir, disminuye
        cancela, cancelar, anula, anular, borra, borrar, elimina, eliminar, quita, quitar
        añade, añadir, agrega, agregar, mete, meter, incluye, apunta, pon
        reserva, reservar, aparta, apartar, agenda, agendar, programa, programar
        pide, pedir, encarga, encargar, ordena, ordenar, compra, comprar
        envía, enviar, manda, mandar, transfiere, transferir, pasa, pasar
        trae, traer, tráeme, mándame, envíame, dame
        llama, llamar, marca, telefonea
        muestra, mostrar, muéstrame, enséñame, ver, consulta, consultar, revisa, revisar, comprueba, checa,
        checar busca, buscar, encuentra, encontrar, localiza
        reproduce, reproducir, pon, escuchar, toca
        a, hacia
        de, desde
    """),
    answer_padding=parse_phrase_list("""
        es, son, sería, será, era, soy, me llamo, he dicho, dije, digo, digamos, pon, ponlo, que sea, mejor,
        prefiero, cámbialo, usa, creo que, quizás, tal vez, sobre, hacia, solo, está bien, me va bien,
        me viene bien, estaría bien, se escribe, número, nombre
    """),
    non_answers=parse_phrase_list("""
        no sé, no lo sé, ni idea, no estoy seguro, no estoy segura, no me acuerdo, no recuerdo,
        no lo recuerdo, no lo tengo, un momento, un segundo, déjame ver
    """),
    affirmations=parse_phrase_list("""
        sí, claro, vale, correcto, exacto, de acuerdo, eso es
    """),
    denials=parse_phrase_list("""
        no, qué va, para nada
    """),
    reply_padding=parse_phrase_list("""
        señor, señora, así es, por supuesto
    """),
    additives=parse_phrase_list("""
        y, también, además, otro, otra, añade, agrega
    """),
    dangling_words=parse_phrase_list("""
        el, la, los, las, un, una, mi, mis, a, al, de, del, en, con, para, por, desde, y, o, pero, que
    """),
    determiners=parse_phrase_list("""
        el, la, los, las, un, una, unos, unas, mi, mis, tu, tus, su, sus, este, esta, ese, esa, nuestro,
        nuestra
    """),
    function_words=parse_phrase_list("y, e"),
    remark_openers=parse_phrase_list("""
        yo, me, nos, estoy, estamos, está, están, es, hace, tengo, tenemos, hay, voy, vamos, ya, qué, que,
        el, la, los, las, mi, mis, se, no, he, acabo, porque
    """),
    remark_verbs=parse_phrase_list("estoy, estamos, está, es, hace, tengo, hay, voy"),
    request_suffixes=parse_phrase_list("""
        arme, erme, irme, arnos, ernos, arle, erle, arlo, arla, erlo, erla, ame, eme, anos, enos, ale, alo,
        ala, me, ar, er, ir, as, es, an, en, os, a, e, o, s
    """),
    report_suffixes=parse_phrase_list("""
        aron, ieron, aste, iste, aba, ado, ada, ados, adas, ido, ida, ando, iendo, amos, ará, aré, ió, ó, é,
        í
    """),
    stem_substitutions={"ie": "e", "ue": "o", "qu": "c", "gu": "g", "ng": "n"},
)  # fmt: skip
