"""Mandarin pronunciation. The rules apply to pinyin without tones."""

from slu_stream.languages.pronunciation.record import Pronunciation

PRONUNCIATION = Pronunciation(
    rules="<zh>=ʤ <ch>=ʧ <sh>=ʃ <ng>=ŋ",
    # The mergers of regional accents, and aspiration, which also separates the readings of many characters.
    substitution_costs={0.2: "zʤ cʧ sʃ nŋ", 0.3: "nl fh lr", 0.4: "bp dt gk jq zc ʤʧ"},
    gap_costs={},
)
