language: zh
intents:
  pay: {templates: ["支付{amount}"]}
  phone: {templates: ["我的分机是{extension}"]}
  reserve: {templates: ["预订{start}到{end}的会议室"]}
  play: {templates: ["收听{station}"]}
slots:
  amount: {type: money}
  extension: {type: digits, length: 4}
  start: {type: time}
  end: {type: time}
  station: {lexicon: stations}
lexicons:
  stations: [音乐4台, 交通广播, 經濟之聲]
