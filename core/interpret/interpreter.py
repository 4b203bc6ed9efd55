"""The passes that turn one reading of a problem into its graph."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.interpret import needs, trade
from core.interpret.amounts import Amounts
from core.interpret.audit import check_numbers
from core.interpret.effects import is_observation
from core.interpret.events import Events
from core.interpret.products import check_convertible
from core.interpret.rates import Derivations, add_generic_rates
from core.interpret.reader import Reader
from core.interpret.records import Circumstance, Record
from core.interpret.relations import (
    Compared,
    Equated,
    Expression,
    Relations,
    declare_sides,
    descriptions,
    with_rival,
)
from core.interpret.relevance import Relevance
from core.interpret.story import Story
from core.lexicon import Lexicon
from core.model.errors import Code, RefusalError, Span
from core.model.graph import MathProblemGraph, Quantity, Reading, Sign
from core.model.proof import Proof
from core.model.statements import Question, Statement, revised

Sentences = Sequence[tuple[Statement, ...]]


@dataclass(frozen=True)
class Interpretation:
    graph: MathProblemGraph
    story: Story
    relations: tuple[Compared | Equated, ...]

    def check_unused(self, proof: Proof) -> None:
        """Refuse if the proof passes over a number that may matter."""
        if proof.irrelevant:
            Relevance(self.story, self.relations, proof).check()


def read_back(text: str, sentences: Sentences, lexicon: Lexicon) -> list[Reading]:
    """Say what each statement means, without asking whether the problem can be solved."""
    return _read(text, sentences, lexicon).readings


def interpret(
    text: str,
    sentences: Sentences,
    labels: Sequence[Span],
    numbers: Sequence[Span],
    lexicon: Lexicon,
) -> Interpretation:
    """`labels` are tokens that only look like numbers; `numbers` are those that must be accounted for."""
    reader = _read(text, sentences, lexicon)
    story = reader.story
    if reader.question is None:
        raise RefusalError(
            Code.OUT_OF_GRAMMAR,
            "the text asks no question",
            Span(0, len(text)),
            "End it with a question, such as: How many apples does Ann have?",
        )
    question, asked = reader.question
    story.builder.labels.update(labels)
    derivations, events = Derivations(story), Events(story)
    stated = []
    for relation in reader.relations:
        stated.append(
            relation := with_rival(story, relation) if isinstance(relation, Compared) else relation
        )
        declare_sides(story, events, relation)
    _check_introduced(story, stated)
    add_generic_rates(story)
    derivations.add_events()
    for kinds in dict.fromkeys(
        record.kinds for record in story.asked if not record.has("remainder")
    ):
        derivations.add_contents(kinds)
    if story.builder.allows("unstated_change"):
        trade.add_offers(story)
        trade.add_unstated_sale(story)
    trade.add_payments(story)
    asked = _settled(story, events, asked)
    story.asked = descriptions(asked)
    for query in story.asked:
        _name_the_change(story, events, query)
    events.link_totals()
    amounts = Amounts(story, events, derivations)
    relations = Relations(story, amounts)
    derivations.settle(amounts.stocks, story.asked)
    amounts.parts.link()
    needs.link_stated_shortfalls(story, amounts.stocks)
    for relation in stated:
        relations.link(relation)
    found = relations.asked(asked) if isinstance(asked, Compared) else relations.value(asked)
    amounts.stocks.finish()
    target = _target(story, question, asked, found)
    check_numbers(story, numbers, target)
    return Interpretation(
        story.builder.graph(target, question.span, reader.readings), story, tuple(stated)
    )


def _read(text: str, sentences: Sentences, lexicon: Lexicon) -> Reader:
    reader = Reader.of(text, lexicon)
    for sentence in sentences:
        reader.read(sentence)
    return reader


def _check_introduced(story: Story, relations: Sequence[Compared | Equated]) -> None:
    """Refuse a comparison between two people of whom nothing else is ever said."""
    for relation in relations:
        if (
            isinstance(relation, Compared)
            and relation.right
            and not any(r.has("compared") for r in story.asked)
        ):
            parties = {*relation.left.subject, *relation.right.subject}
            others = [
                r for other in relations if other is not relation for r in descriptions(other)
            ]
            told = [r for r in (*story.records, *others) if r in others or not r.has("declared")]
            if (
                len(parties) == 2
                and all(p.named for p in parties)
                and not any(
                    parties & {*r.subject, *r.role("to"), *r.owner} or not r.subject for r in told
                )
            ):
                name = story.wording.entities(relation.right.subject)
                raise RefusalError(
                    Code.UNDEFINED_ENTITY,
                    f"the story has not said what {name} has",
                    story.locate(relation.right.subject[0], relation.span),
                )


def _settled(story: Story, events: Events, asked: Expression | Compared) -> Expression | Compared:
    """Decide what "how many more?" asks when it has no "than"."""
    if not isinstance(asked, Compared) or asked.right:
        return asked
    left = asked.left
    if asked.direction == "more" and "event" in left.frame:
        unknown = [r for r in events.fits(left) if r.has("more") and not r.is_stated]
        if unknown and len(events.fits(left)) == 1:
            return left
    if asked.direction == "more" and needs.asks_need(left):
        return revised(left, marks=(left.marks | {"more"}) - {"compared"})
    return with_rival(story, asked)


def _name_the_change(story: Story, events: Events, query: Record) -> None:
    """ "Had 9, has 4 left; how many did she eat?" asks for an event that the story left out."""
    effect = query.frame.traits & {"gains", "loses", "places", "removes", "arrives", "departs"}
    if (
        not effect
        or query.per
        or query.has("can", "must", "not", "future", "would")
        or events.fits(query)
        or not story.builder.allows("unstated_change")
    ):
        return
    counts = [
        r
        for r in story.records
        if is_observation(r)
        and (
            story.kinds.within(query.kinds, r.kinds)
            or (query.kinds[0].measure and story.kinds.within(r.kinds, query.kinds))
            or r.has("attribute")
            and r.kinds[0].measure == query.kinds[0].measure
        )
    ]
    later = [
        r
        for r in counts
        if r.has("now", "left", "still", "later")
        or r is not counts[0]
        and r.subject in [c.subject for c in counts if c.index < r.index]
    ]
    later = [
        r
        for r in later
        if not r.has("start")
        and (
            not query.subject
            or not r.subject
            or r.subject == query.subject
            or len({c.subject for c in counts}) == 1
        )
    ]
    if (
        len(later) == 1
        and not query.mentions
        and all(_is_background(story, role) for role in query.roles)
    ):
        story.builder.assume("unstated_change", query.span)
        kinds = (
            later[0].kinds
            if query.kinds[0].measure and not later[0].has("attribute")
            else query.kinds
        )
        event = revised(
            query, kinds=kinds, index=later[0].index - 1, marks=query.marks - {"total", "compared"}
        )
        story.declare(event, "later", sign=Sign.POSITIVE)


def _is_background(story: Story, role: Circumstance) -> bool:
    known = story.recorder.entities.known
    told = [
        c
        for r in story.records
        for c in (*r.kinds, *r.subject, *(c for other in r.roles for c in other.value))
    ]
    verbs = {r.sense.name for r in story.records}
    return all(
        c in told
        or c.noun in verbs
        or (c in known and role.name == "to")
        or c.noun == "day"
        or any(t.of == c for t in told)
        for c in role.value
    )


def _target(
    story: Story, question: Question, asked: Expression | Compared, found: Quantity
) -> Quantity:
    """Add the quantity that the question asks for, in the unit that it asks for."""
    units = story.lexicon.units
    query = (
        story.asked[0]
        if story.asked and not (isinstance(asked, Compared) and asked.direction == "times")
        else None
    )
    named = units.by_word.get(question.unit)
    gap = asked.gap if isinstance(asked, Compared) and asked.gap else None
    named = named or (units.by_word.get(gap.noun) if gap else None)
    unit = (
        named.plural
        if named
        else query.unit
        if query and query.unit and not query.has("elided", "attribute")
        else ""
    )
    if query and query.has("attribute") and not unit and query.unit in story.builder.text:
        unit = query.unit
    if query and query.has("dozen"):
        unit = "dozen"
    if query and query.has("fraction", "percent"):
        unit = found.unit
    elif not unit:
        unit = (
            _money_unit(story)
            if units.scale(found.unit).dimension == units.scale("dollars").dimension
            else found.unit
        )
    if not units.scale(unit).dimension:
        unit = unit.partition(" per ")[0]
    whole = unit in units.by_word and units.by_word[unit].family == "coin"
    target = story.builder.unknown("the answer", unit, question.span, whole=whole, sign=Sign.ANY)
    if any(record.per for record in story.records):
        check_convertible(found.unit, unit, question.span)
    story.builder.equate(found, target, question.span)
    return target


def _money_unit(story: Story) -> str:
    """Answer in dollars, unless the story speaks in cents, or only in coins worth less than one."""
    units = story.lexicon.units
    stated = [
        q
        for q in story.builder.quantities
        if q.value is not None
        and units.scale(q.unit.partition(" per ")[0]).dimension == units.scale("dollars").dimension
    ]
    names = {quantity.unit.partition(" per ")[0] for quantity in stated}
    if "$" in story.builder.text or ("dollars" in names and "cents" not in names):
        return "dollars"
    small = sum((q.value or 0) * units.scale(q.unit).factor for q in stated) < 1
    return "cents" if "cents" in names or small else "dollars"
