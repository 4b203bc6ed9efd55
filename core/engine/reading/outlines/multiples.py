"""Things that come in packs and are wanted in equal numbers, or are grouped in several ways."""

from itertools import takewhile

from core.engine.model.forms import Amount
from core.engine.reading.outlines.outline import Lots, Outline, Told

_CONDITIONS = ("equal", "equally", "exhaustive", "same_size", "either")
_BESIDES = ("amount", "tally", "pack", "each", "least", "many", "place", "together", "stranded")


def common_multiple(outline: Outline) -> Amount | None:
    """Answer a story that asks for the least number of things, or of the packs that hold them."""
    counts = list(takewhile(lambda cue: _only_counts(outline, cue), outline.all("amount")))
    sizes = outline.all("amount")[len(counts) :]
    if len(sizes) < 2 or len(outline.all("least")) != 1:
        return None
    outline.admit(*_CONDITIONS, *_BESIDES, "occasion", "date")
    lots, stated = Lots(outline, sizes), [outline.stated(s, outline.counted(s)) for s in sizes]
    groups = _groups(outline, sizes)
    outline.tally([*counts, *outline.all("tally")], stated)
    lots.check_untouched(size.verb for size in sizes)
    _check_pointers(lots)
    packs = set(map(outline.head, groups))
    asks_packs = _is_pack(lots, outline.asked, packs)
    unit = outline.counted(sizes[0]) if asks_packs else _unit_of_things(lots)
    least = outline.result("least_common_multiple", unit, "the least equal number", of=stated)
    if not outline.all("equal"):
        outline.require(not asks_packs)
        _check_regrouped(lots)
        return least
    _check_equal(lots, packs)
    named, is_of_each = _asked_about(lots)
    if asks_packs:
        outline.require(not is_of_each)
        size, unit = stated[_pack_asked(outline, groups, named)], outline.counted(outline.asked)
        return outline.result("shares", unit, f"the {unit}", of=[least], by=[size])
    outline.require(len(named) == 1 or not named and is_of_each)
    outline.require(_are_things(lots, [outline.asked]) or lots.named(outline.asked))
    return least


def _only_counts(outline: Outline, amount: Told) -> bool:
    """Say whether an amount may be the "two teams" that go on to be told of one by one."""
    return amount.part == "subject" and not outline.group_of(amount)


def _groups(outline: Outline, sizes: list[Told]) -> list[Told]:
    """Return the pack of each size. There are none if things are shared "among 4 or 6 friends"."""
    groups = [group for size in sizes if (group := outline.group_of(size))]
    is_shared = sizes[0].part in ("among", "into") and outline.all("either")
    outline.require(is_shared or len(groups) == len(sizes))
    outline.require(outline.asked.says in ("least", "many"))
    outline.require(all(size.number and size.number.value > 0 for size in sizes))
    outline.require(len({outline.unit(size) for size in sizes}) == 1)
    return groups


def _check_pointers(lots: Lots) -> None:
    """Give up if "the first", "each" or a time may pick out something other than a lot."""
    outline, last = lots.outline, lots.amounts[-1]
    told = lots.telling | {cue.index for cue in outline.body if cue.clause == last.clause}
    outline.require(all(cue.index in told for cue in outline.all("place")))
    eaches = outline.all("each")
    outline.require(all(cue.index in told or not cue.noun or lots.named(cue) for cue in eaches))
    equal = {cue.clause for cue in outline.all("equal")}
    outline.require(not equal or all(c.clause in equal for c in outline.all("occasion", "date")))


def _unit_of_things(lots: Lots) -> str:
    """Return the unit of the things that are asked for. Cups that come in packs are no measure."""
    outline, asked, size = lots.outline, lots.outline.asked, lots.amounts[0]
    is_thing = any(outline.head(asked) in kind for kind in lots.kinds)
    outline.require(is_thing or outline.unit(asked) in ("", outline.unit(size)))
    unit = "" if is_thing and outline.unit(asked) else outline.counted(asked)
    outline.require(outline.unit(size) in ("", unit or outline.unit(size)))
    return unit or outline.counted(size)


