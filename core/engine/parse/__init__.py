"""Parses text into statements, by the pages of a grammar.

`grammar` loads the pages, and `productions` and `meaning` compile their rules. A text then goes
through `words`, `tokens` (with `names` and `numerals`) and `parser`, which runs the `chart`.
"""
