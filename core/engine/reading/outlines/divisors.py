"""Lots that are split into identical groups, or into equal groups or pieces of one kind each."""

from itertools import permutations

from core.engine.model.forms import WITHIN, Amount
from core.engine.reading.outlines.outline import NAMING, Lots, Outline, Told

_CONDITIONS = ("alike", "equal", "equally", "same_size", "unmixed", "exhaustive", "square")
_GREATEST = ("most", "longest")
_BESIDES = ("amount", "tally", "each", "least", "many", "extent", "place", "together", "stranded")


def common_divisor(outline: Outline) -> Amount | None:
    """Answer a story that asks for the most groups or the largest, or for what follows from it."""
    amounts = outline.all("amount")
    is_packed = outline.all("either") or any(map(outline.group_of, amounts))
    if len(amounts) < 2 or not (outline.all(*_GREATEST) or outline.all("least") and not is_packed):
        return None
    outline.admit(*_CONDITIONS, *_GREATEST, *_BESIDES)
    measures = [amount for amount in amounts if outline.unit(amount)]
    told = measures or amounts
    outline.require(len(told) > 1 and not any(_is_a_size(outline, amount) for amount in told))
    lots, stated = Lots(outline, told), [outline.stated(a, outline.counted(a)) for a in told]
    counts = [amount for amount in amounts if amount not in told]
    outline.require(all(count.index < told[0].index for count in counts))
    outline.tally([*counts, *outline.all("tally")], stated)
    _check_at_hand(outline, lots)
    _check_conditions(outline, lots)
    if not outline.all("exhaustive"):
        outline.story.assume("nothing_left", outline.question)
    if measures:
        return _of_lengths(outline, lots, stated)
    _check_kinds(outline, lots)
    return _of_counts(outline, lots, stated)


def _is_a_size(outline: Outline, amount: Told) -> bool:
    group = outline.group_of(amount)
    return group is not None and group.says != NAMING


def _check_at_hand(outline: Outline, lots: Lots) -> None:
    """Give up unless those who group the lots have them all, and get no more."""
    told, verbs = lots.amounts, {amount.verb for amount in lots.amounts}
    outline.require(len(verbs) == 1 or all(outline.is_in(verb, "having") for verb in verbs))
    outline.require(all(amount.number and amount.number.value > 0 for amount in told))
    later = outline.cues[told[-1].index :]
    holders = {cue.name for amount in told for cue in outline.subjects_of(amount)} - {""}
    people = [cue for cue in later[1:] if cue.part == "subject" and not cue.noun]
    outline.require(len(holders) < 2 or people and all(cue.plural for cue in people))
    verbs = {cue.noun for cue in later if cue.says == "verb"} - {"get"}
    outline.require(not any(outline.lexicon.verbs.can(verb, "buy") for verb in verbs))
    lots.check_holders()
    lots.check_untouched()


def _check_conditions(outline: Outline, lots: Lots) -> None:
    """Give up unless every condition is of all the lots."""
    equal = outline.all("equal")
    pointers = [cue for cue in outline.all("place") if not cue.noun or lots.touches(cue)]
    outline.require(all(cue.index in lots.telling for cue in pointers))
    outline.require(all(cue.way != "matched" for cue in equal))
    lots.check_together([outline.asked, *equal, *outline.all("unmixed", *_GREATEST)])
    if left := [cue for cue in outline.all("exhaustive") if cue.noun]:
        is_stuff = outline.unit(lots.amounts[0]) and not lots.named(*left)  # "no rope is left"
        outline.require(is_stuff or lots.are_meant(*left))
    outline.require(not any(cue.noun for cue in equal) or lots.are_meant(*equal))


