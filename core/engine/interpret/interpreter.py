"""The passes that turn one reading of a problem into its graph."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.engine.interpret import needs, payments, prices
from core.engine.interpret.amounts import Amounts
from core.engine.interpret.audit import check_numbers
from core.engine.interpret.events import Events
from core.engine.interpret.implied_change import name_the_change
from core.engine.interpret.products import check_convertible
from core.engine.interpret.rate_contents import Contents
from core.engine.interpret.rate_events import Derivations
from core.engine.interpret.rate_generics import add_generic_rates
from core.engine.interpret.rate_scope import set_aside_rivals
from core.engine.interpret.rates import all_rates
from core.engine.interpret.reader import Reader
from core.engine.interpret.relations import (
    Compared,
    Equated,
    Expression,
    Relations,
    declare_sides,
    descriptions,
    with_rival,
)
from core.engine.interpret.relevance import check_unused
from core.engine.interpret.shared_times import share_times
from core.engine.interpret.story import Story
from core.engine.interpret.vacancies import note_capacities
from core.engine.lexicon import Lexicon
from core.engine.model.effort import Effort
from core.engine.model.graph import MathProblemGraph, Quantity, Reading, Sign
from core.engine.model.proof import Proof
from core.engine.model.statements import Question, Statement, revised
from core.model.errors import Code, MisreadingError, Refusal, Span

_STATEMENT_STEPS = 100

Sentences = Sequence[tuple[Statement, ...]]


@dataclass(frozen=True)
class Interpretation:
    graph: MathProblemGraph
    story: Story
    relations: tuple[Compared | Equated, ...]
    unintroduced: Refusal | None  # kept with the graph, so that an audit can show the gap

    @property
    def effort(self) -> Effort:
        return self.story.kinds.effort

    def check_unused(self, proof: Proof) -> None:
        """Refuse if the proof passes over a number that may matter."""
        check_unused(self.story, self.relations, proof)


def read_back(text: str, sentences: Sentences, lexicon: Lexicon) -> list[Reading]:
    """Say what each statement means, without asking whether the problem can be solved."""
    return _read(text, sentences, lexicon, Effort(text)).readings


def interpret(
    text: str,
    sentences: Sentences,
    labels: Sequence[Span],
    numbers: Sequence[Span],
    lexicon: Lexicon,
    effort: Effort,
) -> Interpretation:
    """`labels` only look like numbers; `numbers` are those that must be accounted for."""
    reader = _read(text, sentences, lexicon, effort)
    story = reader.story
    if reader.question is None:
        raise MisreadingError(
            "the text asks no question",
            Span(0, len(text)),
            hint="End it with a question, such as: How many apples does Ann have?",
        )
    question, asked = reader.question
    story.builder.labels.update(labels)
    share_times(story)
    derivations, events = Derivations(story), Events(story)
    stated = [_declared(story, events, relation) for relation in reader.relations]
    unintroduced = _unintroduced(story, stated)
    _add_implied(story, derivations)
    asked = _settled(story, events, asked)
    story.asked = descriptions(asked)
    for query in story.asked:
        name_the_change(story, events, query)
    events.link_totals()
    amounts = Amounts(story, events, derivations)
    relations = Relations(story, amounts)
    derivations.settle(amounts.stocks)
    amounts.parts.link()
    needs.link_stated_shortfalls(story, amounts.stocks)
    for relation in stated:
        relations.link(relation)
    found = relations.asked(asked) if isinstance(asked, Compared) else relations.value(asked)
    amounts.stocks.finish()
    target = _target(story, question, asked, found)
    check_numbers(story, numbers, target)
    graph = story.builder.graph(target, question.span, reader.readings)
    return Interpretation(graph, story, tuple(stated), unintroduced)


def _read(text: str, sentences: Sentences, lexicon: Lexicon, effort: Effort) -> Reader:
    reader = Reader.of(text, lexicon, effort)
    for sentence in sentences:
        effort.spend(_STATEMENT_STEPS * len(sentence))
        reader.read(sentence)
    return reader


def _declared(story: Story, events: Events, relation: Compared | Equated) -> Compared | Equated:
    if isinstance(relation, Compared):
        relation = with_rival(story, relation)
    declare_sides(story, events, relation)
    return relation


def _add_implied(story: Story, derivations: Derivations) -> None:
    """Add the records that follow from rates and from trades."""
    add_generic_rates(story)
    set_aside_rivals(story)
    note_capacities(story)
    derivations.add_events()
    if all_rates(story):
        contents = Contents(story)
        for kinds in dict.fromkeys(r.kinds for r in story.asked if not r.has("remainder")):
            contents.add(kinds)
    if story.builder.allows("unstated_change"):
        prices.add_offers(story)
        payments.add_unstated_sale(story)
    payments.add_payments(story)


def _unintroduced(story: Story, relations: Sequence[Compared | Equated]) -> Refusal | None:
    """Refuse a comparison between two people of whom nothing else is ever said."""
    if any(query.has("compared") for query in story.asked):
        return None
    for relation in relations:
        if not isinstance(relation, Compared) or not relation.right:
            continue
        parties = {*relation.left.subject, *relation.right.subject}
        told = story.where(lambda r: not r.has("declared"))
        told += [r for other in relations if other is not relation for r in descriptions(other)]
        introduced = any(
            not r.subject or parties & {*r.subject, *r.role("to"), *r.owner} for r in told
        )
        if len(parties) == 2 and all(p.named for p in parties) and not introduced:
            name = story.wording.entities(relation.right.subject)
            span = story.locate(relation.right.subject[0], relation.span)
            return Refusal(Code.UNDEFINED_ENTITY, f"the story has not said what {name} has", span)
    return None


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


def _target(
    story: Story, question: Question, asked: Expression | Compared, found: Quantity
) -> Quantity:
    """Add the quantity that the question asks for, in the unit that it asks for."""
    units = story.lexicon.units
    unit = _asked_unit(story, question, asked, found)
    if not units.scale(unit).dimension:
        unit = unit.partition(" per ")[0].replace("occasions", "times")
    whole = unit in units.by_word and units.by_word[unit].family == "coin"
    target = story.builder.unknown("the answer", unit, question.span, whole=whole, sign=Sign.ANY)
    if any(record.per for record in story.records):
        check_convertible(found.unit, unit, question.span)
    story.builder.equate(found, target, question.span)
    return target


def _asked_unit(
    story: Story, question: Question, asked: Expression | Compared, found: Quantity
) -> str:
    units = story.lexicon.units
    is_multiple = isinstance(asked, Compared) and asked.direction == "times"
    query = story.asked[0] if story.asked and not is_multiple else None
    if query and query.has("fraction", "percent"):
        return found.unit
    if query and query.has("dozen"):
        return "dozen"
    gap = asked.gap if isinstance(asked, Compared) else None
    if named := units.by_word.get(question.unit) or (gap and units.by_word.get(gap.noun)):
        is_speed = query and query.per and query.kinds[0].measure == "speed"
        per = units.by_word.get(query.per.unit) if is_speed and query and query.per else None
        return f"{named.plural} per {per.singular}" if per else named.plural
    if query and query.unit:
        spoken = (
            query.unit in story.builder.text if query.has("attribute") else not query.has("elided")
        )
        if spoken:
            return query.unit
    is_money = units.scale(found.unit).dimension == units.scale("dollars").dimension
    return _money_unit(story) if is_money else found.unit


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
