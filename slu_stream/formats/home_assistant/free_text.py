"""Generation of synthetic text: wildcard fillers, placeholder names and out-of-scope sentences."""

from slu_stream.text.pseudowords import PseudowordGenerator

_WILDCARD_WORD_COUNTS = (1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5, 6)
"""The length of a wildcard filler is a uniform choice from these."""
_EMBEDDED_COMMAND_PROBABILITY = 0.12
"""The probability that a wildcard filler is itself a sentence of the domain."""
_INNER_FUNCTION_WORD_PROBABILITY = 0.35
_EDGE_FUNCTION_WORD_PROBABILITY = 0.25
_NEAR_MISS_FUNCTION_WORD_PROBABILITY = 0.6
_IN_VOCABULARY_PROBABILITY = 0.25


class FreeTextGenerator:
    """Generates text from pseudowords, function words and the domain's vocabulary."""

    def __init__(self, generator: PseudowordGenerator) -> None:
        self._generator = generator
        self._sentences: list[str] = []
        self._vocabulary: list[str] = []

    def set_sentences(self, sentences: list[str]) -> None:
        """Set the domain's sentences and so its vocabulary: real free text has in-vocabulary words too."""
        self._sentences = list(filter(None, sentences))
        tokenised_sentences = (
            sentence.split() if self._generator.spaced else sentence for sentence in sentences
        )
        self._vocabulary = sorted(
            {word.lower() for words in tokenised_sentences for word in words if word.isalpha()}
        )

    def generate_name(self) -> str:
        """Return one to three words, at least one of them a pseudoword."""
        generator = self._generator
        words = [
            generator.generate_word(),
            *(self._generate_word() for _ in range(generator.rng.choice((0, 1, 1, 2)))),
        ]
        return generator.join_words(generator.rng.sample(words, len(words)))

    def generate_wildcard_text(self) -> str:
        generator = self._generator
        if self._sentences and generator.sample_bernoulli(_EMBEDDED_COMMAND_PROBABILITY):
            return generator.rng.choice(self._sentences)
        words = [self._generate_word() for _ in range(generator.rng.choice(_WILDCARD_WORD_COUNTS))]
        for index in range(1, len(words) - 1):
            if generator.sample_bernoulli(_INNER_FUNCTION_WORD_PROBABILITY):
                words[index] = generator.sample_phrase(generator.cues.grammar)
        if len(words) > 1 and generator.sample_bernoulli(_EDGE_FUNCTION_WORD_PROBABILITY):
            words[generator.rng.choice((0, 0, -1))] = generator.sample_phrase(generator.cues.grammar)
        return generator.join_words(words)

    def generate_near_miss(self) -> str:
        """Return up to three initial words of a domain sentence, followed by random words."""
        generator, rng = self._generator, self._generator.rng
        sentence = rng.choice(self._sentences or [""])
        prefix = (sentence.split() if generator.spaced else list(sentence))[: rng.choice((0, 1, 1, 2, 2, 3))]
        continuation = [generator.generate_word(), generator.generate_word()] + [
            generator.sample_phrase(generator.cues.grammar)
            if generator.sample_bernoulli(_NEAR_MISS_FUNCTION_WORD_PROBABILITY)
            else self._generate_word()
            for _ in range(rng.randint(len(prefix), 7))
        ]
        return generator.join_words(prefix + rng.sample(continuation, len(continuation)))

    def _generate_word(self) -> str:
        generator = self._generator
        return (
            generator.sample_phrase(self._vocabulary)
            if generator.sample_bernoulli(_IN_VOCABULARY_PROBABILITY)
            else generator.generate_word()
        )