def _check_kinds(outline: Outline, lots: Lots) -> None:
    """Give up unless the lots are of separate kinds, which may all go into the groups."""
    nouns, heads = outline.lexicon.nouns, [outline.head(amount) for amount in lots.amounts]
    outline.require(all(heads) and not lots.are_one)
    has_people = any(nouns.is_a(head, "person") for head in heads)
    outline.require(not has_people or all(map(nouns.is_person, heads)))
    pairs = permutations(set(heads), 2)
    outline.require(all(outline.lexicon.relate(*pair) not in WITHIN for pair in pairs))
    outline.require(not any(a < b for a, b in permutations(lots.words, 2)))
    outline.require(all(a.number and a.number.value.denominator == 1 for a in lots.amounts))
    outline.require(len(heads) == 2 or _are_all_meant(outline, lots, heads))


def _are_all_meant(outline: Outline, lots: Lots, heads: list[str]) -> bool:
    """Say whether several kinds are akin or named again. A third may be told for another reason."""
    later = [cue for cue in outline.body if cue.says != "amount" and cue is not outline.asked]
    kin = frozenset.intersection(*map(outline.lexicon.nouns.lineage, heads))
    return (
        any(lots.touches(cue) and lots.are_meant(cue) for cue in later)
        or lots.named(*later) == lots.everyone
        or any(cue.determiner in ("them", "sort") for cue in later)
        or any(not outline.is_in(noun, "catch_all") for noun in kin)
    )


def _groups(outline: Outline, lots: Lots) -> set[str]:
    """Return the nouns of the groups: those that are said to be alike, or that things go into."""
    alike = outline.all("each", "alike", "same_size")
    told = [cue for cue in alike if cue not in outline.asking]
    into = [cue for cue in outline.all(NAMING) if cue.part in ("into", "among", "in", "to")]
    named = [c for c in outline.all(NAMING) if c.part in ("object", "subject") and c.plural]
    found = (
        [cue for cue in cues if cue.noun and not _is_thing(lots, cue)]
        for cues in (told, alike, into + named, [outline.asked])
    )
    return {outline.head(cue) for cue in next(filter(None, found), [])}


def _is_thing(lots: Lots, cue: Told) -> bool:
    """Say whether a cue's own noun is of the things that are grouped."""
    outline = lots.outline
    head = Told(noun=cue.noun, words=(cue.noun,))
    return not outline.unit(lots.amounts[0]) and lots.touches(head)


def _of_counts(outline: Outline, lots: Lots, stated: list[Amount]) -> Amount:
    """Answer for groups of things that are counted."""
    equal, bound = outline.all("equal"), _bound(outline, "many")
    outline.require(all(_is_of_each(outline, cue) for cue in equal) and not outline.all("square"))
    groups = _groups(outline, lots)
    is_of_groups = outline.head(bound) in groups or not bound.noun and bound.says == "most"
    if outline.head(outline.asked) not in groups:
        outline.require(any(_is_one_group(outline, cue, groups) for cue in outline.asking[1:]))
    if outline.all("unmixed"):
        outline.require(outline.all("same_size", "equally") or equal)
        outline.require(is_of_groups == (bound.says == "least"))
        outline.require(is_of_groups or not bound.noun or lots.are_meant(bound))
        return _of_unmixed_groups(outline, lots, stated)
    outline.require(is_of_groups and bound.says == "most")
    return _of_identical_groups(outline, lots, stated, outline.counted(bound))


def _bound(outline: Outline, *asking: str) -> Told:
    """Return the one "greatest" or "least", which is asked for unless the question says so."""
    bound, *others = outline.all(*_GREATEST, "least")
    outline.require(not others and outline.asked.says in (bound.says, *asking))
    return bound


def _of_unmixed_groups(outline: Outline, lots: Lots, stated: list[Amount]) -> Amount:
    """Answer for the size of the largest groups of one kind each, or for how many they are."""
    asked, unit = outline.asked, outline.counted(outline.asked)
    size = outline.result("greatest_common_factor", "", "the size of each group", of=stated)
    if outline.head(asked) in _groups(outline, lots):
        outline.require(not lots.named(asked) or lots.are_meant(asked))
        return outline.result("shares", unit, f"the {unit}", of=stated, by=[size])
    outline.require(lots.are_meant(asked))
    return outline.result("sum", unit, f"the {unit} in each group", left=[size])


