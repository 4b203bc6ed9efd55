"""Puts a puzzle into words, choosing its phrasings, tense, numerals and pronouns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from core.common.decimals import show
from core.engine.units import with_s
from core.stories.plots import Language, Scope, expand
from core.stories.puzzle import Fact, Puzzle
from core.stories.story import DOLLARS, FRACTION, PERCENT, Amount, Beat

_LEANS_BACK = "^"  # marks a phrasing, such as "3 of them", that an aside would make unclear
_SILENCE = "-"  # a phrasing that says nothing
_EVENTS = frozenset({"change", "transfer"})
_BY_TENSE = re.compile(r"< ([^<>/]*) / ([^<>/]*) >  # <is/was>", re.VERBOSE)
_VERB = re.compile(r"(~~?) (\w+)  # ~find", re.VERBOSE)
_SUBJECT = re.compile(r"@ (\w+)  # @Ann", re.VERBOSE)
_NAME = re.compile(r"[A-Z][a-z]+ (?:'s)?  # Ann's", re.VERBOSE)
_SENTENCE_BREAK = re.compile(r"(?<=[.?]) ")
_DEED = re.compile(
    r"(?P<opener>[a-z ,]*) @(?P<who>\w+) [ ] (?P<deed> (?P<verb>\w+) [ ] .+ )  # then @Ann ate 3.",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Narrator:
    """Words one problem, in one manner from its first sentence to its last."""

    language: Language
    rng: Random
    past: bool
    spelled: bool  # small numbers and fractions are written in words

    def text(self, puzzle: Puzzle) -> str:
        """Return the whole text of a puzzle."""
        opening = next(fact.beat.scope for fact in puzzle.facts if not fact.aside)
        scene = self.phrase("{scene}", opening) if self.rng.random() < 0.5 else ""
        last, asked = puzzle.last, puzzle.asked
        ending = (
            [(last.move.tell, last), (asked.move.ask, asked)]
            if asked
            else [(last.move.question, last)]
        )
        crowded = any(fact.aside for fact in puzzle.facts)
        parts = [scene, *self._told(puzzle.facts)]
        parts += [self._one(phrasings, beat, crowded) for phrasings, beat in ending]
        told = " ".join(part for part in parts if part not in ("", _SILENCE))
        return " ".join(map(capitalised, self._with_pronouns(_SENTENCE_BREAK.split(told))))

    def phrase(self, template: str, scope: Scope) -> str:
        """Fill a template, and put it in the tense of the story."""
        text = expand(template, scope, self.rng)
        text = _BY_TENSE.sub(lambda forms: forms[2 if self.past else 1], text)
        text = " ".join(_VERB.sub(self._conjugated, text).split())
        for pattern, idiom in self.language.idioms.items():
            text = re.sub(pattern, idiom, text)
        return text

    def _told(self, facts: Sequence[Fact]) -> list[str]:
        """Return the sentences that tell the facts."""
        parts = [""]
        crowded = joinable = under_way = False
        for fact in facts:
            crowded |= fact.aside
            move = fact.beat.move
            # "After that" needs something to have happened, and no opener comes twice running.
            openers = self.language.later_openers if under_way else self.language.first_openers
            then = self.rng.choice([o for o in openers if not o or not parts[-1].startswith(o)])
            part = self._one(move.vague if fact.vague else move.say, fact.beat, crowded, then)
            if joinable and move.joins and (joined := self._joined(parts[-1], part)):
                parts[-1], joinable = joined, False
            else:
                parts.append(part)
                joinable = move.joins
            under_way |= move.among(_EVENTS)
        return parts

    def _one(self, phrasings: Sequence[str], beat: Beat, crowded: bool, then: str = "") -> str:
        """Choose and fill one phrasing of a move. A `crowded` story has asides."""
        if not phrasings:
            return ""
        clear = [each for each in phrasings if not (crowded and each.startswith(_LEANS_BACK))]
        numbers = {name: self._numeral(amount) for name, amount in beat.amounts.items()}
        template = self.rng.choice(clear).removeprefix(_LEANS_BACK)
        return self.phrase(template, {**beat.scope, **numbers, "then": then})

    def _joined(self, first: str, second: str) -> str | None:
        """Join two different deeds of one person in a sentence, half of the time."""
        one, other = _DEED.fullmatch(first), _DEED.fullmatch(second)
        if not (one and other) or one["who"] != other["who"] or one["verb"] == other["verb"]:
            return None
        if self.rng.random() < 0.5:
            return None
        joiner = "and" if one["opener"] else self.rng.choice(self.language.joiners)
        return f"{first[:-1]} {joiner} {other['deed']}"

    def _numeral(self, amount: Amount) -> str:
        digits = written(amount)
        in_words = self.spelled or digits == "1/2"
        return self.language.numbers.get(digits, digits) if in_words else digits

    def _conjugated(self, verb: re.Match[str]) -> str:
        """Inflect `~find` to agree with one subject, and `~~find` with several."""
        marks, stem = verb.groups()
        if self.past:
            return self.language.past.get(stem) or stem.removesuffix("e") + "ed"
        return stem if marks == "~~" else with_s(stem)

    def _with_pronouns(self, sentences: Sequence[str]) -> list[str]:
        """Turn `@Ann` into "she" if Ann led the last sentence, and no other "she" is near."""
        pronouns = self.language.pronouns
        worded, previous = [], list[str]()
        for sentence in sentences:
            names = [n for n in _NAME.findall(sentence) if n.removesuffix("'s") in pronouns]
            if subject := _SUBJECT.search(sentence):
                name = subject[1]
                others = {each.removesuffix("'s") for each in (*previous, *names)} - {name}
                rival = any(pronouns[each] == pronouns[name] for each in others)
                clear = previous[:1] == names[:1] == [name] and not rival
                word = pronouns[name]["he"] if clear and self.rng.random() < 0.9 else name
                sentence = sentence.replace(subject[0], word)
            worded.append(sentence)
            previous = names
        return worded


def written(amount: Amount) -> str:
    """Write an amount in digits, with its $ or %."""
    if amount.unit == DOLLARS:
        return f"${show(amount.value, 2)}"
    if amount.unit == PERCENT:
        return f"{amount.value * 100}%"
    return str(amount.value) if amount.unit == FRACTION else f"{int(amount.value):,}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
