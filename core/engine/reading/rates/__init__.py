"""Rates: how they are told, what they hold for, and how they answer a question."""
