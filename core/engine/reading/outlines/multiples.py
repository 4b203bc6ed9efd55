"""Things that come in packs and are wanted in equal numbers, and events that recur."""

from itertools import takewhile

from core.engine.model.forms import DURATIONS, Amount
from core.engine.reading.lines.elapsed import moved
from core.engine.reading.outlines.outline import NAMING, Lots, Outline, Told

_CONDITIONS = ("equal", "equally", "exhaustive", "same_size", "either")


def common_multiple(outline: Outline) -> Amount | None:
    """Answer a story that asks for the least number of things, or of the packs that hold them."""
    sizes, asked = outline.all("amount"), outline.asked
    if len(sizes) < 2 or len(outline.all("least")) != 1:
        return None
    outline.admit(
        *_CONDITIONS,
        "amount",
        "tally",
        "pack",
        "each",
        "least",
        "many",
        "place",
        "together",
        "stranded",
    )
    groups = [group for size in sizes if (group := outline.group_of(size))]
    is_shared = sizes[0].part in ("among", "into") and outline.all("either")
    outline.require((is_shared or len(groups) == len(sizes)) and asked.says in ("least", "many"))
    outline.require(all(size.number and size.number.value > 0 for size in sizes))
    outline.require(len({outline.unit(size) for size in sizes}) == 1)
    lots, packs = Lots(outline, sizes), set(map(outline.head, groups))
    stated = [outline.stated(size, outline.counted(size)) for size in sizes]
    outline.tally(outline.all("tally"), stated)
    lots.check_untouched(size.verb for size in sizes)
    told = {cue.index for size in sizes for cue in outline.stretch(size, sizes)}
    last = [cue for cue in outline.body if cue.sentence == sizes[-1].sentence]
    told |= {cue.index for cue in last if cue.clause == sizes[-1].clause}
    outline.require(all(cue.index in told for cue in outline.all("place")))
    outline.require(
        all(c.index in told or not c.noun or lots.named(c) for c in outline.all("each"))
    )
    is_pack = _is_pack(lots, asked, packs)
    unit = outline.counted(asked) or outline.counted(sizes[0])
    if not is_pack and any(outline.head(asked) in kind for kind in lots.kinds):
        unit = outline.counted(sizes[0]) if outline.unit(asked) else unit  # cups, as things
    else:
        outline.require(is_pack or outline.unit(asked) in ("", outline.unit(sizes[0])))
    outline.require(not outline.unit(sizes[0]) or is_pack or unit == outline.unit(sizes[0]))
    things = outline.counted(sizes[0]) if is_pack else unit
    least = outline.result("least_common_multiple", things, "the least equal number", of=stated)
    if not outline.all("equal"):
        # The same things are grouped in one way or another.
        outline.require(len(outline.all("either")) == 1 and outline.all("exhaustive", "equally"))
        outline.require(not any(outline.words([s]) - outline.words(sizes[-1:]) for s in sizes))
        outline.require(outline.is_in(sizes[0].verb, "packing"))
        between = outline.cues[sizes[0].index : sizes[-1].index]
        outline.require(all(cue.says in ("amount", "pack", "either") for cue in between))
        outline.require(not is_pack and outline.head(asked) in outline.words(_before(outline)))
        return least
    _check_equal(outline, lots, packs)
    asking = list(takewhile(lambda cue: cue.says not in (*_CONDITIONS, "link"), outline.asking))
    narrow = [named for cue in asking if (named := lots.named(cue)) and named != lots.everyone]
    named = set[int]().union(*narrow)
    is_each = any(cue.says == "each" or cue.determiner == "sort" for cue in asking)
    if is_pack:
        own = {n for n, group in enumerate(groups) if outline.head(group) == outline.head(asked)}
        named = named or own
        outline.require(own or outline.is_in(asked.noun, "any_pack"))
        outline.require(len(named) == 1 and not is_each and (named <= own or not own))
        return outline.result("shares", unit, f"the {unit}", of=[least], by=[stated[named.pop()]])
    outline.require(len(named) == 1 or not named and is_each)
    outline.require(_are_things(lots, [asked]) or lots.named(asked) and asked.noun)
    return least


def _is_pack(lots: Lots, cue: Told, packs: set[str]) -> bool:
    """Say whether a cue counts packs. The juice boxes that come in packs are none."""
    head = lots.outline.head(cue)
    is_thing = any(head in words for words in lots.words)
    return head in packs or lots.outline.is_in(head, "pack") and not is_thing


def _before(outline: Outline) -> list[Told]:
    """Return the cues before the question, but for those of the packs."""
    return [cue for cue in outline.cues[: outline.asked.index] if cue.says != "pack"]


def _are_things(lots: Lots, cues: list[Told]) -> bool:
    """Say whether some cues are of the things in every pack, or name none."""
    named = [cue for cue in cues if cue.noun]
    units = {amount.noun for amount in lots.amounts}
    is_told = all(lots.outline.head(cue) in units.union(*lots.kinds) for cue in named)
    return not named or is_told and not lots.named(*named) or lots.are_meant(*named)


def _check_equal(outline: Outline, lots: Lots, packs: set[str]) -> None:
    """Give up unless the numbers that are said to be equal are those of all the things."""
    equal = outline.all("equal")
    outline.require(not outline.all("either") and not lots.are_one and _are_things(lots, equal))
    outline.require(len({cue.sentence for cue in equal}) == 1)
    outline.require(not any(_is_pack(lots, cue, packs) for cue in equal))
    clause = [cue for cue in outline.cues if cue.clause == equal[0].clause and not cue.asked]
    outline.require(lots.named(*clause) in (set(), lots.everyone))
    outline.require(len(lots.amounts) == 2 or all(cue.determiner != "both" for cue in clause))