def _of_identical_groups(outline: Outline, lots: Lots, stated: list[Amount], name: str) -> Amount:
    """Answer for the most groups with the same contents, or for what is in each."""
    asked, equal, unit = outline.asked, outline.all("equal"), outline.counted(outline.asked)
    is_by_kind = any(cue.determiner == "sort" for cue in equal) or _names_each(lots, equal)
    outline.require(is_by_kind or outline.all("alike", "equally"))
    most = outline.result("greatest_common_factor", name, f"the {name or 'groups'}", of=stated)
    if outline.head(asked) in _groups(outline, lots):
        return most
    named = lots.named(asked) or lots.everyone
    outline.require(asked.noun and (len(named) == 1 or lots.are_meant(asked)))
    outline.require(asked.determiner != "sort" and outline.beside(asked, 1).part != "also")
    shared = [stated[n] for n in sorted(named)]
    return outline.result("shares", unit, f"the {unit} in each", of=shared, by=[most])


def _is_one_group(outline: Outline, cue: Told, groups: set[str]) -> bool:
    """Say whether a cue is "each bag", "a bag" or "each"."""
    return outline.head(cue) in groups and not cue.plural or cue.says == "each" and not cue.noun


def _is_of_each(outline: Outline, equal: Told) -> bool:
    """Say whether equal numbers are told of each group, or of "teams with" or "that have" them."""
    is_each = any(cue.says == "each" for cue in outline.sentence_of(equal))
    clause = [cue for cue in outline.cues if cue.clause == equal.clause and cue.says == "equal"]
    subjects = (c for c in outline.cues if c.clause == equal.clause and c.part == "subject")
    is_all = any(cue.determiner == "all" for cue in subjects)
    return is_each or is_all or clause[0].part == "with" or equal.is_aside


def _names_each(lots: Lots, cues: list[Told]) -> bool:
    """Say whether some cues name each lot by a word of its own."""
    words = lots.outline.words(cues)
    shared = frozenset.intersection(*lots.words)
    return all(words & (own - shared) for own in lots.words)


def _check_cut_or_tiled(outline: Outline, told: list[Told], bound: Told) -> None:
    """Give up unless some lengths are cut into equal pieces, or a floor is laid with squares."""
    outline.require({outline.units.measure(amount.noun) for amount in told} == {"length"})
    outline.require(bound.says != "most" and not outline.all("equal", "unmixed"))
    if outline.all("square"):
        outline.require(len(told) == 2 and told[0].sentence == told[1].sentence)
        outline.require(len({a.way for a in told} - {""}) == 2 and outline.asked.says != "least")
    else:
        ways = {cue.way for cue in (*told, bound, outline.asked)} - {""}
        outline.require(outline.all("same_size", "alike", "equally") and len(ways) < 2)
        outline.require(any(outline.is_in(cue.verb, "cutting") for cue in outline.cues))


def _of_lengths(outline: Outline, lots: Lots, stated: list[Amount]) -> Amount:
    """Answer for the length of the longest equal pieces, or for how many they are."""
    asked, told, units = outline.asked, lots.amounts, outline.units
    bound, is_tiled = _bound(outline, "many", "extent"), outline.all("square")
    _check_cut_or_tiled(outline, told, bound)
    wanted = [cue for cue in outline.asking if outline.unit(cue) and not cue.number]
    unit = outline.unit((wanted or told)[0])
    outline.require(units.measure(unit) == "length")
    size = outline.result("greatest_common_factor", unit, "the length of each piece", of=stated)
    if asked.says in ("longest", "extent") or outline.unit(asked):
        return size
    is_piece = outline.head(asked) in _groups(outline, lots) | {outline.head(bound)}
    is_of_all = lots.named(*outline.asking) in (set(), lots.everyone)
    is_each = any(cue.says == "each" and cue.part == "from" for cue in outline.asking)
    outline.require(asked.noun and is_piece and is_of_all and not (is_tiled or is_each))
    unit = outline.counted(asked)
    return outline.result("shares", unit, f"the {unit}", of=stated, by=[size])
