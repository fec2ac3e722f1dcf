"""Training of the concept decoder."""