def next_together(outline: Outline) -> Amount | None:
    """Answer when events that recur, and that have just coincided, will next do so."""
    periods, asked = outline.all("period"), outline.asked
    if len(periods) < 2:
        return None
    outline.admit(
        *("period", "amount", "tally", "place", "together", "again", "now", "date", "clock"),
        *("many", "when", "what_time", "extent", "least", "home"),
    )
    outline.require(all(period.number and period.number.value > 0 for period in periods))
    outline.require({outline.units.measure(period.noun) for period in periods} <= {*DURATIONS})
    lots, stated = Lots(outline, periods), [outline.stated(period) for period in periods]
    outline.require(all(amount.index < periods[0].index for amount in outline.all("amount")))
    outline.tally(outline.all("amount", "tally"), stated)
    told = [cue for period in periods for cue in outline.stretch(period, periods)]
    times = outline.all("now", "date", "clock")
    outline.require(len({(t.says, t.way, t.number and t.number.value) for t in times}) < 2)
    named = outline.words(cue for cue in outline.all(NAMING) if cue.part != "object")
    outline.require(not any(outline.lexicon.fits(word, "time") for word in named))
    outline.require(all(cue in told for cue in outline.all("place")))
    before = outline.cues[: asked.index]
    later = next((c.index for c in outline.asking if c.says == "link" and c.way == "if"), None)
    question = outline.cues[asked.index : later]
    rest = before + (outline.cues[later:] if later else [])
    starts = {cue.clause for cue in rest if cue.says in ("together", "now", "date", "clock")}
    start = [cue for cue in rest if cue.clause in starts and cue.clause not in _clauses(periods)]
    outline.require(start and (_all_do(lots, start, told) and _all_do(lots, question, told)))
    outline.require(any(c.says in ("together", "again") for c in question) or _meets(outline))
    outline.require(times or any(cue.says == "verb" and cue.noun != "be" for cue in start))
    outline.require(not _meets(outline) or _are_in_one_place(lots))
    outline.require(all(cue.says != "again" for cue in start))
    known = starts | _clauses(periods) | _clauses(question)
    outline.require(all(c.clause in known or c.is_aside for c in outline.body if c.says == "verb"))
    outline.require(not any(cue.index > periods[0].index and cue in times for cue in told))
    is_lap = any(c.way == "lap" or outline.is_in(c.noun, "circuit") for c in outline.cues)
    outline.require(not is_lap or any(cue.says == "home" for cue in question))
    unit = outline.unit(next(filter(outline.unit, question), periods[0]))
    outline.require(outline.units.measure(unit) == outline.units.measure(periods[0].noun))
    outline.require(outline.unit(asked) or not asked.noun and asked.way in ("", "length"))
    wait = outline.result("least_common_multiple", unit, "the time until then", of=stated)
    clocks = outline.all("clock")
    if asked.says == "what_time" or asked.says == "when" and times and times[0].says != "now":
        outline.require(len(clocks) == 1)
        assert clocks[0].number
        time = outline.story.number(clocks[0].number, outline.units.plural(clocks[0].way))
        return moved(outline.story, time, 1, [wait], outline.question)
    outline.require(not clocks)
    return wait


def _clauses(cues: list[Told]) -> set[int]:
    return {cue.clause for cue in cues}


def _meets(outline: Outline) -> bool:
    return any(outline.is_in(cue.verb, "meeting") for cue in outline.asking)


def _are_in_one_place(lots: Lots) -> bool:
    outline = lots.outline
    stretches = (outline.stretch(period, lots.amounts) for period in lots.amounts)
    places = [
        outline.words(c for c in cues if not c.says and c.part != "subject") for cues in stretches
    ]
    return all(place in (set(), places[0]) for place in places)


def _all_do(lots: Lots, cues: list[Told], told: list[Told]) -> bool:
    """Say whether some clauses are of all the events that recur, and of no other."""
    outline = lots.outline
    known = outline.words([*told, *outline.opening])
    known |= outline.words(c for c in outline.cues if c.clause in _clauses(list(lots.amounts)))
    recurring = {cue.verb for cue in told}
    for cue in cues:
        new = {
            word for word in outline.words([cue]) - known if not outline.is_in(word, "catch_all")
        }
        if cue.says == "verb" and not cue.is_aside:
            is_known = cue.noun in recurring | known or outline.is_in(
                cue.noun, "recurring", "meeting"
            )
        elif cue.part == "subject":
            is_known = not new or cue.plural and new == {outline.head(cue)}
        else:
            is_object = cue.says == NAMING and cue.part in ("object", "also")
            is_known = not (new and is_object) or cue.determiner in ("both", "all")
        if not is_known or cue.determiner == "both" and len(lots.amounts) > 2:
            return False
    own = {_verb_of(lots, period) for period in lots.amounts}
    used = {cue.noun for cue in cues if cue.says == "verb"} & own
    if used not in (set(), own) and not all(outline.is_in(verb, "recurring") for verb in used):
        return False
    if named := lots.named(*cues):
        return named == lots.everyone
    return any(c.says == "together" or c.determiner in ("both", "all") or c.plural for c in cues)


def _verb_of(lots: Lots, period: Told) -> str:
    """Return what recurs. "And the horn sounds" is parsed as a noun phrase, and may hide a verb."""
    flags = lots.outline.lexicon.nouns.dictionary.flags
    for cue in lots.outline.stretch(period, lots.amounts):
        may_hide = cue.part == "also" and cue.plural and len(cue.words) > 1
        if cue.says == "verb" and not cue.is_aside or may_hide and "V" in flags(cue.noun):
            return cue.noun
    return period.verb
