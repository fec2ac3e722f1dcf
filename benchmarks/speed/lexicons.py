"""Compares update latency with a very large lexicon and with a small one."""

import random
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

from benchmarks.speed.models import ModelCache
from benchmarks.speed.rows import TargetRow, check_ratio
from benchmarks.speed.timing import Workload, time_call, time_interleaved
from slu_stream import Model, Stream
from slu_stream.languages.language import Cues
from slu_stream.text.pseudowords import PseudowordGenerator

_LEXICON_SIZES = (500_000, 5_000)
_SENTENCE_COUNT = 2_000
_FIRST_NAME_COUNT, _SURNAME_COUNT = 5_000, 50_000

_DOMAIN_YAML = """
language: en
intents:
  call: {templates: ["[please] (call|phone|ring) {person} [at home|at work|now]"]}
  message: {templates: ["(send|write) a (message|text) to {person} [please]"]}
  find: {templates: ["(what is|find) the (number|address) of {person}", "where does {person} live"]}
  hang_up: {templates: ["[please] (hang up|end the call)"]}
slots:
  person: {lexicon: people}
lexicons:
  people: {file: people.txt}
"""
_CARRIER_PHRASES = (
    "call",
    "please phone",
    "could you send a message to",
    "what is the address of",
    "where does",
)


class NameSampler:
    """Generates synthetic personal names, which share first names and surnames as real names do.

    The lexicon of each size is a prefix of `full_names`.
    """

    def __init__(self) -> None:
        self._rng = random.Random(0)
        self._generator = PseudowordGenerator(Cues(), spaced=True, rng=self._rng)
        self._first_names = [self._generator.generate_word() for _ in range(_FIRST_NAME_COUNT)]
        self._surnames = [self._generator.generate_word() for _ in range(_SURNAME_COUNT)]
        self._name_set = dict.fromkeys(self._generate_distinct_names(max(_LEXICON_SIZES)))
        self.full_names = list(self._name_set)

    def sample_in_lexicon(self, lexicon_size: int) -> list[str]:
        return self._rng.sample(self.full_names[:lexicon_size], _SENTENCE_COUNT)

    def sample_misspelt(self, lexicon_size: int) -> list[str]:
        """Return in-lexicon names with one letter of the surname substituted, inserted or deleted."""
        split_names = (name.rpartition(" ") for name in self.sample_in_lexicon(lexicon_size))
        return [
            f"{first_names} {self._generator.corrupt_word(surname)}"
            for first_names, _, surname in split_names
        ]

    def sample_out_of_lexicon(self, lexicon_size: int) -> list[str]:
        """Return names that are in no lexicon, whatever `lexicon_size` is."""
        return [name for name in self._generate_distinct_names(_SENTENCE_COUNT) if name not in self._name_set]

    def sample_utterance(self, name: str) -> list[str]:
        """Return the words of a random carrier phrase, followed by those of `name`."""
        return f"{self._rng.choice(_CARRIER_PHRASES)} {name}".split()

    def _generate_distinct_names(self, name_count: int) -> list[str]:
        names: dict[str, None] = {}
        while len(names) < name_count:
            first_names = self._rng.choices(self._first_names, k=self._rng.choice((1, 1, 1, 2)))
            names[" ".join([*first_names, self._rng.choice(self._surnames)])] = None
        return list(names)


def measure_lexicon_scaling(models: ModelCache) -> Iterator[TargetRow]:
    """Yield the latency ratio of the two lexicon sizes, for in-lexicon, misspelt and out-of-lexicon names."""
    sampler = NameSampler()
    streams = {
        lexicon_size: _load_lexicon_model(models, sampler.full_names[:lexicon_size]).stream()
        for lexicon_size in _LEXICON_SIZES
    }
    sample_functions: dict[str, Callable[[int], list[str]]] = {
        "listed": sampler.sample_in_lexicon,
        "misheard": sampler.sample_misspelt,
        "unlisted": sampler.sample_out_of_lexicon,
    }
    for name_type, sample_names in sample_functions.items():
        workloads = (
            _build_incremental_workload(
                streams[lexicon_size], list(map(sampler.sample_utterance, sample_names(lexicon_size)))
            )
            for lexicon_size in _LEXICON_SIZES
        )
        description = (
            f"The update that ends a name, {name_type}, "
            f"with {_LEXICON_SIZES[0]:,} names against {_LEXICON_SIZES[1]:,}"
        )
        yield check_ratio(description, 2, *map(fmean, time_interleaved(*workloads)))


def _load_lexicon_model(models: ModelCache, full_names: list[str]) -> Model:
    """Return the model whose lexicon is `full_names`, training it unless it is cached."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "people.txt").write_text("\n".join(full_names))
        Path(directory, "domain.yaml").write_text(_DOMAIN_YAML)
        return Model.load(
            models.ensure_model_file(f"names-{len(full_names)}", "--domain", Path(directory, "domain.yaml"))
        )


def _build_incremental_workload(stream: Stream, sentences: list[list[str]]) -> Workload:
    """Return a workload that updates `stream` one word at a time, and records only each sentence's last
    update.

    The earlier updates do fewer lexicon lookups, so including them would understate the ratio.
    """

    def time_last_update(words: list[str]) -> list[float]:
        durations = [time_call(stream.update, " ".join(words[: end + 1])) for end in range(len(words))]
        stream.cancel()
        return durations[-1:]

    return Workload(sentences, time_last_update)
