"""The `WordClasses` of each language."""
