# A train enquiry line, in Spanish, with the intents, slots, concepts and values of en.yaml.
# The sentences are model-written and model-labelled.
# [words](slot) marks a slot; <words>(concept) marks a concept, which may hold slots.
language: es

lexicons:
  cities:
    - Madrid
    - Barcelona
    - Valencia
    - Sevilla
    - Zaragoza
    - Málaga
    - Córdoba
    - Cádiz
    - León
    - {value: San Sebastián, say: [san sebastián, donostia]}
    - {value: Santiago de Compostela, say: [santiago de compostela, santiago]}
    - {value: A Coruña, say: [la coruña, coruña]}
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
    - {value: morning, say: [mañana, primera hora, temprano]}
    - {value: midday, say: [mediodía, hora de comer]}
    - {value: afternoon, say: [tarde]}
    - {value: evening, say: [última hora]}
    - {value: night, say: [noche, nocturno]}
  relations:
    - {value: after, say: [después, a partir]}
    - {value: before, say: [antes, como muy tarde]}
    - {value: around, say: [sobre, hacia, alrededor, a eso]}
  classes:
    - {value: first, say: [primera, primera clase, preferente, clase preferente]}
    - {value: second, say: [segunda, segunda clase, turista, clase turista]}
  trains:
    - {value: AVE, say: [ave, alta velocidad]}
    - Alvia
    - Talgo
    - Intercity
    - Regional
  services:
    - {value: food, say: [comida, cafetería, restaurante, vagón restaurante, bar, algo de comer]}
    - {value: wifi, say: [wifi, wi fi, internet]}
    - {value: power, say: [enchufe, enchufes]}
    - {value: bicycles, say: [bici, bicicleta, bicicletas]}
    - {value: pets, say: [mascotas, animales, perro, gato]}
    - {value: beds, say: [camas, literas, coche cama]}
    - {value: wheelchair, say: [silla de ruedas]}
    - {value: luggage, say: [equipaje, maletas]}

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
      - <hola>(courtesy) <quería saber>(query) <los horarios>(timetable) <a [barcelona](destination)>(destination_city)
      - <buenos días>(courtesy) <me podría decir>(query) <el horario de trenes>(timetable) <de [valencia](origin)>(origin_city) <a [madrid](destination)>(destination_city)
      - <a qué hora sale el próximo tren>(timetable) <para [sevilla](destination)>(destination_city)
      - <cuándo sale el primer tren>(timetable) <de [zaragoza](origin)>(origin_city) <[mañana](date)>(travel_date)
      - <hay algún tren>(timetable) <a [bilbao](destination)>(destination_city) <el [domingo](date)>(travel_date) <por la [noche](period)>(part_of_day)
      - <hola buenas>(courtesy) <quisiera saber>(query) <los horarios de los trenes para ir>(timetable) <a [málaga](destination)>(destination_city)
      - <trenes>(timetable) <a [valencia](destination)>(destination_city)
      - <horarios>(timetable) <de [madrid](origin)>(origin_city) <a [toledo](destination)>(destination_city) <por favor>(courtesy)
      - <me puede dar>(query) <las salidas>(timetable) <hacia [alicante](destination)>(destination_city) <para [hoy](date)>(travel_date)
      - <a qué hora es el último tren>(timetable) <a [salamanca](destination)>(destination_city)
      - <hay trenes>(timetable) <[después](relation) de las [siete de la tarde](time)>(departure_time)
      - <qué trenes hay>(timetable) <el [viernes](date)>(travel_date) <por la [tarde](period)>(part_of_day)
      - <pues>(hesitation) <necesito>(query) <los horarios>(timetable) <del [próximo lunes](date)>(travel_date)
      - <a qué hora sale>(timetable)
      - <cuándo es el siguiente>(timetable)
      - <hay algún tren>(timetable) <a [oviedo](destination)>(destination_city) <desde [santander](origin)>(origin_city)
      - <voy>(travel) <a [granada](destination)>(destination_city) <el [sábado](date)>(travel_date) <qué trenes tienen>(timetable)
      - <buenas tardes>(courtesy) <me gustaría saber>(query) <a qué hora hay trenes para ir>(timetable) <a [córdoba](destination)>(destination_city)
      - <hay alguno>(timetable) <[antes](relation) de las [nueve](time)>(departure_time) <para [barcelona](destination)>(destination_city)
      - <los horarios>(timetable) <por favor>(courtesy)
      - <dígame>(query) <cuándo circulan los trenes>(timetable) <entre [león](origin)>(origin_city) <y [oviedo](destination)>(destination_city)
      - <a qué hora sale>(timetable) <el [ave](train)>(train_name) <a [sevilla](destination)>(destination_city)
      - <sabe usted>(query) <si hay tren>(timetable) <a [santander](destination)>(destination_city) <de [noche](period)>(part_of_day)
      - <cuándo puedo coger un tren>(timetable) <desde [burgos](origin)>(origin_city) <hasta [madrid](destination)>(destination_city)
      - <sí>(affirmation) <quiero>(query) <el horario>(timetable) <del [jueves](date)>(travel_date)
      - <no>(negation) <deme solo>(query) <los horarios>(timetable)
      - <qué trenes salen>(timetable) <de [barcelona](origin)>(origin_city) <[sobre](relation) las [diez y media](time)>(departure_time)
      - <perdone>(courtesy) <cuándo hay tren>(timetable) <para [pamplona](destination)>(destination_city)
      - <estoy buscando>(query) <un tren>(timetable) <de [murcia](origin)>(origin_city) <a [valencia](destination)>(destination_city) <para el [tres de mayo](date)>(travel_date)
      - <tiene algo más tarde>(timetable)
      - <hay alguno que salga antes>(timetable)
      - <hola buenas noches>(courtesy) <quería información sobre>(query) <trenes>(timetable) <a [san sebastián](destination)>(destination_city)
      - <cuáles son las horas de salida>(timetable) <[este sábado](date)>(travel_date) <por la [mañana](period)>(part_of_day)
      - <cada cuánto salen los trenes>(timetable) <a [valladolid](destination)>(destination_city)
      - <podría darme>(query) <los horarios de trenes>(timetable) <desde [sevilla](origin)>(origin_city) <por favor>(courtesy)
      - <qué sale>(timetable) <para [madrid](destination)>(destination_city) <[hoy](date)>(travel_date)
      - <bueno>(hesitation) <qué otros trenes hay>(timetable)
      - <quiero consultar>(query) <los horarios>(timetable) <de la vuelta>(round_trip)
      - <va algún tren>(timetable) <a [cádiz](destination)>(destination_city) <el [día de navidad](date)>(travel_date)
      - <próximo tren>(timetable) <desde [málaga](origin)>(origin_city) <por favor>(courtesy)
      - <oiga>(courtesy) <a qué hora son los trenes>(timetable) <[mañana](date)>(travel_date) <por la [mañana](period)>(part_of_day) <de [madrid](origin)>(origin_city) <a [zaragoza](destination)>(destination_city)
      - <cuándo salen>(timetable) <el [miércoles](date)>(travel_date)
      - <dime>(query) <la hora de salida>(timetable) <del [talgo](train)>(train_name)
      - <hay tren directo>(timetable) <de [bilbao](origin)>(origin_city) <a [barcelona](destination)>(destination_city)
      - <me mira>(query) <los trenes>(timetable) <de [pasado mañana](date)>(travel_date)
      - <a qué hora es el primero>(timetable) <de la [mañana](period)>(part_of_day)
      - <quería saber>(query) <cuándo puedo salir>(timetable)

  arrival:
    examples:
      - <a qué hora llega>(arrival)
      - <cuándo llega ese tren>(arrival)
      - <a qué hora llega>(arrival) <a [madrid](destination)>(destination_city)
      - <me puede decir>(query) <la hora de llegada>(arrival) <a [barcelona](destination)>(destination_city)
      - <cuándo llegaría>(arrival) <a [sevilla](destination)>(destination_city)
      - <cuándo llega>(arrival) <el de las [ocho y cuarto](time)>(departure_time)
      - <y>(hesitation) <a qué hora estamos allí>(arrival)
      - <necesito saber>(query) <cuándo llega el tren>(arrival) <de [valencia](origin)>(origin_city)
      - <hora de llegada>(arrival) <por favor>(courtesy)
      - <vale>(affirmation) <y ese cuándo llega>(arrival)
      - <a qué hora tiene la llegada>(arrival) <el [alvia](train)>(train_name) <en [santander](destination)>(destination_city)
      - <si salgo>(travel) <a las [seis](time)>(departure_time) <a qué hora llego>(arrival)
      - <a qué hora estaré>(arrival) <en [málaga](destination)>(destination_city)
      - <sabe>(query) <a qué hora llegamos>(arrival)

  price:
    examples:
      - <cuánto cuesta>(price)
      - <cuánto vale un billete>(price) <a [madrid](destination)>(destination_city)
      - <cuál es la tarifa>(price) <de [barcelona](origin)>(origin_city) <a [valencia](destination)>(destination_city)
      - <quería saber>(query) <el precio del billete>(price) <de ida y vuelta>(round_trip) <a [sevilla](destination)>(destination_city)
      - <cuánto cuesta>(price) <en [primera clase](class)>(ticket_class)
      - <sí>(affirmation) <cuánto es>(price)
      - <qué vale>(price) <la ida>(one_way) <a [toledo](destination)>(destination_city)
      - <me puede decir>(query) <el precio del billete del tren>(price) <de las [seis treinta y cinco](time)>(departure_time)
      - <qué cuesta ir>(price) <a [bilbao](destination)>(destination_city) <el [viernes](date)>(travel_date)
      - <cuánto sería>(price) <para [dos](passengers) personas>(party_size)
      - <precios>(price) <por favor>(courtesy)
      - <hola>(courtesy) <quería preguntar>(query) <cuánto cuesta viajar>(price) <de [zaragoza](origin)>(origin_city) <a [madrid](destination)>(destination_city)
      - <cuál es el billete más barato>(price) <a [granada](destination)>(destination_city)
      - <cuánto vale>(price) <el [ave](train)>(train_name) <a [málaga](destination)>(destination_city)
      - <y>(hesitation) <el precio>(price)
      - <no>(negation) <quiero>(query) <las tarifas>(price)
      - <cuánto tengo que pagar>(price) <por ida y vuelta>(round_trip)
      - <qué precio tiene un asiento>(price) <en [preferente](class)>(ticket_class)
      - <es muy caro>(price)
      - <qué cuesta ir>(price) <a [pamplona](destination)>(destination_city) <desde [zaragoza](origin)>(origin_city)
      - <me da>(query) <el precio>(price) <en [clase turista](class)>(ticket_class) <solo ida>(one_way)
      - <a cuánto están los billetes>(price) <de [madrid](origin)>(origin_city) <a [córdoba](destination)>(destination_city) <para [mañana](date)>(travel_date)
      - <viajo>(travel) <a [alicante](destination)>(destination_city) <cuánto me va a costar>(price)
      - <qué cobran>(price) <por el [regional](train)>(train_name)
      - <eh>(hesitation) <qué precio tiene ese>(price)
      - <por cuánto sale>(price) <con la vuelta>(round_trip)
      - <de acuerdo>(affirmation) <y>(hesitation) <eso qué cuesta>(price)
      - <cuánto cuesta el tren>(price) <de las [diez](time)>(departure_time)
      - <buenos días>(courtesy) <cuáles son los precios>(price) <a [salamanca](destination)>(destination_city) <por favor>(courtesy)
      - <dígame>(query) <el importe del viaje>(price) <desde [oviedo](origin)>(origin_city)
      - <cuántos euros son>(price)
      - <precio de un billete>(price) <a [barcelona](destination)>(destination_city) <en [primera](class)>(ticket_class)
      - <cuánto es el tren>(price) <de [sevilla](origin)>(origin_city) <a [cádiz](destination)>(destination_city)
      - <necesito>(query) <el precio>(price) <para [tres](passengers) adultos>(party_size) <ida y vuelta>(round_trip)
      - <hay alguna tarifa más barata>(price) <el [lunes](date)>(travel_date)

  duration:
    examples:
      - <cuánto tarda>(duration)
      - <cuánto dura el viaje>(duration) <de [madrid](origin)>(origin_city) <a [barcelona](destination)>(destination_city)
      - <cuánto se tarda en llegar>(duration) <a [valencia](destination)>(destination_city)
      - <me podría decir>(query) <la duración del trayecto>(duration) <a [sevilla](destination)>(destination_city)
      - <cuántas horas son>(duration) <hasta [santiago](destination)>(destination_city)
      - <cuánto tarda>(duration) <el [talgo](train)>(train_name)
      - <sí>(affirmation) <y>(hesitation) <cuánto dura>(duration)
      - <es muy largo el viaje>(duration)
      - <quisiera saber>(query) <lo que tarda>(duration) <desde [bilbao](origin)>(origin_city)
      - <qué tiempo de viaje hay>(duration) <entre [málaga](origin)>(origin_city) <y [córdoba](destination)>(destination_city)
      - <cuánto tiempo voy a estar en el tren>(duration)
      - <cuánto tiempo tarda el tren>(duration) <a [león](destination)>(destination_city)
      - <entonces>(hesitation) <ese cuánto tarda>(duration)
      - <cuánto se tarda>(duration) <en el de [alta velocidad](train)>(train_name)
      - <sabe>(query) <la duración del viaje>(duration)
      - <en cuánto tiempo llego>(duration) <a [zaragoza](destination)>(destination_city)
      - <perdone>(courtesy) <qué tarda>(duration) <el de las [ocho menos veinte](time)>(departure_time)

  train_type:
    examples:
      - <qué tipo de tren es>(train_type)
      - <qué tipo de tren es>(train_type) <el de las [nueve y veinte](time)>(departure_time)
      - <ese es>(train_type) <un [ave](train)>(train_name)
      - <me puede decir>(query) <qué tipo de trenes van>(train_type) <a [granada](destination)>(destination_city)
      - <qué clase de tren es ese>(train_type)
      - <es un tren>(train_type) <de [alta velocidad](train)>(train_name)
      - <vale>(affirmation) <de qué tipo es>(train_type)
      - <quería saber>(query) <el tipo de tren>(train_type) <de [madrid](origin)>(origin_city) <a [murcia](destination)>(destination_city)
      - <qué tipos de tren circulan>(train_type) <el [domingo](date)>(travel_date)
      - <es un tren rápido o de los lentos>(train_type)
      - <y>(hesitation) <qué tren es el último>(train_type)
      - <sería>(train_type) <un [intercity](train)>(train_name)
      - <tipo de tren>(train_type) <por favor>(courtesy)

  services:
    examples:
      - <hay [cafetería](service) a bordo>(services)
      - <el tren tiene [wifi](service)>(services)
      - <puedo llevar la [bici](service)>(services)
      - <qué servicios tiene>(services)
      - <se admiten [mascotas](service)>(services) <en el [ave](train)>(train_name)
      - <quería saber>(query) <si lleva [restaurante](service) el tren>(services) <a [barcelona](destination)>(destination_city)
      - <los asientos tienen [enchufe](service)>(services)
      - <puedo viajar con mi [perro](service)>(services)
      - <hay [literas](service)>(services) <en el [nocturno](period)>(part_of_day)
      - <me podría decir>(query) <qué servicios ofrecen>(services) <en [preferente](class)>(ticket_class)
      - <hay sitio para una [silla de ruedas](service)>(services)
      - <se puede comprar [algo de comer](service) en el tren>(services)
      - <sí>(affirmation) <lleva [coche cama](service)>(services)
      - <hay espacio para el [equipaje](service)>(services)
      - <perdone>(courtesy) <hay [internet](service)>(services) <en el [alvia](train)>(train_name)
      - <qué va incluido a bordo>(services)
      - <sirven [comida](service)>(services) <en el de las [dos y cuarto](time)>(departure_time)
      - <y>(hesitation) <dejan subir [bicicletas](service)>(services)

  book:
    examples:
      - <quiero reservar un billete>(book) <a [madrid](destination)>(destination_city)
      - <resérvelo>(book) <por favor>(courtesy)
      - <puedo reservar una plaza>(book) <en el de las [ocho y media](time)>(departure_time)
      - <quiero comprar un billete>(book) <de ida y vuelta>(round_trip) <de [valencia](origin)>(origin_city) <a [barcelona](destination)>(destination_city)
      - <sí>(affirmation) <me quedo con ese>(book)
      - <resérveme>(book) <[dos](passengers) billetes>(party_size) <a [sevilla](destination)>(destination_city) <para [mañana](date)>(travel_date)
      - <hola>(courtesy) <necesito un billete>(book) <para [zaragoza](destination)>(destination_city) <en [primera](class)>(ticket_class)
      - <me reserva>(book) <[tres](passengers) plazas>(party_size) <para el [viernes](date)>(travel_date) <por la [noche](period)>(part_of_day)
      - <póngame un billete>(book) <de ida>(one_way) <a [toledo](destination)>(destination_city) <por favor>(courtesy)
      - <quería hacer una reserva>(book)
      - <vale>(affirmation) <haga la reserva>(book)
      - <sáqueme un asiento>(book) <en el [ave](train)>(train_name) <a [málaga](destination)>(destination_city)
      - <puedo comprar ya el billete>(book)
      - <buenas tardes>(courtesy) <quisiera reservar>(book) <de [bilbao](origin)>(origin_city) <a [madrid](destination)>(destination_city) <el [diez de junio](date)>(travel_date)
      - <apúnteme>(book) <en el de las [seis y cinco](time)>(departure_time)
      - <me llevo un billete>(book) <de [turista](class)>(ticket_class) <con vuelta>(round_trip)
      - <resérvamelo>(book) <gracias>(courtesy)
      - <bien>(affirmation) <reserve>(book) <[un](passengers) asiento>(party_size) <en [segunda](class)>(ticket_class)
      - <me gustaría comprar billetes>(book) <para [cuatro](passengers) personas>(party_size)
      - <me puede reservar el tren>(book) <de [córdoba](origin)>(origin_city) <de las [doce](time)>(departure_time)
      - <eh>(hesitation) <un billete>(book) <a [la coruña](destination)>(destination_city) <por favor>(courtesy)
      - <quiero sacar un billete>(book) <sencillo>(one_way) <para el [martes que viene](date)>(travel_date)

  inform:
    examples:
      - <a [madrid](destination)>(destination_city)
      - <a [valencia](destination)>(destination_city) <por favor>(courtesy)
      - <[barcelona](destination)>(destination_city)
      - <[sevilla](destination)>(destination_city) <por favor>(courtesy)
      - <desde [madrid](origin)>(origin_city)
      - <de [alicante](origin)>(origin_city) <por favor>(courtesy)
      - <saliendo de [barcelona](origin)>(origin_city)
      - <de [valencia](origin)>(origin_city) <a [zaragoza](destination)>(destination_city)
      - <[madrid](origin)>(origin_city) <[málaga](destination)>(destination_city)
      - <a [bilbao](destination)>(destination_city) <desde [valladolid](origin)>(origin_city)
      - <a [alicante](destination)>(destination_city) <desde [murcia](origin)>(origin_city) <por favor>(courtesy)
      - <necesito ir>(travel) <a [burgos](destination)>(destination_city) <desde [madrid](origin)>(origin_city)
      - <a [granada](destination)>(destination_city) <saliendo de [córdoba](origin)>(origin_city)
      - <quiero ir>(travel) <a [santander](destination)>(destination_city)
      - <salgo>(travel) <de [sevilla](origin)>(origin_city)
      - <tengo que ir>(travel) <a [pamplona](destination)>(destination_city) <[mañana](date)>(travel_date)
      - <me gustaría viajar>(travel) <de [león](origin)>(origin_city) <a [madrid](destination)>(destination_city) <el [jueves](date)>(travel_date)
      - <eh>(hesitation) <a [córdoba](destination)>(destination_city)
      - <no>(negation) <a [granada](destination)>(destination_city)
      - <no no>(negation) <desde [murcia](origin)>(origin_city)
      - <sí>(affirmation) <a [barcelona](destination)>(destination_city)
      - <sí>(affirmation) <de [toledo](origin)>(origin_city) <a [madrid](destination)>(destination_city)
      - <no>(negation) <he dicho>(travel) <[valencia](destination)>(destination_city)
      - <vamos>(travel) <a [cádiz](destination)>(destination_city) <el [sábado](date)>(travel_date) <por la [mañana](period)>(part_of_day)
      - <estoy>(travel) <en [burgos](origin)>(origin_city) <y quiero ir>(travel) <a [bilbao](destination)>(destination_city)
      - <con destino [salamanca](destination)>(destination_city)
      - <con origen en [oviedo](origin)>(origin_city)
      - <con salida de [málaga](origin)>(origin_city) <a las [siete](time)>(departure_time)
      - <hola>(courtesy) <necesito ir>(travel) <a [san sebastián](destination)>(destination_city) <el [próximo viernes](date)>(travel_date)
      - <es>(travel) <de [zaragoza](origin)>(origin_city) <a [barcelona](destination)>(destination_city)
      - <hasta [alicante](destination)>(destination_city) <el día [doce](date)>(travel_date)
      - <bueno>(hesitation) <mejor>(travel) <a [santiago de compostela](destination)>(destination_city)
      - <de [granada](origin)>(origin_city) <a [sevilla](destination)>(destination_city) <[hoy](date)>(travel_date) <por la [tarde](period)>(part_of_day)
      - <voy a viajar>(travel) <a [murcia](destination)>(destination_city) <y volver>(round_trip)
      - <a [valladolid](destination)>(destination_city) <en [primera clase](class)>(ticket_class)
      - <desde [santander](origin)>(origin_city) <el [lunes](date)>(travel_date)
      - <pues>(hesitation) <pensaba ir>(travel) <a [león](destination)>(destination_city) <a [última hora](period)>(part_of_day)
      - <de [córdoba](origin)>(origin_city) <a [madrid](destination)>(destination_city) <en el [ave](train)>(train_name)
      - <para [zaragoza](destination)>(destination_city) <[hacia](relation) las [cuatro](time)>(departure_time)
      - <desde [pamplona](origin)>(origin_city) <[a partir](relation) de las [tres de la tarde](time)>(departure_time)
      - <para [málaga](destination)>(destination_city) <solo ida>(one_way)
      - <buenos días>(courtesy) <quería viajar>(travel) <desde [barcelona](origin)>(origin_city) <hasta [sevilla](destination)>(destination_city)
      - <no perdón>(negation) <a [oviedo](destination)>(destination_city)
      - <desde [salamanca](origin)>(origin_city) <creo>(hesitation)
      - <a [toledo](destination)>(destination_city) <para [dos](passengers) personas>(party_size)
      - <de [san sebastián](origin)>(origin_city) <a [burgos](destination)>(destination_city) <ida y vuelta>(round_trip)
      - <el [viernes](date)>(travel_date) <por la [mañana](period)>(part_of_day)
      - <[mañana](date)>(travel_date)
      - <[hoy](date)>(travel_date) <por favor>(courtesy)
      - <el [domingo](date)>(travel_date)
      - <el [miércoles que viene](date)>(travel_date) <por la [noche](period)>(part_of_day)
      - <el [veintiuno de marzo](date)>(travel_date)
      - <[pasado mañana](date)>(travel_date)
      - <para [este jueves](date)>(travel_date)
      - <no>(negation) <el [martes](date)>(travel_date)
      - <sí>(affirmation) <[mañana](date)>(travel_date) <por la [tarde](period)>(part_of_day)
      - <el [dos de abril](date)>(travel_date) <a [primera hora](period)>(part_of_day)
      - <quiero salir>(travel) <el [sábado](date)>(travel_date) <a las [diez de la mañana](time)>(departure_time)
      - <a ver>(hesitation) <el [lunes](date)>(travel_date) <si puede ser>(hesitation)
      - <[mañana](date)>(travel_date) <a las [ocho y media](time)>(departure_time)
      - <el día [quince de agosto](date)>(travel_date) <a [mediodía](period)>(part_of_day)
      - <por la [mañana](period)>(part_of_day)
      - <de [noche](period)>(part_of_day)
      - <por la [tarde](period)>(part_of_day) <por favor>(courtesy)
      - <a ser posible>(hesitation) <[temprano](period)>(part_of_day)
      - <a las [seis treinta y cinco](time)>(departure_time)
      - <[después](relation) de las [cinco](time)>(departure_time)
      - <[antes](relation) de las [once de la mañana](time)>(departure_time)
      - <[a eso](relation) de las [dos y cuarto](time)>(departure_time)
      - <a las [nueve en punto](time)>(departure_time)
      - <el de las [siete cincuenta](time)>(departure_time) <por favor>(courtesy)
      - <no>(negation) <[a partir](relation) de las [ocho de la tarde](time)>(departure_time)
      - <me gustaría salir>(travel) <[como muy tarde](relation) a la [una menos cuarto](time)>(departure_time)
      - <[alrededor](relation) de las [tres y media](time)>(departure_time)
      - <a las [cuatro y veinte](time)>(departure_time)
      - <[primera clase](class)>(ticket_class)
      - <[segunda clase](class)>(ticket_class) <por favor>(courtesy)
      - <en [turista](class)>(ticket_class)
      - <no>(negation) <[clase turista](class)>(ticket_class)
      - <en [segunda](class)>(ticket_class) <gracias>(courtesy)
      - <sí>(affirmation) <en [clase preferente](class)>(ticket_class)
      - <ida y vuelta>(round_trip) <por favor>(courtesy)
      - <de ida y vuelta>(round_trip)
      - <solo ida>(one_way)
      - <de ida>(one_way)
      - <sí>(affirmation) <con vuelta>(round_trip)
      - <no>(negation) <solamente la ida>(one_way)
      - <para [dos](passengers)>(party_size)
      - <[tres](passengers) viajeros>(party_size)
      - <solo [un](passengers) adulto>(party_size)
      - <somos [cinco](passengers)>(party_size)
      - <[seis](passengers) billetes>(party_size) <por favor>(courtesy)
      - <en el [ave](train)>(train_name)
      - <el [talgo](train)>(train_name) <por favor>(courtesy)
      - <prefiero ir>(travel) <en [intercity](train)>(train_name)
      - <el [regional](train)>(train_name)
      - <no>(negation) <el de [alta velocidad](train)>(train_name)

  affirm:
    examples:
      - <sí>(affirmation)
      - <sí>(affirmation) <por favor>(courtesy)
      - <sí sí>(affirmation)
      - <eso es>(affirmation)
      - <sí es correcto>(affirmation)
      - <vale>(affirmation)
      - <claro>(affirmation)
      - <sí ese mismo>(affirmation)
      - <exacto>(affirmation)
      - <sí>(affirmation) <gracias>(courtesy)
      - <pues>(hesitation) <creo que sí>(affirmation)
      - <por supuesto>(affirmation)
      - <está bien>(affirmation)
      - <me parece bien>(affirmation)
      - <de acuerdo>(affirmation) <gracias>(courtesy)
      - <perfecto>(affirmation)

  deny:
    examples:
      - <no>(negation)
      - <no>(negation) <gracias>(courtesy)
      - <qué va>(negation)
      - <no eso está equivocado>(negation)
      - <no he dicho eso>(negation)
      - <la verdad es que no>(negation)
      - <eh>(hesitation) <creo que no>(negation)
      - <no ese no>(negation)
      - <eso no es correcto>(negation)
      - <no>(negation) <muchas gracias>(courtesy)
      - <mejor no>(negation)
      - <lo siento>(courtesy) <no me viene bien>(negation)

  goodbye:
    examples:
      - <adiós>(goodbye)
      - <hasta luego>(goodbye)
      - <gracias>(courtesy) <adiós>(goodbye)
      - <eso es todo>(goodbye) <gracias>(courtesy)
      - <no>(negation) <nada más>(goodbye) <muchas gracias>(courtesy)
      - <muchísimas gracias>(courtesy) <hasta pronto>(goodbye)
      - <nada más>(goodbye) <gracias>(courtesy)
      - <vale>(affirmation) <hasta otra>(goodbye)
      - <gracias por su ayuda>(courtesy) <que tenga un buen día>(goodbye)
      - <ya he terminado>(goodbye)
      - <no>(negation) <con eso es suficiente>(goodbye)
      - <muy amable>(courtesy) <chao>(goodbye)
