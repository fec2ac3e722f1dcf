"""Adds grammatical noise to machine-translated sentences, whose phrasing varies less than real speech."""

from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.augmentation.rewording import rewrite_turn
from slu_stream.training.labelling import LabelledTurn


def generate_grammar_noise(
    turns: list[LabelledTurn], tokeniser: Tokeniser, generator: PseudowordGenerator
) -> list[LabelledTurn]:
    """Return a copy of each turn with the words outside its slots perturbed, and sometimes a politeness
    phrase.
    """
    generated, function_words = [], set(generator.cues.grammar)
    for turn in turns:
        words = turn.sentence.get_token_texts()
        non_slot_runs = [
            labelled_run.run for labelled_run in turn.labelled_runs if not labelled_run.label.slot
        ]
        replacements = {
            run: generator.join_words(_perturb_words(words[run.start : run.stop], function_words, generator))
            for run in non_slot_runs
        }
        insertions = {
            generator.rng.choice((0, len(turn.labelled_runs))): generator.sample_phrase(
                generator.cues.politeness
            )
        }
        generated.append(
            rewrite_turn(
                turn, replacements, {}, tokeniser, insertions if generator.sample_bernoulli(0.3) else {}
            )
        )
    return [turn for turn in generated if turn.labelled_runs]


def _perturb_words(words: list[str], function_words: set[str], generator: PseudowordGenerator) -> list[str]:
    """Randomly insert words, replace the endings of long words, and delete function words."""
    perturbed = []
    for word in words:
        if generator.sample_bernoulli(0.2):
            perturbed.append(
                generator.sample_phrase(generator.cues.grammar)
                if generator.sample_bernoulli(0.75)
                else generator.generate_word()
            )
        if len(word) > 4 and generator.sample_bernoulli(0.35):
            perturbed.append(word[: -generator.rng.randint(1, 2)] + generator.generate_word()[:2])
        elif not (word.lower() in function_words and generator.sample_bernoulli(0.45)):
            perturbed.append(word)
    return perturbed
