"""French word classes."""

from slu_stream.languages.language import parse_phrase_groups, parse_phrase_list
from slu_stream.languages.word_classes import WordClasses

WORD_CLASSES = WordClasses(
    courtesies=parse_phrase_list("""
        bonsoir, salut, coucou, allô, excuse-moi, excusez-moi, ^pardon, ^dis, ^dites, ^dis donc, ^écoute,
        ^tiens, ^allez, ^oui, ^ouais, ^d'accord, ^parfait, ^et, ^en fait, ^eh bien, ok, hé, eh, ouf, donc,
        voilà, du coup, genre, juste, svp, stp, s'il te plait, s'il vous plait, au fait, autre chose,
        encore une chose, petite question, avant que j'oublie, tout de suite, immédiatement, vite,
        rapidement, dès que possible, aussi, à nouveau, pour moi, merci beaucoup, merci bien, merci d'avance,
        si possible, si c'est possible, si tu peux, si vous pouvez, si tu veux bien, si ça ne te dérange pas,
        quand tu peux, est-ce que, est-ce qu'
    """),
    request_openers=parse_phrase_list("""
        peux-tu, tu peux, pourrais-tu, tu pourrais, pouvez-vous, vous pouvez, pourriez-vous, vous pourriez,
        veux-tu, tu veux bien, voulez-vous, vous voulez bien, voudrais-tu, veuillez, merci de, puis-je,
        je peux, je pourrais, pourrais-je, on peut, on pourrait, ça te dérangerait, ça te dérange,
        ça vous dérangerait, serait-il possible, est-il possible, est-ce possible, c'est possible,
        ce serait possible, il serait possible, je veux, je voudrais, je voulais, je veux bien, je souhaite,
        je souhaiterais, j'aimerais, j'aimerais bien, on voudrait, on aimerait, nous voudrions,
        nous aimerions, j'ai besoin, j'aurais besoin, il me faut, il me faudrait, il faut, il faudrait,
        je dois, je vais prendre, je prends, j'appelle pour, aide-moi à, pense à, n'oublie pas,
        n'oubliez pas, dis-moi, dites-moi, me dire, tu sais, savez-vous, je voudrais savoir,
        j'aimerais savoir
    """),
    markers={
        "how_to": parse_phrase_list("""
            comment on, comment faire, comment je, comment puis-je, comment est-ce qu'on, comment ça marche,
            explique, expliquez, expliquer, apprends-moi, que se passe-t-il, que faut-il
        """),
        "question": parse_phrase_list("""
            comment, pourquoi, combien, quel, quelle, quels, quelles, quoi, où, ^qui, qu'est-ce,
            ^quand est-ce, c'est quand, est-il, est-elle, sont-ils, sont-elles, as-tu, avez-vous, ai-je,
            a-t-il, y a-t-il, dois-je, faut-il, dis-moi si, dites-moi si, me dire si, savoir si, tu sais si,
            vérifie si
        """),
        "condition": parse_phrase_list("""
            si, s'il, s'ils, quand, lorsque, lorsqu', dès que, dès qu', au cas où, en cas de, à moins que,
            à condition, chaque fois, une fois que, tant que, pendant que, jusqu'à ce que, après, avant
        """),
        "exception": parse_phrase_list("sauf, excepté, hormis, à part, à l'exception, sans"),
        "cancellation": parse_phrase_list("""
            annule, annulez, annuler, supprime, supprimez, supprimer, efface, effacez, effacer, enlève,
            enlevez, enlever, retire, retirez, retirer, arrête, arrêtez, arrêter, cesse, stoppe, désactive,
            désactiver, oublie, oubliez, évite, plus besoin, rembourse
        """),
        "quotation": parse_phrase_list("dit, disait, demandé, veut que"),
        "past": parse_phrase_list("""
            hier, déjà, il y a #, il y a une, il y a un, semaine dernière, mois dernier, l'autre jour, j'ai,
            tu as, t'as, vous avez, on a, il a, elle a, ont, été, était, étais, avait, avais, viens de,
            vient de
        """),
        "report": parse_phrase_list("""
            ^je, ^j', ^il, ^elle, ^ils, ^elles, ^on, ^nous, ^c'est, ^ça, quelqu'un, personne, est, sont, se,
            s', toujours, souvent, parfois, d'habitude, tout seul, toute seule, marche, fonctionne, en panne,
            cassé
        """),
        "deferral": parse_phrase_list("""
            plus tard, tout à l'heure, demain, ce soir, ce matin, cette nuit, cet après-midi, le soir,
            le matin, dans #, dans un moment, dans un instant, à midi, à minuit, week-end, prochain,
            prochaine, chaque, tous les jours, lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche,
            secondes, minute, minutes, heure, heures, # h, jours, semaines, mois, programme
        """),
        "relative_change": parse_phrase_list("""
            plus, moins, un peu, légèrement, davantage, monte, montez, monter, baisse, baissez, baisser,
            augmente, augmentez, augmenter, diminue, diminuez, diminuer, réduis, réduire, prolonge, rallonge,
            double
        """),
    },
    target_phrases=["à #"],
    synonyms=parse_phrase_groups("""
        allume, allumer, active, activer, démarre, démarrer, branche
        éteins, éteindre, coupe, couper, désactive, désactiver, débranche
        mets, mettre, règle, régler, change, changer, passe, passer, ajuste, fixe
        lance, lancer, démarre, démarrer, commence, commencer, mets, mettre
        arrête, arrêter, stoppe, stopper, termine, terminer
        monte, monter, augmente, augmenter, hausse
        baisse, baisser, diminue, diminuer, réduis, réduire
        annule, annuler, supprime, supprimer, efface, effacer, enlève, enlever, retire, retirer
        ajoute, ajouter, rajoute, rajouter, mets, mettre, note
        réserve, réserver, retiens, retenir, programme, programmer, planifie
        commande, commander, achète, acheter
        envoie, envoyer, vire, virer, transfère, transférer, verse
        apporte, apporter, amène, amener, donne, donner, livre
        appelle, appeler, téléphone, contacte, contacter
        montre, montrer, affiche, afficher, voir, consulte, consulter, vérifie, vérifier
        cherche, chercher, recherche, rechercher, trouve, trouver
        joue, jouer, écouter, mets, passe
        à, vers
        de, depuis
    """),
    answer_padding=parse_phrase_list("""
        c'est, ce sera, ce serait, ça sera, est, je suis, je m'appelle, j'ai dit, disons, mets, mettez,
        plutôt, je préfère, prends, je pense, je crois, peut-être, vers, environ, seulement, ça ira,
        ça me va, me va, me convient, serait bien, ça s'écrit, numéro, nom
    """),
    non_answers=parse_phrase_list("""
        sais pas, aucune idée, pas sûr, pas sûre, souviens pas, souviens plus, sais plus, j'ai oublié,
        un instant, un moment, une seconde, je vérifie
    """),
    affirmations=parse_phrase_list("""
        oui, ouais, d'accord, exactement, bien sûr, c'est ça, ok
    """),
    denials=parse_phrase_list("""
        non, pas du tout
    """),
    reply_padding=parse_phrase_list("""
        monsieur, madame, tout à fait
    """),
    additives=parse_phrase_list("""
        et, aussi, en plus, autre, ajoute, rajoute, également
    """),
    dangling_words=parse_phrase_list("""
        le, la, les, l, un, une, mon, ma, mes, à, au, de, du, d, des, pour, avec, vers, dans, et, ou, mais,
        que
    """),
    determiners=parse_phrase_list("""
        le, la, les, l, un, une, des, ce, cet, cette, ces, mon, ma, mes, ton, ta, tes, son, sa, ses, notre,
        nos, votre, vos
    """),
    function_words=parse_phrase_list("et, puis, ensuite"),
    remark_openers=parse_phrase_list("""
        je, j, il, elle, ils, on, nous, c, ça, le, la, les, l, mon, ma, mes, parce, car
    """),
    remark_verbs=parse_phrase_list("est, sont, suis, fait, ai, vais"),
    request_suffixes=parse_phrase_list("""
        gnez, gnes, iez, tre, dre, tez, tes, ez, er, ir, re, es, is, e, s, x
    """),
    report_suffixes=["ées", "ée", "és", "é", "ait", "aient", "era", "erai"],
    stem_substitutions={"ll": "l", "tt": "t", "y": "i"},
)  # fmt: skip
