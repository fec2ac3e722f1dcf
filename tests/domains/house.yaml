language: en
intents:
  HassTurnOn:
    data:
      - sentences: ["open [the] {name}"]
        requires_context: {domain: cover}
      - sentences: ["lock [the] {name}"]
        requires_context: {domain: lock}
      - sentences: ["turn on [the] {name}"]
        excludes_context: {domain: [cover, lock]}
  HassTurnOff:
    data:
      - sentences: ["close [the] {name}"]
        requires_context: {domain: cover}
      - sentences: ["unlock [the] {name}"]
        requires_context: {domain: lock}
      - sentences: ["turn off [the] {name}"]
        excludes_context: {domain: [cover, lock]}
      - sentences: ["turn off [the] [{area}] lights"]
        slots: {domain: light}
lists:
  name:
    values:
      - {in: back door, out: Back Door, context: {domain: lock}}
      - {in: skylight, out: Skylight, context: {domain: cover}}
      - {in: curtains, out: Curtains, context: {domain: cover}}
      - {in: desk lamp, out: Desk Lamp, context: {domain: light}}
      - {in: kettle, out: Kettle, context: {domain: switch}}
  area: {values: [kitchen, hallway, study]}
