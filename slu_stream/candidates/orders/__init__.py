"""The generator "order_items", which reads each item of an order as a frame of its own.

The stages, in order: `mentions` finds the entries, head words and quantities of a text; `assignment` groups
them into items; `references` resolves the items that refer to an earlier one; `accounting` finds unmatched
words and near misses; and `generator` builds the candidate.
"""
