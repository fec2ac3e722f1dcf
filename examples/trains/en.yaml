# A train enquiry line, in English. The sentences are model-written and model-labelled.
# [words](slot) marks a slot; <words>(concept) marks a concept, which may hold slots.
language: en

lexicons:
  cities:
    - Madrid
    - Barcelona
    - Valencia
    - {value: Sevilla, say: [seville, sevilla]}
    - {value: Zaragoza, say: [zaragoza, saragossa]}
    - {value: Málaga, say: [malaga, málaga]}
    - {value: Córdoba, say: [cordoba, córdoba]}
    - {value: Cádiz, say: [cadiz, cádiz]}
    - {value: León, say: [leon, león]}
    - {value: San Sebastián, say: [san sebastian, san sebastián, donostia]}
    - {value: Santiago de Compostela, say: [santiago de compostela, santiago]}
    - {value: A Coruña, say: [la coruna, a coruña, corunna]}
    - Alicante
    - Bilbao
    - Burgos
    - Granada
    - Murcia
    - Oviedo
    - Pamplona
    - Salamanca
    - Santander
    - Toledo
    - Valladolid
    # No example names these: the lexicon alone teaches them.
    - Ciudad Real
    - Cuenca
    - Segovia
    - Tarragona
    - Vigo
  periods:
    - {value: morning, say: [morning, first thing, early]}
    - {value: midday, say: [midday, lunchtime]}
    - afternoon
    - evening
    - {value: night, say: [night, overnight]}
  relations:
    - {value: after, say: [after, later than]}
    - {value: before, say: [before, by, no later than]}
    - {value: around, say: [around, about, roughly]}
  classes:
    - {value: first, say: [first class, business class, business]}
    - {value: second, say: [second class, standard class, standard, economy, tourist class]}
  trains:
    - {value: AVE, say: [ave, high speed]}
    - Alvia
    - Talgo
    - Intercity
    - {value: Regional, say: [regional, stopping]}
  services:
    - {value: food, say: [food, cafe, buffet car, restaurant, dining car, something to eat, coffee]}
    - {value: wifi, say: [wifi, wi fi, internet]}
    - {value: power, say: [power sockets, sockets, plugs]}
    - {value: bicycles, say: [bike, bikes, bicycle]}
    - {value: pets, say: [pets, dog, cat]}
    - {value: beds, say: [beds, couchettes, sleeping car]}
    - {value: wheelchair, say: [wheelchair, step free access]}
    - {value: luggage, say: [luggage, suitcases]}

slots:
  origin: {lexicon: cities}
  destination: {lexicon: cities}
  date: {type: date}
  time: {type: time}
  passengers: {type: number}
  period: {lexicon: periods}
  relation: {lexicon: relations}
  class: {lexicon: classes}
  train: {lexicon: trains}
  service: {lexicon: services}

rules:
  drop: [courtesy, query, hesitation, travel]
  open: {affirmation: affirm, negation: deny}
  fill:
    round_trip: {slot: trip, value: return}
    one_way: {slot: trip, value: single}
  order: [origin, destination, date, period, relation, time, train, class, trip, passengers, service]
  defaults:
    price: {class: second}

