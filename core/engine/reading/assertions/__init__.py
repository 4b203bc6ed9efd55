"""Reads what a story plainly tells: counts, events, properties and changes."""
