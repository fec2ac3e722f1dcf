# Model-written and model-labelled. toy.py translates it into French, word for word.
language: es
intents:
  timetable:
    examples:
      - horarios hacia [madrid](destination)
      - quiero los horarios desde [sevilla](origin) hacia [toledo](destination)
      - los horarios hacia [sevilla](destination) [mañana](date)
      - quiero los horarios desde [madrid](origin)
      - horarios desde [toledo](origin) hacia [madrid](destination) [viernes](date)
      - los horarios [lunes](date) hacia [toledo](destination)
      - quiero los horarios
  price:
    examples:
      - el precio hacia [sevilla](destination)
      - el precio del billete en [primera](class)
      - quiero el precio desde [madrid](origin) hacia [toledo](destination)
      - precio del billete hacia [madrid](destination) en [segunda](class)
      - el precio para [dos](passengers) personas
      - precio en [primera](class) desde [sevilla](origin)
      - quiero el precio del billete
  book:
    examples:
      - reservar para [tres](passengers) personas
      - quiero reservar hacia [toledo](destination) [mañana](date)
      - reservar el billete en [segunda](class)
      - reservar hacia [madrid](destination) para [cuatro](passengers) personas
      - quiero reservar el billete [viernes](date)
      - reservar desde [toledo](origin) hacia [sevilla](destination)
      - quiero reservar
slots:
  origin: {lexicon: cities}
  destination: {lexicon: cities}
  class: {lexicon: classes}
  date: {type: date}
  passengers: {type: number}
lexicons:
  cities: [Madrid, Sevilla, Toledo, Ciudad Real]
  classes: [{value: first, say: [primera]}, {value: second, say: [segunda]}]
