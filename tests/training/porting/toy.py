"""A word-for-word Spanish-to-French translator for es.yaml, usable as a module and as a command."""

import shlex
import sys
from pathlib import Path

DOMAIN = Path(__file__).with_name("es.yaml")
FRENCH = {
    "horarios": "horaires", "hacia": "vers", "desde": "depuis", "quiero": "je veux", "los": "les", "el": "le",
    "precio": "prix", "del": "du", "billete": "billet", "para": "pour", "personas": "personnes",
    "reservar": "réserver", "primera": "première", "segunda": "seconde", "sevilla": "séville",
    "toledo": "tolède", "mañana": "demain", "viernes": "vendredi", "lunes": "lundi", "dos": "deux",
    "tres": "trois", "cuatro": "quatre",
}  # fmt: skip


def translate_to_french(text, **overrides):
    return " ".join((FRENCH | overrides).get(word, word) for word in text.lower().split())


def build_command(**overrides):
    return shlex.join([sys.executable, "-S", __file__, *map("=".join, overrides.items())])


if __name__ == "__main__":
    overrides = dict(argument.split("=") for argument in sys.argv[1:])
    for line in sys.stdin.buffer:
        sys.stdout.buffer.write(translate_to_french(line.decode(), **overrides).encode() + b"\n")
