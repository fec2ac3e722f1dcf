"""Each language's grammar of typed values, in the records of `languages/value_grammar.py`."""