intents:
  timetable:
    examples:
      - <hello>(courtesy) <i'd like to know>(query) <the train times>(timetable) <to [barcelona](destination)>(destination_city)
      - <good morning>(courtesy) <could you tell me>(query) <the timetable>(timetable) <from [valencia](origin)>(origin_city) <to [madrid](destination)>(destination_city)
      - <what time is the next train>(timetable) <to [seville](destination)>(destination_city)
      - <when does the first train leave>(timetable) <from [zaragoza](origin)>(origin_city) <[tomorrow](date)>(travel_date)
      - <are there any trains>(timetable) <to [bilbao](destination)>(destination_city) <on [sunday](date)>(travel_date) <[evening](period)>(part_of_day)
      - <hi>(courtesy) <i wanted to know>(query) <the times of the trains to go>(timetable) <to [malaga](destination)>(destination_city)
      - <trains>(timetable) <to [valencia](destination)>(destination_city)
      - <train times>(timetable) <from [madrid](origin)>(origin_city) <to [toledo](destination)>(destination_city) <please>(courtesy)
      - <can you give me>(query) <the departures>(timetable) <for [alicante](destination)>(destination_city) <[today](date)>(travel_date)
      - <when is the last train>(timetable) <to [salamanca](destination)>(destination_city)
      - <is there a train>(timetable) <[after](relation) [seven pm](time)>(departure_time)
      - <what trains are there>(timetable) <on [friday](date)>(travel_date) <in the [afternoon](period)>(part_of_day)
      - <um>(hesitation) <i need>(query) <the schedule>(timetable) <for [next monday](date)>(travel_date)
      - <what time does it leave>(timetable)
      - <when's the next one>(timetable)
      - <is there a train>(timetable) <to [oviedo](destination)>(destination_city) <from [santander](origin)>(origin_city)
      - <i'm going>(travel) <to [granada](destination)>(destination_city) <on [saturday](date)>(travel_date) <what trains do you have>(timetable)
      - <good afternoon>(courtesy) <i was wondering>(query) <what time the trains go>(timetable) <to [cordoba](destination)>(destination_city)
      - <is there anything>(timetable) <[before](relation) [nine](time)>(departure_time) <to [barcelona](destination)>(destination_city)
      - <timetables>(timetable) <please>(courtesy)
      - <tell me>(query) <when the trains run>(timetable) <between [leon](origin)>(origin_city) <and [oviedo](destination)>(destination_city)
      - <what time does>(timetable) <the [ave](train)>(train_name) <to [seville](destination)>(destination_city) <leave>(timetable)
      - <do you know>(query) <if there's a train>(timetable) <to [santander](destination)>(destination_city) <at [night](period)>(part_of_day)
      - <when can i get a train>(timetable) <from [burgos](origin)>(origin_city) <to [madrid](destination)>(destination_city)
      - <yes>(affirmation) <i'd like>(query) <the times>(timetable) <for [thursday](date)>(travel_date)
      - <no>(negation) <just give me>(query) <the timetable>(timetable)
      - <which trains leave>(timetable) <from [barcelona](origin)>(origin_city) <[around](relation) [ten thirty](time)>(departure_time)
      - <excuse me>(courtesy) <when is there a train>(timetable) <for [pamplona](destination)>(destination_city)
      - <i'm looking for>(query) <a train>(timetable) <from [murcia](origin)>(origin_city) <to [valencia](destination)>(destination_city) <on [the third of may](date)>(travel_date)
      - <have you got anything later>(timetable)
      - <is there an earlier one>(timetable)
      - <hello good evening>(courtesy) <i'd like some information on>(query) <trains>(timetable) <to [san sebastian](destination)>(destination_city)
      - <what are the departure times>(timetable) <[this saturday](date)>(travel_date) <[morning](period)>(part_of_day)
      - <how often do the trains run>(timetable) <to [valladolid](destination)>(destination_city)
      - <could i have>(query) <the train timetables>(timetable) <out of [seville](origin)>(origin_city) <please>(courtesy)
      - <what's leaving>(timetable) <for [madrid](destination)>(destination_city) <[today](date)>(travel_date)
      - <well>(hesitation) <what other trains are there>(timetable)
      - <i want to check>(query) <the times>(timetable) <for the way back>(round_trip)
      - <do any trains go>(timetable) <to [cadiz](destination)>(destination_city) <on [christmas day](date)>(travel_date)
      - <next train>(timetable) <from [malaga](origin)>(origin_city) <please>(courtesy)
      - <hi there>(courtesy) <what time are the trains>(timetable) <[tomorrow](date)>(travel_date) <[morning](period)>(part_of_day) <from [madrid](origin)>(origin_city) <to [zaragoza](destination)>(destination_city)
      - <when do they leave>(timetable) <on [wednesday](date)>(travel_date)
      - <please tell me>(query) <the departure time>(timetable) <of the [talgo](train)>(train_name)
      - <is there a direct train>(timetable) <from [bilbao](origin)>(origin_city) <to [barcelona](destination)>(destination_city)
      - <can you look up>(query) <the trains>(timetable) <for [the day after tomorrow](date)>(travel_date)
      - <what time's the first one>(timetable) <in the [morning](period)>(part_of_day)
      - <i'd like to know>(query) <when i can leave>(timetable)

  arrival:
    examples:
      - <what time does it arrive>(arrival)
      - <when does it get in>(arrival)
      - <what time does it get>(arrival) <to [madrid](destination)>(destination_city)
      - <could you tell me>(query) <the arrival time>(arrival) <in [barcelona](destination)>(destination_city)
      - <when would i arrive>(arrival) <in [seville](destination)>(destination_city)
      - <when does>(arrival) <the [eight fifteen](time)>(departure_time) <arrive>(arrival)
      - <and>(hesitation) <what time do we get there>(arrival)
      - <i need to know>(query) <when the train arrives>(arrival) <from [valencia](origin)>(origin_city)
      - <arrival time>(arrival) <please>(courtesy)
      - <okay>(affirmation) <when does that one get in>(arrival)
      - <what time is>(arrival) <the [alvia](train)>(train_name) <due in>(arrival) <at [santander](destination)>(destination_city)
      - <if i leave>(travel) <at [six](time)>(departure_time) <when do i get there>(arrival)
      - <when will it reach>(arrival) <[malaga](destination)>(destination_city)
      - <do you know>(query) <what time it gets in>(arrival)

  price:
    examples:
      - <how much is it>(price)
      - <how much is a ticket>(price) <to [madrid](destination)>(destination_city)
      - <what's the fare>(price) <from [barcelona](origin)>(origin_city) <to [valencia](destination)>(destination_city)
      - <i'd like to know>(query) <the price>(price) <of a return ticket>(round_trip) <to [seville](destination)>(destination_city)
      - <how much does it cost>(price) <in [first class](class)>(ticket_class)
      - <yes>(affirmation) <how much is that>(price)
      - <how much is>(price) <a single>(one_way) <to [toledo](destination)>(destination_city)
      - <can you tell me>(query) <the price of the ticket for the train>(price) <at [six thirty five](time)>(departure_time)
      - <what does it cost to go>(price) <to [bilbao](destination)>(destination_city) <on [friday](date)>(travel_date)
      - <how much would that be>(price) <for [two](passengers) people>(party_size)
      - <prices>(price) <please>(courtesy)
      - <hello>(courtesy) <i wanted to ask>(query) <how much it costs to travel>(price) <from [zaragoza](origin)>(origin_city) <to [madrid](destination)>(destination_city)
      - <what's the cheapest ticket>(price) <to [granada](destination)>(destination_city)
      - <how much is>(price) <the [ave](train)>(train_name) <to [malaga](destination)>(destination_city)
      - <and>(hesitation) <the price>(price)
      - <no>(negation) <i want>(query) <the fares>(price)
      - <how much do i have to pay>(price) <for a round trip>(round_trip)
      - <what would>(price) <a [business class](class) seat>(ticket_class) <cost>(price)
      - <is it expensive>(price)
      - <what's the fare>(price) <to [pamplona](destination)>(destination_city) <from [zaragoza](origin)>(origin_city)
      - <could you give me>(query) <the fare>(price) <in [standard class](class)>(ticket_class) <one way>(one_way)
      - <how much are tickets>(price) <from [madrid](origin)>(origin_city) <to [cordoba](destination)>(destination_city) <[tomorrow](date)>(travel_date)
      - <i'm travelling>(travel) <to [alicante](destination)>(destination_city) <how much will it cost me>(price)
      - <what do you charge>(price) <for the [regional](train) train>(train_name)
      - <er>(hesitation) <what's the price of that one>(price)
      - <how much>(price) <for a return>(round_trip)
      - <right>(affirmation) <and>(hesitation) <what does that cost>(price)
      - <how much does>(price) <the [ten o'clock](time) train>(departure_time) <cost>(price)
      - <good morning>(courtesy) <what are the ticket prices>(price) <to [salamanca](destination)>(destination_city) <please>(courtesy)
      - <tell me>(query) <the cost of the trip>(price) <from [oviedo](origin)>(origin_city)
      - <how many euros is that>(price)
      - <what's the price of a ticket>(price) <to [barcelona](destination)>(destination_city) <in [first class](class)>(ticket_class)
      - <how much is the train>(price) <from [seville](origin)>(origin_city) <to [cadiz](destination)>(destination_city)
      - <i need>(query) <the price>(price) <for [three](passengers) adults>(party_size) <there and back>(round_trip)
      - <is there a cheaper fare>(price) <on [monday](date)>(travel_date)

  duration:
    examples:
      - <how long does it take>(duration)
      - <how long is the journey>(duration) <from [madrid](origin)>(origin_city) <to [barcelona](destination)>(destination_city)
      - <how long does it take to get>(duration) <to [valencia](destination)>(destination_city)
      - <could you tell me>(query) <the journey time>(duration) <to [seville](destination)>(destination_city)
      - <how many hours is it>(duration) <to [santiago](destination)>(destination_city)
      - <how long does>(duration) <the [talgo](train)>(train_name) <take>(duration)
      - <yes>(affirmation) <and>(hesitation) <how long is the trip>(duration)
      - <is it a long ride>(duration)
      - <i'd like to know>(query) <how long it takes>(duration) <from [bilbao](origin)>(origin_city)
      - <what's the travel time>(duration) <between [malaga](origin)>(origin_city) <and [cordoba](destination)>(destination_city)
      - <how long will i be on the train>(duration)
      - <how long does the train>(duration) <to [leon](destination)>(destination_city) <take>(duration)
      - <so>(hesitation) <how much time does that one take>(duration)
      - <how long is it>(duration) <on the [high speed](train) train>(train_name)
      - <do you know>(query) <the duration of the journey>(duration)
      - <how quickly can i get>(duration) <to [zaragoza](destination)>(destination_city)
      - <sorry>(courtesy) <how long does>(duration) <the [seven forty](time)>(departure_time) <take>(duration)

  train_type:
    examples:
      - <what kind of train is it>(train_type)
      - <what type of train is>(train_type) <the [nine twenty](time)>(departure_time)
      - <is that>(train_type) <an [ave](train)>(train_name)
      - <can you tell me>(query) <what sort of train goes>(train_type) <to [granada](destination)>(destination_city)
      - <which type of train is that one>(train_type)
      - <is it>(train_type) <a [high speed](train) train>(train_name)
      - <okay>(affirmation) <what kind is it>(train_type)
      - <i'd like to know>(query) <the type of train>(train_type) <from [madrid](origin)>(origin_city) <to [murcia](destination)>(destination_city)
      - <what sort of trains run>(train_type) <on [sunday](date)>(travel_date)
      - <is it a fast train or a slow one>(train_type)
      - <and>(hesitation) <what kind of train is the last one>(train_type)
      - <would that be>(train_type) <an [intercity](train)>(train_name)
      - <train type>(train_type) <please>(courtesy)

  services:
    examples:
      - <is there a [cafe](service) on board>(services)
      - <does the train have [wifi](service)>(services)
      - <can i take my [bike](service)>(services)
      - <what services does it have>(services)
      - <are [pets](service) allowed>(services) <on the [ave](train)>(train_name)
      - <i'd like to know>(query) <if there's a [restaurant](service) on the train>(services) <to [barcelona](destination)>(destination_city)
      - <do the seats have [power sockets](service)>(services)
      - <can i bring my [dog](service) with me>(services)
      - <are there [beds](service)>(services) <on the [night](period) train>(part_of_day)
      - <could you tell me>(query) <what facilities there are>(services) <in [first class](class)>(ticket_class)
      - <is there room for a [wheelchair](service)>(services)
      - <can i get [something to eat](service) on the train>(services)
      - <yes>(affirmation) <does it have a [buffet car](service)>(services)
      - <is there space for [luggage](service)>(services)
      - <excuse me>(courtesy) <is there [internet](service)>(services) <on the [alvia](train)>(train_name)
      - <what's included on board>(services)
      - <do they serve [food](service)>(services) <on the [two fifteen](time)>(departure_time)
      - <and>(hesitation) <do you allow [bikes](service)>(services)

  book:
    examples:
      - <i'd like to book a ticket>(book) <to [madrid](destination)>(destination_city)
      - <book it>(book) <please>(courtesy)
      - <can i reserve a seat>(book) <on the [eight thirty](time)>(departure_time)
      - <i want to buy>(book) <a return ticket>(round_trip) <from [valencia](origin)>(origin_city) <to [barcelona](destination)>(destination_city)
      - <yes>(affirmation) <i'll take that one>(book)
      - <book me>(book) <[two](passengers) tickets>(party_size) <to [seville](destination)>(destination_city) <for [tomorrow](date)>(travel_date)
      - <hello>(courtesy) <i need a ticket>(book) <to [zaragoza](destination)>(destination_city) <in [first class](class)>(ticket_class)
      - <could you reserve>(book) <[three](passengers) seats>(party_size) <for [friday](date)>(travel_date) <[evening](period)>(part_of_day)
      - <i'll have>(book) <a single>(one_way) <to [toledo](destination)>(destination_city) <please>(courtesy)
      - <i'd like to make a reservation>(book)
      - <okay>(affirmation) <go ahead and book that>(book)
      - <get me a seat>(book) <on the [ave](train)>(train_name) <to [malaga](destination)>(destination_city)
      - <can i buy the ticket now>(book)
      - <good evening>(courtesy) <i want to book>(book) <from [bilbao](origin)>(origin_city) <to [madrid](destination)>(destination_city) <on [june the tenth](date)>(travel_date)
      - <put me on>(book) <the [five past six](time)>(departure_time)
      - <i'll take>(book) <a [standard](class) ticket>(ticket_class) <round trip>(round_trip)
      - <reserve that for me>(book) <thanks>(courtesy)
      - <fine>(affirmation) <book>(book) <[one](passengers) ticket>(party_size) <[second class](class)>(ticket_class)
      - <i'd like to buy tickets>(book) <for [four](passengers) people>(party_size)
      - <can you book me on the train>(book) <from [cordoba](origin)>(origin_city) <at [noon](time)>(departure_time)
      - <um>(hesitation) <a ticket>(book) <to [la coruna](destination)>(destination_city) <please>(courtesy)
      - <i want to reserve>(book) <a one way ticket>(one_way) <for [next tuesday](date)>(travel_date)

  inform:
    examples:
      - <to [madrid](destination)>(destination_city)
      - <to [valencia](destination)>(destination_city) <please>(courtesy)
      - <[barcelona](destination)>(destination_city)
      - <[seville](destination)>(destination_city) <please>(courtesy)
      - <from [madrid](origin)>(origin_city)
      - <from [alicante](origin)>(origin_city) <please>(courtesy)
      - <leaving from [barcelona](origin)>(origin_city)
      - <from [valencia](origin)>(origin_city) <to [zaragoza](destination)>(destination_city)
      - <[madrid](origin)>(origin_city) <to [malaga](destination)>(destination_city)
      - <to [bilbao](destination)>(destination_city) <from [valladolid](origin)>(origin_city)
      - <to [alicante](destination)>(destination_city) <from [murcia](origin)>(origin_city) <please>(courtesy)
      - <i need to go>(travel) <to [burgos](destination)>(destination_city) <from [madrid](origin)>(origin_city)
      - <to [granada](destination)>(destination_city) <leaving from [cordoba](origin)>(origin_city)
      - <i want to go>(travel) <to [santander](destination)>(destination_city)
      - <i'm leaving>(travel) <from [seville](origin)>(origin_city)
      - <i need to get>(travel) <to [pamplona](destination)>(destination_city) <[tomorrow](date)>(travel_date)
      - <i'd like to travel>(travel) <from [leon](origin)>(origin_city) <to [madrid](destination)>(destination_city) <on [thursday](date)>(travel_date)
      - <er>(hesitation) <to [cordoba](destination)>(destination_city)
      - <no>(negation) <to [granada](destination)>(destination_city)
      - <no no>(negation) <from [murcia](origin)>(origin_city)
      - <yes>(affirmation) <to [barcelona](destination)>(destination_city)
      - <yes>(affirmation) <from [toledo](origin)>(origin_city) <to [madrid](destination)>(destination_city)
      - <no>(negation) <i said>(travel) <[valencia](destination)>(destination_city)
      - <we're going>(travel) <to [cadiz](destination)>(destination_city) <on [saturday](date)>(travel_date) <[morning](period)>(part_of_day)
      - <i'm>(travel) <in [burgos](origin)>(origin_city) <and i want to go>(travel) <to [bilbao](destination)>(destination_city)
      - <my destination is [salamanca](destination)>(destination_city)
      - <starting from [oviedo](origin)>(origin_city)
      - <departing from [malaga](origin)>(origin_city) <at [seven](time)>(departure_time)
      - <hello>(courtesy) <i have to go>(travel) <to [san sebastian](destination)>(destination_city) <[next friday](date)>(travel_date)
      - <it's>(travel) <from [zaragoza](origin)>(origin_city) <to [barcelona](destination)>(destination_city)
      - <going to [alicante](destination)>(destination_city) <on [the twelfth](date)>(travel_date)
      - <actually>(hesitation) <make that>(travel) <[santiago de compostela](destination)>(destination_city)
      - <from [granada](origin)>(origin_city) <to [seville](destination)>(destination_city) <[today](date)>(travel_date) <in the [afternoon](period)>(part_of_day)
      - <i'll be travelling>(travel) <to [murcia](destination)>(destination_city) <and coming back>(round_trip)
      - <to [valladolid](destination)>(destination_city) <in [first class](class)>(ticket_class)
      - <from [santander](origin)>(origin_city) <on [monday](date)>(travel_date)
      - <well>(hesitation) <i was thinking of going>(travel) <to [leon](destination)>(destination_city) <in the [evening](period)>(part_of_day)
      - <from [cordoba](origin)>(origin_city) <to [madrid](destination)>(destination_city) <on the [ave](train)>(train_name)
      - <to [zaragoza](destination)>(destination_city) <[around](relation) [four](time)>(departure_time)
      - <from [pamplona](origin)>(origin_city) <[after](relation) [three pm](time)>(departure_time)
      - <for [malaga](destination)>(destination_city) <one way>(one_way)
      - <good morning>(courtesy) <i want to travel>(travel) <from [barcelona](origin)>(origin_city) <to [seville](destination)>(destination_city)
      - <no sorry>(negation) <to [oviedo](destination)>(destination_city)
      - <from [salamanca](origin)>(origin_city) <i think>(hesitation)
      - <to [toledo](destination)>(destination_city) <for [two](passengers) people>(party_size)
      - <from [san sebastian](origin)>(origin_city) <to [burgos](destination)>(destination_city) <return>(round_trip)
      - <on [friday](date)>(travel_date) <[morning](period)>(part_of_day)
      - <[tomorrow](date)>(travel_date)
      - <[today](date)>(travel_date) <please>(courtesy)
      - <on [sunday](date)>(travel_date)
      - <[next wednesday](date)>(travel_date) <in the [evening](period)>(part_of_day)
      - <on [the twenty first of march](date)>(travel_date)
      - <[the day after tomorrow](date)>(travel_date)
      - <for [this thursday](date)>(travel_date)
      - <no>(negation) <on [tuesday](date)>(travel_date)
      - <yes>(affirmation) <[tomorrow](date)>(travel_date) <[afternoon](period)>(part_of_day)
      - <[april the second](date)>(travel_date) <[first thing](period)>(part_of_day)
      - <i want to leave>(travel) <on [saturday](date)>(travel_date) <at [ten in the morning](time)>(departure_time)
      - <hmm>(hesitation) <[monday](date)>(travel_date) <if possible>(hesitation)
      - <[tomorrow](date)>(travel_date) <at [half past eight](time)>(departure_time)
      - <on [the fifteenth of august](date)>(travel_date) <at [lunchtime](period)>(part_of_day)
      - <in the [morning](period)>(part_of_day)
      - <at [night](period)>(part_of_day)
      - <in the [afternoon](period)>(part_of_day) <please>(courtesy)
      - <preferably>(hesitation) <[early](period)>(part_of_day)
      - <at [six thirty five](time)>(departure_time)
      - <[after](relation) [five](time)>(departure_time)
      - <[before](relation) [eleven am](time)>(departure_time)
      - <at [about](relation) [quarter past two](time)>(departure_time)
      - <[nine o'clock](time)>(departure_time)
      - <the [seven fifty](time)>(departure_time) <please>(courtesy)
      - <no>(negation) <[later than](relation) [eight in the evening](time)>(departure_time)
      - <i'd like to leave>(travel) <[by](relation) [quarter to one](time)>(departure_time)
      - <sometime [around](relation) [three thirty](time)>(departure_time)
      - <at [twenty past four](time)>(departure_time)
      - <[first class](class)>(ticket_class)
      - <[second class](class)>(ticket_class) <please>(courtesy)
      - <in [economy](class)>(ticket_class)
      - <no>(negation) <[tourist class](class)>(ticket_class)
      - <[standard](class)>(ticket_class) <thanks>(courtesy)
      - <yes>(affirmation) <in [business class](class)>(ticket_class)
      - <a return>(round_trip) <please>(courtesy)
      - <round trip>(round_trip)
      - <just one way>(one_way)
      - <a single>(one_way)
      - <yes>(affirmation) <there and back>(round_trip)
      - <no>(negation) <only the outward journey>(one_way)
      - <for [two](passengers)>(party_size)
      - <[three](passengers) passengers>(party_size)
      - <just [one](passengers) adult>(party_size)
      - <there are [five](passengers) of us>(party_size)
      - <[six](passengers) tickets>(party_size) <please>(courtesy)
      - <on the [ave](train)>(train_name)
      - <the [talgo](train)>(train_name) <please>(courtesy)
      - <i'd rather go>(travel) <by [intercity](train)>(train_name)
      - <the [regional](train) one>(train_name)
      - <no>(negation) <the [high speed](train) train>(train_name)

  affirm:
    examples:
      - <yes>(affirmation)
      - <yes>(affirmation) <please>(courtesy)
      - <yeah>(affirmation)
      - <that's right>(affirmation)
      - <yes that's correct>(affirmation)
      - <okay>(affirmation)
      - <sure>(affirmation)
      - <yep that's the one>(affirmation)
      - <exactly>(affirmation)
      - <yes>(affirmation) <thank you>(courtesy)
      - <um>(hesitation) <yes i think so>(affirmation)
      - <of course>(affirmation)
      - <that's fine>(affirmation)
      - <sounds good>(affirmation)
      - <all right>(affirmation) <thanks>(courtesy)
      - <perfect>(affirmation)

  deny:
    examples:
      - <no>(negation)
      - <no>(negation) <thanks>(courtesy)
      - <nope>(negation)
      - <no that's wrong>(negation)
      - <that's not what i said>(negation)
      - <not really>(negation)
      - <er>(hesitation) <no i don't think so>(negation)
      - <no not that one>(negation)
      - <that's not right>(negation)
      - <no>(negation) <thank you>(courtesy)
      - <i'd rather not>(negation)
      - <sorry>(courtesy) <that doesn't work for me>(negation)

  goodbye:
    examples:
      - <goodbye>(goodbye)
      - <bye>(goodbye)
      - <thank you>(courtesy) <goodbye>(goodbye)
      - <that's all>(goodbye) <thanks>(courtesy)
      - <no>(negation) <that's everything>(goodbye) <thank you very much>(courtesy)
      - <thanks a lot>(courtesy) <bye bye>(goodbye)
      - <nothing else>(goodbye) <thank you>(courtesy)
      - <okay>(affirmation) <see you>(goodbye)
      - <thanks for your help>(courtesy) <have a nice day>(goodbye)
      - <i'm done>(goodbye)
      - <no>(negation) <that will be all>(goodbye)
      - <cheers>(courtesy) <bye for now>(goodbye)
