language: en
intents:
  order:
    templates: ["(blend|can I get|I'd like) a [{size}] [{base}] {fruit} [with {topping}]"]
  lock:
    templates: ["lock the {door}"]
slots:
  size: {lexicon: sizes}
  base: {lexicon: bases}
  fruit: {lexicon: fruits}
  topping: {lexicon: toppings}
  door: {lexicon: doors}
lexicons:
  sizes: [small, large, twenty ounce]
  bases: [frozen yogurt, green tea]
  fruits: [mango, banana, papaya]
  toppings: [granola, whole milk, soy milk]
  doors: [back door, garage door]
