"""Conversion of a decoder's labelled spans to frames, with resolved slot values."""
