language: es
intents:
  turn_on:
    templates: ["(enciende|encender|prende) (la|el) {device} [(de la|del) {room}]"]
    examples: ["necesito [luz](device) en la [cocina](room)"]
  turn_off:
    templates: ["(apaga|apagar) (la|el) {device} [(de la|del) {room}]"]
  timer:
    templates: ["(pon|inicia) un temporizador de {length}", "avísame en {length}"]
  alarm:
    templates: ["despiértame [{day}] a las {time}", "pon una alarma [para {day}] a las {time}"]
  heating:
    templates: ["(pon|ajusta) (la calefacción|la temperatura|el termostato) a {degrees} [grados]"]
  track:
    templates: ["(pon|reproduce|salta a) la {position} (canción|pista)"]
  weather:
    templates: ["qué tiempo (hace|hará) [en {city}] [{day}]"]
    examples: ["va a llover [mañana](day)", "hace frío en [París](city)"]
  call:
    templates: ["(llama|llamar|telefonea) a {contact}", "ponme con {contact}"]
  trains:
    templates: ["[busca] (un tren|trenes) [(de|desde) {origin}] a {city}", "a {city}"]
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
  rooms: [{value: kitchen, say: [cocina]}, {value: bedroom, say: [dormitorio]}, baño, salón]
  devices: [{value: light, say: [luz, lámpara]}, radio, ventilador, {value: tv, say: [tele, televisión]}]
  contacts: [Ana, Juan Pérez, mamá]
  cities: [Madrid, Valencia, París, Londres, Nueva York]
