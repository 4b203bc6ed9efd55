"""Number puzzles: "a number", "two numbers", "three consecutive odd numbers"."""

from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity, Sign
from core.engine.model.statements import Phrase
from core.model.errors import ambiguous, unsupported

_NAMELESS = frozenset({"mystery", "secret", "same", "original", "whole"})
_LONGEST_RUN = 12


def _is_plain_number(phrase: Phrase) -> bool:
    qualified = set(phrase.modifiers) - _NAMELESS or phrase.of or phrase.roles
    return phrase.noun == "number" and not (
        phrase.plural or qualified or phrase.determiner == "another"
    )


class Puzzle:
    def __init__(self, story: Story) -> None:
        self.builder = story.builder
        self.nouns = story.lexicon.nouns
        self.single: Quantity | None = None
        self.pair: list[Quantity] = []
        self.ordered: list[Quantity] = []  # the same two numbers, the larger first
        self.run: list[Quantity] = []

    def one(self, phrase: Phrase) -> Quantity:
        words = set(phrase.modifiers)
        one_of_them = phrase.number and phrase.number.value == 1 and not words
        if self.pair and (words == {"other"} or one_of_them):
            if phrase.number:
                self.builder.labels.add(phrase.number.span)
            return self.pair[words == {"other"}]
        extreme = len(words) == 1 and words <= self.nouns.members("lowest") | self.nouns.members(
            "highest"
        )
        if self.pair and extreme and not words & {"first", "last"}:
            return self._in_order(phrase)[words <= self.nouns.members("lowest")]
        if self.run and extreme:
            if phrase.of and phrase.of.number:
                self._restated(phrase.of)
            return self.run[0 if words <= self.nouns.members("lowest") else -1]
        if self.run or self.pair or not _is_plain_number(phrase):
            raise unsupported("this as an amount", phrase.span)
        if self.single is None:
            self.single = self.builder.unknown("the number", "", phrase.span, sign=Sign.ANY)
        elif phrase.determiner == "a":
            raise ambiguous("this may be the same number again, or another", phrase.span)
        return self.single

    def several(self, phrase: Phrase, operator: str) -> list[Quantity]:
        """Return a pair of numbers, or a run of consecutive ones."""
        builder, words = self.builder, set(phrase.modifiers)
        count = phrase.number
        two = phrase.noun == "number" and not words and count is not None and count.value == 2
        if (two and not self.run) or (self.pair and phrase.pronoun == "they"):
            builder.labels.update([count.span] if count else [])
            names = ("one number", "the other number")
            self.pair = self.pair or [
                builder.unknown(name, "", phrase.span, sign=Sign.ANY) for name in names
            ]
            return self._in_order(phrase) if operator == "distance" else self.pair
        consecutive = words - {"odd", "even", "whole"} == {"consecutive"}
        if operator != "sum" or phrase.noun not in ("number", "integer") or not consecutive:
            raise unsupported("this as a list of numbers", phrase.span)
        if self.run or count is None or count.value not in range(2, _LONGEST_RUN + 1):
            raise unsupported("this run of numbers", phrase.span)
        builder.labels.add(count.span)
        return self._new_run(phrase, int(count.value))

    def _in_order(self, phrase: Phrase) -> list[Quantity]:
        """The larger and the smaller have the pair's sum, and the pair's difference."""
        builder, span = self.builder, phrase.span
        if not self.ordered:
            names = ("the larger number", "the smaller number")
            self.ordered = [builder.unknown(name, "", span, sign=Sign.ANY) for name in names]
            total = builder.result(Op.ADD, self.pair, self.pair[0], "their sum", span)
            gap = builder.unknown("their difference", "", span)
            builder.relate(Op.DISTANCE, self.pair, [gap], span)
            builder.relate(Op.ADD, self.ordered, [total], span)
            builder.relate(Op.SUBTRACT, self.ordered, [gap], span)
        return self.ordered

    def _new_run(self, phrase: Phrase, length: int) -> list[Quantity]:
        builder, words = self.builder, set(phrase.modifiers)
        one = builder.one("one", "", phrase.span)

        def whole(label: str) -> Quantity:
            return builder.unknown(label, "", phrase.span, whole=True, sign=Sign.ANY)

        self.run = [whole(f"number {position + 1} of the run") for position in range(length)]
        step = [one, one] if words & {"odd", "even"} else [one]
        for lower, higher in zip(self.run, self.run[1:], strict=False):
            builder.relate(Op.ADD, [lower, *step], [higher], phrase.span)
        if len(step) == 2:
            half = whole("half of the first number, rounded down")
            builder.relate(
                Op.ADD, [half, half, *([one] if "odd" in words else [])], [self.run[0]], phrase.span
            )
        return self.run

    def _restated(self, phrase: Phrase) -> None:
        assert phrase.number
        if phrase.number.value != len(self.run):
            raise unsupported("a different run of numbers", phrase.span)
        self.builder.labels.add(phrase.number.span)
