"""Questions: the amount that each asks for."""
