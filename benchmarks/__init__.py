"""Benchmarks on public corpora. Run one with `python -m benchmarks NAME`."""
