"""The default decoder: it rescores the word graph, classifies the turn, and tags the best path with a CRF.

Terms used throughout the package:
- A class is a set of intents that occurs in training. The empty set means out of scope.
- A word is a token, which may be a character. A key is the int64 hash of a word, a phrase or a feature.
- A path is an array of arc indices, from the start node to the end node. A position is an index into a path.
- Tag 2n begins label n, and tag 2n + 1 continues it. Label 0 marks unlabelled words.
- Logits and log probabilities are in nats. Array shapes are written as [row_count, column_count].

Kernels check no bounds, so `build_crf_tables` validates the stored arrays first. An array that a kernel
allocates from an arena is valid only until that arena is released.
"""
