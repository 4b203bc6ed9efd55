"""Words that place a lot in its story: "at first", "after eating 2", "the second time"."""

from bisect import bisect_left
from functools import cached_property

from core.engine.model.forms import ENDS, Lot, Mode, Sort, Thing
from core.engine.wording.clauses import MONEY, Clauses, gerund

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_ANY = "*"  # stands for every noun


class Moments:
    """Words the moments of one story."""

    def __init__(self, clauses: Clauses) -> None:
        self.clauses, self.forms = clauses, clauses.forms

    def of(self, lot: Lot) -> str:
        """Place a count among the changes to its things: "at first", "now", or after one."""
        if not self.clauses.is_state(lot) or "when" in lot.slots or lot.mode is not Mode.ACTUAL:
            return ""
        if not (changes := self._changes_to(lot)):
            return ""
        done = bisect_left(changes, lot.at, key=lambda change: change.at)
        if done in (0, len(changes)):
            return "now" if done else "at first"
        return self.after(lot, changes[done - 1])

    @cached_property
    def _changes(self) -> dict[tuple[Thing | None, str], list[Lot]]:
        """The events that move things, by each end and by noun. None is any end."""
        changes: dict[tuple[Thing | None, str], list[Lot]] = {}
        lots = (fact for fact in self.forms.facts if isinstance(fact, Lot))
        for lot in sorted(lots, key=lambda lot: lot.at):
            is_summary = lot.whole and lot.asked or lot.of is not None and lot.measure(MONEY)
            if lot.mode is Mode.ACTUAL and not is_summary and not self.clauses.is_state(lot):
                nouns = {_ANY, lot.noun, *[MONEY] * (lot.frame in ("buy", "sell"))}
                ends = {lot.slots[end] for end in ("source", "goal", "holder") if end in lot.slots}
                for end in (*ends, None) if ends else ():
                    for noun in nouns:
                        changes.setdefault((end, noun), []).append(lot)
        return changes

    @cached_property
    def _alike(self) -> dict[object, list[int]]:
        """The told lots that would have one label, by their verb and slots."""
        alike: dict[object, list[int]] = {}
        for lot in self.forms.facts:
            if isinstance(lot, Lot) and not (lot.whole or lot.asked):
                alike.setdefault(_likeness(lot), []).append(lot.id)
        return alike

    @cached_property
    def _told(self) -> set[str]:
        return {lot.noun for lot in self.forms.facts if isinstance(lot, Lot) and not lot.asked}

    def turn(self, lot: Lot) -> str:
        """Tell apart events that are told alike: "the first time", "in all"."""
        if self.clauses.is_state(lot) or len(alike := self._alike.get(_likeness(lot), [])) < 2:
            return ""
        if lot.whole or lot.asked:
            return "in all" * lot.whole
        position = bisect_left(alike, lot.id)
        return f"the {ORDINALS[position]} time" if len(alike) <= len(ORDINALS) else ""

    def _changes_to(self, lot: Lot) -> list[Lot]:
        """Return the events that change a count's things, in story order."""
        holder, noun = lot.slots.get("holder"), lot.noun
        if noun not in self._told and noun != MONEY:  # "animals", after cows and pigs
            noun = _ANY
        found = self._changes.get((holder, noun), [])
        is_person = holder and holder.sort is Sort.PERSON
        return found if found or is_person else self._changes.get((None, noun), [])

    def after(self, stock: Lot, change: Lot) -> str:
        """Name the moment just after a change to a stock."""
        clauses, holder = self.clauses, stock.slots.get("holder")
        is_own = "who" in change.slots and change.slots["who"] == holder
        if is_own and (words := clauses.as_told(change)):
            return f"after {words}"
        measure = next(iter(clauses.stated(change)), None)
        things = clauses.amount(change, measure) if measure else f"the {clauses.kind(change)}"
        if measure and measure.name == MONEY and change.noun not in (MONEY, ""):
            things = f"the {clauses.kind(change)}"
        if is_own:
            return " ".join(
                ["after", gerund(clauses.base(change)), things, *clauses.circumstances(change)]
            )
        if change.frame == "give" and "who" in change.slots and change.slots.get("to") == holder:
            giver = clauses.names.object(change.slots["who"], subject=holder)
            return f"after getting {things} from {giver}"
        return f"after {clauses.sentence(change, things, one=bool(measure and measure.value == 1))}"


def _likeness(lot: Lot) -> object:
    return lot.word, lot.mode, *(item for item in lot.slots.items() if item[0] not in ENDS)
