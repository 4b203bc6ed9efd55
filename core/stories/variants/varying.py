"""Makes the variants of one problem, or says why it has none."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor
from pathlib import Path
from random import Random
from typing import Any

from core.common.budget import Budget
from core.common.errors import InputError
from core.common.seeds import random_for
from core.engine.loader import load_grammar
from core.engine.model.proof import Proof
from core.engine.parse.grammar import DEFAULT, Grammar
from core.engine.pipeline import Refused, Solved, solve_with
from core.engine.units import TIMES_OF_DAY
from core.grading import Verdict
from core.grading.judge import Amount, judge
from core.stories.variants.choices import choice_edits
from core.stories.variants.irrelevant import add_irrelevant_fact
from core.stories.variants.names import Renamer
from core.stories.variants.omission import Witness, omit_a_number
from core.stories.variants.sampling import LIKENESSES, Sampler
from core.stories.variants.template import Template

VERSION = 1  # of the way in which a seed becomes variants
MOST_VARIANTS = 1_000
MOST_IRRELEVANT = 3

_PATIENCE = 20  # attempts in a row that give nothing new, before less likeness is asked for
_SPARE_DRAWS = 4  # variants in a row that take no omission or no further fact, before giving up
_STEPS = 60_000  # quantities that the solver may visit for each variant, which takes about a second


@dataclass(frozen=True)
class Options:
    """What `vary` is asked for. Its docstring explains each field."""

    seed: int
    count: int
    unanswerable: float = 0.0
    irrelevant: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.count <= MOST_VARIANTS:
            raise InputError(f"--count must lie from 1 to {MOST_VARIANTS:,}")
        if not 0 <= self.unanswerable <= 1:
            raise InputError("--unanswerable is a share from 0 to 1, such as 0.2")
        if not 0 <= self.irrelevant <= MOST_IRRELEVANT:
            raise InputError(f"--irrelevant must lie from 0 to {MOST_IRRELEVANT}")


@dataclass(frozen=True)
class Variant:
    """One version of a problem.

    Attributes:
        problem: Its text.
        answer: Its exact key, or None if it is unanswerable.
        unit: The unit of the answer.
        display: The key as people write it, such as "$0.30", or None.
        choice: The letter of the right choice, if the problem lists choices.
        irrelevant: The sentences that were added, on which the answer does not rest.
        missing: The name of the number that an unanswerable variant leaves out.
        witnesses: Two values for that number, which give different answers.
    """

    problem: str
    answer: Fraction | None
    unit: str
    display: str | None
    choice: str | None = None
    irrelevant: tuple[str, ...] = ()
    missing: str | None = None
    witnesses: tuple[Witness, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Return the fields as JSON values, with exact numbers as strings.

        A time of day is given as "3:05 PM", since that is what a response will say.
        """
        witnesses = [
            {"value": str(witness.value), "answer": str(witness.answer), "problem": witness.problem}
            for witness in self.witnesses
        ]
        answer = None if self.answer is None else str(self.answer)
        return vars(self) | {
            "answer": self.display if self.unit in TIMES_OF_DAY else answer,
            "irrelevant": [*self.irrelevant],
            "witnesses": witnesses,
        }


@dataclass(frozen=True)
class Variants:
    """What came of varying one problem.

    Attributes:
        variants: As many as were asked for, or fewer. No two have the same numbers.
        reason: Why there are fewer, or None if there are not.
        original: The problem itself with its proved key, if it has one.
    """

    variants: tuple[Variant, ...] = ()
    reason: str | None = None
    original: Variant | None = None


def vary(
    text: str,
    *,
    seed: int,
    count: int = 1,
    unanswerable: float = 0.0,
    irrelevant: int = 0,
    key: str | None = None,
    grammar: str | Path = DEFAULT,
) -> Variants:
    """Make fresh versions of a word problem: its own wording, with new numbers and names.

    Args:
        text: The problem.
        seed: The same seed, text and options always give the same variants.
        count: How many to make, at most 1,000.
        unanswerable: The share of them, from 0 to 1, in which a needed number is made vague.
        irrelevant: How many facts to add to each, from 0 to 3, that the answer does not rest on.
        key: The problem's own answer, if it has one. A problem whose key is not the engine's
            answer is not varied, since one of the two is wrong.
        grammar: The name of a grammar, or the path of its folder.

    Returns:
        The variants, and the reason if there are fewer than `count`. Bad text gives a reason, and
        never an exception.

    Raises:
        InputError: If an option is out of range, or if the grammar cannot be loaded.

    >>> found = vary("Ann has 12 figs. She eats five. How many figs are left?", seed=1, count=2)
    >>> [variant.unit for variant in found.variants], found.reason
    (['figs', 'figs'], None)
    """
    return vary_with(
        text, key, Options(seed, count, unanswerable, irrelevant), load_grammar(grammar)
    )


