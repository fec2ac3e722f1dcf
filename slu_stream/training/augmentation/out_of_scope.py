"""Generates out-of-scope turns, so that a model learns to return no frames even if the domain has no such
examples.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import cycle

from slu_stream.formats.domain import Example
from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.labelling import OUTSIDE, SYNTHETIC_ID, LabelledRun, LabelledTurn
from slu_stream.training.spans import TokenisedSentence

MIN_OUT_OF_SCOPE_EXAMPLES = 20
"""How many real out-of-scope examples it takes to measure the benefit of rejection."""
_MAX_SENTENCES = 1_200
_MAX_TURNS_FOR_KEYWORD_MASKING = 300
_MIN_KEYWORD_COUNT = 3
_MASKED_COPIES_PER_TURN = 4


def generate_out_of_scope_examples(
    turns: list[LabelledTurn],
    sentence_count: int,
    stop_words: set[int],
    tokeniser: Tokeniser,
    generator: PseudowordGenerator,
) -> list[LabelledTurn]:
    """Generate out-of-scope turns from `turns`, none equal to an in-scope one. `sentence_count` is the number
    of training sentences.
    """
    in_scope = [turn for turn in turns if any(turn.intents)]
    intents_by_first_word: dict[int, set[tuple[str | None, ...]]] = defaultdict(set)
    for turn in in_scope:
        intents_by_first_word[turn.sentence.keys[0]].add(turn.intents)
    intent_count = len({turn.intents for turn in in_scope})
    in_scope_keys = {tuple(turn.sentence.keys) for turn in in_scope}
    count = min(compute_out_of_scope_count(sentence_count, intent_count), _MAX_SENTENCES)
    candidates = [
        (
            turn,
            _sample_out_of_scope_words(
                turn, stop_words, len(intents_by_first_word[turn.sentence.keys[0]]) > 1, generator
            ),
        )
        for turn in (generator.rng.choices(in_scope, k=count) if in_scope else ())
    ]
    if len(in_scope) <= _MAX_TURNS_FOR_KEYWORD_MASKING:
        candidates += _mask_keywords(in_scope, stop_words, generator)
    generated = [
        build_out_of_scope_turn(generator.join_words(words), turn, tokeniser) for turn, words in candidates
    ]
    return [
        turn for turn in generated if turn.sentence.keys and tuple(turn.sentence.keys) not in in_scope_keys
    ]


def compute_out_of_scope_count(sentence_count: int, intent_count: int) -> int:
    """Return about as many as two or three intents have sentences."""
    return int(2.5 * sentence_count / (intent_count + 4))


def label_out_of_scope_texts(
    texts: list[str], turns: list[LabelledTurn], tokeniser: Tokeniser
) -> list[LabelledTurn]:
    """Label `texts` as out of scope. Each gets a turn's example index, which spreads them over the folds."""
    return [build_out_of_scope_turn(text, turn, tokeniser) for text, turn in zip(texts, cycle(turns))]


def build_out_of_scope_turn(text: str, source_turn: LabelledTurn, tokeniser: Tokeniser) -> LabelledTurn:
    """Return a synthetic turn without frames, in the fold of `source_turn`."""
    sentence = TokenisedSentence(text, tokeniser)
    labelled_runs = [LabelledRun(range(len(sentence.keys)), OUTSIDE)]
    return LabelledTurn(
        Example(sentence.text, [], id=SYNTHETIC_ID),
        sentence,
        (),
        [],
        labelled_runs,
        source_turn.example_index,
    )


def _find_intent_words(turn: LabelledTurn, stop_words: set[int]) -> set[int]:
    """Return the keys of the content words outside the turn's slots."""
    slot_tokens = {
        index for labelled_run in turn.labelled_runs if labelled_run.label.slot for index in labelled_run.run
    }
    return {key for index, key in enumerate(turn.sentence.keys) if index not in slot_tokens} - stop_words


