"""Candidates for a turn that responds to the system: a bare or padded answer, and "yes" or "no" before
more.
"""
