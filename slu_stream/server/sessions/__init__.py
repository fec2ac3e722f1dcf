"""Dialogue sessions: message queueing, scheduling of decoding, and delivery of results."""
