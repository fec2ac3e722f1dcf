"""The concept decoder of Calvo et al.: a word bigram model per concept, and a bigram model over concepts."""
