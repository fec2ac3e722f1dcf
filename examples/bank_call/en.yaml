# A bank's phone line. The sentences are model-written. None of them is an answer: the context makes answers work.
language: en-US
intents:
  transfer:
    required: [amount, from_account, to_account]
    templates:
      - <want> (transfer|move|send) ({amount}|[some] money) [from [my] {from_account}] [to [my] {to_account}] [[on] {date}]
      - <want> make a transfer
  balance:
    required: [account]
    templates:
      - <want> check (my|the) [{account}] balance
      - how much [money] is in [my] {account}
  callback:
    required: [name, phone]
    templates:
      - (can you|please) call me back [(on|at) {phone}] [[on] {date}] [at {time}]
      - <want> book a callback [for {name}]
  alerts:
    required: [event]
    templates:
      - <want> (get|set up) alerts [for {event} [and {event}]]
  opening_hours:
    templates: ["(when|what time) do you (open|close)", "what are your opening hours"]
  affirm: {builtin: affirm}
  deny: {builtin: deny}
  goodbye: {builtin: goodbye}
expansions:
  want: "[i want to|i'd like to|can i]"
slots:
  amount: {type: money, prompts: ["How much would you like to send?"]}
  from_account: {lexicon: accounts, prompts: ["Which account should it come from?"]}
  to_account: {lexicon: accounts, prompts: ["Which account should it go to?"]}
  account: {lexicon: accounts}
  date: {type: date, prompts: ["On which day?"]}
  time: {type: time, min: "08:00", max: "18:00"}
  name: {type: name, prompts: ["Who should we ask for?"]}
  phone: {type: digits, length: 10, prompts: ["Which number should we call?"]}
  event: {lexicon: events, multiple: true}
lexicons:
  accounts:
    - {value: checking, say: [checking account, current account]}
    - {value: savings, say: [savings account]}
    - {value: brokerage, say: [brokerage account]}
  events: [deposits, withdrawals, overdrafts, fees]
