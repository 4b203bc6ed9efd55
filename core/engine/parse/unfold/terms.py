"""Noun phrases that stand for amounts: "the sum of a number and 5", "the height of the tree"."""

from collections.abc import Callable
from dataclasses import dataclass

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Fact, Phrase, Role, Term, revised
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import find_role, is_adverb, members, without
from core.model.errors import MisreadingError, unsupported

Expression = Term | Fact | Phrase

_OPERATORS = {
    "sum": "sum", "product": "product", "quotient": "ratio",
    "difference": "distance", "excess": "difference",
}  # fmt: skip
_EXTREMES = {
    "greatest": "most", "largest": "most", "maximum": "most", "highest": "most",
    "smallest": "fewest", "least": "fewest", "minimum": "fewest", "fewest": "fewest",
}  # fmt: skip


@dataclass(frozen=True)
class Terms:
    lexicon: Lexicon
    simple: Callable[[Clause], Fact]

    @property
    def idle(self) -> frozenset[str]:
        return self.lexicon.nouns.members("idle_in_a_term")

    def attribute(self, phrase: Phrase) -> str:
        return next((v for t, v in self.lexicon.look_up(phrase.noun) if t == "ATTRIBUTE"), "")

    def is_term(self, phrase: Phrase) -> bool:
        """Say whether a phrase names an amount, as opposed to a thing."""
        if phrase.noun in (*_OPERATORS, "ratio", "score", "bill", "change"):
            return True
        if self.attribute(phrase) or self._is_result(phrase):
            return True
        if self.lexicon.nouns.in_class(phrase.noun, "amount") or (
            not phrase.noun and "total" in phrase.marks
        ):
            return True
        if phrase.of and phrase.of.noun == "number" and phrase.of.plural:
            return True  # "the smallest of the three numbers"
        than = find_role(phrase.roles, "than")
        if than and than.phrase and not phrase.of:
            return bool(phrase.factor or phrase.number) and self._is_operand(than.phrase)
        return _is_multiple(phrase) and phrase.of is not None and self._is_operand(phrase.of)

    def is_literal(self, phrase: Phrase) -> bool:
        """Say whether a phrase is just a number, with or without a unit."""
        is_plain = not (phrase.of or phrase.roles or phrase.modifiers or phrase.determiner)
        return (
            bool(phrase.number)
            and is_plain
            and (not phrase.noun or phrase.noun in self.lexicon.units.by_word)
        )

    def step(self, phrase: Phrase) -> Expression:
        """Read one step of a calculation: what it works on is `of`, and its number is `size`."""
        if not (phrase.of and phrase.size):
            return phrase
        if not self._is_operand(phrase.of) or phrase.of.noun in self.lexicon.units.by_word:
            raise MisreadingError("this is not a number to calculate with", phrase.of.span)
        return Term(_OPERATORS[phrase.noun], (self.read(phrase.of), phrase.size), phrase.span)

    def _is_operand(self, phrase: Phrase) -> bool:
        is_one_of_pair = "ones" in phrase.marks and phrase.determiner == "the" and not phrase.plural
        is_one_of_pair = is_one_of_pair and "remaining" not in phrase.modifiers
        return self.is_term(phrase) or self.is_literal(phrase) or is_one_of_pair

    def _is_result(self, phrase: Phrase) -> bool:
        is_bare = not (phrase.of or phrase.roles or phrase.owner or phrase.plural)
        return is_bare and phrase.noun in self.lexicon.nouns.members("result")

    def read(self, phrase: Phrase) -> Expression:
        than = find_role(phrase.roles, "than")
        if phrase.others:
            of_terms = phrase.noun in ("number", "amount") and any(map(self.is_term, phrase.others))
            if not phrase.of or phrase.of.others or of_terms:
                raise MisreadingError("'and' joins the nearest nouns", phrase.span)
            return self.read(
                revised(phrase, others=(), of=revised(phrase.of, others=phrase.others))
            )
        if than and than.phrase and phrase.number:
            gap = revised(phrase, roles=(), marks=(), attribute="")
            operator = "difference" if "fewer" in phrase.marks else "sum"
            if not {"more", "fewer"} & set(phrase.marks):
                raise MisreadingError("'than' needs a comparative", phrase.span)
            return Term(operator, (self._counted(than.phrase), gap), phrase.span)
        if "ratio" in phrase.marks and phrase.size:
            return Term("ratio", (revised(phrase, size=None, marks=()), phrase.size), phrase.span)
        if phrase.of and phrase.of.noun == "number" and phrase.of.plural and not phrase.noun:
            return phrase
        if phrase.of and not phrase.noun and _is_multiple(phrase) and self._is_operand(phrase.of):
            factor = Phrase(phrase.span, number=phrase.factor or phrase.number)
            return Term(
                "product", (self.read(revised(phrase.of, roles=phrase.roles)), factor), phrase.span
            )
        if phrase.noun == "percent" and phrase.of:
            whole = self.read(revised(phrase.of, roles=phrase.roles))
            return Term("product", (whole, revised(phrase, of=None, roles=())), phrase.span)
        return self._by_noun(phrase)

    def _by_noun(self, phrase: Phrase) -> Expression:
        if self._is_result(phrase):
            return Term("result", (), phrase.span)
        if phrase.noun == "ratio":
            return self._ratio(phrase)
        if phrase.noun in _OPERATORS:
            return self._operation(phrase)
        if attribute := self.attribute(phrase):
            return self._measure(phrase, attribute)
        if phrase.noun == "score" and phrase.owner:
            thing = Phrase(phrase.span, noun="point", plural=True)
            return Fact(phrase.span, phrase.owner, "score", thing, phrase.roles)
        if phrase.noun == "change":
            return Fact(phrase.span, phrase.owner, "have", revised(phrase, owner=None))
        if phrase.noun == "bill" or (phrase.of and phrase.of.noun == "bill"):
            return Fact(
                phrase.span, None, "spend", Phrase(phrase.span, noun="money"), marks=("total",)
            )
        if self.lexicon.nouns.in_class(phrase.noun, "amount") and (
            phrase.of or phrase.roles or phrase.noun != "number"
        ):
            return self._amount(phrase)
        return phrase

    def _ratio(self, phrase: Phrase) -> Term:
        second = find_role(phrase.roles, "to")
        if not phrase.of or not second or not second.phrase:
            raise MisreadingError("a ratio is of one thing to another", phrase.span)
        # "Hats sold to caps sold" gives each side its own clause. Any other phrase covers both.
        relatives = [role for role in phrase.roles if role.name == "that"]
        shared = without(phrase.roles, second, *relatives)
        sides = [
            revised(side, roles=(*side.roles, *own, *shared))
            for side, own in ((phrase.of, relatives[:1]), (second.phrase, relatives[-1:]))
        ]
        return Term("ratio", tuple(map(self._counted, sides)), phrase.span)

    def _operation(self, phrase: Phrase) -> Expression:
        between = find_role(phrase.roles, "among", "between", "in")
        listed = phrase.of or (between.phrase if between else phrase.owner)
        if listed is None or without(phrase.roles, between) or set(phrase.modifiers) - self.idle:
            raise unsupported(f"this {phrase.noun}", phrase.span)
        parts = members(listed)
        if len(parts) == 1 and listed.of and listed.of.others:  # "the number of birds and nests"
            parts = tuple(revised(listed, of=member) for member in members(listed.of))
        if len(parts) == 1:
            if not (listed.plural or listed.pronoun):
                raise MisreadingError(f"a {phrase.noun} takes two amounts", phrase.span)
            joint = self._measure(listed, name) if (name := self.attribute(listed)) else listed
            return Term(_OPERATORS[phrase.noun], (joint,), phrase.span)
        return Term(_OPERATORS[phrase.noun], tuple(map(self._counted, parts)), phrase.span)

    def _counted(self, phrase: Phrase) -> Expression:
        """Inside a sum or a ratio, "boys" means the number of boys."""
        if self.is_term(phrase) or phrase.number or not phrase.plural:
            return self.read(phrase)
        return self._amount(
            Phrase(phrase.span, noun="number", of=revised(phrase, roles=()), roles=phrase.roles)
        )

    def _measure(self, phrase: Phrase, attribute: str) -> Expression:
        is_any_side = attribute == "side" and phrase.number and phrase.number.value == 1
        if phrase.number and not is_any_side:
            return phrase
        repriced = self.lexicon.nouns.members("repriced")
        allowed = {"speed": {"average"}, "cost": repriced}.get(attribute, set())
        if set(phrase.modifiers) - self.idle - allowed:
            raise unsupported(f"the {' '.join(phrase.modifiers)} {phrase.noun}", phrase.span)
        holder = phrase.of or phrase.owner
        thing = Phrase(phrase.span, attribute=attribute)
        marks = _total_marks(phrase)
        if {"present", "current", *repriced} & set(phrase.modifiers):
            marks += ("now",)
        if phrase.determiner == "each" or is_any_side:
            holder = holder or Phrase(phrase.span, pronoun="it")
        if attribute == "speed":
            return Fact(phrase.span, holder, "travel", thing, phrase.roles)
        if holder and holder.noun == "side":
            return Fact(
                phrase.span, holder.of, "measure", revised(thing, attribute="side"), phrase.roles
            )
        return Fact(phrase.span, holder, "measure", thing, phrase.roles, marks=marks)

    def _amount(self, phrase: Phrase) -> Fact:
        """Read "the number of fish that they caught" as the fact that it describes."""
        extremes = [_EXTREMES.get(word) for word in phrase.modifiers if word not in self.idle]
        if None in extremes or phrase.number:
            raise unsupported(f"the {' '.join(phrase.modifiers)} {phrase.noun}", phrase.span)
        thing = phrase.of or Phrase(phrase.span, noun="money" if phrase.noun == "amount" else "")
        marks = (*filter(None, extremes), *_total_marks(phrase))
        relative = find_role(phrase.roles, "that")
        roles = without(phrase.roles, relative)
        if relative is None:
            adverbs = tuple(role.name for role in roles if is_adverb(role))
            named: tuple[Role, ...] = tuple(role for role in roles if not is_adverb(role))
            owner = thing.owner or phrase.owner
            verb = "have" if named or owner else ""
            return Fact(
                phrase.span,
                owner,
                verb,
                revised(thing, owner=None),
                named,
                marks=(*marks, *adverbs),
            )
        clause: Clause = relative.clauses[0]
        counted = revised(thing, determiner="some")
        clause = revised(
            clause,
            roles=(*roles, *clause.roles),
            marks=tuple(m for m in clause.marks if m != "gap"),
        )
        if clause.subject:
            fact = self.simple(revised(clause, asked=counted))
        else:
            fact = self.simple(revised(clause, subject=counted))
        return revised(fact, thing=thing, marks=(*fact.marks, *marks))


def _is_multiple(phrase: Phrase) -> bool:
    """Both "twice" and "a third of" multiply what follows them, but "2 of" does not."""
    is_share = phrase.number and (phrase.number.value.denominator > 1 or phrase.noun == "percent")
    return bool(phrase.factor or is_share)


def _total_marks(phrase: Phrase) -> tuple[str, ...]:
    return ("total",) if "total" in phrase.marks or "combined" in phrase.modifiers else ()
