"""Simulated studies whose truth is known, scored by the product's own code.

`benchmarks.coverage` runs them.
"""
