"""Sequences: amounts for successive days or rows, or a bare list, and a term that is not told."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from core.engine.model.forms import NUMBER, Amount, Measure
from core.engine.model.rule import Call, Expression, Rule, RuleTerm
from core.engine.reading.outlines.outline import NAMING, Outline, Told

_CYCLES = {  # each name by its first three letters
    "day": ("mon", "tue", "wed", "thu", "fri", "sat", "sun"),
    "month": ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"),
}
_AT_A_PLACE = ("subject", "also", "in", "on", "into", "for", "from", "")
_LATER = ("now", "after")  # "there are 5 now", and "after 3 days"
_WEEKEND = {5, 6}
_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_STEPS = {"more": "plus", "fewer": "excess", "times": "product"}  # with their relations
_CONSTANT_DIFFERENCE = "constant_difference"
_ENOUGH = 4  # terms to bear a rule out; one fewer shows a constant difference
_FURTHEST = 40  # the places that are worked through one by one

Terms = dict[int, Told]  # by their places


def term_of_a_list(outline: Outline) -> Amount | None:
    """Answer for the next term of a bare sequence, a missing one, or the one in some place."""
    members, asked = outline.all("member"), outline.asked
    if not members:
        return None
    outline.admit("member", "next", "missing", "place", "sequence", "step")
    outline.require(members[-1].index - members[0].index == len(members) - 1)
    outline.require(members[0].sentence == members[-1].sentence and not outline.all(NAMING, "verb"))
    terms = {place: member for place, member in enumerate(members, 1) if member.number}
    outline.require(terms and outline.all("next", "missing", "place") == [asked])
    blanks = sorted(set(range(1, len(members) + 1)) - terms.keys())
    if asked.number:
        wanted = int(asked.number.value)
    elif asked.says == "missing":
        outline.require(len(blanks) == 1)
        wanted = blanks[0]
    else:
        outline.require(max(terms) == len(terms))
        wanted = len(terms) + 1
    if steps := outline.all("step"):
        outline.require(len(steps) == 1 and wanted not in terms)
        return _stepped(outline, terms, wanted, asked, steps[0], "")
    named = {cue.way for cue in outline.all("sequence")} - {""}
    return _inferred(outline, terms, wanted, asked, "", named)


def term_of_a_story(outline: Outline) -> Amount | None:
    """Answer for the amount on a later day, or in a later row, by a pattern or a stated step."""
    amounts, asked, steps = outline.all("amount"), outline.asked, outline.all("step")
    if outline.all("member") or not (steps or outline.all("continues")):
        return None
    outline.admit("amount", "place", "date", "many", "continues", "step", "before", "each", *_LATER)
    outline.require(amounts and asked.says == "many" and len(steps) < 2)
    _check_same_things(outline, [*amounts, *steps])
    _check_same_doer(outline, outline.words(amounts[:1]))
    _check_same_doing(outline, [*amounts, *steps])
    unit = outline.unit(asked) or outline.unit(amounts[0]) or outline.counted(asked)
    unit = unit or outline.counted(amounts[0])
    last, series, terms, wanted = _told_terms(outline, amounts)
    eaches = [cue for cue in outline.body if cue.says in ("each", "before")]
    outline.require(all(outline.head(cue) in ("", series) for cue in eaches))
    measure = outline.unit(amounts[0])  # a step down is no count of things
    if steps:
        outline.require(any(cue.says == "each" for cue in eaches))
        outline.require(outline.all("before") or steps[0].part == "change")
        term = _stepped(outline, terms, wanted, last, steps[0], measure)
    else:
        outline.require(not eaches and all(b - a == 1 for a, b in pairwise(terms)))
        term = _inferred(outline, terms, wanted, last, measure, set())
    return _as_an_amount(outline, term, unit)


def _told_terms(outline: Outline, amounts: list[Told]) -> tuple[Told, str, Terms, int]:
    """Return the place that is asked about, the noun of all places, the terms, and its number."""
    *told, last = [c for c in outline.body if c.says in ("amount", "place", "date", "after")]
    outline.require(last in outline.asking and last.says != "amount")
    if last.says == "after" and last.number:  # "after 3 days"
        outline.require(len(told) == 1 and outline.all("step") and not outline.all("before"))
        outline.require(last.number.value.denominator == 1 and last.verb in ("be", "have"))
        return last, last.noun, {0: told[0]}, int(last.number.value)
    dates = [cue for cue in told if cue.says != "amount"]
    outline.require(len(dates) == len(amounts) and not outline.all("now"))
    for at, (amount, date) in enumerate(zip(amounts, dates, strict=True)):
        outline.require({amount, date} == {*told[2 * at : 2 * at + 2]})
        outline.require(amount.sentence == date.sentence)
    series, (*places, wanted) = _places(outline, [*dates, last])
    return last, series, dict(zip(places, amounts, strict=True)), wanted


def _check_same_things(outline: Outline, amounts: list[Told]) -> None:
    """Give up unless the amounts and the question are of the same things."""
    asked, kinds = outline.asked, [outline.words([amount]) for amount in amounts]
    measured = {amount.noun for amount in amounts if outline.unit(amount)}
    outline.require(len({cue.way for cue in (*outline.all("amount"), asked)} - {""}) < 2)
    outline.require(len(measured) < 2 and all(kind <= kinds[0] for kind in kinds))
    outline.require(asked.noun in ("", *measured) or not outline.unit(asked))
    wanted = outline.words([asked]) - ({"money"} if measured else set())
    is_introduced = any(outline.words([cue]) == wanted >= kinds[0] for cue in outline.opening)
    outline.require(wanted <= kinds[0] or is_introduced)
    known = outline.words(outline.cues[: asked.index])
    outline.require(all(outline.words([c]) <= known for c in outline.asking if c.says == NAMING))


def _check_same_doer(outline: Outline, kind: set[str]) -> None:
    """Give up unless every clause has one subject, or is about the things of some kind."""
    subjects = [cue for cue in outline.body if cue.part == "subject" and cue.says == NAMING]
    counted = [cue for cue in subjects if cue.way == "number"]  # "the number of seats doubles"
    outline.require(outline.words(counted) <= kind)
    subjects = [cue for cue in subjects if not cue.is_aside and cue not in counted]
    doers = [outline.words([cue]) for cue in subjects]
    outline.require(all(a <= b or b <= a or a | b <= kind for a, b in combinations(doers, 2)))
    outline.require(len({cue.name for cue in outline.cues if cue.part == "subject"} - {""}) < 2)
    outline.require(not {"he", "she"} <= {cue.determiner for cue in subjects})


def _check_same_doing(outline: Outline, amounts: list[Told]) -> None:
    """Give up unless every clause tells of one doing, with nothing else that it is done to."""
    verbs = [cue for cue in outline.body if cue.says == "verb" and not cue.is_aside]
    outline.require(0 < len(verbs) <= len(amounts) + 1)
    outline.require(all(cue.way != "perfect" for cue in verbs if cue in outline.asking))
    outline.require(set.intersection(*(_senses(outline, cue.noun) for cue in verbs)))
    later = outline.cues[amounts[0].index + 1 :]
    objects = [c for c in later if c.says == NAMING and c.part in ("object", "also")]
    named = {frozenset(cue.words) for cue in objects if not cue.is_aside}
    outline.require(len(named) <= (amounts[0].part == "subject"))  # "5 pupils joined the club"


def _senses(outline: Outline, verb: str) -> set[str]:
    """Return what a verb may say in a pattern. To put 5 in a row is for 5 to be there."""
    verbs = outline.lexicon.verbs
    found = {verb, *(sense.name for sense in verbs.senses.get(verb, ()))}
    if outline.is_in(verb, "holding_so_many") or _is_placing(outline, verb):
        found.add("be")
    return found | {"make"} if verbs.can(verb, "make") else found


def _is_placing(outline: Outline, verb: str) -> bool:
    """Say whether a verb puts things into the places of a pattern, where they then are."""
    is_timed = outline.all("date") or any(map(outline.unit, outline.all("place")))
    return outline.is_in(verb, "packing") and not is_timed


def _places(outline: Outline, cues: list[Told]) -> tuple[str, list[int]]:
    """Return the noun of some places, such as "row" or "day", and the number of each."""
    outline.require(all(cue.part in _AT_A_PLACE for cue in cues))
    named = [outline.words([cue]) - {cue.way} for cue in cues if cue.says == "place" and cue.noun]
    nouns = {outline.head(cue) for cue in cues} - {""}
    outline.require(len(nouns) == 1 and all(words <= named[0] for words in named))
    outline.require(len({cue.says for cue in cues if cue.way != "next"}) == 1)
    noun, places = nouns.pop(), list[int]()
    for cue in cues:
        if cue.says == "date":
            cycle = _CYCLES[noun]
            place = cycle.index(cue.way[:3])
            if places:
                place = places[-1] + (place - places[-1] - 1) % len(cycle) + 1
                outline.require(place < places[0] + len(cycle))  # or it may be one that is told
                if noun == "day" and _WEEKEND.isdisjoint(n % 7 for n in (*places, place)):
                    outline.require(place // 7 == places[-1] // 7)  # a weekend may not count
        elif cue.number:
            outline.require(cue.number.value.denominator == 1)
            place = int(cue.number.value)
        else:
            outline.require(cue.way == "next" and places)
            place = places[-1] + 1
        places.append(place)
    outline.require(len(set(places)) == len(places))
    start = places[0] - 1 if cues[0].says == "date" else 0
    return noun, [place - start for place in places]


def _stepped(
    outline: Outline, terms: Terms, wanted: int, place: Told, step: Told, unit: str
) -> Amount:
    """Return a term that follows from the told ones by a step that the story states."""
    assert step.number
    told = {n: outline.stated(term, unit, signed=True) for n, term in terms.items()}
    by = outline.story.number(step.number) if step.way == "times" else outline.stated(step, unit)
    first, last = min(wanted, *terms), max(wanted, *terms)
    outline.require(last - first <= _FURTHEST)
    amounts = {first: told.pop(first, None) or outline.story.unknown(place.span, unit)}
    for n in range(first + 1, last + 1):
        operands = {"left": [amounts[n - 1]], "right": [by]}
        amounts[n] = _term(outline, _STEPS[step.way], unit, n, operands)
    _check_told(outline, amounts, told)
    return amounts[wanted]


def _inferred(
    outline: Outline, terms: Terms, wanted: int, place: Told, unit: str, named: set[str]
) -> Amount:
    """Return a term by a rule that the told ones bear out. All such rules must agree on it."""
    story = outline.story
    values = {n: term.number.value for n, term in terms.items() if term.number}
    is_far = wanted > max(terms) + _FURTHEST
    outline.require(wanted not in terms and wanted > 0)
    places = range(min(wanted, *terms), max(terms) + 2 if is_far else max(wanted, *terms) + 1)
    fits = list(_fits(outline, values, places, named))
    outline.require(fits and all(found == fits[0][2] for _, _, found in fits))
    rule, order, _ = min(fits, key=lambda fit: (len(fit[0].patterns[0].slots), fit[0].name))
    slots = [slot for slot, _ in rule.patterns[0].slots]
    amounts = {n: outline.stated(term, unit, signed=True) for n, term in terms.items()}
    is_direct = _has_a_formula(rule, terms, wanted) and place.number and not outline.unit(place)
    outline.require(is_direct or not is_far)
    order = [n for n in order if not is_direct or n <= max(terms)]
    told = {n: amounts.pop(n) for n in order[len(slots) :] if n in amounts}
    for at, n in enumerate(order[len(slots) :]):
        before = {slot: [amounts[m]] for slot, m in zip(slots, order[at:], strict=False)}
        amounts[n] = _term(outline, rule.name, unit, n, before)
    _check_told(outline, amounts, told)
    if is_direct and place.number:
        far = {"first": [amounts[1]], "second": [amounts[2]], "place": [story.number(place.number)]}
        amounts[wanted] = _term(outline, "term", unit, wanted, far)
    return amounts[wanted]


def _has_a_formula(rule: Rule, terms: Terms, wanted: int) -> bool:
    """Say whether a term beyond the next can be found from the first two, without those between."""
    return rule.name == _CONSTANT_DIFFERENCE and {1, 2} <= terms.keys() and wanted > max(terms) + 1


def _term(
    outline: Outline, relation: str, unit: str, place: int, slots: dict[str, list[Amount]]
) -> Amount:
    """Add the relation that gives the term in a place. Its steps may be negative."""
    story, number = outline.story, Measure(NUMBER, unit)
    term = story.relate(relation, outline.question, number, signed=True, whole=False, **slots)
    return story.name(term, f"term {place}")


def _check_told(outline: Outline, found: Mapping[int, Amount], told: Mapping[int, Amount]) -> None:
    """Equate each term that the rule gives with the one that is told for its place."""
    for place, term in told.items():
        outline.story.equate(found[place], term, outline.story.facts[term.fact].span)


def _as_an_amount(outline: Outline, term: Amount, unit: str) -> Amount:
    """Return a term as an amount of things: never negative, and whole unless it is a measure."""
    story = outline.story
    amount = story.unknown(outline.question, unit, whole=unit not in outline.units.by_word)
    story.equate(amount, term, outline.question)
    return story.name(amount, f"the {unit or 'amount'} asked for")


def _fits(
    outline: Outline, values: Mapping[int, Fraction], places: range, named: set[str]
) -> Iterator[tuple[Rule, Sequence[int], dict[int, Fraction]]]:
    """Yield each rule that some terms bear out, with its order of working and every term."""
    for name in sorted(named or outline.lexicon.nouns.members("rule_of_a_pattern")):
        (rule,) = outline.story.rulebook.relations[name]
        variables = [term.name for _, term in rule.patterns[0].slots]
        size = len(variables)
        enough = size if named else max(size + 1, _ENOUGH - (name == _CONSTANT_DIFFERENCE))
        order = next((o for o in (places, places[::-1]) if values.keys() >= {*o[:size]}), None)
        if order is None or len(values) < enough:
            continue
        found = dict(values)
        for at in range(size, len(order)):
            before = dict(zip(variables, (found[n] for n in order[at - size : at]), strict=True))
            value = _next_term(rule, before)
            if value is None or found.setdefault(order[at], value) != value:
                break
        else:
            yield rule, order, found


def _next_term(rule: Rule, before: Mapping[str, Fraction]) -> Fraction | None:
    """Solve a rule's equation, which is linear in the term that it gives."""
    gap, own = Call("-", rule.equations[0]), rule.patterns[0].fact
    at_zero, at_one = (_value(gap, {**before, own: Fraction(n)}) for n in (0, 1))
    if at_zero is None or at_one is None or at_zero == at_one:
        return None
    return at_zero / (at_zero - at_one)


def _value(expression: Expression, known: Mapping[str, Fraction]) -> Fraction | None:
    """Return the value of an expression in the four operations, or None if it has none."""
    if isinstance(expression, RuleTerm):
        return known[expression.name]
    if isinstance(expression, int):
        return Fraction(expression)
    if not isinstance(expression, Call) or expression.operator not in _OPERATORS:
        return None
    left, right = (_value(operand, known) for operand in expression.operands)
    if left is None or right is None or expression.operator == "/" and not right:
        return None
    return Fraction(_OPERATORS[expression.operator](left, right))
