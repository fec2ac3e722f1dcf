"""Splits labelled turns into one example for each frame, with the roles of its words."""

from collections.abc import Iterable
from typing import NamedTuple

from slu_protocol import Frame, Slot
from slu_stream.candidates.orders.mentions import read_gap
from slu_stream.candidates.orders.phrases import Stemmer
from slu_stream.candidates.orders.roles import Gap, build_role_table
from slu_stream.candidates.words.scanner import PhraseScanner
from slu_stream.languages.language import Cues
from slu_stream.languages.order_words.record import OrderWords, WordRole
from slu_stream.languages.word_classes import WordClasses
from slu_stream.text.alphabet import fold_text
from slu_stream.training.labelling import LabelledTurn


class ExampleToken(NamedTuple):
    """A word of an example, or all the words of one slot."""

    text: str
    key: int
    role: WordRole | None
    slot: str | None
    gap: Gap | None
    """For a slot, the words since the previous slot."""


class ItemExample(NamedTuple):
    """The tokens of one frame, from the end of the previous frame's last slot."""

    tokens: list[ExampleToken]
    is_marked: bool

    @property
    def slot_names(self) -> list[str]:
        return [token.slot for token in self.tokens if token.slot]


class ExampleSplitter:
    def __init__(
        self, scanner: PhraseScanner, order_words: OrderWords, word_classes: WordClasses, cues: Cues
    ) -> None:
        self._scanner, self._stemmer = scanner, Stemmer(scanner.tokeniser, order_words.suffixes)
        self._role_table = build_role_table(order_words, word_classes, cues, self._stemmer)

    def split_examples(self, turn: LabelledTurn) -> Iterable[tuple[str, ItemExample]]:
        """Yield each frame of `turn` that has spoken slots, with its intent."""
        text, frames = turn.sentence.text, locate_frames(turn)
        words = self._stemmer.split_words(text)
        slot_by_token = {
            index: slot
            for frame in frames
            for slot in frame.slots
            for index, start in enumerate(words.starts)
            if (slot.start or 0) <= start < (slot.end or 0)
        }
        roles: list[WordRole | None] = [None] * len(words.keys)
        for first, stop, phrase_roles in sorted(
            self._role_table.iter_matches(words.keys), key=lambda m: m[0] - m[1]
        ):
            if not any(roles[index] or index in slot_by_token for index in range(first, stop)):
                roles[first:stop] = [phrase_roles[-1]] * (stop - first)
        tokens, index_by_start, gap_first = [], {}, 0
        for index, (key, start, end) in enumerate(zip(words.keys, words.starts, words.ends)):
            slot = slot_by_token.get(index)
            if slot is None:
                tokens.append(ExampleToken(fold_text(text[start:end]), key, roles[index], None, None))
                continue
            if slot.start not in index_by_start:
                index_by_start[slot.start] = len(tokens)
                gap = read_gap(text, words, roles, gap_first, index)
                tokens.append(ExampleToken(fold_text(text[slot.start : slot.end]), key, None, slot.name, gap))
            gap_first = index + 1
        runs = [
            [index_by_start[s.start] for s in frame.slots if s.start in index_by_start] for frame in frames
        ]
        for frame, run in zip(frames, runs):
            if not (frame.intent and run):
                continue
            other_indices = [index for other in runs if other is not run for index in other]
            first = max((index + 1 for index in other_indices if index < min(run)), default=0)
            stop = min((index for index in other_indices if index > max(run)), default=len(tokens))
            markers = (
                self._scanner.scan_clause(text[: min(s.start or 0 for s in frame.slots)]).markers
                if not first
                else []
            )
            is_marked = any(marker.kind in ("question", "how_to", "cancellation") for marker in markers)
            yield frame.intent, ItemExample(tokens[first:stop], is_marked)


def locate_frames(turn: LabelledTurn) -> list[Frame]:
    """Return the frames of `turn` that have spoken slots, with only those slots and their offsets."""
    unused_mentions, frames = [mention for mention in turn.mentions if mention.run], []
    for frame in turn.example.frames:
        slots = []
        for slot in frame.slots:
            for mention in unused_mentions:
                start, end = turn.sentence.get_offsets(mention.run)
                is_same = mention.value == slot.value if slot.start is None else start <= slot.start < end
                if is_same and (mention.intent, mention.name) == (frame.intent, slot.name):
                    slots.append(Slot(slot.name, mention.value, None, start, end))
                    unused_mentions.remove(mention)
                    break
        frames += [Frame(frame.intent, slots)] if slots else []
    return frames
