"""Compares runs: ranks those that are finished, and stops one that cannot catch them up."""
