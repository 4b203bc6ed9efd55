"""A story of times of day: when something starts, how long it goes on, and when it ends.

Its clauses must make one chain, from a time of day through moments and stretches to another.
The two times then differ by the sum of the stretches, and any one of these may be asked for.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.common.errors import ambiguous, unsupported
from core.engine.model.forms import Amount
from core.engine.model.statements import Fact, Phrase
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.phrases import ASKED, is_animate, is_asked, nested, phrases_in
from core.engine.reading.schedules.elapsed import elapsed, moved, time_of_day
from core.engine.reading.schedules.episodes import Episodes, Happening
from core.engine.reading.schedules.remarks import ADVERB, OBJECT, SUBJECT, Remark, RemarkReader
from core.engine.reading.story import Story

_WAYS = {"later": 1, "after": 1, "in": 1, "until": -1, "before": -1, "ago": -1}  # from an anchor
_DELAYS = ("late", "early")
_PLACES = ("from", "to", "at", "in", "into", "for", ADVERB)


@dataclass(eq=False)
class _Moment:
    told: Happening
    time: Phrase | None = None  # of day, if it is told or asked for


@dataclass(eq=False)
class _Stretch:
    told: Happening
    length: Phrase
    start: Happening | None = None  # the words for the moments at its ends, if it has any
    end: Happening | None = None


_Link = _Moment | _Stretch


def _in_order(remark: Remark) -> list[Remark]:
    """Tell the trip of "arrives after a trip of 5 minutes" as a remark of its own, and first."""
    earlier = [other for role, other in remark.others if role == "after" and other.amounts]
    others = [(role, other) for role, other in remark.others if other not in earlier]
    return [*earlier, replace(remark, others=others)]


class Schedule(RemarkReader):
    """Answers "what time?" and "how long?"."""

    def __init__(self, story: Story) -> None:
        super().__init__(story)
        self.listed, self.episodes = story.lexicon.nouns.members, Episodes(story.lexicon)
        self.told: list[Remark] = []
        self.links: list[_Link] = []

    def read(self, fact: Fact) -> None:
        """Take in a clause that is no question."""
        self.told.append(self.remark(fact))

    def answer(self, question: Fact) -> tuple[Amount, str]:
        """Return what is asked for, and the unit that is named after "how many" or "in"."""
        asked = self.remark(question)
        self._link(asked)
        self._check_one_person(asked)
        self._check_one_zone([*self.told, asked])
        amount = self._unknown(*self._chain(asked), asked)
        named = (p for p in phrases_in(question) if is_asked(p) or not (p.number or p.determiner))
        units = (phrase.noun for phrase in named if self.measure(phrase) == "time")
        return amount, next(map(self.units.plural, units), self.story.unit_of(amount))

    def _link(self, asked: Remark) -> None:
        """Turn each remark into links. Those before the first amount only set the scene."""
        for until in [t for t in self.told if Mark.UNTIL in t.marks and not t.amounts]:
            asked.others.append(("until", until))
            self.told.remove(until)
        for remark in (*(part for told in self.told for part in _in_order(told)), asked):
            if self.links or remark.amounts or remark is asked:
                self.links += self._links(remark, self._happening(remark))

    def _chain(self, asked: Remark) -> tuple[_Moment, list[_Stretch], _Moment]:
        """Return the two times of day in their order, with the stretches that lie between them."""
        ends = [link for link in self.links if isinstance(link, _Moment) and link.time]
        inner = [link for link in self.links if link not in ends]
        orders = [ends, ends[::-1]] if len(ends) == 2 else []
        chains = [(a, b) for a, b in orders if self._holds([a, *inner, b])]
        if not chains:
            raise self.misfit(asked.span)
        first, last = self.story.choose(chains, asked.span, self._direction)
        return first, [link for link in inner if isinstance(link, _Stretch)], last

    def _check_one_person(self, asked: Remark) -> None:
        """Refuse a "she" among several people."""
        told = [link.told for link in self.links]
        people = {name for happening in told for name in happening.people}
        if len(people) > 1 and any(h.is_personal and not h.people for h in told):
            raise unsupported("a schedule of several people", asked.span)

    def _check_one_zone(self, remarks: Sequence[Remark]) -> None:
        """Refuse the times of places whose clocks differ, or after a flight may differ."""
        named = (p.name.lower() for remark in remarks for _, p in remark.names if p.name)
        places = {word for link in self.links for word in link.told.places}
        towns = {name for name in named if places.issuperset(name.split())}
        if len(towns) < 2:
            return
        zones = [{z for z in self.listed("time_zone") if town in self.listed(z)} for town in towns]
        is_flight = any(link.told.words & self.listed("of_a_flight") for link in self.links)
        if len(set[str]().union(*zones)) > 1 or is_flight and not all(zones):
            raise ambiguous("these places may be in different time zones", remarks[-1].span)
        self.story.assume("one_time_zone", remarks[-1].span)

    def _direction(self, ends: tuple[_Moment, _Moment]) -> str:
        return "forwards" if ends[0].told.span <= ends[1].told.span else "backwards"

    def _happening(self, remark: Remark) -> Happening:
        """Sort a clause's names into people, days, places, and what goes on."""
        found, lexicon = Happening(remark.span, remark.marks, {*remark.verbs}), self.lexicon
        is_leaving = "journey_opens" in self.episodes.bounds(found)
        dated: set[str] = set()  # the roles that have named a day
        for role, phrase in remark.names:
            owners = [p.owner for p in nested(phrase) if p.owner and is_animate(p.owner, lexicon)]
            words, owner = self.words([phrase]), self.words(owners)
            if role == OBJECT and found.verbs & self.listed("with_a_place") or role == ADVERB:
                role = "from" if is_leaving else "to"
            is_named = role in (SUBJECT, OBJECT)
            if role in (SUBJECT, "agent") and self._is_someone(phrase):
                found.is_personal, owner = True, words
            elif role == "when" or not is_named and any(map(self._is_date, words)):
                if role in dated or phrase.plural:  # it happens on each of several days
                    raise self.misfit(phrase.span)
                found.days |= words
                dated.add(role)
            elif role in _PLACES and not self.measure(phrase):
                found.places |= words - owner
                found.goals |= words - owner if role in ("to", "for") else set()
            elif is_named or role == "on":
                found.topics |= words - owner
            elif not self._is_idle(role, phrase):
                raise self.misfit(phrase.span)
            found.people |= {" ".join(sorted(owner))} - {""}
        return self._with_topics(found)

    def _is_date(self, word: str) -> bool:
        return word in self.listed("of_a_day") or self.lexicon.fits(word, "month")

    def _is_idle(self, role: str, phrase: Phrase) -> bool:
        """Say whether a phrase only names some company, or the unit of the answer."""
        if role == "with":
            return self._is_someone(phrase)
        return role in ("in", "unit") and not (phrase.number or phrase.determiner)

    def _is_someone(self, phrase: Phrase) -> bool:
        is_person = self.lexicon.nouns.is_person(phrase.noun) or phrase.noun in ("", "family")
        is_it = phrase.pronoun in ("it", "them")
        return is_person and is_animate(phrase, self.lexicon) and not is_it

    def _with_topics(self, found: Happening) -> Happening:
        """Take a verb for what goes on, unless it only opens or closes that."""
        if not found.verbs:  # "the end of the test"
            found.verbs = found.topics & (self.listed("task_opens") | self.listed("task_closes"))
        sides = self.episodes.bounds(found)
        idioms = {w for side in sides for v in found.verbs & self.listed(side) for w in v.split()}
        idioms |= {"day"} if found.topics & self.listed("filling_a_day") else set()
        found.topics = (found.topics - self.listed("light_noun") | self._doings(found)) - idioms
        return found

    def _doings(self, told: Happening) -> set[str]:
        """Return the verbs that say what goes on. A clock's "reading" is none."""
        verbs = self.words(Phrase(noun=verb.partition(" ")[0]) for verb in told.verbs)
        telling = set() if told.is_personal else self.listed("telling_the_time")
        return verbs - self.listed("light_in_a_schedule") - telling

    def _links(self, remark: Remark, told: Happening) -> list[_Link]:
        """Return the moments and the stretch that a clause tells of, in their order."""
        times = [(role, p) for role, p in remark.amounts if self.measure(p) == "clock"]
        lengths = [(role, p) for role, p in remark.amounts if self.measure(p) != "clock"]
        lengths = [(r, p) for r, p in lengths if (r, p.noun, p.number) != ("per", "day", None)]
        if Mark.WHAT in told.marks and not any(is_asked(p) for _, p in remark.amounts):
            nouns = self.words(phrase for _, phrase in remark.names)
            is_length = nouns & self.listed("of_a_stretch")  # "what is the length of the film?"
            (lengths if is_length else times).append((OBJECT, Phrase(told.span, determiner=ASKED)))
        moments = list(self._moments(told, times, bool(lengths)))
        if len(lengths) == 1:
            return self._with_stretch(remark, told, moments, *lengths[0])
        if lengths or remark.others or not (moments or self.episodes.bounds(told)):
            raise self.misfit(told.span)
        return [*moments] or [_Moment(told)]

    def _moments(
        self, told: Happening, times: list[tuple[str, Phrase]], has_length: bool
    ) -> Iterator[_Moment]:
        """Yield a moment for each time of day. "From 3:00 to 4:00" tells a start and an end."""
        for place, (role, time) in enumerate(times):
            if role in ("from", "to", "until", "among", "between"):
                is_start = role == "from" or role in ("among", "between") and not place
                verbs, topics = {"start" if is_start else "end"}, told.topics | self._doings(told)
                yield _Moment(replace(told, verbs=verbs, topics=topics), time)
            elif role in ("after", "before") and has_length:
                yield _Moment(Happening(time.span, verbs={role}), time)
            elif role in (SUBJECT, OBJECT, "at", "by", "for"):
                yield _Moment(self._dated(told), time)
            else:
                raise self.misfit(time.span)

    def _dated(self, told: Happening) -> Happening:
        """Let "lunch is at 12:00" tell a start, and "she must be there at 12:00" an arrival."""
        if not self.episodes.bounds(told):
            if self.episodes.is_planned(told) and (told.places or not told.is_personal):
                told.verbs.add("arrive")
            elif told.verbs & self.listed("dating") and told.topics and not told.places:
                told.verbs.add("start")
        return told

    def _with_stretch(
        self, remark: Remark, told: Happening, moments: list[_Moment], role: str, length: Phrase
    ) -> list[_Link]:
        """Return a clause's links, if it has a length. That may run from a moment that it names."""
        is_plain = {*length.marks} <= {Mark.OF_ONE, Mark.ANOTHER, Mark.TOTAL}
        if not is_plain or length.modifiers or role not in (SUBJECT, OBJECT, "for", *_WAYS):
            raise self.misfit(length.span)
        stretch, now = _Stretch(told, length), Happening(told.span, verbs={"be"})
        is_bare = not (told.topics - self.listed("elapsing") or told.places)
        named = [(role, self._anchor(role, o, at)) for at, (role, o) in enumerate(remark.others)]
        named += [(w, m.told) for m in moments for w in ("after", "before") if m.told.verbs == {w}]
        if [way for way, _ in named] in (["among"] * 2, ["between"] * 2) and is_bare:
            stretch.start, stretch.end = (anchor for _, anchor in named)
        elif len(named) == 1 and is_asked(length) and is_bare and _WAYS.get(named[0][0]) == -1:
            stretch.start, stretch.end = now, named[0][1]
        elif shift := self._shift(told, role, named, now):
            way, anchor = shift
            own = [m for m in moments if m.told is told] or [_Moment(self._dated(told))]
            stretch.start, stretch.end = (anchor, told)[::way]
            links: list[_Link] = [*(m for m in moments if m not in own), stretch, *own]
            return links[::way]
        return [*moments, stretch]

    def _anchor(self, role: str, other: Remark, place: int) -> Happening:
        """Return a moment that is named. "After lunch" is after its end."""
        anchor = self._happening(other)
        if other.amounts or other.others:
            raise self.misfit(other.span)
        if not anchor.verbs - self.listed("dating"):
            is_end = role == "after" or role in ("among", "between") and not place
            anchor.verbs = {"end" if is_end else "start"}
        return anchor

    def _shift(
        self, told: Happening, role: str, named: list[tuple[str, Happening]], now: Happening
    ) -> tuple[int, Happening] | None:
        """Return the way in which a clause's length leads to it, and from which moment."""
        if named:
            if len(named) > 1 or named[0][0] not in ("after", "before"):
                raise self.misfit(told.span)
            return _WAYS[named[0][0]], named[0][1]
        is_present = any(self.episodes.is_now(link.told) for link in self.links)
        if role == "ago" or role == "in" and is_present and Mark.PAST not in told.marks:
            return _WAYS[role], now
        if role == "in" and self.episodes.bounds(told) and not told.marks.isdisjoint(AHEAD):
            raise self.misfit(told.span)  # "will leave in 5 minutes" runs from an untold present
        if role not in ("later", "after") and Mark.EARLIER not in told.marks:
            return None
        if not self.links or not isinstance(last := self.links[-1], _Moment):
            raise self.misfit(told.span)
        if last.told.is_personal == told.is_personal and not self.episodes.is_now(told):
            told.topics = told.topics or last.told.topics  # "and finished 5 minutes later"
        return _WAYS.get(role, -1), last.told

    def _holds(self, chain: Sequence[_Link]) -> bool:
        """Say whether what lies between each moment of a chain and the next fits those two."""
        moments = [(at, link) for at, link in enumerate(chain) if isinstance(link, _Moment)]
        for (start, first), (end, last) in pairwise(moments):
            run = [link for link in chain[start:end] if isinstance(link, _Stretch)]
            if not self._fits(first.told, run, last.told):
                return False
        return True

    def _fits(self, first: Happening, run: list[_Stretch], last: Happening) -> bool:
        episodes = self.episodes
        if not run:
            return episodes.names(*((last, first) if first.span < last.span else (first, last)))
        if not any(s.start or s.length.attribute in _DELAYS for s in run):
            is_passing = len(run) == 1 and self._passes(first, run[0].told, last)
            return is_passing or episodes.fills(first, [stretch.told for stretch in run], last)
        (stretch, *others), ends = run, (first, last)
        if stretch.start and stretch.end and not others:
            return all(
                anchor is end or anchor is not stretch.told and episodes.names(anchor, end)
                for anchor, end in zip((stretch.start, stretch.end), ends, strict=True)
            )
        plan, actual = ends if stretch.length.attribute == "late" else ends[::-1]
        return not others and episodes.is_delay(plan, stretch.told, actual)

    def _passes(self, first: Happening, told: Happening, last: Happening) -> bool:
        """Say whether a stretch is only the time that passes, or is waited, between two moments."""
        words, is_now = told.topics | told.places, self.episodes.is_now
        if not told.is_asked:
            return words == {"pass"} and first.span < last.span and is_now(first) and is_now(last)
        is_named = words - self.listed("elapsing") <= first.words | last.words
        has_come = (
            is_now(first) or "visit_opens" in self.episodes.bounds(first) and first.is_personal
        )
        if "wait" in told.verbs:
            return is_named and has_come and not (last.is_personal or is_now(last))
        is_passed = words & self.listed("elapsing") and not told.is_personal
        is_counted = is_now(first) and (Mark.LEFT in told.marks or "have" in told.verbs)
        is_in_order = is_now(first) or first.span < last.span and not is_now(last)
        return bool(is_named and is_in_order and (is_passed or is_counted))

    def _unknown(self, first: _Moment, run: list[_Stretch], last: _Moment, asked: Remark) -> Amount:
        """Return the one amount of a chain that is asked for."""
        story, span, start, end = self.story, asked.span, first.time, last.time
        assert start and end
        lengths = [self._length(s.length) for s in run if not is_asked(s.length)]
        if len(run) - len(lengths) + is_asked(start) + is_asked(end) != 1 or not run:
            raise self.misfit(span)
        is_overnight = self._is_overnight(first, last)
        if any(not stretch.start and stretch.told.is_personal for stretch in run) and lengths:
            story.assume("no_gaps", span)
        if is_asked(start) or is_asked(end):
            known, way = (start, 1) if is_asked(end) else (end, -1)
            if is_overnight and not self._passes_midnight(known, way, run):
                raise self.misfit(span)
            return moved(story, time_of_day(story, known), way, lengths, span)
        whole = elapsed(story, start, end, span, is_overnight=is_overnight).amount
        if not lengths:
            return whole
        rest = story.result("excess", span, "minutes", left=whole, right=lengths)
        return story.name(rest, "the time in between")

    def _length(self, length: Phrase) -> Amount:
        unit = self.units.plural(length.noun)
        if length.number:
            return self.story.number(length.number, unit)
        return self.story.constant(1, length.span, unit)

    def _is_overnight(self, first: _Moment, last: _Moment) -> bool:
        """Say whether a chain ends on the next day. Rule out any other difference of days."""
        ours, theirs = first.told.days, last.told.days
        is_next = ours != theirs and bool(theirs & self.listed("next_day"))
        told = [link.told for link in self.links if link.told.days]
        days, known = {frozenset(h.days) for h in told}, [h.days for h in told if not h.is_asked]
        is_new = any(h.days not in known and not (h is last.told and is_next) for h in told)
        if len(days) > 1 + is_next or is_new:
            raise self.misfit(last.told.span)
        return is_next and (bool(ours) or "next" in theirs or last.told.is_asked)

    def _passes_midnight(self, time: Phrase, way: int, run: list[_Stretch]) -> bool:
        """Say whether some stretches lead from a time of day into another day."""
        start, *lengths = (
            (phrase.number.value if phrase.number else 1) * self.units.factor(phrase.noun)
            for phrase in (time, *(stretch.length for stretch in run))
        )
        return not 0 <= start + way * sum(lengths) < self.units.factor("day")
