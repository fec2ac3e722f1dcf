"""Generation of labelled examples from templates."""
