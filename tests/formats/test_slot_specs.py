"""Reading a domain file's `slots`: types, constraints, and errors with their file and line."""

import pytest

from slu_stream.errors import DataError
from slu_stream.values.spec import ValueSpec

DOMAIN_YAML = """\
intents:
  ask: {examples: [hello there]}
lexicons:
  colours: [red]
slots:
  item:
"""


def build_domain_yaml(*lines):
    """Return a domain whose slot has `lines`, starting at line 7."""
    return DOMAIN_YAML + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["type: number", "min: -2.5", "max: 40"], ValueSpec("number", -2.5, 40)),
        (["type: time", "min: 8:00", 'max: "19:30"'], ValueSpec("time", "08:00", "19:30")),
        (["type: time", "min: 22:00", "max: 05:00"], ValueSpec("time", "22:00", "05:00")),
        (
            ["type: date", "max: 2027-02-28", "prefer: past"],
            ValueSpec("date", max="2027-02-28", prefer="past"),
        ),
        (["type: digits", "length: 4"], ValueSpec("digits", length=(4, 4))),
        (["type: digits", "length: [6, 9]"], ValueSpec("digits", length=(6, 9))),
        (["type: code", 'pattern: "[A-Z]{2}"'], ValueSpec("code", pattern="[A-Z]{2}")),
        (["type: money", "multiple: true", "prompts: [how much]"], ValueSpec("money")),
    ],
)
def test_constraints_are_read(domain_reader, lines, expected):
    assert domain_reader("shop.yaml", build_domain_yaml(*lines)).slots["item"].value_spec == expected


@pytest.mark.parametrize(
    ("first_line", "invalid_line", "message"),
    [
        ("multiple: true", "type: currency", "no type .currency."),
        ("type: number", "maximum: 3", "maximum"),
        ("type: number", "length: 3", "the type number takes no `length`"),
        ("type: time", "prefer: past", "the type time takes no `prefer`"),
        ("type: digits", "min: 3", "the type digits takes no `min`"),
        ("lexicon: colours", "max: 3", "a slot without a `type` takes no `max`"),
        ("type: number", "min: low", "`min` is 'low', expected a number"),
        ("type: time", "max: 25:00", "`max` is '25:00', expected a time"),
        ("type: date", "min: 2027-02-30", "expected a date"),
        ("type: date", "prefer: recent", "expected past or future"),
        ("type: digits", "length: 0", "`length` must be"),
        ("type: digits", "length: [9, 6]", "`length` must be"),
        ("type: digits", "length: true", "`length` must be"),
        ("type: code", 'pattern: "[A-Z"', "is not a regular expression"),
        ("lexicon: colours", "open: sometimes", "true or false"),
        ("type: name", "lexicon: surnames", "no lexicon .surnames."),
    ],
)
def test_an_invalid_key_is_an_error_with_its_file_and_line(domain_reader, first_line, invalid_line, message):
    with pytest.raises(DataError, match=rf"^shop\.yaml, line 8: .*{message}"):
        domain_reader("shop.yaml", build_domain_yaml(first_line, invalid_line))


def test_a_minimum_above_the_maximum_is_an_error(domain_reader):
    with pytest.raises(DataError, match=r"^shop\.yaml, line 8: .*`min` is 9, which is above `max`, 3"):
        domain_reader("shop.yaml", build_domain_yaml("type: number", "min: 9", "max: 3"))
