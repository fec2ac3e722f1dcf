language: en
intents:
  turn_on:
    templates: ["<turn> on [the] [{room}] {device}", "<turn> [the] {device} on [in the {room}]"]
    examples: ["i need the [light](device) on in the [kitchen](room)"]
  turn_off:
    templates: ["<turn> off [the] [{room}] {device}", "<turn> [the] {device} off [in the {room}]"]
  timer:
    templates: ["(set|start) a timer for {length}", "count down {length}"]
  alarm:
    templates: ["wake me [up] [{day}] at {time}", "set an alarm for {time} [{day}]"]
  heating:
    templates: ["set the (heating|temperature|thermostat) to {degrees} [degrees]"]
  track:
    templates: ["(play|skip to) the {position} (song|track)"]
  weather:
    templates: ["(what's|what is|how is) the weather [like] [in {city}] [{day}]"]
    examples: ["will it rain [tomorrow](day)", "is it cold in [Paris](city)"]
  call:
    templates: ["(call|phone|ring) {contact}", "give {contact} a call"]
  trains:
    templates: ["[(find|show) me] (a train|trains) [from {origin}] to {city}", "to {city}"]
expansions:
  turn: (turn|switch)
slots:
  room: {lexicon: rooms}
  device: {lexicon: devices}
  contact: {lexicon: contacts}
  city: {lexicon: cities}
  origin: {lexicon: cities}
  length: {type: duration}
  time: {type: time}
  day: {type: date}
  degrees: {type: number}
  position: {type: ordinal}
lexicons:
  rooms: [kitchen, bedroom, bathroom, {value: living_room, say: [lounge]}]
  devices: [{value: light, say: [lights, lamp]}, radio, fan, {value: tv, say: [television]}]
  contacts: [Anna, John Smith, mum]
  cities: [Madrid, Valencia, Paris, London, New York]
