"""Where amounts are kept."""

from collections.abc import Iterable

from core.engine.interpret.concepts import Concept, Group
from core.engine.interpret.effects import THERE, Site, is_observation
from core.engine.interpret.records import Record
from core.engine.interpret.story import Story
from core.engine.model.statements import revised
from core.model.errors import unsupported


class Holdings:
    """The counts of one kind of thing, and the sites at which they are made."""

    def __init__(self, placed: dict[Record, list[Site]]) -> None:
        self.counts = list(placed)
        self.sites = {site: None for sites in placed.values() for site in sites}
        self.outermost = outermost(self.sites)
        self.inner = [site for site in self.sites if len(site) > 1]
        self.by_holder: dict[Concept, list[Record]] = {}
        for record, sites in placed.items():
            for holder in {site[0] for site in sites}:
                self.by_holder.setdefault(holder, []).append(record)


def outermost(sites: Iterable[Site]) -> list[Site]:
    distinct = dict.fromkeys(sites)
    return [s for s in distinct if not any(s[:end] in distinct for end in range(1, len(s)))]


class Sites:
    """Places each observation, and finds the sites that other records speak of."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.observations = story.having(is_observation)
        self.placed = {record: self._as_written(record) for record in self.observations}
        self._holdings: dict[tuple[Group, int], Holdings] = {}
        for record, written in self.placed.items():
            if (sites := self._meant(record, written)) != written:
                self.placed[record] = sites
                self._holdings.clear()

    def holdings(self, kinds: Group) -> Holdings:
        found = self._holdings.get(key := (kinds, self.story.kinds.revision))
        if found is None:
            found = self._holdings[key] = Holdings(self._counts(kinds))
        return found

    def of(self, record: Record) -> list[Site]:
        """Return the sites that a state or a question speaks of: several, for a joint total."""
        return self._meant(record, self._as_written(record))

    def _meant(self, record: Record, written: list[Site]) -> list[Site]:
        if written != [THERE]:
            return [self._identified(site, record) for site in written]
        opened = self.opened(record.kinds, before=record.index)
        follows = record.has(
            "question", "compared", "left", "now", "later", "still", "start", "total", "earlier"
        )
        if record.is_stated and not follows and (scene := self._only_place(record)):
            return [scene]
        if THERE in opened:
            return [THERE]
        if not opened and record.has("start"):
            opened = [site for site in self.opened(record.kinds) if site != THERE]
        return opened if opened and follows else [THERE]

    def opened(self, kinds: Group, before: int | None = None) -> list[Site]:
        """Return the outermost sites seen to hold these things, or else that get them first."""
        held = self.holdings(kinds) if before is None else Holdings(self._counts(kinds, before))
        if held.sites or not self.story.builder.allows("starts_from_none"):
            return list(held.outermost)
        return outermost(self._first_receivers(kinds, before))

    def known(self, party: Concept, record: Record) -> Site:
        """Return the site that a holder or a place stands for in a record."""
        return self._identified(self._place(party), record)

    def observed(self) -> list[Site]:
        """Return the sites at which anything at all is counted."""
        return [site for sites in self.placed.values() for site in sites]

    def is_unowned(self, site: Site) -> bool:
        return not self.story.recorder.entities.is_animate(site[0]) or site == THERE

    def _only_place(self, record: Record) -> Site | None:
        """After "the ratio of cats to dogs in a shelter", a bare "there are 12 cats" is there."""
        others = [
            r for r in self.observations if r is not record and self._as_written(r) != [THERE]
        ]
        sites = {site for r in others for site in self._as_written(r)}
        rivalled = any(r.is_stated and self.story.kinds.meet(r.kinds, record.kinds) for r in others)
        is_continued = record.has("also") or all(r.has("declared") for r in others)
        if (
            len(sites) != 1
            or rivalled
            or not is_continued
            or record.roles
            or record.has("elsewhere")
        ):
            return None
        (site,) = sites
        is_scene = all(r.role("place") and not r.subject and not r.source for r in others)
        if not is_scene or site[0].plural or not self.story.builder.allows("same_setting"):
            return None
        self.story.builder.assume("same_setting", record.span)
        return site

    def _counts(self, kinds: Group, before: int | None = None) -> dict[Record, list[Site]]:
        meet = self.story.kinds.meet
        return {
            r: sites
            for r, sites in self.placed.items()
            if meet(r.kinds, kinds) and (before is None or r.index < before)
        }

    def _first_receivers(self, kinds: Group, before: int | None) -> list[Site]:
        told = self.story.about(kinds)
        self.story.kinds.effort.spend(len(told))
        earlier = [r for r in told if r.per is None and (before is None or r.index < before)]
        getters = [p for r in earlier if "gains" in r.frame and r.is_actual for p in r.subject]
        given = [r for r in earlier[:1] if "make" in r.frame or "gives" in r.frame]
        return [(party,) for party in getters or [p for r in given for p in r.role("to")]]

    def _as_written(self, record: Record) -> list[Site]:
        if "attribute" in record.marks:
            return [(holder,) for holder in record.subject] or [THERE]
        if record.subject and not record.roles:
            return [self._place(holder) for holder in record.subject]
        places = [
            c
            for c in record.role("place", "to" if "doer" in record.marks else "")
            if c.noun not in ("it", "them")
        ]
        specific = [
            role.value
            for role in record.roles
            if role.name == "place" and role.preposition in ("in", "on")
        ]
        places = [c for c in specific[0] if c in places] if specific else places
        places = [place for place in places if place not in record.subject]
        if not record.subject:
            return [self._place(place) for place in places] or (
                [(o,) for o in record.owner] or [THERE]
            )
        if len(places) > 1 and len(record.subject) > 1:
            raise unsupported("several holders in several places", record.span)
        holders = [self._place(holder) for holder in record.subject]
        return [
            (*holder, revised(place, owner=None)) for holder in holders for place in places
        ] or holders

    def _place(self, place: Concept) -> Site:
        if place.owner is None:
            return (place,)
        entities = self.story.recorder.entities
        is_party = entities.is_animate(place) or entities.is_institution(place)
        return (place,) if is_party or place.plural else (place.owner, revised(place, owner=None))

    def _identified(self, site: Site, record: Record) -> Site:
        """Match a site with the one under which the story counts the same things."""
        held = self.holdings(record.kinds)
        if len(site) == 1:
            return self._lengthened(site, held.inner) if held.inner else site
        seen = held.sites
        if site in seen:
            return site
        if site[-1:] in seen:
            return site[-1:]
        if record.has("question") and site[:1] in seen and self._is_backdrop(site[-1], record):
            return site[:1]
        return site

    def _lengthened(self, site: Site, inner: list[Site]) -> Site:
        """Read "the drawer" as Ann's drawer. Her pens are there if she has them nowhere else."""
        longer = [other for other in inner if site[0] in other]
        if len(longer) != 1 or not self.story.builder.allows("one_place"):
            return site
        (found,) = longer
        if found[-1] == site[0]:
            return found
        filled = any(
            found[-1] == revised(place, owner=None)
            for r in self.story.records
            if "places" in r.frame
            for place in r.role("place", "to")
        )
        kept_apart = filled and any(site in self._as_written(r) for r in self.observations)
        return site if kept_apart else found

    def _is_backdrop(self, place: Concept, record: Record) -> bool:
        """Say whether a place, such as "in her collection", covers all that its holder has."""
        if any(r.role("place") for r in self.story.about(record.kinds) if "places" in r.frame):
            return False
        return place.noun == "collection" or any(
            place == revised(c, owner=None)
            for r in self.story.records
            if r.has("topic")
            for c in (*r.kinds, *r.role("place"))
        )
