"""Data augmentation: synthetic turns with other slot values, with simulated errors, and out of scope.

All of it draws from one seeded `PseudowordGenerator`, so reordering any draw changes the trained model.
"""
