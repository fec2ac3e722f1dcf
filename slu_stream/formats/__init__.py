"""Readers of labelled data. Each format has a module in this package and an entry in `FORMATS`."""

from slu_stream.formats import bio, home_assistant, json_lines, rasa, tables

FORMATS = (json_lines.FORMAT, home_assistant.FORMAT, rasa.FORMAT, bio.FORMAT, tables.FORMAT)
"""In priority order: a file is read by the first format that recognises it."""
