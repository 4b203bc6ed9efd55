"""Unfolds one parse into simple statements, without looking beyond its sentence."""
