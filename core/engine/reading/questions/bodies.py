"""How many legs or wheels some things have, where the story does not say."""

from core.common.errors import unsupported
from core.engine.model.forms import COUNT, Amount, Mode, Thing
from core.engine.reading.component import Component
from core.engine.reading.draft import Draft
from core.engine.reading.lots.references import References
from core.engine.reading.marks import Mark
from core.engine.reading.reference.naming import members_of


class Bodies(Component):
    """Counts the parts of bodies. Each build, such as `four_legs`, is a class and a relation."""

    def __init__(self, references: References) -> None:
        super().__init__(references.lots)
        self.references = references

    def parts(self, lot: Draft) -> Amount | None:
        """Return the legs of all that the story counts, if it counts no legs itself."""
        story, builds = self.story, sorted(self.lexicon.nouns.members(f"{lot.noun}_builds"))
        if not (builds and lot.what) or any(t.noun == lot.noun for t in story.told):
            return None
        counted = [t for t in story.told if t.has_amount or t.marked(Mark.INDIVIDUAL)]
        counted = [t for t in counted if t not in {inside.of for inside in counted}]
        if not (counted and all(self._is_in_view(t, lot) for t in counted)):
            return None
        self.cite(lot.word, *lot.slots.values())
        unit, found = self.units.counted(lot.noun), []
        for told in counted:
            build = next((name for name in builds if self.fits(told.noun, name)), None)
            if build is None or told.what is None or any(map(self._may_alter, told.what.modifiers)):
                raise unsupported(f"how many {unit} these have", told.span)
            if any(not self.apart(told.what, t.what) for t in counted if t is not told):
                return None
            found.append(story.result(build, lot.span, unit, of=told.amount(COUNT)))
        return story.result("sum", lot.span, unit, left=found) if len(found) > 1 else found[0]

    def _is_in_view(self, told: Draft, asked: Draft) -> bool:
        """Say whether a question about parts takes in all of a lot, as it was told."""
        assert asked.what
        is_there = told.is_count or told.does("see") and told.mode is Mode.ACTUAL
        is_alike = asked.is_count or (asked.frame, asked.who) == (told.frame, told.who)
        where, has_them = asked.slots.get("where"), asked.who if asked.is_count else None
        is_placed = where is None or where in told.slots.values()
        bodies = [Thing(noun=word) for word in asked.what.modifiers]
        if has_them and has_them.name != "they":
            kinds = (Thing(noun=m.noun, modifiers=m.modifiers) for m in members_of(has_them))
            bodies.append(Thing(members=tuple(kinds)))
        return (
            is_there
            and is_alike
            and is_placed
            and asked.slots.keys() <= {"who", "what", "where"}
            and not asked.is_more
            and len(asked.measures) == 1
            and all(self.within(told.what, body) for body in bodies)
        )

    def _may_alter(self, word: str) -> bool:
        """Say whether a modifier may tell of another build, as "three-legged" does."""
        return not any(self.fits(word, name) for name in ("colour", "bodily_sort"))
