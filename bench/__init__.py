"""Benchmarks, and checks against git. `python -m bench --help` says how to run them."""
