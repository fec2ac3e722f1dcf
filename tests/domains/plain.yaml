language: en
intents:
  light_on:
    examples: [turn on the light, switch the lights on, lights on, turn the light on please, put the lamp on,
      it's too dark in here, can you turn on the lights, switch on the lamp, i need some light,
      turn on the kitchen light]
  light_off:
    examples: [turn off the light, switch the lights off, lights off, turn the light off please, kill the lights,
      it's too bright in here, can you turn off the lights, switch off the lamp, lights out,
      turn off the kitchen light]
  radio_on:
    examples: [turn on the radio, switch the radio on, radio on, put the radio on, play the radio,
      i want to listen to the radio, can you turn on the radio, start the radio, play some music, put some music on]
  timer:
    examples: [set a timer for five minutes, start a timer, ten minute timer, set a timer, count down two minutes,
      timer for one hour, can you start a timer for me, time my eggs, start the countdown, i need a timer]
  weather:
    examples: [what's the weather like, will it rain today, is it cold outside, do i need an umbrella,
      weather forecast, how hot is it today, what's the forecast for tomorrow, is it going to snow,
      tell me the weather, is it sunny]
