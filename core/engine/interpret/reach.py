"""The sites that one event can touch, and the ways in which it may change them."""

from functools import cached_property

from core.engine.interpret.concepts import Concept, Group
from core.engine.interpret.effects import UNKNOWN_EFFECT, Change, Site, overlap
from core.engine.interpret.records import Record
from core.engine.interpret.sites import Sites
from core.engine.model.statements import revised


class Reach:
    def __init__(self, sites: Sites, record: Record) -> None:
        self.story = sites.story
        self.sites = sites
        self.record = record

    @cached_property
    def opened(self) -> list[Site]:
        return self.sites.opened(self.record.kinds)

    @property
    def tells_what_is_left(self) -> bool:
        """Whether the story gives, or asks for, what is left of these things."""
        meet, kinds = self.story.kinds.meet, self.record.kinds
        later = (r for r in self.sites.observations if r.index > self.record.index)
        return self.story.asks("left") or any(r.has("left") and meet(r.kinds, kinds) for r in later)

    def site(self, party: Concept) -> Site:
        return self.sites.known(party, self.record)

    def sites_of(self, *roles: str) -> list[Site]:
        return [self.site(party) for party in self.record.role(*roles)]

    def is_held(self, site: Site) -> bool:
        return any(overlap(site, other) for other in self.opened)

    def holds(self, party: Concept) -> bool:
        return self.is_held(self.site(party))

    def are_unowned(self, sites: list[Site]) -> bool:
        return all(map(self.sites.is_unowned, sites))

    def opened_but(self, parties: Group) -> list[Site]:
        return [site for site in self.opened if site[0] not in parties]

    def at(self, site: Site, sign: int, *, internal: bool = False) -> Change:
        return Change(self.record, site, sign, self.record.kinds, internal)

    def of(self, party: Concept, sign: int) -> Change:
        return self.at(self.site(party), sign)

    def subjects(self, sign: int) -> list[Change]:
        subject = self.record.subject
        return [revised(self.of(party, sign), joint=len(subject) > 1) for party in subject]

    def everywhere(self, but: Group = ()) -> list[Change]:
        """Put every stock of these things in doubt."""
        return [self.at(site, UNKNOWN_EFFECT) for site in self.opened_but(but)]

    def only_stock(self, sign: int, but: Group = ()) -> list[Change]:
        """Change the one stock that there is, or put several in doubt."""
        sites = self.opened_but(but)
        if len(sites) != 1:
            return self.everywhere(but)
        return [revised(self.at(sites[0], sign), convention="only_stock")]
