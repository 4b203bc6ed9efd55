"""Draws one question's numbers, works out its answer, and has it put into words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from core.chainmath.generator.plan import DEEP, Slot
from core.chainmath.generator.steps import CONVERSIONS, OPERATIONS, Step, fair_step, is_fair
from core.chainmath.generator.voice import Voice, Word

Draft = tuple[str, Fraction]  # the words, and the answer

_UNDOABLE = ("add", "subtract", "multiply", "divide", "raise", "lower")
_MOST_BACK = 9


@dataclass(frozen=True)
class Question:
    slot: Slot
    text: str
    answer: Fraction
    depends_on: tuple[int, ...]
    features: tuple[str, ...]


def write(slot: Slot, answers: Mapping[int, Fraction], chance: Random) -> Question:
    writer = Writer(slot, answers, chance)
    form: Callable[[], Draft] = getattr(writer, slot.form)
    draft, answer = form()
    text, features = writer.voice.finish(draft)
    if any(cited.language != slot.language for cited in writer.cited):
        features.add("language_switch")
    if slot.depth > DEEP:
        features.add("deep_chain")
    depends_on = tuple(sorted(cited.id for cited in writer.cited))
    return Question(slot, text, answer, depends_on, tuple(sorted(features)))


class Writer:
    """Each public method is a form of question."""

    def __init__(self, slot: Slot, answers: Mapping[int, Fraction], chance: Random) -> None:
        self.slot, self.answers, self.chance = slot, answers, chance
        self.voice = Voice(slot.language, chance)
        self.cited: list[Slot] = []
        self.value = answers[slot.parent.id] if slot.parent else self._fresh_value()

    def standalone(self) -> Draft:
        forms = (self._sum, self._sum, self.single, self.single, self.single, self.procedure)
        return self.chance.choice((*forms, self._plain_conversion))()

    def single(self, subject: Word | None = None) -> Draft:
        step, answer = fair_step(self.chance, self.value, (*OPERATIONS, "square"))
        subject = subject or self._subject()
        return self.voice.say("ask", step.operation, a=subject, b=self.voice.amount(step)), answer

    def procedure(self) -> Draft:
        first, middle = fair_step(self.chance, self.value)
        second, answer = fair_step(self.chance, middle, _besides(first), avoid=[self.value])
        start = self.voice.say("frames", "start", a=self._subject())
        return f"{start} {self.voice.steps(first, second)}{self._closing()}", answer

    def conversion(self) -> Draft:
        fitting = [(a, b, ratio) for a, b, ratio in CONVERSIONS if is_fair(self.value * ratio)]
        if not fitting:
            return self.single()
        return self._convert("convert_answer", self._subject(), *self.chance.choice(fitting))

    def combination(self) -> Draft:
        assert self.slot.other
        other = self.answers[self.slot.other.id]
        results = {"add": self.value + other, "subtract": self.value - other}
        results["gap"] = results["subtract"]
        if not (fair := [form for form, result in results.items() if is_fair(result)]):
            return self.procedure()
        form = self.chance.choice(fair)
        return self.voice.say("ask", form, **self._both()), results[form]

    def comparison(self) -> Draft:
        assert self.slot.other
        other = self.answers[self.slot.other.id]
        if other == self.value:
            return self.branch()
        self.voice.features.add("comparison")
        form = self.chance.choice(("larger", "smaller"))
        kept = max(self.value, other) if form == "larger" else min(self.value, other)
        step, answer = fair_step(self.chance, kept)
        choice = self.voice.say("frames", form, **self._both())
        return f"{choice} {self.voice.step(step)}.{self._closing()}", answer

    def branch(self) -> Draft:
        name, bound, holds = self._test()
        then, if_so = fair_step(self.chance, self.value)
        otherwise, if_not = fair_step(self.chance, self.value, avoid=[if_so])
        voice = self.voice
        test = voice.say("test", name, a=self._subject(), b=voice.number(bound))
        clauses = {"then": voice.step(then, "tested"), "otherwise": voice.step(otherwise, "tested")}
        return voice.say("frames", "branch", test=test, **clauses), if_so if holds else if_not

    def distracted(self) -> Draft:
        assert self.slot.parent
        self.voice.features.add("distractor")
        decoy = self.chance.randint(max(self.slot.id - 20, 1), self.slot.id - 1)
        if decoy != self.slot.parent.id and self.chance.random() < 0.4:
            # After the mention of another question, "the previous one" would be unclear.
            aside, kinds = self.voice.say("frames", "decoy", n=decoy), ["numbered"]
        else:
            aside = self.voice.say("frames", "aside", n=self.chance.randint(24, 72))
            kinds = self._reference_kinds()
        text, answer = self.single(self._cite(self.slot.parent, self.chance.choice(kinds)))
        return f"{aside} {text}", answer

    def inverse(self) -> Draft:
        assert self.slot.parent
        self.voice.features.add("inverse")
        last, before = fair_step(self.chance, self.value, _UNDOABLE, backwards=True)
        if self.chance.random() < 0.4:
            slots = {"a": self._subject(), "b": self.voice.amount(last)}
            return self.voice.say("undo", last.operation, **slots), before
        first, answer = fair_step(
            self.chance, before, _besides(last), backwards=True, avoid=[self.value]
        )
        # After its own steps, "the previous result" could mean the last of those.
        kinds = [kind for kind in self._reference_kinds() if kind != "previous_result"]
        outcome = self._cite(self.slot.parent, self.chance.choice(kinds))
        steps = self.voice.steps(first, last)
        return self.voice.say("frames", "riddle", steps=steps, a=outcome), answer

    def _sum(self) -> Draft:
        step, answer = fair_step(self.chance, self.value, ("add", "subtract", "multiply", "divide"))
        slots = {"a": self._subject(), "b": self.voice.amount(step)}
        return self.voice.say("sums", step.operation, **slots), answer

    def _plain_conversion(self) -> Draft:
        while True:
            source, goal, ratio = self.chance.choice(CONVERSIONS)
            larger = Fraction(self.chance.randint(4, 30), 2)
            self.value = larger if ratio > 1 else larger / ratio
            if is_fair(self.value * ratio) and self.value < 10_000:
                return self._convert("convert_number", self._subject(), source, goal, ratio)

    def _convert(self, frame: str, amount: Word, source: str, goal: str, ratio: Fraction) -> Draft:
        self.voice.features.add("unit_conversion")
        units = {"source": self.voice.word("units", source), "goal": self.voice.word("units", goal)}
        return self.voice.say("frames", frame, a=amount, **units), self.value * ratio

    def _test(self) -> tuple[str, Fraction, bool]:
        """Return a condition, its number, and whether it holds."""
        by_size = ("above", "below")
        name = self.chance.choice((*by_size, "even", "odd", "multiple"))
        if self.value.denominator != 1:
            name = self.chance.choice(by_size)
        self.voice.features.add("size_condition" if name in by_size else "parity_condition")
        if name not in by_size:
            divisor = self.chance.randint(3, 5) if name == "multiple" else 2
            return name, Fraction(divisor), (self.value % divisor == 0) != (name == "odd")
        # Never the value itself, at which French "supérieur" is read in two ways.
        near = range(max(int(self.value) - 20, 2), int(self.value) + 21)
        bound = self.chance.choice([number for number in near if number != self.value])
        return name, Fraction(bound), (self.value > bound) == (name == "above")

    def _fresh_value(self) -> Fraction:
        if self.chance.random() < 0.15:
            return Fraction(self.chance.randint(21, 499), 10)
        return Fraction(self.chance.randint(4, self.chance.choice((30, 120, 400))))

    def _subject(self) -> Word:
        if self.slot.parent is None:
            return self.voice.number(self.value)
        kind = self.slot.reference or self.chance.choice(self._reference_kinds())
        return self._cite(self.slot.parent, kind)

    def _both(self) -> dict[str, Word]:
        """Name two answers by number, since one could be taken to count back from the other."""
        assert self.slot.parent and self.slot.other
        self.voice.features.add("two_references")
        pair = {"a": self.slot.parent, "b": self.slot.other}
        return {name: self._cite(cited, "numbered") for name, cited in pair.items()}

    def _reference_kinds(self) -> list[str]:
        assert self.slot.parent
        distance = self.slot.id - self.slot.parent.id
        if distance == 1:
            return ["previous_result", "previous_result", "previous", "numbered"]
        return ["back", "back", "numbered"] if distance <= _MOST_BACK else ["numbered"]

    def _cite(self, cited: Slot, kind: str) -> Word:
        self.cited.append(cited)
        if kind in ("anaphor", "latest"):
            is_foreign = cited.language != self.slot.language
            self.voice.features.add("cross_language_anaphora" if is_foreign else "anaphora")
        else:
            self.voice.features.add(f"{'numbered' if kind == 'numbered' else 'relative'}_reference")
        count = self.voice.in_words(self.slot.id - cited.id) if kind == "back" else cited.id
        language = self.voice.tables["languages"][cited.language]
        return self.voice.word("references", kind, n=count, language=language)

    def _closing(self) -> str:
        return f" {self.voice.say('frames', 'closing')}" if self.chance.random() < 0.5 else ""


def _besides(step: Step) -> list[str]:
    return [operation for operation in OPERATIONS if operation != step.operation]
