"""Bounds on work, set well above real use. Past one, a problem is refused as `too_large`."""

TEXT_CHARACTERS = 100_000
SENTENCE_TOKENS = 120
NUMBER_DIGITS = 1_000
VALUE_BITS = 13_000  # just under the 4,300 digits that Python will print
PHRASE_READINGS = 200
PROBLEM_READINGS = 48
