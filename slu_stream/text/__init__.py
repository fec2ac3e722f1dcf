"""Text processing shared by training and decoding: normalisation, tokenisation, hashed keys, bigram scoring,
pseudowords and misspellings.
"""
