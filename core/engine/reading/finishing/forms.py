"""Turns the finished drafts into logical forms."""

from core.common.errors import Span, ambiguous
from core.engine.model.forms import COUNT, Amount, Forms, Lot, Measure, Relation
from core.engine.reading.draft import Draft
from core.engine.reading.story import Story


def check_units(story: Story, unit: str, question: Span) -> None:
    """Refuse a ton or a gallon, which has two sizes, beside a unit that does not tell which."""
    among, measure = story.lexicon.units.among, story.lexicon.units.measure
    stated = [found for fact in story.facts for found in _measures(fact)]
    spoken = {unit: question} | {
        part: m.span for m in stated if m.span for part in m.unit.split(" per ")
    }
    has_liters = any(among(word, "metric") and measure(word) == "volume" for word in spoken)
    for word, span in spoken.items():
        if among(word, "regional"):
            others = [
                other for other in spoken if other != word and measure(other) == measure(word)
            ]
            if any(among(other, "metric") or among(other, "imperial") for other in others):
                raise ambiguous(f"{word} have one size in the US and another in Britain", span)
            if not all(among(other, "regional") for other in others):
                story.assume("us_sizes", span)
        elif among(word, "kitchen") and has_liters:
            story.assume("us_sizes", span)


def freeze(story: Story, target: Amount, unit: str, question: Span, sentences: list[Span]) -> Forms:
    """Return the forms. Each moment becomes its rank, and each measure gets its unit."""
    drafts = story.drafts
    ranks = {at: rank for rank, at in enumerate(sorted({lot.at for lot in drafts}))}
    facts = [f if isinstance(f, Relation) else _lot(story, f, ranks[f.at]) for f in story.facts]
    return Forms(
        story.text,
        tuple(facts),
        target,
        unit,
        question,
        mentions=tuple(dict.fromkeys((sentences[n], thing) for n, thing in story.cited)),
        contrasts=tuple(sorted(story.contrasts)),
        divisible=tuple(sorted({lot.noun for lot in drafts if _is_divisible(story, lot)})),
        units=_units(story, drafts),
        assumptions=tuple(story.assumptions),
    )


def _measures(fact: Draft | Relation) -> list[Measure]:
    return list(fact.measures.values() if isinstance(fact, Draft) else filter(None, [fact.number]))


def _lot(story: Story, lot: Draft, rank: int) -> Lot:
    measures = [
        m if m.unit else m._replace(unit=story.usual_unit(m.name, lot.what))
        for m in lot.measures.values()
    ]
    return Lot(
        lot.id,
        lot.span,
        lot.word,
        lot.verb,
        lot.frame,
        lot.slots,
        tuple(measures),
        rank,
        lot.mode,
        lot.of.id if lot.of else None,
        lot.whole,
        lot.further,
        lot.asked,
    )


def _is_divisible(story: Story, lot: Draft) -> bool:
    """Say whether a count of a lot's things need not be whole."""
    lexicon, count = story.lexicon, lot.measures.get(COUNT)
    if not lot.noun or lexicon.fits(lot.noun, "divisible"):
        return True
    if count is None:
        return lot.noun in lexicon.nouns.members("substance")
    return (count.value or 1).denominator > 1 and lexicon.fits(lot.noun, "container")


def _units(story: Story, drafts: list[Draft]) -> dict[str, str]:
    """Return the unit of each measure, for the amounts that the text does not state."""
    lexicon = story.lexicon
    relations = [fact for fact in story.facts if isinstance(fact, Relation)]
    names = {measure.name for lot in drafts for measure in lot.measures.values()}
    names |= {a.measure for found in relations for slot in found.slots.values() for a in slot}
    return {name: story.usual_unit(name, None) for name in sorted(names & lexicon.measures)}
