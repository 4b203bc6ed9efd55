"""Which words a story opposes, when it counts two kinds of thing in the same way."""

from collections import defaultdict
from itertools import combinations, pairwise, product

from core.engine.lexicon import Lexicon
from core.engine.model.forms import COUNT, Mode, Overlap, Sort, Thing
from core.engine.reading.draft import Draft
from core.engine.reading.marks import Mark
from core.engine.reading.story import Story

Pair = tuple[str, str]


# The slots whose values a story may oppose.
_SLOTS = ("what", "where", "for", "doing", "when", "from", "to")


def oppose(
    story: Story,
    first: Thing | None,
    second: Thing | None,
    *,
    in_one_sentence: bool = True,
    always: bool = False,
) -> None:
    """Note that the story opposes two kinds, as it does "house cats" and "siamese cats"."""
    if first is None or second is None or first.members or second.members or first == second:
        return
    is_nested = story.lexicon.relate(first.noun, second.noun) in (Overlap.INSIDE, Overlap.AROUND)
    if first.noun == second.noun or is_nested and first.modifiers and second.modifiers:
        words = _opposed_modifiers(first, second, story.lexicon, in_one_sentence, always)
    else:
        always = always or first.sort is Sort.PLACE and story.allows("separate_holders")
        words = _opposed_nouns(first, second, story.lexicon, in_one_sentence, always)
    if words:
        story.contrast(*words)


def _opposed_nouns(
    first: Thing, second: Thing, lexicon: Lexicon, in_one_sentence: bool, always: bool
) -> Pair | None:
    """Return two nouns of which the lexicon knows nothing, unless one may take in the other."""
    both, nouns = (first.noun, second.noun), lexicon.nouns
    is_known = first.sort is Sort.KIND and lexicon.relate(*both) is not Overlap.UNKNOWN
    if is_known or not all(both):
        return None
    if nouns.may_include(*both):  # beside "magazines", "books" has its narrow sense
        pairs = ((first, second), (second, first))  # but "text files" do not narrow "files"
        is_sorted = any(a.modifiers and nouns.may_take_in(a.noun, b.noun) for a, b in pairs)
        return both if always or in_one_sentence and not is_sorted else None
    if nouns.may_be_kin(*both):
        return None
    is_lopsided = bool(first.modifiers) != bool(second.modifiers) and first.sort is Sort.KIND
    is_stuff = any(lexicon.fits(noun, "substance") for noun in both)
    if is_lopsided and is_stuff and not always and nouns.dictionary.are_close(*both):
        return None  # beside "lime soda", "cola" may be another sort of soda
    return both if always or not _may_overlap(first, second, lexicon, in_one_sentence) else None


def _may_overlap(first: Thing, second: Thing, lexicon: Lexicon, in_one_sentence: bool) -> bool:
    """Say whether one of two things may take in the other, although the story counts both."""
    both, nouns = (first.noun, second.noun), lexicon.nouns
    is_people = all(map(nouns.is_person, both))
    return (
        any(_is_wide(noun, lexicon) for noun in both)
        or (not in_one_sentence if is_people else not nouns.general.isdisjoint(both))
        or (first.sort is not Sort.KIND and nouns.may_contain(*both))
    )


def _opposed_modifiers(
    first: Thing, second: Thing, lexicon: Lexicon, in_one_sentence: bool, always: bool
) -> Pair | None:
    """Return a modifier of each, unless they are on two scales, as "red" and "big" are."""
    ours = set(first.modifiers).difference(second.modifiers)
    theirs = set(second.modifiers).difference(first.modifiers)
    one, other = (
        {scale for word in words for scale in lexicon.nouns.exclusive.get(word, ())}
        for words in (ours, theirs)
    )
    may_cross = (
        one.isdisjoint(other) if one and other else bool(one | other) and not in_one_sentence
    )
    return (min(ours), min(theirs)) if ours and theirs and (always or not may_cross) else None


