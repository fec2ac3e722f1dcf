"""Selects the item intents.

An intent is an item if its examples count something: a quantity precedes a lexicon slot or a noun. It is kept
only if the order reader then reproduces most of its examples, so other domains never run the generator.
"""

from collections import Counter, defaultdict

from slu_protocol import Frame
from slu_stream.candidates.orders.reader import OrderReader
from slu_stream.candidates.orders.stored import OrderModel
from slu_stream.candidates.words.scanner import PhraseScanner
from slu_stream.candidates.words.stored import WordModel
from slu_stream.context import DialogueContext
from slu_stream.frames.converter import Schema
from slu_stream.languages import get_language
from slu_stream.languages.order_words import get_order_words
from slu_stream.languages.order_words.record import OrderWords
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.dataset import TrainingSet
from slu_stream.training.labelling import LabelledTurn
from slu_stream.training.orders.examples import ExampleSplitter, ItemExample, locate_frames
from slu_stream.training.orders.structure import StructureLearner, demote_shared_heads

_MIN_REPRODUCED_SHARE = 0.8
"""Every menu that was tried passes it. The margin is for labelling errors."""
_MAX_CHECKED_TURNS = 400


def learn_order_model(training_set: TrainingSet, schema: Schema) -> OrderModel:
    """Return the model of the domain's items, which is empty if it has none."""
    order_words, quantity_slots = get_order_words(training_set.language), _list_quantity_slots(training_set)
    if not (order_words and quantity_slots) or training_set.domain.template_groups.groups:
        return OrderModel()
    return _OrderLearner(training_set, schema, order_words, quantity_slots).learn_model()


def _list_quantity_slots(training_set: TrainingSet) -> set[str]:
    """Return the slots of the type `number`, and those whose lexicon has only whole numbers."""
    lexicons = training_set.lexicons
    return {name for name, spec in training_set.value_specs.items() if spec.type == "number"} | {
        slot
        for slot, name in lexicons.lexicon_by_slot.items()
        if slot not in training_set.value_specs
        and (entries := lexicons.entries.get(name))
        and all(str(entry.value).isdecimal() for entry in entries)
    }


class _OrderLearner:
    def __init__(
        self, training_set: TrainingSet, schema: Schema, order_words: OrderWords, quantity_slots: set[str]
    ) -> None:
        self._training_set, self._schema, self._order_words = training_set, schema, order_words
        self._quantity_slots, language = quantity_slots, training_set.language
        self._word_classes = get_language(language).word_classes
        self._scanner = PhraseScanner(
            WordModel(self._word_classes), training_set.cues, Tokeniser(language), language, {}
        )

    def learn_model(self) -> OrderModel:
        training_set, turns = self._training_set, self._training_set.turns
        splitter = ExampleSplitter(self._scanner, self._order_words, self._word_classes, training_set.cues)
        learner = StructureLearner(training_set, self._scanner, self._order_words, self._quantity_slots)
        counted_intents = {m.intent for t in turns for m in t.mentions if m.name in self._quantity_slots}
        turns = [turn for turn in turns if not counted_intents.isdisjoint(turn.intents)]
        examples_by_intent: dict[str, list[ItemExample]] = defaultdict(list)
        for turn in turns:
            for intent, example in splitter.split_examples(turn):
                if intent in counted_intents:
                    examples_by_intent[intent].append(example)
        items = {
            intent: item
            for intent, examples in examples_by_intent.items()
            if (item := learner.learn_item(examples))
        }
        demote_shared_heads(items)
        shares = self._measure_reproduced_shares(OrderModel(items, self._order_words), turns) if items else {}
        items = {
            intent: item for intent, item in items.items() if shares.get(intent, 0) >= _MIN_REPRODUCED_SHARE
        }
        return OrderModel(items, self._order_words) if items else OrderModel()

    def _measure_reproduced_shares(self, model: OrderModel, turns: list[LabelledTurn]) -> dict[str, float]:
        """Return for each intent the share of its examples whose lexicon slots the reader finds exactly."""
        training_set = self._training_set
        reader = OrderReader(
            model,
            self._schema,
            training_set.lexicons,
            training_set.resolver,
            self._scanner,
            self._word_classes,
            training_set.cues,
            training_set.language,
        )
        outcomes: dict[str, list[bool]] = defaultdict(list)
        turns = [turn for turn in turns if all(intent in model.item_intents for intent in turn.intents)]
        for turn in turns[:: len(turns) // _MAX_CHECKED_TURNS + 1]:
            if frames := locate_frames(turn):
                intent_frames = [Frame(frame.intent, []) for frame in frames]
                reading = reader.read_order(turn.sentence.text, DialogueContext(), intent_frames)
                is_reproduced = _summarise_frames(reading.frames, model) == _summarise_frames(frames, model)
                for intent in turn.intents:
                    outcomes[intent or ""].append(is_reproduced)
        return {intent: sum(values) / len(values) for intent, values in outcomes.items()}


def _summarise_frames(frames: list[Frame], model: OrderModel) -> Counter[object]:
    return Counter(
        (
            frame.intent,
            frozenset(
                (slot.name, slot.value)
                for slot in frame.slots
                if slot.start is not None and slot.name in model.item_intents[frame.intent or ""].slots
            ),
        )
        for frame in frames
    )
