"""Word accounting: which words of a turn its frames explain, and what the remaining words signal.

A symbol is the key of a word outside any slot, or a placeholder for a whole slot. A pattern is the content
symbols of an example, in order. An intent is strict if it comes from templates or from a handful of examples:
its words are then the author's specification, and not a sample of what callers say.
"""