def are_opposites(lexicon: Lexicon, first: Thing | None, second: Thing | None, of: Thing) -> bool:
    """Say whether two sorts cover a kind between them.

    Boys and girls cover only the young, men and women only the grown, and adults and children
    only those who may be of any age.
    """
    if first is None or second is None:
        return False
    nouns = {first.noun, second.noun}
    young = sum(lexicon.fits(noun, "young_person") for noun in nouns) if len(nouns) == 2 else 0
    is_young = lexicon.fits(of.noun, "all_young")
    is_of_any_age = not is_young and (of.noun == "person" or lexicon.fits(of.noun, "role"))
    if young == 2 and not is_young or young == 1 and not is_of_any_age:
        return False
    if nouns == {"man", "woman"} and not lexicon.fits(of.noun, "all_grown"):
        return False
    ours, theirs = ({thing.noun, *thing.modifiers} for thing in (first, second))
    own, other = ours - theirs, theirs - ours
    return len(own) == len(other) == 1 and lexicon.nouns.opposed(*own, *other)


def _is_wide(noun: str, lexicon: Lexicon) -> bool:
    """Say whether a noun is so vague that it may take in any other."""
    is_vague = noun in lexicon.nouns.members("vague")
    return is_vague or lexicon.fits(noun, "time") or lexicon.fits(noun, "body")


def find_contrasts(story: Story) -> None:
    """Note which words the story opposes, and so which members of a list are further things."""
    _oppose_like_lots(story)
    _oppose_neighbours(story)
    for lot in story.told:
        if lot.what and len(lot.what.modifiers) > 1:  # some things are both
            story.contrasts.difference_update(combinations(lot.what.modifiers, 2))
    story.overlaps.forget()
    clauses: dict[tuple[int, str], list[Draft]] = defaultdict(list)
    for lot in story.told:
        siblings = clauses[lot.sentence, lot.frame]
        if lot.marked(Mark.LISTED) and not lot.is_more:
            lot.further &= not any(_may_take_in(story, other, lot) for other in siblings)
        siblings.append(lot)


def _oppose_like_lots(story: Story) -> None:
    """Oppose the values that fill one slot of like lots."""
    rows: dict[object, dict[Thing, Draft]] = defaultdict(dict)
    for lot in story.told:
        if lot.does("attribute") or not (lot.has_amount or lot.mode is Mode.SUPPOSED):
            continue
        for slot in _SLOTS:
            if slot in lot.slots and not (slot == "what" and lot.is_more and lot.is_numbered):
                row = rows[slot, lot.is_count or lot.frame, lot.marked(Mark.PART)]
                _add_to_row(story, row, lot, slot)


def _oppose_neighbours(story: Story) -> None:
    """Oppose the things of lots that are told together, and containers of different things."""
    for means, aim in pairwise(story.told):  # the toys are not the tickets that buy them
        if aim.marked(Mark.MEANS) and aim.does("buy"):
            oppose(story, means.what, aim.what, always=True)
        elif _are_side_by_side(story, means, aim):
            oppose(story, means.what, aim.what)
    packs = {lot.what: lot.content for lot in story.told if lot.content}
    for first, second in combinations(packs, 2):  # bags of cans are no bags of bottles
        if story.overlaps.apart(packs[first], packs[second]):
            oppose(story, first, second, always=True)


def _are_side_by_side(story: Story, first: Draft, second: Draft) -> bool:
    """Say whether one sentence tells two changes, as in "3 cars left and 2 vans came"."""
    are_changes = first.sentence == second.sentence and first.is_change and second.is_change
    nouns, both = story.lexicon.nouns, (first.noun, second.noun)
    is_cover = any(nouns.members(f"at_times_{noun}") for noun in both)
    return (
        are_changes
        and nouns.may_include(*both)
        and not is_cover
        and not second.marked(Mark.DEFINITE)
    )


