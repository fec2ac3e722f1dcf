# What the models in this folder were trained on. The sentences are model-written and model-labelled.
language: en
intents:
  timer:
    examples: ["set a timer for [ten](minutes) minutes", "start a [five](minutes) minute timer"]
  light_on:
    examples: ["turn on the [kitchen](room) light", "switch on the light in the [lounge](room)"]
slots:
  minutes: {type: number}
  room: {lexicon: rooms}
lexicons:
  rooms: [kitchen, {value: living_room, say: [lounge]}]
