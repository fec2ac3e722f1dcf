language: es
intents:
  pay: {templates: ["paga {amount}"]}
  phone: {templates: ["mi extensión es {extension}"]}
  reserve: {templates: ["reserva la sala de {start} a {end}"]}
slots:
  amount: {type: money}
  extension: {type: digits, length: 4}
  start: {type: time}
  end: {type: time}
