"""Clause splitting at cue words: negations, corrections and conjunctions."""
