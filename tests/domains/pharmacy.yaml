language: en
intents:
  refill:
    templates: ["(refill|renew) my {medication}"]
  cancel_refill:
    templates: ["cancel my {medication} refill", "don't refill my {medication}"]
out_of_scope: [refill my water bottle, renew my library card]
slots:
  medication: {lexicon: medications}
lexicons:
  medications: [metformin, insulin, aspirin, warfarin]
