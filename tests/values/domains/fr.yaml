language: fr
intents:
  pay: {templates: ["paie {amount}"]}
  phone: {templates: ["mon poste est le {extension}"]}
  reserve: {templates: ["réserve la salle de {start} à {end}"]}
slots:
  amount: {type: money}
  extension: {type: digits, length: 4}
  start: {type: time}
  end: {type: time}
