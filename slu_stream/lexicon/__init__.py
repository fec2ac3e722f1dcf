"""Lexicons: gazetteer matching on word graphs, and exact and phonetic linking of slot text to values."""
