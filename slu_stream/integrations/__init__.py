"""Integrations with speech recognisers and voice frameworks, one module for each.

The framework modules import optional third-party packages, so this package imports none of its modules.
"""