def vary_with(text: str, key: str | None, options: Options, grammar: Grammar) -> Variants:
    """Do what `vary` does, with a loaded grammar."""
    # An accent that is stored apart from its letter would outlive the name that it belongs to.
    text = unicodedata.normalize("NFC", text) if isinstance(text, str) else text
    result = solve_with(text, grammar)
    if isinstance(result, Refused):
        refusal = result.refusal
        return Variants(reason=f"the engine gives no answer ({refusal.code}): {refusal.message}")
    proved = Amount.proved(result.value, result.unit, result.display, result.units)
    if key is not None and judge(text, proved, key).verdict is Verdict.INCORRECT:
        return Variants(reason=f"the engine's answer is {result.display}, but the key is {key}")
    template, original = Template(result.typed_proof, grammar), _variant(result.typed_proof)
    if not template.needed:
        return Variants(reason="no number on which the answer rests can change", original=original)
    # The text is part of the seed, so that a problem's variants do not depend on its neighbours.
    random = random_for(f"variants/{' '.join(template.text.split())}", VERSION, options.seed, 0)
    variants, reason = _finish_all(
        _redrawn(template, options.count, random), grammar, options, random
    )
    return Variants(tuple(variants), reason, original)


class _OutOfStepsError(Exception):
    """The search for new numbers has taken all the work that it may."""


def _redrawn(template: Template, count: int, random: Random) -> Iterator[Proof]:
    """Yield the proofs of versions with new numbers and names, the most alike first.

    The numbers behind the answer are new each time. So is the answer, for as long as one is found.
    """
    budget, renamer = Budget(_STEPS * count, _OutOfStepsError), Renamer(template)
    seen, answers = {tuple(slot.value for slot in template.needed)}, {template.proof.answer}
    with suppress(_OutOfStepsError):
        for likeness in LIKENESSES:
            sampler, failures = Sampler(template, likeness, budget), 0
            while (failures := failures + 1) <= _PATIENCE:
                if not (filling := sampler.draw(random)):
                    continue
                numbers = tuple(filling[slot] for slot in template.needed)
                key = (template.forced(filling) or {}).get(template.graph.target)
                is_repeat = key in answers and failures <= _PATIENCE // 2
                if numbers in seen or key in (None, template.proof.answer) or is_repeat:
                    continue
                assert key is not None
                seen.add(numbers)
                if (choices := choice_edits(template, key, random)) is None:
                    continue
                edits = template.edits(filling) + choices
                proof = template.confirm(edits + renamer.draw(random), key)
                # A name may be a word as well, as "Will" is, and then it has to stay.
                if proof := proof or template.confirm(edits, key):
                    answers.add(key)
                    failures = 0
                    yield proof


def _finish_all(
    proofs: Iterator[Proof], grammar: Grammar, options: Options, random: Random
) -> tuple[list[Variant], str | None]:
    """Make the variants from redrawn versions. Return them, and the reason for any shortfall."""
    variants, reason = list[Variant](), None
    # Systematic sampling gives each problem its share of unanswerable variants, to within one.
    offset, share = random.random(), options.unanswerable
    for position in range(options.count):
        omits = floor(offset + (position + 1) * share) > floor(offset + position * share)
        for _ in range(_SPARE_DRAWS):
            if (proof := next(proofs, None)) is None:
                other = "other " * bool(variants)
                return variants, reason or f"no {other}plausible numbers were found that fit"
            made = _finish(proof, grammar, options.irrelevant, omits, random)
            if isinstance(made, Variant):
                variants.append(made)
                break
        else:
            reason = str(made)
    return variants, reason


def _finish(
    proof: Proof, grammar: Grammar, facts: int, omits: bool, random: Random
) -> Variant | str:
    """Add irrelevant facts to a version, and omit a number, as asked. A string says why not."""
    sentences = []
    for _ in range(facts):
        if not (added := add_irrelevant_fact(Template(proof, grammar), random)):
            return "no further fact could be proved irrelevant"
        proof, sentence = added
        sentences.append(sentence)
    variant = replace(_variant(proof), irrelevant=tuple(sentences))
    if not omits:
        return variant
    if not (omission := omit_a_number(Template(proof, grammar), random)):
        return "no needed number could be made vague, with two values that give different answers"
    return replace(variant, answer=None, display=None, **vars(omission))


def _variant(proof: Proof) -> Variant:
    solved = Solved(proof.answer, proof.unit, proof)
    return Variant(proof.graph.text, solved.value, solved.unit, solved.display, solved.choice)
