"""Compares two answers that have been read. `answers.answers_differ` is the way in."""
