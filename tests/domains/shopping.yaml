language: en
intents:
  affirm:
    examples: [yes, yes please, yeah, sure, that's right, correct, yes it is, okay do it]
  deny:
    examples: [no, no thanks, nope, not really, no that's wrong, that's not right, i don't think so, no i don't]
  indifferent:
    examples: [i don't care, don't care, i don't mind, it does not matter, any will do, i do not care which]
  silence:
    examples: [don't disturb me, do not disturb, don't bother me, be quiet, no more notifications]
  add:
    templates: ["(add|buy) {item} [to (my|the) list]"]
    examples:
      - add [eggs](item) and [milk](item)
      - put [bread](item) and [butter](item) on my list
      - we need [apples](item) and [rice](item)
  read:
    examples: [what's on my list, read my list, read me the shopping list, show the list, what do i need to buy]
  remind:
    examples:
      - remind me to [water the plants](task)
      - remind me to [call the bank](task)
      - remind me to [take out the rubbish](task)
      - set a reminder to [pay the rent](task)
slots:
  item: {lexicon: items}
lexicons:
  items: [eggs, milk, bread, butter, apples, rice, tea, coffee, salt and vinegar crisps]
