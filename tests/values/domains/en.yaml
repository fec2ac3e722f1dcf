language: en-GB
intents:
  pay: {templates: ["pay {amount}"]}
  phone: {templates: ["my extension is {extension}"]}
  order: {templates: ["track parcel {parcel}"]}
  depot: {templates: ["collect from depot {depot}"]}
  introduce: {templates: ["my surname is {surname}"]}
  mail: {templates: ["write to {address}"]}
  remind: {templates: ["remind me {moment}"]}
  away: {templates: ["i am away {period}"]}
  reserve: {templates: ["reserve the hall from {start} to {end}"]}
  history: {templates: ["show receipts from {day}"]}
  volume:
    templates: ["volume {level}", "turn it [all the way up](level:10)", "[mute](level:0) the speaker"]
  heater: {templates: ["heater {enabled}"]}
  consent: {templates: ["my answer is {answer}"]}
  invite: {templates: ["invite {guest}"]}
slots:
  amount: {type: money, max: 5000}
  extension: {type: digits, length: 4}
  parcel: {type: code, pattern: "[A-Z]{2}[0-9]{2}"}
  depot: {type: code, lexicon: depots}
  surname: {type: name}
  address: {type: email}
  moment: {type: datetime}
  period: {type: interval}
  start: {type: time}
  end: {type: time}
  day: {type: date, prefer: past}
  level: {type: number, min: 0, max: 10}
  enabled: {lexicon: states}
  answer: {lexicon: answers}
  guest: {lexicon: guests, open: true}
lexicons:
  depots: [LS6 2QT, BD4 8HN, YO1 7PR]
  states: [{value: true, say: [on]}, {value: false, say: [off]}]
  answers: [yes, no, {value: "false", say: [untrue]}, {value: 0.5, say: [partly]}]
  guests: [Nora, Felix, Imran]
