"""Resolves noun phrases: the people and places that they name, and the kinds that they count."""
