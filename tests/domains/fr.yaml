language: fr
intents:
  turn_on:
    templates: ["(allume|allumer) (la|le) {device} [(de la|du|dans la|dans le) {room}]"]
    examples: ["j'ai besoin de [lumière](device) dans la [cuisine](room)"]
  turn_off:
    templates: ["(éteins|éteindre|coupe) (la|le) {device} [(de la|du|dans la|dans le) {room}]"]
  timer:
    templates: ["(mets|lance) un minuteur de {length}", "préviens-moi dans {length}"]
  alarm:
    templates: ["réveille-moi [{day}] à {time}", "mets (une alarme|un réveil) [pour {day}] à {time}"]
  heating:
    templates: ["(mets|règle) (le chauffage|la température|le thermostat) (à|sur) {degrees} [degrés]"]
  track:
    templates: ["(joue|mets|passe à) la {position} (chanson|piste)"]
  weather:
    templates: ["quel temps (fait-il|fera-t-il) [à {city}] [{day}]"]
    examples: ["est-ce qu'il va pleuvoir [demain](day)", "il fait froid à [Paris](city)"]
  call:
    templates: ["(appelle|appeler|téléphone à) {contact}", "passe-moi {contact}"]
  trains:
    templates: ["[cherche] (un train|des trains) [(de|depuis) {origin}] pour {city}"]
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
  rooms: [{value: kitchen, say: [cuisine]}, {value: bedroom, say: [chambre]}, salle de bain, salon]
  devices: [{value: light, say: [lumière, lampe]}, radio, ventilateur, {value: tv, say: [télé, télévision]}]
  contacts: [Anne, Jean Dupont, maman]
  cities: [Madrid, {value: Valencia, say: [Valence]}, Paris, Londres, New York]