def _add_to_row(story: Story, row: dict[Thing, Draft], lot: Draft, slot: str) -> None:
    """Oppose the value of a lot's slot to those of the like lots before it."""
    value = lot.slots[slot]
    if value not in row or row[value].sentence != lot.sentence:
        story.budget.spend(len(row))
        for other, told in row.items():
            if slot != "where" or not _may_lie_in(story, lot, told):
                is_near = told.sentence == lot.sentence or _is_besides(story, lot, told)
                is_pair = is_near and other.noun != value.noun and _are_paired(lot, told, slot)
                always = (
                    is_pair or _are_purchases(story, lot, told) or _are_listed(story, told, lot)
                )
                oppose(story, other, value, in_one_sentence=is_near, always=always)
    if value.sort is not Sort.PERSON:
        row[value] = lot


def _are_paired(first: Draft, second: Draft, slot: str) -> bool:
    """Say whether two lots are the sides of a comparison, or list what was paid for two things."""
    both = (first, second)
    are_paid = all(t.does("pay", "buy") and t.is_numbered_in("money") and not t.whole for t in both)
    are_listed = are_paid and slot in ("what", "for") and first.marked(Mark.LISTED)
    return are_listed or all(t.whole and t.marked(Mark.IMPLIED) for t in both)


def _are_listed(story: Story, first: Draft, second: Draft) -> bool:
    """Say whether a list counts "3 toys and 4 books". Whatever books may be, these are no toys."""
    both, nouns = (first, second), story.lexicon.nouns
    is_list = first.sentence == second.sentence and second.marked(Mark.LISTED)
    are_counted = all(lot.is_numbered and not (lot.whole or lot.of) for lot in both)
    sorted_nouns = {lot.noun for lot in both if lot.what and lot.what.modifiers}  # "junk mail"
    wide = nouns.members("countable") | sorted_nouns & nouns.members("vague")
    is_wide = any(lot.noun in wide for lot in both)
    is_alike = first.slots | {"what": Thing()} == second.slots | {"what": Thing()}
    return is_list and are_counted and is_wide and is_alike and first.noun != second.noun


def _is_besides(story: Story, lot: Draft, earlier: Draft) -> bool:
    """Say whether "also", or a rate of its own, sets a lot's noun beside an earlier one."""
    are_rates = lot.mode is earlier.mode is Mode.SUPPOSED
    is_doubted = story.lexicon.nouns.may_include(lot.noun, earlier.noun)
    return is_doubted and (are_rates or lot.marked(Mark.ALSO))


def _may_lie_in(story: Story, lot: Draft, earlier: Draft) -> bool:
    """Say whether a count may be of a spot within the place of an earlier one."""
    outer, inner = (story.lexicon.nouns.is_site(t.slots["where"].noun) for t in (earlier, lot))
    is_recount = lot.is_count and earlier.sentence != lot.sentence and not lot.marked(Mark.MORE)
    return is_recount and outer and not inner and not story.allows("separate_holders")


def _are_purchases(story: Story, first: Draft, second: Draft) -> bool:
    """Say whether both buy so many: "a gift" is one purchase, and no heading for the others."""
    nouns = story.lexicon.nouns
    for lot in (first, second):
        count = lot.measures.get(COUNT) if lot.does("buy") else None
        is_wide = lot.noun in nouns.general or lot.noun in nouns.members("vague")
        if not (count and count.value) or count.value > 1 and is_wide:
            return False
    return first.noun != second.noun


def _may_take_in(story: Story, first: Draft, second: Draft) -> bool:
    """Say whether two members of a list differ only in kinds that may overlap: fruit and figs."""
    is_alike = first.slots | {"what": Thing()} == second.slots | {"what": Thing()}
    is_other = first.what != second.what and None not in (first.what, second.what)
    return is_alike and is_other and not story.overlaps.apart(first.what, second.what)


def separate_holders(story: Story) -> None:
    """Set each named person apart from the story's groups, if the grammar allows that."""
    if story.allows("separate_holders"):
        parties = {value for lot in story.told for value in lot.slots.values()}
        groups = [party for party in parties if party.sort is Sort.GROUP and party.noun]
        for group, other in product(groups, parties):
            if other.sort in (Sort.PERSON, Sort.GROUP):
                story.contrast(group.noun, other.name or other.noun)
