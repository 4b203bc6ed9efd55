"""A story of times of day: when something starts, how long it goes on, and when it ends.

The pages list the sorts of episode, such as a journey or a visit. Each has verbs that open it,
verbs that close it, and words for its going on. A moment bounds a stretch of time only if the two
are of one episode.
"""

from collections.abc import Sequence
from itertools import pairwise

from core.common.errors import unsupported
from core.engine.model.forms import NUMBER, Amount, Measure
from core.engine.model.statements import Fact, Phrase
from core.engine.reading.lines.elapsed import elapsed, time_of_day
from core.engine.reading.lines.happenings import Happening, happening
from core.engine.reading.lines.line import Line
from core.engine.reading.marks import Mark
from core.engine.units import AFTER_MIDNIGHT

_OPENS, _CLOSES = "opens", "closes"
_IN_TURN = frozenset({Mark.LATER, Mark.LISTED, Mark.JOINED})  # it follows the one before
_DUE = frozenset({Mark.MUST, Mark.CAN})


class Schedule(Line[Happening]):
    """Answers "what time?" and "how long?"."""

    is_sure = True

    def describe(self, fact: Fact) -> Happening:
        return happening(self, fact)

    def answer(self, question: Fact) -> tuple[Amount, str]:
        asked = self.describe(question)
        first = next((at for at, h in enumerate(self.told) if h.times or h.lengths), len(self.told))
        story = self.told[first:]  # what comes before the first number only sets the scene
        for until in [h for h in story if Mark.UNTIL in h.marks and not (h.times or h.lengths)]:
            asked.places |= (until.topics | until.places) - until.verbs
            asked.verbs.add("until")
            story.remove(until)
        for told in story:
            if not (told.times or told.lengths) or told.asks or len(told.lengths) > 1:
                raise self.misfit(told.span)
        if len({name for h in (*story, asked) for name in h.agents}) > 1:
            raise unsupported("a schedule of several people", question.span)
        if asked.asks == "time":
            amount = self._how_long(story, asked)
            return amount, self.unit_asked(question, ["time"]) or self.story.unit_of(amount)
        if asked.asks != "clock" or len({frozenset(h.days) for h in story if h.days}) > 1:
            raise self.misfit(question.span)
        amount = self._what_time(story, asked)
        return amount, self.story.unit_of(amount)

    def _how_long(self, story: list[Happening], asked: Happening) -> Amount:
        """Return the time between the story's two moments."""
        moments = [(h, time) for h in (*story, asked) for time in h.times]
        if len(moments) != 2 or any(h.lengths for h in (*story, asked)):
            raise self.misfit(asked.span)
        (first, start), (last, end) = moments
        if first is last:  # "from 3:00 to 4:00"
            is_told = not first.verbs.isdisjoint(("from a time", "among a time"))
            is_in_order = start.span < end.span and is_told
            fits = is_in_order and (first is asked or self._is_about(asked, first))
        elif self._spans(first, asked, last) or self._passes(first, asked, last):
            fits = True
        else:
            first, start, last, end = last, end, first, start
            fits = self._spans(first, asked, last) or self._passes(first, asked, last)
        is_overnight = bool(last.days & self.listed("next_day")) and first.days != last.days
        days = {frozenset(h.days) for h in (*story, asked) if h.days}
        if not fits or len(days) > 1 + is_overnight:
            raise self.misfit(asked.span)
        is_overnight = (
            is_overnight and first is not last and bool(first.days or "next" in last.days)
        )
        return elapsed(self.story, start, end, asked.span, is_overnight=is_overnight).amount

    def _is_about(self, asked: Happening, told: Happening) -> bool:
        """Say whether a question names nothing that a clause does not."""
        is_of_episode = any(
            self._is_during(h, name) and h.topics <= self.listed(f"{name}_during")
            for name in self.listed("episode") - {"task", "visit"}
            for h in [asked]
            if self._is_during(told, name)
        )
        is_placed = asked.places <= told.words
        return is_placed and (
            asked.topics <= told.words or is_of_episode or self._agree(asked, told)
        )

    def _spans(self, first: Happening, stretch: Happening, last: Happening) -> bool:
        """Say whether two moments are the start and the end of a stretch of time."""
        return self._agree(first, last) and any(
            self._bounds(first, _OPENS, stretch, name)
            and self._bounds(last, _CLOSES, stretch, name)
            and self._are_its_ends(first, stretch, last, name)
            for name in sorted(self.listed("episode"))
        )

    def _are_its_ends(
        self, first: Happening, stretch: Happening, last: Happening, name: str
    ) -> bool:
        """Say whether the places suit: a visit is to one place, and a journey between two."""
        is_one_place = bool(
            (first.places - first.goals if name == "journey" else first.places) & last.places
        )
        is_theirs = any(end.is_personal or end.agents for end in (first, last))
        if stretch.is_personal and not (is_theirs or stretch.topics):
            return False  # someone's time at an event is not that event's length
        if name == "journey":
            return not is_one_place
        if name == "task":  # a pause, a part or a time elsewhere is not the task
            new = stretch.words - first.words - last.words
            is_part = new & (
                self.listed("pausing") | stretch.topics & self.listed("picking_a_part")
            )
            return not (is_part or stretch.asks and new & stretch.places)
        if name != "visit":
            return True
        if stretch.asks and stretch.topics - first.words - last.words - self.listed("visit_during"):
            return False  # one thing that is done there need not fill the visit
        if last.goals & first.places:  # one does not leave for where one is
            return False
        is_placed = bool(first.places or last.places)
        is_elsewhere = first.places and last.places - {"home"} and not is_one_place
        return not is_elsewhere and (is_placed or not self._is_during(stretch, "journey"))

    def _passes(self, first: Happening, asked: Happening, last: Happening) -> bool:
        """Say whether a question asks only for the time that passes between two moments."""
        named = (asked.topics | asked.places) - self.listed("passing")
        if asked.verbs.isdisjoint(("late", "early")):
            is_waiting = "wait" in asked.verbs and (first.is_personal or self._is_now(first))
            is_told = first.span < last.span and not self._is_now(last)
            is_between = bool(is_told and not asked.is_personal and (named or asked.topics))
            is_between = is_between and bool(
                asked.topics & self.listed("passing") or {"have among", "be among"} & asked.verbs
            )
            is_ahead = self._is_now(first) and (last is asked or self._counts_down(asked))
            is_ordered = is_ahead or is_between or is_waiting and is_told
            return bool(is_ordered) and named <= first.words | last.words
        due, came = (first, last) if "late" in asked.verbs else (last, first)
        return (
            self._is_planned(due)
            and not came.verbs & self.listed("due")
            and self._agree(due, came)
            and (named <= came.words)
        )

    def _counts_down(self, asked: Happening) -> bool:
        """Say whether a question asks for the time up to a moment, and not for what starts then."""
        words = asked.topics.union(*map(str.split, asked.verbs))
        return Mark.LEFT in asked.marks or not words.isdisjoint(self.listed("counting_down"))

    def _is_planned(self, told: Happening) -> bool:
        """Say whether a clause is about when something is meant to happen."""
        return bool(told.verbs & self.listed("due") or Mark.MUST in told.marks)

    def _is_now(self, told: Happening) -> bool:
        """Say whether a clause only tells the time: "it is 3:00"."""
        is_telling = not told.verbs.isdisjoint(self.listed("telling_the_time"))
        return is_telling and not (told.topics or told.places or told.is_personal)

    def _what_time(self, story: list[Happening], asked: Happening) -> Amount:
        """Return the story's one time of day, moved by each of its lengths of time."""
        moments = [h for h in (*story, asked) if h.times]
        steps = [h for h in (*story, asked) if h.lengths]
        if len(moments) != 1 or len(moments[0].times) != 1 or not steps:
            raise self.misfit(asked.span)
        (known,) = moments
        if any(step.is_ago or Mark.LEFT in step.marks for step in steps) and not self._is_now(
            known
        ):
            raise self.misfit(asked.span)  # these run from the present
        for step in steps:
            if step.is_within and not (self._is_now(known) or step is asked):
                step.shift = 0  # "ran the race in 40 minutes"
        if len(steps) == 1 and not steps[0].verbs.isdisjoint(("late", "early")):
            ways = self._delays(known, steps[0], asked)
        elif len(steps) == 1 and steps[0].shift:
            ways = [steps[0].shift] * self._is_shifted(known, steps[0], asked)
        elif any(step.shift or step is asked for step in steps) or not self._are_in_turn(steps):
            ways = []
        else:
            ways = [1] * self._leads(known, steps, asked) + [-1] * self._is_due(asked, steps, known)
        if not ways or asked.days - known.days - self.listed("next_day"):
            raise self.misfit(asked.span)
        way = self.story.choose(ways, asked.span, lambda w: "later" if w > 0 else "earlier")
        return self._moved(known.times[0], way, steps, asked)

    def _moved(self, time: Phrase, way: int, steps: list[Happening], asked: Happening) -> Amount:
        story, span = self.story, asked.span
        start, lengths = time_of_day(story, time), [step.lengths[0] for step in steps]
        unit, name = story.unit_of(start), "the later time" if way > 0 else "the earlier time"
        if not steps[0].shift and (len(steps) > 1 or steps[0].is_personal):
            story.assume("no_gaps", span)
        sign, number = "plus" if way > 0 else "excess", Measure(NUMBER, unit)
        moved = story.relate(sign, span, number, signed=True, left=start, right=lengths)
        face = "on_the_clock" if unit == AFTER_MIDNIGHT else "on_the_dial"
        shown = story.result(
            face, span, unit, of=story.name(moved, name), day=story.constant(1, span, "days")
        )
        return story.name(shown, name)

    def _delays(self, known: Happening, delay: Happening, asked: Happening) -> list[int]:
        """Return the way that "late" or "early" leads: from the plan to what happens, or back."""
        is_named = asked.topics | asked.places <= known.words | delay.words
        is_of_asked = "be" in delay.verbs or self._is_same_verb(asked, delay)
        is_one = delay.is_personal == asked.is_personal and self._agree(asked, delay)
        if not (is_named and is_of_asked and is_one and known.span <= delay.span):
            return []
        is_its_own = known.is_personal == delay.is_personal and self._agree(known, delay)
        if is_its_own and self._agree(known, asked) and self._is_same_verb(asked, known):
            if Mark.PAST in known.marks and not self._is_planned(known):
                return [-delay.shift] * self._is_planned(asked)
        elif not self._is_appointment(known, asked):
            return []
        return [] if self._is_planned(asked) else [delay.shift]

    def _is_appointment(self, known: Happening, asked: Happening) -> bool:
        """Say whether someone is meant to come at a moment, or to go at it if it is an end."""
        if not asked.is_personal or self._is_now(known):
            return False
        if self._has_verb(known, _CLOSES, "task"):
            return self._has_verb(asked, _CLOSES, "visit")
        is_start = self._has_verb(known, _OPENS, "task") and not self._is_during(known, "journey")
        comes = self._has_verb(asked, _CLOSES, "journey", own=True)
        is_service = any(self._has_verb(known, s, "journey", own=True) for s in (_OPENS, _CLOSES))
        is_event = not known.is_personal and (is_service or not self.bounding(known.verbs))
        return comes and (is_start or is_event)

    def _is_shifted(self, known: Happening, step: Happening, asked: Happening) -> bool:
        """Say whether a question asks for the moment that is so long after, or before, another."""
        if step.anchor is not None:
            ends = any(self._has_verb(known, _CLOSES, name) for name in ("task",))
            if not step.anchor <= known.words or ends != (step.shift > 0):
                return False
        if step is asked:
            is_any = not asked.is_within or self._is_now(known)
            return self._is_now(asked) and (known is asked or is_any)
        if known.span > step.span and step.anchor is None:
            return False
        is_named = (asked.topics | asked.places) <= step.words | (known.words - known.topics)
        is_named = is_named or not step.topics and asked.topics <= known.topics and not asked.places
        return self._is_now(asked) or self._is_same_verb(asked, step) and is_named

    def _is_same_verb(self, asked: Happening, told: Happening) -> bool:
        bounds = [self.bounding(h.verbs) for h in (asked, told)]
        if not any(bounds):
            return not asked.verbs.isdisjoint(told.verbs)
        return any(
            self._has_verb(asked, side, name, own=True)
            and self._has_verb(told, side, name, own=True)
            for name in self.listed("episode")
            for side in (_OPENS, _CLOSES)
        )

    def _are_in_turn(self, steps: Sequence[Happening]) -> bool:
        """Say whether each stretch follows the one before it, and is no part of that."""
        if len(steps) > 1 and all(
            step.topics & self.listed("part_of_a_programme") for step in steps
        ):
            return len({frozenset(step.topics) for step in steps}) == len(steps)
        for before, step in pairwise(steps):
            is_state = not before.topics or not before.verbs.isdisjoint(("be", "stay"))
            is_parallel = bool(before.verbs & step.verbs & {"spend", "take", "need"})
            is_next = not _IN_TURN.isdisjoint(step.marks) or Mark.AFTER in before.marks
            if Mark.ASIDE in before.marks | step.marks and Mark.LATER not in step.marks:
                return False  # "meanwhile", "at the same time"
            is_said = Mark.LATER in step.marks or is_parallel and Mark.LISTED in step.marks
            if not (is_said or (is_next or is_parallel) and step.topics and not is_state):
                return False
        return True

    def _leads(self, known: Happening, steps: list[Happening], asked: Happening) -> bool:
        """Say whether some stretches run from the moment that is told to the one asked for."""
        first, last = steps[0], steps[-1]
        if len(steps) == 1 and self._spans(known, first, asked):
            return True
        is_start = self._has_verb(known, _OPENS, "task")
        if len(steps) > 1 and is_start and self._is_whole(known, steps, asked, _CLOSES):
            return True
        closed = [n for n in self.listed("episode") if self._bounds(asked, _CLOSES, last, n)]
        is_end = any(self._bounds(known, _CLOSES, first, n) for n in self.listed("episode"))
        is_opened = any(self._bounds(known, _OPENS, first, n) for n in self.listed("episode"))
        # Someone's doings are told in their order: "got home at 4:00, and read for an hour".
        is_theirs = (known.is_personal or self._is_now(known)) and known.span <= first.span
        is_theirs = (
            is_theirs
            and not is_start
            and first.is_personal
            and not (first.marks & {Mark.ANTERIOR, Mark.PERFECT} or known.marks & _DUE)
            and not (self._is_now(known) and Mark.PAST in first.marks - known.marks)
        )
        is_next = not is_end or Mark.LATER in first.marks
        is_earlier = any(asked.places & step.places - last.places for step in steps[:-1])
        is_again = (
            self._is_same_verb(asked, known) and not (asked.places or asked.topics) - known.words
        )
        is_left = (
            "visit" in closed
            and asked.places
            and not asked.places
            & (
                (known.goals or known.places)
                | last.places
                | {p for s in steps[-2:] for p in s.goals}
            )
        )
        is_begun = is_opened and len(steps) > 1 or is_theirs
        return bool(closed and is_begun and is_next and not (is_earlier or is_again or is_left))

    def _is_whole(
        self, known: Happening, steps: list[Happening], asked: Happening, side: str
    ) -> bool:
        """Say whether some stretches are the parts of one task, whose other end is asked for."""
        is_same = self._has_verb(asked, side, "task") and asked.topics <= known.topics
        are_parts = all(
            step.topics
            and not step.topics <= known.topics
            and (
                step.is_personal
                and not known.topics & known.verbs
                or step.topics & self.listed("part_of_a_programme")
            )
            for step in steps
        )
        return is_same and not asked.places and are_parts

    def _is_due(self, asked: Happening, steps: list[Happening], known: Happening) -> bool:
        """Say whether some stretches run from the moment that is asked for to the one told."""
        first, last = steps[0], steps[-1]
        if len(steps) == 1 and self._spans(asked, first, known):
            return True
        is_end = self._has_verb(known, _CLOSES, "task")
        if len(steps) > 1 and is_end and self._is_whole(known, steps, asked, _OPENS):
            return True
        # One must set out in time for something that starts.
        is_event = self._has_verb(known, _OPENS, "task") and not known.is_personal
        is_event = is_event or bool(known.verbs & self.listed("due")) and not known.is_personal
        is_reached = self._bounds(known, _CLOSES, last, "journey") or (
            is_event and asked.is_personal and self._is_during(last, "journey")
        )
        sets_out = self._bounds(asked, _OPENS, first, "journey") and not asked.places & last.goals
        gets_up = bool(asked.verbs & self.listed("sleep_closes")) and len(steps) > 1
        is_ready = (gets_up or self._bounds(asked, _OPENS, first, "task")) and len(steps) > 1
        if is_event and last.topics & self.listed("preparing") and len(steps) == 1:
            return self._bounds(asked, _OPENS, last, "task") and bool(_DUE & asked.marks)
        return is_reached and (sets_out or is_ready) and bool(_DUE & asked.marks or len(steps) > 1)

    def _bounds(self, moment: Happening, side: str, stretch: Happening, name: str) -> bool:
        """Say whether a moment opens or closes a stretch, taken as an episode of some sort."""
        if not (self._has_verb(moment, side, name) and self._is_during(stretch, name)):
            return False
        if name == "journey":
            ours, theirs = self._means(moment), self._means(stretch)
            if ours and theirs and ours.isdisjoint(theirs):
                return False
            ends = stretch.goals if side == _CLOSES else stretch.places - stretch.goals
            places = moment.places if side == _CLOSES else moment.places - moment.goals
            if ends and places and not ends & places or side == _OPENS and places & stretch.goals:
                return False
        if name == "visit":
            is_home = "home" in moment.places - (moment.goals if side == _CLOSES else set())
            is_apart = (
                stretch.places and moment.places - {"home"} and not stretch.places & moment.words
            )
            return not (is_home or is_apart) and moment.is_personal
        own = self.listed(f"{name}_during")
        return (
            self._agree(moment, stretch)
            or stretch.topics <= own
            and (moment.topics <= own or not self._has_verb(moment, side, "task"))
        )

    def _means(self, told: Happening) -> set[str]:
        """Return the means of travel that a clause may be about."""
        return {name for name in self.listed("means_of_travel") if told.topics & self.listed(name)}

    def _has_verb(self, moment: Happening, side: str, name: str, *, own: bool = False) -> bool:
        """Say whether a verb opens or closes an episode. A task's verbs serve for most others."""
        names = (name,) if own or name == "visit" else (name, "task")
        return any(moment.verbs & self.listed(f"{found}_{side}") for found in names)

    def _is_during(self, stretch: Happening, name: str) -> bool:
        """Say whether a stretch of time may be an episode of some sort."""
        words = stretch.topics | stretch.verbs
        if name == "visit":  # whatever one does in a place
            is_done = stretch.topics or words & self.listed("visit_during") or stretch.places
            is_trip = stretch.goals or "take" in words and self._is_during(stretch, "journey")
            return bool(stretch.is_personal and is_done and not is_trip or "visit" in words)
        if name == "task" or words & self.listed(f"{name}_during"):
            return True
        return (
            not (stretch.topics or stretch.places)
            and name in self.listed("taking_time")
            and (
                bool(stretch.verbs & {"take", "last", "be", "need"})
                and not words & self.listed("visit_during")
            )
        )

    def _agree(self, one: Happening, other: Happening) -> bool:
        """Say whether two clauses are about one thing, or either leaves that unsaid."""
        ours, theirs = one.topics, other.topics
        if ours <= theirs or theirs <= ours:
            return not (ours and theirs and (ours ^ theirs) & self.listed("picking_a_part"))
        if len((ours | theirs) & self.listed("named_game")) > 1:
            return False
        return any(ours | theirs <= self.listed(name) for name in self.listed("one_topic"))
