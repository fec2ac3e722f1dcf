"""Adds fillers, politeness phrases and misspellings to sentences that were sampled from templates."""

from slu_stream.text.misspelling import CharacterEdit, misspell_word
from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.augmentation.rewording import rewrite_turn
from slu_stream.training.labelling import LabelledTurn

_MIN_COPY_RATIO = 0.6
_SMALL_SET_COPY_LIMIT = 3_000
"""Each turn gets two copies, up to this many in all, unless `_MIN_COPY_RATIO` gives more."""
_MISSPELLING_EDITS = (
    CharacterEdit.DELETE,
    CharacterEdit.SUBSTITUTE,
    CharacterEdit.SUBSTITUTE,
    CharacterEdit.INSERT_BEFORE,
    CharacterEdit.INSERT_AFTER,
)


def generate_simulated_errors(
    turns: list[LabelledTurn], tokeniser: Tokeniser, generator: PseudowordGenerator
) -> list[LabelledTurn]:
    """Return noisy copies of `turns`. Slot values are unchanged, since template sampling decided which are
    valid in each sentence.
    """
    count = max(int(_MIN_COPY_RATIO * len(turns)), min(2 * len(turns), _SMALL_SET_COPY_LIMIT))
    generated = (
        _add_simulated_error(turns[index % len(turns)], tokeniser, generator) for index in range(count)
    )
    return [turn for turn in generated if turn.labelled_runs]


def _add_simulated_error(
    turn: LabelledTurn, tokeniser: Tokeniser, generator: PseudowordGenerator
) -> LabelledTurn:
    rng, cues, words = generator.rng, generator.cues, turn.sentence.get_token_texts()
    token_index, draw = rng.randrange(len(words)), rng.random()
    run_index, run = next(
        (n, labelled_run.run)
        for n, labelled_run in enumerate(turn.labelled_runs)
        if token_index in labelled_run.run
    )
    replacements, insertions = {}, {}
    if draw < 0.4:
        replacements[run] = _replace_token(
            turn, run, token_index, _misspell_token(words[token_index], turn.sentence.text, generator)
        )
    elif draw < 0.8:
        insertion = generator.sample_phrase(cues.fillers if draw < 0.7 else cues.politeness)
        if token_index > run.start:
            replacements[run] = _replace_token(
                turn, run, token_index, generator.join_words([insertion, words[token_index]])
            )
        else:
            insertions[run_index if generator.sample_bernoulli(0.8) else len(turn.labelled_runs)] = insertion
    if draw >= 0.8 or generator.sample_bernoulli(0.1):
        insertions[rng.choice((0, len(turn.labelled_runs)))] = generator.sample_phrase(cues.politeness)
    return rewrite_turn(turn, replacements, {}, tokeniser, insertions)


def _replace_token(turn: LabelledTurn, run: range, token_index: int, replacement: str) -> str:
    """Return the text of `run`, with `replacement` for the token at `token_index`."""
    (run_start, run_end) = turn.sentence.get_offsets(run)
    (start, end) = turn.sentence.get_offsets(range(token_index, token_index + 1))
    return turn.sentence.text[run_start:start] + replacement + turn.sentence.text[end:run_end]


def _misspell_token(word: str, sentence: str, generator: PseudowordGenerator) -> str:
    """Misspell `word` if it is alphabetic. New letters come from `sentence`, so that they are in the right
    script.
    """
    letters = [letter for letter in sentence if letter.isalpha()]
    return misspell_word(word, generator.rng, letters, _MISSPELLING_EDITS) if word.isalpha() else word
