# A model-written menu. `wrap` is named by a head word, and `drink` by a head slot.
language: en
intents:
  wrap:
    templates:
      - "[i'd like] {count} [{size}] (wrap|wraps) [with {filling} [and {filling}]] [and extra {extra_filling}] [no {no_filling}]"
  drink:
    templates: ["[i'd like] {count} [{size}] {drink}"]
  remove:
    templates: ["remove the {drink}"]
slots:
  count: {lexicon: counts}
  size: {lexicon: sizes}
  filling: {lexicon: fillings}
  extra_filling: {lexicon: fillings}
  no_filling: {lexicon: fillings}
  no_extra_filling: {lexicon: fillings}
  drink: {lexicon: drinks}
lexicons:
  counts: [{value: 1, say: [a, one]}, {value: 2, say: [two]}, {value: 3, say: [three]}]
  sizes: [small, large]
  fillings: [ham, olives, onions, cheese]
  drinks: [cola, lemonade, tea]
