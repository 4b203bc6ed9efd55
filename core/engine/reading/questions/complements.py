"""What a whole has besides a part that was told: the games lost, the seats that are empty."""

from core.engine.model.forms import COUNT, PEOPLE, Amount, Mode, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.lots.references import References
from core.engine.reading.marks import AHEAD, Mark
from core.engine.reading.questions.remainders import less


class Complements(Component):
    """Answers a question that names the other outcome of what the story counts."""

    def __init__(self, references: References) -> None:
        super().__init__(references.lots)
        self.references = references

    def of(self, lot: Draft) -> Amount | None:
        """Return a lot's amount, if it is the rest of a whole."""
        return self._other_outcome(lot) or self._empty_seats(lot)

    def _other_outcome(self, lot: Draft) -> Amount | None:
        """Return the games that were lost as those that were played, less those won or tied."""
        told = self.references.mentions(lot.what and Thing(noun=lot.noun), lot.main)
        told = [found for found in told if found.has_amount and found.mode is Mode.ACTUAL]
        ties = [t for t in told[1:] if self.fits(t.word, "tying") and t.slots == told[0].slots]
        ties = ties[:1] if ties and self.fits(told[0].word, "contesting") else []
        told = [found for found in told if found not in ties]
        if len(told) != 2 or not lot.does("unclear", "idle") or lot.mode is not Mode.ACTUAL:
            return None
        whole, part = told
        is_other = self.lexicon.nouns.opposed(part.verb, lot.verb) and part.who == lot.who
        is_whole = whole.verb not in (part.verb, lot.verb) and not whole.is_change
        is_whole = is_whole and (lot.marked(*AHEAD) or not whole.marked(*AHEAD))
        is_inside = all(
            slot in ("who", "what") or value == whole.slots.get(slot)
            for slot, value in (*part.slots.items(), *lot.slots.items())
        )
        is_alike = all(self.within(whole.what, found.what) for found in (part, lot))
        if not (is_other and is_whole and is_inside and is_alike):
            return None
        self.story.assume("two_outcomes", lot.span)
        rest = whole.amount(lot.main)
        for outcome in (*ties, part):
            rest = less(self.story, rest, outcome.amount(lot.main), lot.span)
        return rest

    def _empty_seats(self, lot: Draft) -> Amount | None:
        """Return the seats that are empty as all the seats, less the people."""
        kind, references = lot.what, self.references
        is_seats = kind and lot.is_count and self.fits(kind.noun, "seating") and kind.modifiers
        if not (kind and is_seats and self.lexicon.nouns.opposed(kind.modifiers[0], "occupied")):
            return None
        seats = Thing(noun=kind.noun)
        told = references.mentions(seats, COUNT)
        people: list[Draft | Amount] = [
            *references.mentions(PEOPLE, COUNT),
            *references.sizes(PEOPLE),
        ]
        if [found.what for found in told] != [seats] or not people or kind.modifiers[1:]:
            return None
        if not self._are_seated(people, told[0]):
            return None
        self.story.assume("one_seat_each", lot.span)
        taken = [p.amount(COUNT) if isinstance(p, Draft) else p for p in people]
        unit = self.story.unit_of(every := told[0].amount(COUNT))
        return self.story.result("excess", lot.span, unit, left=every, right=taken)

    def _are_seated(self, people: list[Draft | Amount], seats: Draft) -> bool:
        """Say whether some counts are one list of people, who are where the seats are."""
        first, *rest = people
        event = first if isinstance(first, Draft) else self.story.facts[first.fact]
        assert isinstance(event, Draft)
        others = [p for p in rest if isinstance(p, Draft) and p.sentence == event.sentence]
        is_list = all(p.marked(Mark.LISTED) and self.apart(p.what, event.what) for p in others)
        places = {value.noun for slot, value in seats.slots.items() if slot != "what"}
        inside = {v.noun for v in event.slots.values() if not v.name.islower()}  # not "near" it
        ends = [event.slots[slot].noun for slot in ("where", "to") if slot in event.slots]
        is_elsewhere = any(
            not (self.fits(end, "seating") or self.fits(end, "event")) for end in ends
        )
        is_come = event.word == "sit" or event.does("arrive") and len(places) == 1
        is_there = bool(places & inside) or is_come and not is_elsewhere
        return is_list and len(others) == len(rest) and is_there
