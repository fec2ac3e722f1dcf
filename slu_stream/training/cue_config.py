"""Learns which cues a domain's examples use as ordinary words."""

from collections import Counter, defaultdict

from slu_stream.candidates.clauses.cues import CueConfig, CueFinder, WordKeys, compute_slot_key
from slu_stream.languages.language import Cues
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.labelling import LabelledTurn

_MIN_DISTINCT_CONTEXTS = 3
_MIN_INTENT_COUNT = 8
_MAX_PROTECTED_FRACTION = 0.25


def learn_cue_config(
    turns: list[LabelledTurn],
    cues: Cues,
    finder: CueFinder,
    tokeniser: Tokeniser,
    includes_entities: bool = False,
) -> CueConfig:
    """Return `cues` with each intent's literal cues.

    A cue is literal before the words that follow it in the intent's examples, or before any word if there are
    `_MIN_DISTINCT_CONTEXTS` of those. A cue that many intents use ("and", "not") is literal for all intents.
    That excludes corrections, and negations that often start a sentence ("don't"), since missing those causes
    a wrong action.

    A template's samples are no evidence for either generalisation. A cue in one is literal only before the
    word or the slot that follows it there. With `includes_entities`, frames without an intent count as the
    intent "", for which no correction is literal: "at 7, no, 8" must not give two times.
    """
    contexts_by_cue: dict[WordKeys, dict[str, set[WordKeys]]] = defaultdict(lambda: defaultdict(set))
    template_contexts: dict[str, set[WordKeys]] = defaultdict(set)
    cue_counts, protected_counts = Counter[WordKeys](), Counter[WordKeys]()
    # A recogniser may spell a cue otherwise than the transcripts do.
    recognised = [
        (turn, tokeniser.tokenise_text(turn.example.nbest[0].text)[0]) for turn in turns if turn.example.nbest
    ]
    for turn, sentence in [(turn, turn.sentence.keys) for turn in turns] + recognised:
        words = [*sentence, 0]
        for cue in finder.find_cues(sentence):
            cue_words = tuple(words[cue.start : cue.stop])
            if turn.example.is_template_sample:
                slot_keys = [
                    compute_slot_key(m.name) for m in turn.mentions if m.run and m.run.start == cue.stop
                ]
                for intent in filter(None, turn.intents):
                    template_contexts[intent].update(
                        (*cue_words, key) for key in [words[cue.stop], *slot_keys]
                    )
                continue
            cue_counts[cue_words] += 1
            is_initial_negation = "negation" in cue.kinds and finder.stop_words.issuperset(words[: cue.start])
            protected_counts[cue_words] += is_initial_negation or cue.kinds == {"correction"}
            for intent in (name or "" for name in turn.intents):
                if intent or (includes_entities and "correction" not in cue.kinds):
                    contexts_by_cue[cue_words][intent].add(tuple(words[cue.start : cue.stop + 1]))

    always_literal = [
        cue_words
        for cue_words in contexts_by_cue
        if len(contexts_by_cue[cue_words]) >= _MIN_INTENT_COUNT
        and protected_counts[cue_words] < _MAX_PROTECTED_FRACTION * cue_counts[cue_words]
    ]
    literal_cues = {
        intent or "": always_literal.copy()
        for turn in turns
        for intent in turn.intents
        if intent or includes_entities
    }
    for cue_words, by_intent in contexts_by_cue.items():
        for intent, contexts in by_intent.items():
            literal_cues[intent] += (
                [cue_words] if len(contexts) >= _MIN_DISTINCT_CONTEXTS else sorted(contexts)
            )
    for intent, contexts in template_contexts.items():
        literal_cues[intent] += sorted(contexts)
    return CueConfig(cues, literal_cues)
