"""Typed slots end to end, from a sentence to its value. The current date is Wednesday 6 January 2027."""

import pytest

DIGIT_AND_WORD_CASES = [
    ("en", "alarm time=06:35", "wake me up at 6:35", "wake me up at six thirty five"),
    ("en", "timer length=2820", "set a timer for 47 minutes", "set a timer for forty seven minutes"),
    ("en", "timer length=5400", "start a timer for 90 minutes", "start a timer for an hour and a half"),
    ("en", "timer length=4200", "count down 1 hour and 10 minutes", "count down one hour and ten minutes"),
    ("en", "heating degrees=19.5", "set the heating to 19.5", "set the heating to nineteen point five"),
    ("en", "track position=23", "play the 23rd song", "play the twenty third song"),
    ("en", "weather day=2027-03-03", "how is the weather march 3rd", "how is the weather on march third"),
    ("es", "alarm time=06:35", "despiértame a las 6:35", "despiértame a las seis treinta y cinco"),
    ("es", "alarm time=07:10", "despiértame a las 7:10", "despiértame a las siete y diez"),
    ("es", "timer length=2820", "avísame en 47 minutos", "avísame en cuarenta y siete minutos"),
    ("es", "timer length=5400", "pon un temporizador de 90 minutos", "pon un temporizador de hora y media"),
    ("es", "heating degrees=19.5", "pon la calefacción a 19,5", "pon la calefacción a diecinueve coma cinco"),
    ("es", "track position=7", "pon la 7ª canción", "pon la séptima canción"),
    ("es", "weather day=2027-03-03", "qué tiempo hará el 3 de marzo", "qué tiempo hará el tres de marzo"),
    ("fr", "alarm time=06:35", "réveille-moi à 6h35", "réveille-moi à six heures trente-cinq"),
    ("fr", "timer length=2820", "lance un minuteur de 47 minutes", "préviens-moi dans quarante-sept minutes"),
    ("fr", "timer length=5400", "préviens-moi dans 90 minutes", "préviens-moi dans une heure et demie"),
    ("fr", "heating degrees=21", "mets le chauffage à 21 degrés", "mets le chauffage à vingt et un degrés"),
    ("fr", "track position=7", "joue la 7e chanson", "joue la septième chanson"),
    ("fr", "weather day=2027-03-03", "quel temps fera-t-il le 3 mars", "quel temps fera-t-il le trois mars"),
    ("zh", "alarm time=06:35", "6:35叫我起床", "六点三十五叫我起床"),
    ("zh", "timer length=2820", "倒计时47分钟", "倒计时四十七分钟"),
    ("zh", "timer length=5400", "定一个90分钟的计时器", "定一个一个半小时的计时器"),
    ("zh", "heating degrees=19.5", "把温度调到19.5度", "把温度调到十九点五度"),
    ("zh", "track position=23", "播放第23首歌", "播放第二十三首歌"),
    ("zh", "weather day=2027-03-03", "3月3号天气怎么样", "三月三号天气怎么样"),
]


@pytest.mark.parametrize(("language", "expected", "digits", "words"), DIGIT_AND_WORD_CASES)
def test_digits_and_words_give_the_same_value(parse_frames, language, expected, digits, words):
    assert (parse_frames(language, digits), parse_frames(language, words)) == (expected, expected)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "set the heating to {} degrees"),
        ("es", "pon la calefacción a {} grados"),
        ("fr", "mets le chauffage à {} degrés"),
        ("zh", "把温度调到{}度"),
    ],
)
def test_numbers_absent_from_the_training_samples_are_parsed(parse_frames, language, text):
    misparsed = [n for n in range(1000) if parse_frames(language, text.format(n)) != f"heating degrees={n}"]
    assert misparsed == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "wake me up tomorrow at seven"),
        ("es", "despiértame mañana a las siete"),
        ("fr", "réveille-moi demain à sept heures"),
        ("zh", "明天七点叫我起床"),
    ],
)
def test_relative_dates_are_resolved_against_the_context_time(parse_frames, language, text):
    assert parse_frames(language, text) == "alarm day=2027-01-07 time=07:00"
    assert parse_frames(language, text, now="2030-12-31T23:30:00-08:00") == "alarm day=2031-01-01 time=07:00"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "set a timer for a few minutes", "timer length=None"),
        ("en", "what's the weather february 30", "weather day=None"),
        ("en", "wake me up at 27:80", "alarm time=None"),
        ("es", "pon un temporizador de varios minutos", "timer length=None"),
        ("es", "qué tiempo hará el 30 de febrero", "weather day=None"),
        ("fr", "mets un minuteur de quelques minutes", "timer length=None"),
        ("fr", "quel temps fera-t-il le 30 février", "weather day=None"),
        ("zh", "倒计时若干分钟", "timer length=None"),
        ("zh", "二月三十号天气怎么样", "weather day=None"),
    ],
)
def test_unparsable_text_gives_a_slot_without_a_value(parse_frames, language, text, expected):
    assert parse_frames(language, text) == expected
