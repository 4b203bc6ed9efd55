"""What a phrase's own words say about its amount."""

from core.engine.model.statements import Fact, Phrase

# Prepositions that may name a kind of thing: "books about sports", "cars with radios".
QUALITIES = ("about", "with", "without")

_AMOUNT_MARKS = frozenset(
    {
        "more",
        "another",
        "total",
        "rest",
        "all",
        "dozen",
        "except",
        "fraction",
        "percent",
        "roughly",
        "most",
    }
)


def amount_marks(phrase: Phrase) -> frozenset[str]:
    """Return the marks of a phrase that its record carries too."""
    return _AMOUNT_MARKS.intersection(phrase.marks)


def counts(phrase: Phrase) -> bool:
    """The number of "3 rooms" counts; that of "room 3" does not."""
    return phrase.number is not None and "label" not in phrase.marks


def is_rest(phrase: Phrase) -> bool:
    return "rest" in phrase.marks or "remaining" in phrase.modifiers


def is_same_amount(phrase: Phrase) -> bool:
    return "same" in phrase.modifiers or "equal" in phrase.modifiers


def is_quantified(phrase: Phrase | None) -> bool:
    return phrase is not None and (
        counts(phrase)
        or phrase.factor is not None
        or is_rest(phrase)
        or phrase.determiner in ("some", "how many")
    )


def role_phrase(fact: Fact, name: str) -> Phrase | None:
    for role in fact.roles:
        if role.name == name:
            return role.phrase
    return None
