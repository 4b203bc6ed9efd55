"""The word-problem engine, in CPU seconds. Each function is meant for a process of its own."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from benchmarks.speed.lark_parsers import Earley
from benchmarks.speed.stories import english_problems
from core.engine.parse.grammar import Grammar, load_grammar
from core.engine.parse.tokens import Vocabulary, tokenize
from core.engine.pipeline import solve_with

_TURNS = 10  # the two sides take turns, so that a busy moment slows both


def english() -> tuple[float, float, int]:
    """The whole pipeline on the chart parser, and on Lark's Earley parser."""
    problems, grammar = english_problems(seed=0, count=60), load_grammar("english")
    kinds = [t.terminals for p in problems for s in tokenize(p, grammar.vocabulary) for t in s]
    on_earley = replace(grammar, chart=Earley(grammar.productions, kinds))
    return _side_by_side(_solver(grammar), _solver(on_earley), problems)


def long_stories(story: Callable[[int, int], str]) -> tuple[float, float, int]:
    """Stories of 500 sentences, and as many of 50."""
    solve = _solver(load_grammar("english"))
    solve(story(-1, 100))
    return _side_by_side(
        lambda seed: solve(story(seed, 500)), lambda seed: solve(story(seed, 50)), range(10)
    )


def _solver(grammar: Grammar) -> Callable[[str], None]:
    """Return a solver on a copy of the grammar whose caches are empty."""
    lexicon = replace(grammar.lexicon)
    cold = replace(grammar, lexicon=lexicon, vocabulary=Vocabulary(lexicon, grammar.chart.symbols))

    def solve(problem: str) -> None:
        if refusal := solve_with(problem, cold).refusal:
            raise ValueError(f"a refusal would flatter the timing: {problem}: {refusal.message}")

    return solve


def _side_by_side(first: Callable, second: Callable, inputs: Sequence) -> tuple[float, float, int]:
    seconds = [0.0, 0.0]
    for turn in range(_TURNS):
        for side, work in enumerate((first, second)):
            start = time.process_time()
            for each in inputs[turn::_TURNS]:
                work(each)
            seconds[side] += time.process_time() - start
    return seconds[0], seconds[1], len(inputs)
