"""Extends a slot to a lexicon name that the tagger found only a part of: "sound | bar", "socket | one"."""

from slu_protocol import Result, Slot
from slu_stream.context import DialogueContext
from slu_stream.frames.spans import get_span, list_spoken_slots, move_slot
from slu_stream.lexicon.linker import Linker
from slu_stream.text.sound_tags import mask_sound_tags
from slu_stream.values.words import find_words

_MAX_ADDED_WORDS = 3
"""On either side."""
_MAX_ADDED_CHARACTERS = 40


def extend_to_name(result: Result, slot: Slot, linker: Linker, context: DialogueContext) -> None:
    """Move `slot` to the longest span around it that has the normal form of a name, if there is one.

    The span may take in whole slots, which were then parts of the name: "socket | 2".
    """
    if not linker.list_lexicons(slot.name, context.lexicons):
        return
    spans = [get_span(other) for other in list_spoken_slots(result)]
    start, end = get_span(slot)
    if (start, end) not in spans:
        return
    low = max(start - _MAX_ADDED_CHARACTERS, 0)
    text = result.text[low : end + _MAX_ADDED_CHARACTERS]
    words = find_words(text)
    starts = [word.start for word in words if word.start < start - low][-_MAX_ADDED_WORDS:]
    ends = [word.end for word in words if word.end > end - low][:_MAX_ADDED_WORDS]
    starts, ends = [*starts, start - low], [end - low, *ends]
    windows = sorted(((first, last) for first in starts for last in ends), key=lambda w: w[0] - w[1])[:-1]
    # With its brackets first, since they may be part of the name and not a sound tag.
    for variant in dict.fromkeys([text, mask_sound_tags(text)]):
        for first, last in windows:
            splits_slot = any(a < low + edge < b for a, b in spans for edge in (first, last))
            if splits_slot or variant[first].isspace() or variant[last - 1].isspace():
                continue
            value = linker.link_normalised(slot.name, variant[first:last], context.lexicons)
            if value is not None:
                slot.value = value
                move_slot(result, slot, low + first, low + last + text.startswith(")", last))
                return
