language: zh
intents:
  turn_on:
    templates: ["(打开|开)[{room}[的]]{device}", "把[{room}[的]]{device}打开"]
    examples: ["[厨房](room)需要开[灯](device)"]
  turn_off:
    templates: ["(关掉|关闭|关)[{room}[的]]{device}", "把[{room}[的]]{device}(关掉|关了)"]
  timer:
    templates: ["(设置|定)[一个]{length}的(计时器|定时器)", "倒计时{length}"]
  alarm:
    templates: ["[{day}]{time}叫我[起床]", "(设置|定)[一个][{day}]{time}的闹钟"]
  heating:
    templates: ["[把](暖气|温度)(调到|设为){degrees}度"]
  track:
    templates: ["(播放|跳到){position}首[歌]"]
  weather:
    templates: ["[{city}][{day}][的]天气(怎么样|如何)"]
    examples: ["[明天](day)会下雨吗", "[巴黎](city)冷吗"]
  call:
    templates: ["给{contact}打[个]电话", "(打电话给|呼叫){contact}"]
  trains:
    templates: ["[查][从{origin}](去|到){city}的火车", "坐火车去{city}"]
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
  rooms: [{value: kitchen, say: [厨房]}, {value: bedroom, say: [卧室]}, 卫生间, 客厅]
  devices: [{value: light, say: [灯, 电灯]}, {value: radio, say: [收音机]}, 风扇, {value: tv, say: [电视]}]
  contacts: [小明, 王伟, 妈妈]
  cities: [{value: Madrid, say: [马德里]}, {value: Valencia, say: [瓦伦西亚]}, 巴黎, 北京, 上海]
