"""One tree for mathematical expressions: read it, print it, evaluate it and compare it."""
