"""Draws one question's numbers, works out its answer, and has it put into words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from core.chainmath.generator.phrasing import Inflected, Phraser
from core.chainmath.generator.plan import DEEP, Slot
from core.chainmath.generator.steps import CONVERSIONS, OPERATIONS, AffineStep, fair_step, is_fair

Draft = tuple[str, Fraction]  # the words, and the answer

_UNDOABLE = ("add", "subtract", "multiply", "divide", "raise", "lower")
_MOST_BACK = 9  # questions; one further back is cited by its number


@dataclass(frozen=True)
class WrittenQuestion:
    """A finished question, with what its entry in the key needs."""

    slot: Slot
    text: str
    answer: Fraction
    depends_on: tuple[int, ...]
    features: tuple[str, ...]


def write(slot: Slot, answers: Mapping[int, Fraction], rng: Random) -> WrittenQuestion:
    """Write the question for a slot, given the answers before it."""
    writer = Writer(slot, answers, rng)
    form: Callable[[], Draft] = getattr(writer, slot.form)
    draft, answer = form()
    text, features = writer.phraser.finish(draft)
    if any(cited.language != slot.language for cited in writer.cited):
        features.add("language_switch")
    if slot.depth > DEEP:
        features.add("deep_chain")
    depends_on = tuple(sorted(cited.id for cited in writer.cited))
    return WrittenQuestion(slot, text, answer, depends_on, tuple(sorted(features)))


class Writer:
    """Drafts one question. Each public method drafts the form that has its name."""

    def __init__(self, slot: Slot, answers: Mapping[int, Fraction], rng: Random) -> None:
        self.slot, self.answers, self.rng = slot, answers, rng
        self.phraser = Phraser(slot.language, rng)
        self.cited: list[Slot] = []
        self.value = answers[slot.parent.id] if slot.parent else self._fresh_value()

    def standalone(self) -> Draft:
        """Ask something that needs no earlier answer."""
        forms = (self._sum, self._sum, self.single, self.single, self.single, self.procedure)
        return self.rng.choice((*forms, self._plain_conversion))()

    def single(self, subject: Inflected | None = None) -> Draft:
        """Apply one step."""
        step, answer = fair_step(self.rng, self.value, (*OPERATIONS, "square"))
        subject = subject or self._subject()
        return self.phraser.say(
            "ask", step.operation, a=subject, b=self.phraser.amount(step)
        ), answer

    def procedure(self) -> Draft:
        """Apply two steps in turn."""
        first, middle = fair_step(self.rng, self.value)
        second, answer = fair_step(self.rng, middle, _besides(first), avoid=[self.value])
        start = self.phraser.say("frames", "start", a=self._subject())
        return f"{start} {self.phraser.steps(first, second)}{self._closing()}", answer

    def conversion(self) -> Draft:
        """Read an earlier answer as a measure, and convert it."""
        fitting = [(a, b, ratio) for a, b, ratio in CONVERSIONS if is_fair(self.value * ratio)]
        if not fitting:
            return self.single()
        return self._convert("convert_answer", self._subject(), *self.rng.choice(fitting))

    def combination(self) -> Draft:
        """Add or subtract two earlier answers."""
        assert self.slot.other
        other = self.answers[self.slot.other.id]
        results = {"add": self.value + other, "subtract": self.value - other}
        results["gap"] = results["subtract"]
        if not (fair := [form for form, result in results.items() if is_fair(result)]):
            return self.procedure()
        form = self.rng.choice(fair)
        return self.phraser.say("ask", form, **self._both()), results[form]

    def comparison(self) -> Draft:
        """Keep the larger or smaller of two earlier answers, and apply a step."""
        assert self.slot.other
        other = self.answers[self.slot.other.id]
        if other == self.value:
            return self.branch()
        self.phraser.features.add("comparison")
        form = self.rng.choice(("larger", "smaller"))
        kept = max(self.value, other) if form == "larger" else min(self.value, other)
        step, answer = fair_step(self.rng, kept)
        choice = self.phraser.say("frames", form, **self._both())
        return f"{choice} {self.phraser.step(step)}.{self._closing()}", answer

    def branch(self) -> Draft:
        """Apply one of two steps, by a test."""
        name, bound, holds = self._test()
        then, if_so = fair_step(self.rng, self.value)
        otherwise, if_not = fair_step(self.rng, self.value, avoid=[if_so])
        phraser = self.phraser
        test = phraser.say("test", name, a=self._subject(), b=phraser.number(bound))
        clauses = {
            "then": phraser.step(then, "tested"),
            "otherwise": phraser.step(otherwise, "tested"),
        }
        return phraser.say("frames", "branch", test=test, **clauses), if_so if holds else if_not

    def distracted(self) -> Draft:
        """Apply one step, after a sentence whose number is irrelevant."""
        assert self.slot.parent
        self.phraser.features.add("distractor")
        decoy = self.rng.randint(max(self.slot.id - 20, 1), self.slot.id - 1)
        if decoy != self.slot.parent.id and self.rng.random() < 0.4:
            # After the mention of another question, "the previous one" would be unclear.
            aside, kinds = self.phraser.say("frames", "decoy", n=decoy), ["numbered"]
        else:
            aside = self.phraser.say("frames", "aside", n=self.rng.randint(24, 72))
            kinds = self._reference_kinds()
        text, answer = self.single(self._cite(self.slot.parent, self.rng.choice(kinds)))
        return f"{aside} {text}", answer

    def inverse(self) -> Draft:
        """Ask for the number from which some steps lead to an earlier answer."""
        assert self.slot.parent
        self.phraser.features.add("inverse")
        last, before = fair_step(self.rng, self.value, _UNDOABLE, backwards=True)
        if self.rng.random() < 0.4:
            slots = {"a": self._subject(), "b": self.phraser.amount(last)}
            return self.phraser.say("undo", last.operation, **slots), before
        first, answer = fair_step(
            self.rng, before, _besides(last), backwards=True, avoid=[self.value]
        )
        # After its own steps, "the previous result" could mean the last of those.
        kinds = [kind for kind in self._reference_kinds() if kind != "previous_result"]
        outcome = self._cite(self.slot.parent, self.rng.choice(kinds))
        steps = self.phraser.steps(first, last)
        return self.phraser.say("frames", "riddle", steps=steps, a=outcome), answer

    def _sum(self) -> Draft:
        step, answer = fair_step(self.rng, self.value, ("add", "subtract", "multiply", "divide"))
        slots = {"a": self._subject(), "b": self.phraser.amount(step)}
        return self.phraser.say("sums", step.operation, **slots), answer

    def _plain_conversion(self) -> Draft:
        while True:
            source, goal, ratio = self.rng.choice(CONVERSIONS)
            larger = Fraction(self.rng.randint(4, 30), 2)
            self.value = larger if ratio > 1 else larger / ratio
            if is_fair(self.value * ratio) and self.value < 10_000:
                return self._convert("convert_number", self._subject(), source, goal, ratio)

    def _convert(
        self, frame: str, amount: Inflected, source: str, goal: str, ratio: Fraction
    ) -> Draft:
        self.phraser.features.add("unit_conversion")
        units = {
            "source": self.phraser.word("units", source),
            "goal": self.phraser.word("units", goal),
        }
        return self.phraser.say("frames", frame, a=amount, **units), self.value * ratio

    def _test(self) -> tuple[str, Fraction, bool]:
        """Return a condition, its number, and whether it holds."""
        by_size = ("above", "below")
        name = self.rng.choice((*by_size, "even", "odd", "multiple"))
        if self.value.denominator != 1:
            name = self.rng.choice(by_size)
        self.phraser.features.add("size_condition" if name in by_size else "parity_condition")
        if name not in by_size:
            divisor = self.rng.randint(3, 5) if name == "multiple" else 2
            return name, Fraction(divisor), (self.value % divisor == 0) != (name == "odd")
        # Never the value itself, at which French "supérieur" is read in two ways.
        near = range(max(int(self.value) - 20, 2), int(self.value) + 21)
        bound = self.rng.choice([number for number in near if number != self.value])
        return name, Fraction(bound), (self.value > bound) == (name == "above")

    def _fresh_value(self) -> Fraction:
        if self.rng.random() < 0.15:
            return Fraction(self.rng.randint(21, 499), 10)
        return Fraction(self.rng.randint(4, self.rng.choice((30, 120, 400))))

    def _subject(self) -> Inflected:
        if self.slot.parent is None:
            return self.phraser.number(self.value)
        kind = self.slot.reference or self.rng.choice(self._reference_kinds())
        return self._cite(self.slot.parent, kind)

    def _both(self) -> dict[str, Inflected]:
        """Name two answers by number, since one could be taken to count back from the other."""
        assert self.slot.parent and self.slot.other
        self.phraser.features.add("two_references")
        pair = {"a": self.slot.parent, "b": self.slot.other}
        return {name: self._cite(cited, "numbered") for name, cited in pair.items()}

    def _reference_kinds(self) -> list[str]:
        assert self.slot.parent
        distance = self.slot.id - self.slot.parent.id
        if distance == 1:
            return ["previous_result", "previous_result", "previous", "numbered"]
        return ["back", "back", "numbered"] if distance <= _MOST_BACK else ["numbered"]

    def _cite(self, cited: Slot, kind: str) -> Inflected:
        self.cited.append(cited)
        if kind in ("anaphor", "latest"):
            is_foreign = cited.language != self.slot.language
            self.phraser.features.add("cross_language_anaphora" if is_foreign else "anaphora")
        else:
            self.phraser.features.add(
                f"{'numbered' if kind == 'numbered' else 'relative'}_reference"
            )
        count = self.phraser.in_words(self.slot.id - cited.id) if kind == "back" else cited.id
        language = self.phraser.tables["languages"][cited.language]
        return self.phraser.word("references", kind, n=count, language=language)

    def _closing(self) -> str:
        return f" {self.phraser.say('frames', 'closing')}" if self.rng.random() < 0.5 else ""


def _besides(step: AffineStep) -> list[str]:
    return [operation for operation in OPERATIONS if operation != step.operation]
