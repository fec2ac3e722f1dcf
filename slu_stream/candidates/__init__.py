"""Stages that derive further interpretations from a decoded one: clause splitting and template alignment."""
