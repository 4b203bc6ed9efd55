"""Says which moments start and end which stretches of time, by the words that tell of them.

The pages list the sorts of episode, such as a journey or a visit. Each has verbs that open it,
verbs that close it, and words for its going on.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from core.common.errors import Span, ambiguous
from core.engine.lexicon import Lexicon
from core.engine.reading.marks import Mark

_OPENS, _CLOSES = "opens", "closes"
_IN_TURN = frozenset({Mark.LATER, Mark.LISTED, Mark.JOINED})  # it follows the one before
_SO_FAR = frozenset({Mark.PERFECT, Mark.LEFT})  # it runs up to the present, or from there


@dataclass(eq=False)
class Happening:
    """What is said of a moment, or of a stretch of time."""

    span: Span
    marks: frozenset[str] = frozenset()
    verbs: set[str] = field(default_factory=set)
    people: set[str] = field(default_factory=set)  # those whom it names
    is_personal: bool = False  # someone does it
    topics: set[str] = field(default_factory=set)  # what starts, ends or goes on
    places: set[str] = field(default_factory=set)
    goals: set[str] = field(default_factory=set)  # those of the places that are gone to
    days: set[str] = field(default_factory=set)

    @property
    def words(self) -> set[str]:
        return self.topics.union(self.places, *map(str.split, self.verbs))

    @property
    def is_asked(self) -> bool:
        return Mark.QUESTION in self.marks


class Episodes:
    """Compares happenings."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.listed = lexicon.nouns.members
        self.sorts = sorted(self.listed("episode"))
        self.sides = [f"{sort}_{side}" for sort in self.sorts for side in (_OPENS, _CLOSES)]

    def bounds(self, told: Happening) -> set[str]:
        """Return the classes of a happening's verbs, such as "journey_opens"."""
        return {side for side in self.sides if told.verbs & self.listed(side)}

    def is_now(self, told: Happening) -> bool:
        """Say whether a clause only tells the time: "it is 3:00"."""
        is_telling = told.verbs & self.listed("telling_the_time")
        return bool(is_telling) and not (told.topics or told.places or told.is_personal)

    def is_planned(self, told: Happening) -> bool:
        """Say whether a clause is about when something is meant to happen."""
        return bool(told.verbs & self.listed("due")) or Mark.MUST in told.marks

    def names(self, words: Happening, moment: Happening) -> bool:
        """Say whether some words name a moment that has been told, and say nothing new of it."""
        if self.is_now(words) or self.is_now(moment):
            return self.is_now(words) and self.is_now(moment)
        is_plainer = words.topics <= moment.topics and words.places <= moment.places
        return is_plainer and self._is_same_verb(words, moment) and self._agree(words, moment)

    def is_delay(self, plan: Happening, delay: Happening, actual: Happening) -> bool:
        """Say whether "late" or "early" is said of one moment, and measured from another."""
        is_said_of = "be" in delay.verbs or self._is_same_verb(delay, actual)
        is_one = delay.is_personal == actual.is_personal and self._agree(delay, actual)
        is_named = not actual.is_asked or actual.topics | actual.places <= plan.words | delay.words
        if not (is_said_of and is_one and is_named) or self.is_planned(actual):
            return False
        is_set = plan.span <= delay.span and not plan.is_asked  # as by a timetable
        if plan.is_personal == actual.is_personal:
            is_plan = self.is_planned(plan) or is_set and Mark.PAST not in plan.marks
            return is_plan and self._is_same_verb(plan, actual) and self._agree(plan, actual)
        meant = "visit_closes" if "task_closes" in self.bounds(plan) else "journey_closes"
        is_event = meant == "visit_closes" or self._is_appointment(plan)
        return is_set and is_event and actual.is_personal and meant in self.bounds(actual)

    def fills(self, first: Happening, run: Sequence[Happening], last: Happening) -> bool:
        """Say whether some stretches, one after another, fill the time between two moments."""
        head, tail = run[0], run[-1]
        if any(stretch.marks & _SO_FAR and not stretch.is_asked for stretch in run):
            return False
        if head is tail and any(self._is_episode(first, head, last, s) for s in self.sorts):
            return True
        if any(s.is_asked for s in run) or not self._are_in_turn(run) or self.names(last, first):
            return False
        if head is not tail and self._is_whole(first, run, last):
            return True
        opens = any(self._is_end(first, _OPENS, head, sort) for sort in self.sorts)
        sorts = [sort for sort in self.sorts if sort != "visit" or head is not tail]
        closes = any(self._is_end(last, _CLOSES, tail, sort) for sort in sorts)
        if opens and (head is tail or first.topics and not (last.topics or last.places)):
            closes = False  # they would be the two ends of one episode
        is_passed = any(last.places & stretch.places - tail.places for stretch in run[:-1])
        is_next = tail.span < last.span and Mark.LATER in last.marks and not last.is_asked
        is_begun = opens or self._follows(first, head)
        return is_begun and (closes and not is_passed or is_next) or self._is_due(first, run, last)

    def _is_episode(self, first: Happening, told: Happening, last: Happening, sort: str) -> bool:
        """Say whether two moments open and close a stretch, taken as an episode of some sort."""
        known = first.words | last.words
        ends = ((first, _OPENS), (last, _CLOSES))
        if not all(self._is_end(end, side, told, sort, known) for end, side in ends):
            return False
        new, is_theirs = told.words - known, any(end.is_personal or end.people for end, _ in ends)
        if told.is_personal and not (is_theirs or told.topics) or not self._agree(first, last):
            return False  # someone's time at an event is not that event's length
        nouns = told.topics - told.verbs - self.listed(f"{sort}_during")
        narrower = nouns if told.topics > first.topics | last.topics > set() else set()
        if not told.is_personal and new & narrower - self.listed("named_game"):
            return False  # the school play is not school
        if told.is_asked and new & (told.places - told.goals | narrower):
            return False  # only a part of it may be spent there, or on that
        if sort == "task":
            if told.is_personal and not is_theirs and new & self.listed("journey_during"):
                return False  # nor is someone's way to it
            return not new & (self.listed("pausing") | told.topics & self.listed("picking_a_part"))
        if sort == "journey":
            is_astray = first.goals and last.places and first.goals.isdisjoint(last.places)
            return not (is_astray or last.places & first.places - first.goals)
        if sort == "visit":
            return self._is_visit(first, told, last, new)
        return not told.is_asked or told.topics & new <= self.listed(f"{sort}_during")

    def _is_visit(self, first: Happening, told: Happening, last: Happening, new: set[str]) -> bool:
        """Say whether someone leaves the place that they came to. Refuse what may not fill it."""
        left = last.places - last.goals
        if last.goals & first.places or left and first.places and left.isdisjoint(first.places):
            return False
        if not told.topics & new - self.listed("visit_during"):
            return True
        if first.span <= told.span and Mark.LATER not in last.marks:
            raise ambiguous("the text does not say that this takes the whole visit", told.span)
        return False

    def _is_end(
        self,
        moment: Happening,
        side: str,
        told: Happening,
        sort: str,
        known: set[str] | None = None,
    ) -> bool:
        """Say whether a moment opens or closes a stretch. A task's verbs serve for most others."""
        bounds, during = self.bounds(moment), self.listed(f"{sort}_during")
        is_own = f"{sort}_{side}" in bounds
        is_of_it = sort != "visit" and (not moment.topics or moment.topics & during)
        if not (is_own or is_of_it and f"task_{side}" in bounds):
            return False
        if not (self._is_during(told, sort, known or moment.words) and _are_one(moment, told)):
            return False
        is_reached = (side == _CLOSES) == (sort == "journey")
        places = moment.places if is_reached else moment.places - moment.goals
        if sort == "visit":
            is_apart = told.places and places and told.places.isdisjoint(places)
            return moment.is_personal and not (is_apart or "home" in places)
        if sort == "journey":
            ends = told.goals if is_reached else told.places - told.goals
            for ours, theirs in ((places, ends), (self._means(moment), self._means(told))):
                if ours and theirs and ours.isdisjoint(theirs):
                    return False
            if not is_reached and places & told.goals:
                return False
        return self._agree(moment, told) or sort != "task" and told.topics <= during

    def _is_during(self, told: Happening, sort: str, known: set[str]) -> bool:
        """Say whether a stretch may be an episode of some sort, whose ends have some words."""
        if sort == "visit":  # whatever someone does in a place
            is_trip = told.goals or "take" in told.words and self._is_during(told, "journey", known)
            return told.is_personal and not is_trip or "visit" in told.words
        if sort == "task":  # whatever is not a coming or a going
            return self.bounds(told) <= {"task_opens", "task_closes"}
        is_plain = told.topics <= known and told.verbs & self.listed("lasting") and not told.places
        is_named = (told.words | told.verbs) & self.listed(f"{sort}_during")
        return bool(is_named or is_plain and sort in self.listed("taking_time"))

    def _is_whole(self, first: Happening, run: Sequence[Happening], last: Happening) -> bool:
        """Say whether some stretches are the parts of one task or visit."""
        opened, closed = self.bounds(first), self.bounds(last)
        if not all(stretch.topics - first.topics and _are_one(first, stretch) for stretch in run):
            return False
        if "visit_opens" in opened and "visit_closes" in closed:
            is_there = all(s.is_personal and s.places <= first.places for s in run)
            return is_there and last.places - last.goals <= first.places
        is_done = first.topics.isdisjoint(first.verbs) and all(s.is_personal for s in run)
        are_parts = is_done or all(s.topics & self.listed("part_of_a_programme") for s in run)
        is_one = "task_opens" in opened and "task_closes" in closed and self._agree(first, last)
        is_part = first.is_asked and first.topics - last.topics or last.places
        return are_parts and is_one and not is_part

    def _are_in_turn(self, run: Sequence[Happening]) -> bool:
        """Say whether each stretch follows the one before it, and is no part of that."""
        if all(stretch.topics & self.listed("part_of_a_programme") for stretch in run):
            return len({frozenset(stretch.topics) for stretch in run}) == len(run)
        for before, after in pairwise(run):
            is_parallel = before.verbs & after.verbs & self.listed("spending")
            is_joined = is_parallel or after.marks & _IN_TURN or Mark.AFTER in before.marks
            are_doings = before.topics and after.topics and not before.verbs & {"be", "stay"}
            is_next = is_joined and are_doings or is_parallel and Mark.LISTED in after.marks
            is_next = is_next and Mark.ASIDE not in before.marks | after.marks  # "meanwhile"
            if not ((is_next or Mark.LATER in after.marks) and _are_one(before, after)):
                return False
        return True

    def _follows(self, moment: Happening, told: Happening) -> bool:
        """Say whether someone does a thing straight after a moment: "got home, and read"."""
        bounds, marks = self.bounds(moment), told.marks
        is_later = moment.span <= told.span and not moment.is_asked and Mark.ANTERIOR not in marks
        if not (is_later and told.is_personal and _are_one(moment, told)):
            return False
        if self.is_now(moment):
            return Mark.PAST not in marks - moment.marks
        if not moment.is_personal:  # "school ends at 3:00, and she walks home"
            return "task_closes" in bounds and "home" in told.goals
        is_its_end = any(self._is_end(moment, _CLOSES, told, sort) for sort in self.sorts)
        is_busy = bounds & {"task_opens", "journey_opens"} or self.is_planned(moment)
        return not is_busy and (not is_its_end or Mark.LATER in marks)

    def _is_due(self, first: Happening, run: Sequence[Happening], last: Happening) -> bool:
        """Say whether a question asks when to begin, so as to be ready or arrive in time."""
        head, tail = run[0], run[-1]
        is_meant = first.marks & {Mark.MUST, Mark.CAN} or head is not tail
        is_event = first.is_personal and self._is_appointment(last)
        is_ready = self._is_during(tail, "journey", set()) or tail.topics & self.listed("preparing")
        is_reached = head is not tail and self._is_end(last, _CLOSES, tail, "journey")
        begins = any(self._is_end(first, _OPENS, head, sort) for sort in ("task", "journey"))
        gets_up = head is not tail and "sleep_closes" in self.bounds(first)
        is_in_time = is_event and is_ready and "home" not in tail.goals or is_reached
        return bool(first.is_asked and is_meant and is_in_time and (begins or gets_up))

    def _is_appointment(self, told: Happening) -> bool:
        """Say whether a moment is one that people come for: a start, or a departure."""
        return not told.is_personal and bool(self.bounds(told) & {"task_opens", "journey_opens"})

    def _is_same_verb(self, one: Happening, other: Happening) -> bool:
        ours, theirs = self.bounds(one), self.bounds(other)
        return bool(ours & theirs if ours or theirs else one.verbs & other.verbs)

    def _means(self, told: Happening) -> set[str]:
        """Return the means of travel that a clause may be about."""
        return {name for name in self.listed("means_of_travel") if told.topics & self.listed(name)}

    def _agree(self, one: Happening, other: Happening) -> bool:
        """Say whether two clauses are about one thing, or either leaves that unsaid."""
        ours, theirs = one.topics, other.topics
        if not _are_one(one, other) or len((ours | theirs) & self.listed("named_game")) > 1:
            return False
        if ours <= theirs or theirs <= ours:
            return not (ours and theirs and (ours ^ theirs) & self.listed("picking_a_part"))
        return any(ours | theirs <= self.listed(name) for name in self.listed("one_topic"))


def _are_one(one: Happening, other: Happening) -> bool:
    """Say whether two clauses may be of one person."""
    return not (one.people and other.people) or one.people == other.people
