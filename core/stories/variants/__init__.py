"""Variants of a word problem: its own wording, with new numbers and names.

    english      the tables of grammar/variants/english.toml
    numerals     how a number is written, so that another can be written alike
    template     a solved problem, with a slot for each number that may change
    sizes        the values that are plausible for each quantity
    sampling     new values that suit the whole graph
    names        new names
    choices      new choices, for a multiple-choice problem
    irrelevant   a further fact, on which the answer does not rest
    omission     a needed number made vague, with two witnesses
    varying      all of these together

Unlike the generator of fresh stories, this package uses the engine. A key comes from the original's
graph, and is kept only if solving the new text afresh gives the same.
"""

from core.stories.variants.varying import Options, Variant, Variants, vary, vary_with

__all__ = ["Options", "Variant", "Variants", "vary", "vary_with"]
