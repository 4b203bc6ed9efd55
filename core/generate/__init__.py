"""Generators of fresh problems. Each works out its own answers, without the solver."""
