# What 2-sentences.slu was trained on. The sentences are model-written.
language: en
intents:
  HassTurnOn:
    data:
      - sentences: ["(turn|switch) on [the] light[s] in [the] {area}"]
        slots: {domain: light}
      - sentences: ["(turn|switch) on [the] fan[s] in [the] {area}"]
        slots: {domain: fan}
lists:
  area:
    values: [kitchen, {in: lounge, out: living_room}]
