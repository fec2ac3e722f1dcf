"""Evaluation of a model against a labelled corpus."""
