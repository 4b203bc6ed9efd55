"""Events that recur, and the time until they next happen together."""

from core.engine.model.forms import DURATIONS, Amount, Thing
from core.engine.reading.outlines.outline import NAMING, Lots, Outline, Told
from core.engine.reading.schedules.elapsed import moved

_WHERE = ("in", "on", "by", "to", "from")
_TIMES = ("now", "date", "clock")
_ASKING = ("many", "when", "what_time", "extent", "least")


def next_together(outline: Outline) -> Amount | None:
    """Answer when events that recur, and that have just coincided, will next do so."""
    periods = outline.all("period")
    if len(periods) < 2:
        return None
    outline.admit(
        "period", "amount", "tally", "place", "together", "again", "home", *_TIMES, *_ASKING
    )
    outline.require(all(period.number and period.number.value > 0 for period in periods))
    lots = Lots(outline, periods)
    stated = [outline.stated(period, outline.counted(period)) for period in periods]
    outline.require(all(amount.index < periods[0].index for amount in outline.all("amount")))
    outline.tally(outline.all("amount", "tally"), stated)
    start, question = _coincidences(lots)
    _check_times(lots)
    _check_start(lots, start)
    _check_question(lots, question)
    known = _clauses([*start, *periods, *question])
    outline.require(all(c.clause in known or c.is_aside for c in outline.body if c.says == "verb"))
    unit = _unit(outline, periods, question)
    wait = outline.result("least_common_multiple", unit, "the time until then", of=stated)
    return _as_asked(outline, wait)


def _coincidences(lots: Lots) -> tuple[list[Told], list[Told]]:
    """Return the cues that tell when the events coincided, and those that ask when they will."""
    outline = lots.outline
    conditions = (cue.index for cue in outline.asking if cue.says == "link" and cue.way == "if")
    question = outline.cues[outline.asked.index : next(conditions, None)]
    rest = [cue for cue in outline.cues if cue not in question]
    dated = _clauses([cue for cue in rest if cue.says in ("together", *_TIMES)])
    return [cue for cue in rest if cue.clause in dated - _clauses(lots.amounts)], question


def _check_times(lots: Lots) -> None:
    """Give up unless the story names at most one time, and no event has a time of its own."""
    outline, times = lots.outline, lots.outline.all(*_TIMES)
    outline.require(len({(t.says, t.way, t.number and t.number.value) for t in times}) < 2)
    later = (time for time in times if time.index > lots.amounts[0].index)
    outline.require(all(time.index not in lots.telling for time in later))
    named = outline.words(cue for cue in outline.all(NAMING) if cue.part != "object")
    outline.require(not any(outline.lexicon.fits(word, "time") for word in named))
    outline.require(all(cue.index in lots.telling for cue in outline.all("place")))


def _check_start(lots: Lots, start: list[Told]) -> None:
    """Give up unless all the events are said to have happened together."""
    outline = lots.outline
    outline.require(start and _all_do(lots, start) and all(cue.says != "again" for cue in start))
    is_done = any(cue.says == "verb" and cue.noun != "be" for cue in start)
    outline.require(is_done or outline.all(*_TIMES))


def _check_question(lots: Lots, question: list[Told]) -> None:
    """Give up unless it is asked when all the events will next happen together, or in one place."""
    outline, says = lots.outline, {cue.says for cue in question}
    outline.require(_all_do(lots, question))
    if any(outline.is_in(cue.verb, "meeting") for cue in outline.asking):
        outline.require(_are_in_one_place(lots))
    else:
        outline.require(says & {"together", "again"})
    is_lap = any(cue.way == "lap" or outline.is_in(cue.noun, "circuit") for cue in outline.cues)
    outline.require(not is_lap or "home" in says)  # runners also meet on the way round


