"""Noun phrases that stand for amounts: "the sum of a number and 5", "the height of the tree"."""

from collections.abc import Callable
from dataclasses import dataclass

from core.lexicon import Lexicon
from core.model.errors import MisreadingError, unsupported
from core.model.statements import Fact, Phrase, Role, Term, revised
from core.parse.clause import Clause
from core.parse.unfold.shapes import find_role, is_adverb, members, without

Expression = Term | Fact | Phrase

_OPERATORS = {"sum": "sum", "product": "product", "difference": "distance", "excess": "difference"}
_EXTREMES = {
    "greatest": "most", "largest": "most", "maximum": "most", "highest": "most",
    "smallest": "fewest", "least": "fewest", "minimum": "fewest", "fewest": "fewest",
}  # fmt: skip
_REPRICED = {"new", "sale", "reduced", "discounted"}
_IDLE = frozenset({"combined", "whole", "entire", "present", "current", "surface", "land", "final"})


@dataclass(frozen=True)
class Terms:
    lexicon: Lexicon
    simple: Callable[[Clause], Fact]

    def attribute(self, phrase: Phrase) -> str:
        return next((v for t, v in self.lexicon.look_up(phrase.noun) if t == "ATTRIBUTE"), "")

    def is_term(self, phrase: Phrase) -> bool:
        """Say whether a phrase names an amount, as opposed to a thing."""
        if phrase.noun in (*_OPERATORS, "ratio", "score", "bill", "change") or self.attribute(
            phrase
        ):
            return True
        if self.lexicon.nouns.in_class(phrase.noun, "amount") or (
            not phrase.noun and "total" in phrase.marks
        ):
            return True
        if phrase.of and phrase.of.noun == "number" and phrase.of.plural:
            return True  # "the smallest of the three numbers"
        operand = phrase.of or (than.phrase if (than := find_role(phrase.roles, "than")) else None)
        return bool((phrase.factor or phrase.number) and operand and self.is_term(operand))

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
            return Term(operator, (self.read(than.phrase), gap), phrase.span)
        if "ratio" in phrase.marks and phrase.size:
            return Term("ratio", (revised(phrase, size=None, marks=()), phrase.size), phrase.span)
        if phrase.of and phrase.of.noun == "number" and phrase.of.plural and not phrase.noun:
            return phrase
        if (
            phrase.of
            and not phrase.noun
            and (phrase.factor or phrase.number)
            and self.is_term(phrase.of)
        ):
            factor = Phrase(phrase.span, number=phrase.factor or phrase.number)
            return Term(
                "product", (self.read(revised(phrase.of, roles=phrase.roles)), factor), phrase.span
            )
        if phrase.noun == "percent" and phrase.of:
            whole = self.read(revised(phrase.of, roles=phrase.roles))
            return Term("product", (whole, revised(phrase, of=None, roles=())), phrase.span)
        return self._by_noun(phrase)

    def _by_noun(self, phrase: Phrase) -> Expression:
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
        shared = without(phrase.roles, second)
        sides = [revised(side, roles=(*side.roles, *shared)) for side in (phrase.of, second.phrase)]
        return Term("ratio", tuple(map(self._counted, sides)), phrase.span)

    def _operation(self, phrase: Phrase) -> Expression:
        between = find_role(phrase.roles, "among", "between")
        listed = phrase.of or (between.phrase if between else phrase.owner)
        if listed is None or without(phrase.roles, between):
            raise unsupported(f"this {phrase.noun}", phrase.span)
        parts = members(listed)
        if len(parts) == 1 and listed.of and listed.of.others:  # "the number of birds and nests"
            parts = tuple(revised(listed, of=member) for member in members(listed.of))
        if len(parts) == 1:
            return Term(_OPERATORS[phrase.noun], (listed,), phrase.span)
        return Term(_OPERATORS[phrase.noun], tuple(map(self._counted, parts)), phrase.span)

    def _counted(self, phrase: Phrase) -> Expression:
        """Inside a sum or a ratio, "boys" means the number of boys."""
        if self.is_term(phrase) or phrase.number or not phrase.plural:
            return self.read(phrase)
        return self._amount(
            Phrase(phrase.span, noun="number", of=revised(phrase, roles=()), roles=phrase.roles)
        )

    def _measure(self, phrase: Phrase, attribute: str) -> Expression:
        if phrase.number:
            return phrase
        allowed = {"speed": {"average"}, "cost": _REPRICED}.get(attribute, set())
        if set(phrase.modifiers) - _IDLE - allowed:
            raise unsupported(f"the {' '.join(phrase.modifiers)} {phrase.noun}", phrase.span)
        holder = phrase.of or phrase.owner
        thing = Phrase(phrase.span, attribute=attribute)
        marks = _total_marks(phrase)
        if {"present", "current", *_REPRICED} & set(phrase.modifiers):
            marks += ("now",)
        if phrase.determiner == "each":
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
        extremes = [_EXTREMES.get(word) for word in phrase.modifiers if word not in _IDLE]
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


def _total_marks(phrase: Phrase) -> tuple[str, ...]:
    return ("total",) if "total" in phrase.marks or "combined" in phrase.modifiers else ()
