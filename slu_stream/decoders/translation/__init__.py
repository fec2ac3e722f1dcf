"""Decoding by translation, with a small domain-specific phrase-based translator."""
