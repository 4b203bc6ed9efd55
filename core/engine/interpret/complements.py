"""Questions about a part, or about all but that part: "how many are not blue?"."""

from core.engine.interpret.concepts import APART, SAME
from core.engine.interpret.effects import is_observation
from core.engine.interpret.parts import Parts, drawn_from, supplies
from core.engine.interpret.records import PART, Record
from core.engine.interpret.stocks import Stocks
from core.engine.interpret.story import Story
from core.engine.model.graph import OperationKind as Op
from core.engine.model.graph import Quantity
from core.engine.model.statements import revised


class Complements:
    def __init__(self, story: Story, stocks: Stocks, parts: Parts) -> None:
        self.story = story
        self.stocks = stocks
        self.parts = parts

    def amount(self, query: Record) -> Quantity | None:
        """Answer from a stated part, or from the part that it is the opposite of."""
        story = self.story
        parts = story.having(_is_part)
        if any(part.per for part in parts):
            return None
        for part in parts:
            same, opposite = self._compare(part, query)
            if not (same or opposite):
                continue
            wholes, takers = self.parts.split(revised(part, index=query.index))
            has_grown = any(r.index > part.index and "gains" in r.frame for r in wholes)
            if any(r not in parts for r in takers) or has_grown or _asks_of_others(query, wholes):
                return None
            matches = [self._compare(other, query) for other in parts]
            if same:
                return part.value if sum(is_same for is_same, _ in matches) == 1 else None
            if sum(map(any, matches)) > 1:
                continue
            covered = all(story.kinds.within(whole.kinds, drawn_from(part)) for whole in wholes)
            if part.whole or (wholes and covered and self.parts.are_one_whole(wholes)):
                whole = part.whole or story.total(wholes, part)
                return story.builder.result(
                    Op.SUBTRACT, [whole, part.value], whole, story.wording.label(query), query.span
                )
        return None

    def spared(self, query: Record) -> Quantity | None:
        """Answer "how many were not sold?" from the whole and every sale."""
        story = self.story
        whole, *events = story.about(query.kinds) or [query]
        is_whole = (
            whole.is_stated and whole.is_actual and supplies(whole) and whole.sense != query.sense
        )
        are_all_told = bool(events) and all(
            r.sense == query.sense and r.is_actual and r.is_stated and not r.has("total")
            for r in events
        )
        are_alike = all(
            story.kinds.relate_groups(r.kinds, query.kinds) is SAME for r in (whole, *events)
        )
        is_theirs = all(query.subject in ((), r.subject) for r in events)
        if (
            not (is_whole and are_all_told and are_alike and is_theirs)
            or query.roles
            or query.has("can", "must")
        ):
            return None
        self.stocks.events.check_distinct(events)
        operands = [whole.value, story.total(events, query)]
        label = story.wording.label(query)
        return story.builder.result(Op.SUBTRACT, operands, whole.value, label, query.span)

    def others(self, query: Record) -> Quantity | None:
        """Add up the sorts that are "not blue", where each sort is counted and nothing changes."""
        story = self.story
        told = story.about(drawn_from(query))
        sorts = [story.kinds.relate_groups(r.kinds, query.kinds) for r in told]
        are_listed = all(
            is_observation(r) and r.has("listed") and story.kinds.within(r.kinds, drawn_from(query))
            for r in told
        )
        is_one_heap = len({(r.subject, r.roles) for r in told}) == 1 and not query.roles
        if not (are_listed and is_one_heap and set(sorts) == {SAME, APART}):
            return None
        return story.total([r for r, sort in zip(told, sorts, strict=True) if sort is APART], query)

    def is_counted_apart(self, query: Record) -> bool:
        """Say whether "how many are red?" asks for "red marbles" that the story lists."""
        told = self.story.about(drawn_from(query))
        are_listed = all(is_observation(r) and r.has("listed") for r in told)
        is_sorted = are_listed or all(
            is_observation(r) and (r.has("declared", "total")) for r in told
        )
        return is_sorted and not query.roles and any(r.kinds == query.kinds for r in told)

    def _is_opposite_quality(self, part: Record, query: Record) -> bool:
        """After "4 were eaten", a question may ask for the uneaten, or those not eaten."""
        story = self.story
        base = tuple(
            revised(k, modifiers=frozenset(w for w in k.modifiers if not w.startswith("un")))
            for k in query.kinds
        )
        names = {f"un{word}" for word in story.lexicon.verbs.participles(part.verb.split()[0])}
        if story.kinds.relate_groups(part.kinds, base) is SAME and names & query.kinds[0].modifiers:
            return not part.has("not") and not query.has("not")
        same_verb = part.sense.name == query.sense.name and part.has("doer") == query.has("doer")
        alike = (
            same_verb and query.roles in (part.roles, ()) and query.subject in (part.subject, ())
        )
        flipped = part.has("not") != query.has("not")
        return alike and flipped and story.kinds.relate_groups(part.kinds, query.kinds) is SAME

    def _compare(self, part: Record, query: Record) -> tuple[bool, bool]:
        """Say whether a query asks for a part, or for everything but that part."""
        if part.sense is not PART:
            return False, self._is_opposite_quality(part, query)
        story, flipped = self.story, part.has("not") != query.has("not")
        if query.roles and query.sense is PART:
            return False, False
        if story.kinds.relate_groups(part.kinds, query.kinds) is SAME:
            return not flipped, flipped
        (mine, *_), (wanted, *others) = part.kinds, query.kinds
        words = (
            {mine.noun, *mine.modifiers} - {wanted.noun, *wanted.modifiers},
            {wanted.noun, *wanted.modifiers} - {mine.noun, *mine.modifiers},
        )
        opposed = (
            not others
            and len(words[0]) == 1 == len(words[1])
            and story.lexicon.nouns.opposed(min(words[0]), min(words[1]))
        )
        return opposed and flipped, opposed and not flipped


def _is_part(record: Record) -> bool:
    return record.amount is not None and (record.sense is PART or _is_quality(record))


def _is_quality(record: Record) -> bool:
    """Both "4 were broken" and "5 were hiding" describe some of the things as well."""
    drawn = record.per is None and record.has("partitive", "elided", "not")
    doing = record.has("doer") and ("do" in record.frame or record.has("not"))
    return drawn and (doing or (record.has("passive") and not record.subject))


def _asks_of_others(query: Record, wholes: list[Record]) -> bool:
    """Say whether a question is about another holder, or another event, than the whole."""
    if query.subject and any(r.subject != query.subject for r in wholes):
        return True
    of_event = "event" in query.frame and not query.has("doer", "not")
    return of_event and any(r.sense.name != query.sense.name for r in wholes)
