"""Word graph construction: weighting of n-best hypotheses, multiple alignment, and arc merging."""
