"""A dialogue's state machine, with its stored finals and its context snapshot. It does no I/O."""