def _check_regrouped(lots: Lots) -> None:
    """Give up unless the same things are grouped in one way and in another."""
    outline, sizes, asked = lots.outline, lots.amounts, lots.outline.asked
    outline.require(not any(outline.words([size]) - outline.words(sizes[-1:]) for size in sizes))
    if outline.all("either"):
        between = outline.cues[sizes[0].index : sizes[-1].index]
        outline.require(len(outline.all("either")) == 1 and outline.all("exhaustive", "equally"))
        outline.require(outline.is_in(sizes[0].verb, "packing"))
        outline.require(all(cue.says in ("amount", "pack", "either") for cue in between))
    else:
        _check_same_people(lots)
        outline.story.assume("nothing_left", outline.question)
    before = [cue for cue in outline.cues[: sizes[0].index] if cue.says != "pack"]
    is_member = outline.is_in(outline.head(asked), "any_person") and _are_people(lots)
    outline.require(is_member or outline.head(asked) in outline.words(before))


def _check_same_people(lots: Lots) -> None:
    """Give up unless some people do the same thing in groups, on one occasion after another."""
    outline, sizes = lots.outline, lots.amounts
    first, *later = (outline.subjects_of(size) for size in sizes)
    outline.require(len({size.sentence for size in sizes}) == len(sizes) and _are_people(lots))
    outline.require(len({size.verb for size in sizes}) == 1 or later[0][0].determiner == "them")
    for subjects in later:
        is_again = all(cue.determiner in ("them", "the") for cue in subjects)
        outline.require(subjects and is_again and outline.words(subjects) <= outline.words(first))


def _are_people(lots: Lots) -> bool:
    """Say whether the sizes count nothing of their own, and so count those who form the groups."""
    lexicon = lots.outline.lexicon
    subjects = [cue for size in lots.amounts for cue in lots.outline.subjects_of(size) if cue.noun]
    objects = [c for c in lots.outline.cues if c.index in lots.telling and c.part == "object"]
    has_things = any(c.plural and c.says != "pack" for c in (*lots.amounts, *objects))
    are_people = all(
        lexicon.fits(cue.noun, "collective") or cue.plural and lexicon.nouns.is_person(cue.noun)
        for cue in subjects
    )
    return bool(subjects) and are_people and not has_things


def _asked_about(lots: Lots) -> tuple[set[int], bool]:
    """Return the lots that the question singles out, and whether it asks of each."""
    ending = (*_CONDITIONS, "link")
    asking = list(takewhile(lambda cue: cue.says not in ending, lots.outline.asking))
    narrow = [named for cue in asking if (named := lots.named(cue)) != lots.everyone]
    is_of_each = any(cue.says == "each" or cue.determiner == "sort" for cue in asking)
    return set[int]().union(*narrow), is_of_each


def _pack_asked(outline: Outline, groups: list[Told], named: set[int]) -> int:
    """Return the lot whose packs are asked for."""
    asked = outline.asked
    own = {n for n, group in enumerate(groups) if outline.head(group) == outline.head(asked)}
    named = named or own
    outline.require(len(named) == 1)
    outline.require(named <= own if own else outline.is_in(asked.noun, "any_pack"))
    return min(named)


def _is_pack(lots: Lots, cue: Told, packs: set[str]) -> bool:
    """Say whether a cue counts packs. The juice boxes that come in packs are none."""
    head = lots.outline.head(cue)
    is_thing = any(head in words for words in lots.words)
    return head in packs or lots.outline.is_in(head, "pack") and not is_thing


def _are_things(lots: Lots, cues: list[Told]) -> bool:
    """Say whether some cues are of the things in every pack, or name none."""
    heads = {lots.outline.head(cue) for cue in cues if cue.noun}
    if all(lots.outline.is_in(h, "any_person") for h in heads) and (not heads or _are_people(lots)):
        return True
    named = [cue for cue in cues if cue.noun]
    is_told = heads <= {amount.noun for amount in lots.amounts}.union(*lots.kinds)
    return is_told and not lots.named(*named) or lots.are_meant(*named)


def _check_equal(lots: Lots, packs: set[str]) -> None:
    """Give up unless the numbers that are said to be equal are those of all the things."""
    outline, equal = lots.outline, lots.outline.all("equal")
    outline.require(not outline.all("either") and not lots.are_one and _are_things(lots, equal))
    outline.require(len({cue.sentence for cue in equal}) == 1)
    outline.require(not any(_is_pack(lots, cue, packs) for cue in equal))
    clause = [cue for cue in outline.cues if cue.clause == equal[0].clause and not cue.asked]
    outline.require(lots.named(*clause) in (set(), lots.everyone))
    outline.require(len(lots.amounts) == 2 or all(cue.determiner != "both" for cue in clause))
    if all(size.verb != "sell" for size in lots.amounts):  # a seller's packs are anyone's
        lots.check_holders()
