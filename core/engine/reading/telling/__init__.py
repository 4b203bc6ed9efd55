"""The statements that tell of one lot, one property or one change of it."""
