"""Porting: training a model for a language that has no labelled data, from translations of the examples."""