def _sample_out_of_scope_words(
    turn: LabelledTurn, stop_words: set[int], has_shared_first_word: bool, generator: PseudowordGenerator
) -> list[str]:
    draw = generator.rng.random()
    if draw < 0.5:
        return _mask_content_words(turn, turn.sentence.get_token_texts(), stop_words, generator)
    return (
        _generate_random_words(generator)
        if draw < 0.8
        else _truncate_sentence(
            turn, turn.sentence.get_token_texts(), stop_words, has_shared_first_word, generator
        )
    )


def _mask_keywords(
    turns: list[LabelledTurn], stop_words: set[int], generator: PseudowordGenerator
) -> Iterator[tuple[LabelledTurn, list[str]]]:
    """Yield copies of slotless turns with their intent's frequent words replaced by pseudowords.

    With few examples, one "tell me the weather" would otherwise make any "tell me…" a question about the
    weather.
    """
    word_counts = Counter(
        (turn.intents, key) for turn in turns for key in _find_intent_words(turn, stop_words)
    )
    for turn in turns:
        intent_words = _find_intent_words(turn, stop_words)
        keywords = {key for key in intent_words if word_counts[turn.intents, key] >= _MIN_KEYWORD_COUNT}
        if keywords and keywords != intent_words and not turn.mentions:
            tokens = list(zip(turn.sentence.keys, turn.sentence.get_token_texts()))
            for _ in range(_MASKED_COPIES_PER_TURN):
                yield turn, [generator.generate_word() if key in keywords else word for key, word in tokens]


def _mask_content_words(
    turn: LabelledTurn, words: list[str], stop_words: set[int], generator: PseudowordGenerator
) -> list[str]:
    """Replace the turn's content words with pseudowords, sometimes keeping its slots or one other content
    word.
    """
    slot_tokens = {
        index for labelled_run in turn.labelled_runs if labelled_run.label.slot for index in labelled_run.run
    }
    intent_tokens = [
        index
        for index, key in enumerate(turn.sentence.keys)
        if key not in stop_words and index not in slot_tokens
    ]
    if not intent_tokens:
        return []
    retained = {index for index, key in enumerate(turn.sentence.keys) if key in stop_words}
    padding = []
    if generator.sample_bernoulli(0.3):
        retained |= slot_tokens
    elif generator.sample_bernoulli(0.6) and len(intent_tokens) + len(slot_tokens) > 1:
        retained.add(generator.rng.choice(intent_tokens))
        padding = [generator.sample_phrase(generator.cues.grammar), generator.generate_word()] * (
            len(words) - len(retained) < 2
        )
    return [
        word if index in retained else generator.generate_word() for index, word in enumerate(words)
    ] + padding


def _generate_random_words(generator: PseudowordGenerator) -> list[str]:
    """Return only fillers, or a random mix of function words, politeness phrases and pseudowords."""
    cues = generator.cues
    if generator.sample_bernoulli(0.2):
        return [generator.sample_phrase(cues.fillers) for _ in range(generator.rng.randint(1, 3))]
    word_count = generator.rng.randint(0, 6)
    words = [
        generator.sample_phrase(cues.grammar if generator.sample_bernoulli(0.85) else cues.politeness)
        if generator.sample_bernoulli(0.65)
        else generator.generate_word()
        for _ in range(word_count)
    ]
    return [*words, generator.generate_word()]


def _truncate_sentence(
    turn: LabelledTurn,
    words: list[str],
    stop_words: set[int],
    has_shared_first_word: bool,
    generator: PseudowordGenerator,
) -> list[str]:
    """Truncate the sentence inside its first content word, or else at a word boundary next to it."""
    first_content_index = next(
        (index for index, key in enumerate(turn.sentence.keys) if key not in stop_words), 0
    )
    if len(words[first_content_index]) > 2 and not (
        has_shared_first_word and first_content_index == 0 and generator.sample_bernoulli(0.5)
    ):
        return [*words[:first_content_index], generator.truncate_word(words[first_content_index])]
    if len(words) < 3:
        return []
    return words[: max(first_content_index, 1)]
