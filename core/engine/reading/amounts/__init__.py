"""Finds the amounts that descriptions and terms name, and ties them to each other."""
