"""A number may go unused only if it provably has no bearing on the answer.

A story that gives a number usually needs it. So an unused number is taken as a sign that something
was misread, unless it is one of the plain distractors described here, in `idle_amounts` or in
`idle_rates`.
"""

from collections.abc import Sequence

from core.engine.interpret.concepts import Concept
from core.engine.interpret.idle_amounts import is_idle_amount
from core.engine.interpret.idle_rates import is_idle_rate
from core.engine.interpret.omissions import check_omissions
from core.engine.interpret.payments import is_tender
from core.engine.interpret.premises import check_premises
from core.engine.interpret.prices import is_money
from core.engine.interpret.qualifiers import check_qualifiers
from core.engine.interpret.rates import is_time_taken
from core.engine.interpret.records import Record
from core.engine.interpret.relations import Compared, Equated, descriptions
from core.engine.interpret.rereadings import check_rereadings
from core.engine.interpret.story import Story
from core.engine.interpret.usage import Usage
from core.engine.model.proof import Proof
from core.model.errors import Span, unsupported


def check_unused(story: Story, relations: Sequence[Compared | Equated], proof: Proof) -> None:
    usage = Usage.of(story, proof)
    # Distractors belong to simple stories. In a tangled one, an unused number is a missed step.
    tangled = any(record.share for record in story.records) or (usage.by_rate and bool(relations))
    tellers = _tellers(story) if proof.irrelevant else {}
    for span in proof.irrelevant:
        if tangled:
            is_idle = _is_sibling(usage, span)
        elif span in tellers:
            is_idle = _is_distractor(usage, tellers[span], span)
        else:
            is_idle = _is_beside_the_story(usage, relations, span)
        if not is_idle:
            raise unsupported("what this number has to do with the question", span)
    check_omissions(usage)
    check_qualifiers(usage)
    check_premises(usage)
    check_rereadings(usage)


def _is_sibling(usage: Usage, span: Span) -> bool:
    """Even in a tangled story, the apples listed beside the pears have no bearing on pears."""
    if usage.by_rate or usage.about_money or usage.story.asks("total"):
        return False
    for record in usage.story.records:
        number = record.share or record.amount
        if number and number.span == span and record.has("listed"):
            is_beside = any(r.has("listed") and r.sense == record.sense for r in usage.used)
            return is_beside and not record.per and usage.is_apart(record.kinds)
    return False


def _tellers(story: Story) -> dict[Span, Record]:
    """Return the first record that gives each number."""
    found: dict[Span, Record] = {}
    for record in story.records:
        own = (record.amount if record.is_stated else None, record.per.size if record.per else None)
        for number in filter(None, (*own, *(mention.value for mention in record.mentions))):
            found.setdefault(number.span, record)
    return found


def _is_distractor(usage: Usage, record: Record, span: Span) -> bool:
    if record.is_stated and record.value.span == span:
        if not record.has("listed") and any(m in usage.used for m in record.mentions):
            return False  # half of "8 furlongs in a mile" cannot be used without the rest
        return is_idle_rate(usage, record) if record.per else is_idle_amount(usage, record)
    if record.per and record.per.size and record.per.size.span == span:
        return record not in usage.used and is_idle_rate(usage, record)
    mention = next(mention for mention in record.mentions if mention.value.span == span)
    return _is_idle_mention(usage, mention, record)


def _is_beside_the_story(usage: Usage, relations: Sequence[Compared | Equated], span: Span) -> bool:
    """Judge a number of the question, of a rate that was set aside, or of a comparison."""
    story = usage.story
    restated = [m for query in story.asked for m in query.mentions if m.has("definite")]
    if any(record.value.span == span for record in (*story.aside, *restated)):
        return True
    compared = [r for r in relations if isinstance(r, Compared) and r.span.holds(span)]
    return (
        bool(compared) and not usage.by_rate and all(_is_about_others(usage, c) for c in compared)
    )


def _is_idle_mention(usage: Usage, mention: Record, record: Record) -> bool:
    if is_tender(usage.story, mention):
        return True
    if usage.by_rate and mention.has("with", "among"):
        return False
    if mention.has("definite"):
        return True
    is_measure = bool(mention.kinds[0].measure) and not is_time_taken(usage.story, mention)
    may_multiply = usage.by_rate and is_measure and record in usage.used
    return not is_money(mention) and usage.is_apart(mention.kinds) and not may_multiply


def _is_about_others(usage: Usage, compared: Compared) -> bool:
    """A comparison between two individuals is idle if the question leaves one of them out."""
    sides = descriptions(compared)
    are_plain = all(len(s.subject) == 1 and _stands_alone(usage, s.subject[0]) for s in sides)
    is_by_percent = compared.gap is not None and compared.gap.noun == "percent"
    if not are_plain or is_by_percent or sides[0].subject == sides[-1].subject:
        return False
    return (
        usage.is_apart(sides[0].kinds)
        or not all(map(usage.is_of_asked_party, sides))
        or (len(usage.used) > 1 and all("state" in s.frame for s in sides))
    )


def _stands_alone(usage: Usage, party: Concept) -> bool:
    is_animal = usage.story.lexicon.nouns.is_a(party.noun, "animal")
    return not party.owner and (party.named or party.plural or is_animal)
