"""Finds the final answer in a response. `extraction.extract` is the way in."""