def _unit(outline: Outline, periods: list[Told], question: list[Told]) -> str:
    """Return the unit of the wait: that which is asked for, or else that of the periods."""
    asked, measures = outline.asked, {outline.units.measure(period.noun) for period in periods}
    if not measures <= {*DURATIONS}:  # they are counted, as beats are
        outline.require(measures == {asked.noun})
        return outline.counted(asked)
    unit = outline.unit(next(filter(outline.unit, question), periods[0]))
    outline.require(outline.units.measure(unit) == outline.units.measure(periods[0].noun))
    outline.require(outline.unit(asked) or not asked.noun and asked.way in ("", "length"))
    return unit


def _as_asked(outline: Outline, wait: Amount) -> Amount:
    """Return the wait, or the time of day at which it ends."""
    says, story, clocks = outline.asked.says, outline.story, outline.all("clock")
    numbers = [clock.number for clock in clocks if clock.number]
    if says == "what_time" or says == "when" and outline.all("date", "clock"):
        outline.require(len(numbers) == 1)
        time = story.number(numbers[0], outline.units.plural(clocks[0].way))
        return moved(story, time, 1, [wait], outline.question)
    outline.require(all(clock not in outline.asking for clock in clocks))
    for clock, number in zip(clocks, numbers, strict=True):  # it only dates the start
        story.cited.append((clock.sentence, Thing(noun=str(number.value))))
    return wait


def _clauses(cues: list[Told]) -> set[int]:
    return {cue.clause for cue in cues}


def _are_in_one_place(lots: Lots) -> bool:
    outline = lots.outline
    stretches = (outline.stretch(period, lots.amounts) for period in lots.amounts)
    places = [
        outline.words(c for c in cues if not c.says and c.part in (*_WHERE, "object"))
        for cues in stretches
    ]
    return all(place in (set(), places[0]) for place in places)


def _all_do(lots: Lots, cues: list[Told]) -> bool:
    """Say whether some clauses are of all the events that recur, and of no other."""
    outline = lots.outline
    own = {_verb_of(lots, period) for period in lots.amounts}
    used = {cue.noun for cue in cues if cue.says == "verb"} & own
    is_each_done = used in (set(), own) or all(outline.is_in(verb, "recurring") for verb in used)
    if not (is_each_done and all(_is_known(lots, cue) for cue in cues)):
        return False
    if named := lots.named(*(cue for cue in cues if cue.part not in _WHERE)):
        return named == lots.everyone
    return any(c.says == "together" or c.determiner in ("both", "all") or c.plural for c in cues)


def _is_known(lots: Lots, cue: Told) -> bool:
    """Say whether a cue brings in no doing, doer or thing that the events lack."""
    outline, clauses = lots.outline, _clauses(lots.amounts)
    told = [c for c in outline.cues if c.index in lots.telling or c.clause in clauses]
    known = outline.words([*told, *outline.opening])
    new = {word for word in outline.words([cue]) - known if not outline.is_in(word, "catch_all")}
    if cue.determiner == "both" and len(lots.amounts) > 2:
        return False
    if cue.says == "verb" and not cue.is_aside:
        verbs = known | {other.verb for other in told}
        return cue.noun in verbs or outline.is_in(cue.noun, "recurring", "meeting")
    if cue.part == "subject":
        return not new or cue.plural and new == {outline.head(cue)}
    is_object = cue.says == NAMING and cue.part in ("object", "also")
    return not (new and is_object) or cue.determiner in ("both", "all")


def _verb_of(lots: Lots, period: Told) -> str:
    """Return what recurs. "And the horn sounds" is parsed as a noun phrase, and may hide a verb."""
    flags = lots.outline.lexicon.nouns.dictionary.flags
    for cue in lots.outline.stretch(period, lots.amounts):
        may_hide = cue.part == "also" and cue.plural and len(cue.words) > 1
        if cue.says == "verb" and not cue.is_aside or may_hide and "V" in flags(cue.noun):
            return cue.noun
    return period.verb
