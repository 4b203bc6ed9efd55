"""Who holds what, in a plain story: phrases that can each mean only one thing."""

from fractions import Fraction
from typing import NamedTuple

from core.engine.interpret.concepts import CASH
from core.engine.interpret.ledger.books import Goods, Holder, NotPlainError
from core.engine.lexicon import Lexicon, Overlap
from core.engine.lexicon.verbs import third_person
from core.engine.model.statements import Phrase
from core.model.decimals import show

MONEY = Goods("", "money")


class Named(NamedTuple):
    """Goods, as one phrase names them."""

    goods: Goods
    unit: str
    one: str  # "pen", "foot of rope"
    many: str

    @property
    def may_be_money(self) -> bool:
        return self.goods is MONEY or self.goods.noun in CASH

    def counted(self, number: Fraction, more: str = "") -> str:
        return f"{show(number)} {more}{self.one if number == 1 else self.many}"


class Names:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.nouns: set[str] = set()
        self.named: dict[tuple[str, str], Named] = {}
        self.goods: dict[Goods, Named] = {}  # each as it was first named
        self.holders: dict[Holder, None] = {}

    def holder(self, phrase: Phrase | None) -> Holder:
        if phrase is None or phrase.pronoun or " " in phrase.name:
            raise NotPlainError
        if phrase.name:
            holder = Holder(phrase.name)
        elif self.lexicon.nouns.is_person(phrase.noun):
            holder = Holder(f"the {self._plural(phrase.noun)}", is_plural=True)
        else:
            raise NotPlainError
        return self._noted(holder, phrase.noun)

    def place(self, phrase: Phrase | None) -> Holder:
        if phrase and (phrase.plural or phrase.noun in self.lexicon.units.by_word):
            raise NotPlainError
        noun = phrase.noun if phrase else ""
        return self._noted(Holder(noun and f"the {noun}", is_place=True), noun)

    def things(self, phrase: Phrase | None) -> Named:
        assert phrase
        if phrase.pronoun:  # "them"
            if len(self.goods) != 1 or next(iter(self.goods)).measure:
                raise NotPlainError
            return next(iter(self.goods.values()))
        key = phrase.noun, phrase.of.noun if phrase.of else ""
        if key not in self.named:
            named = self.named[key] = self._things(phrase)
            if self.goods.setdefault(named.goods, named) is named:
                self._keep_apart(named.goods)
        return self.named[key]

    def _things(self, phrase: Phrase) -> Named:
        noun, stuff, nouns = phrase.noun, phrase.of, self.lexicon.nouns
        unit = self.lexicon.units.by_word.get(noun)
        if unit is None:
            if stuff or noun not in nouns.canonical or nouns.is_a(noun, "money"):
                raise NotPlainError
            return Named(Goods(noun, ""), many := self._plural(noun), noun, many)
        if unit.plural in ("dollars", "cents") and not stuff:
            return Named(MONEY, unit.plural, unit.singular, unit.plural)
        if unit.family not in ("length", "mass", "volume") or (stuff and stuff.plural):
            raise NotPlainError
        measured = [goods.noun for goods in self.goods if goods.measure == unit.family]
        if not stuff and len(measured) > 1:
            raise NotPlainError
        substance = stuff.noun if stuff else measured[0] if measured else ""
        of = substance and f" of {substance}"
        return Named(
            Goods(substance, unit.family), unit.plural, unit.singular + of, unit.plural + of
        )

    def _keep_apart(self, goods: Goods) -> None:
        for other in self.goods:
            is_alike = goods.measure == other.measure and goods.noun and other.noun
            is_apart = MONEY in (goods, other) and goods.noun + other.noun not in CASH
            if other is not goods and not (is_alike or is_apart):
                raise NotPlainError
        self._keep_noun_apart(goods.noun)

    def _noted(self, holder: Holder, noun: str) -> Holder:
        if holder not in self.holders:
            if self.holders and next(iter(self.holders))[1:] != holder[1:]:
                raise NotPlainError  # "the girls" may be the people who are named
            self._keep_noun_apart(noun)
            self.holders[holder] = None
        return holder

    def _keep_noun_apart(self, noun: str) -> None:
        if noun:
            relate = self.lexicon.nouns.relate
            if any(relate(noun, other) is not Overlap.APART for other in self.nouns):
                raise NotPlainError
            self.nouns.add(noun)

    def _plural(self, noun: str) -> str:
        return self.lexicon.units.plural(noun)


def doing(holder: Holder, verb: str) -> str:
    return f"{holder.name} {verb if holder.is_plural else third_person(verb)}"
