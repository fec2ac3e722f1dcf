"""Learns the `OrderModel`: which intents are items of an order, and the structure of each."""
