"""Where amounts are kept."""

from core.interpret.concepts import Concept, Group
from core.interpret.effects import THERE, Site, contains, is_observation
from core.interpret.records import Record
from core.interpret.story import Story
from core.model.errors import unsupported
from core.model.statements import revised


class Sites:
    """Places each observation, and finds the sites that other records speak of."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.observations = story.where(is_observation)
        self.placed: dict[Record, list[Site]] = {}
        for record in self.observations:
            self.placed[record] = self._as_written(record)
        for record in self.observations:
            self.placed[record] = self.of(record)

    def of(self, record: Record) -> list[Site]:
        """Return the sites that a state or a question speaks of: several, for a joint total."""
        written = self._as_written(record)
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
        sites = self._seen(kinds, before)
        if not sites and self.story.builder.allows("starts_from_none"):
            sites = self._first_receivers(kinds, before)
        return [
            site
            for site in dict.fromkeys(sites)
            if not any(o != site and contains(o, site) for o in sites)
        ]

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

    def _seen(self, kinds: Group, before: int | None = None) -> list[Site]:
        return [
            site
            for r in self.observations
            if self.story.kinds.meet(r.kinds, kinds) and (before is None or r.index < before)
            for site in self.placed[r]
        ]

    def _first_receivers(self, kinds: Group, before: int | None) -> list[Site]:
        earlier = [
            r
            for r in self.story.about(kinds)
            if r.per is None and (before is None or r.index < before)
        ]
        getters = [p for r in earlier if "gains" in r.frame and r.is_actual for p in r.subject]
        given = [r for r in earlier[:1] if "make" in r.frame or "gives" in r.frame]
        return [(party,) for party in getters or [p for r in given for p in r.role("to")]]

    def _as_written(self, record: Record) -> list[Site]:
        if "attribute" in record.marks:
            return [(holder,) for holder in record.subject] or [THERE]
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
        entities = self.story.recorder.entities
        is_party = entities.is_animate(place) or entities.is_institution(place)
        owned = place.owner and not (is_party or place.plural)
        return (place.owner, revised(place, owner=None)) if owned and place.owner else (place,)

    def _identified(self, site: Site, record: Record) -> Site:
        """Match a site with the one under which the story counts the same things."""
        seen = set(self._seen(record.kinds))
        if len(site) == 1:
            return self._lengthened(site, seen)
        if site in seen:
            return site
        if site[-1:] in seen:
            return site[-1:]
        if record.has("question") and site[:1] in seen and self._is_backdrop(site[-1], record):
            return site[:1]
        return site

    def _lengthened(self, site: Site, seen: set[Site]) -> Site:
        """Read "the drawer" as Ann's drawer. Her pens are there if she has them nowhere else."""
        longer = {s for s in seen if len(s) > 1 and site[0] in s}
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
