"""Decoders, which map a turn's word graph to its best text, labelled spans and frames."""
