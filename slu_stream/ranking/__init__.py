"""The choice among a turn's candidates, and the scores of the result: confidence, stability and
completeness.
"""
