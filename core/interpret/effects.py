"""Where amounts are kept, and what each event does to them."""

from collections.abc import Iterator
from dataclasses import dataclass

from core.interpret.concepts import Concept, Group
from core.interpret.records import Record
from core.interpret.story import Story
from core.model.errors import Code, RefusalError, unsupported
from core.model.statements import revised

# A holder, a place, or a holder and then a place of theirs. A longer site lies inside its prefix.
Site = tuple[Concept, ...]

THERE: Site = (Concept("there", named=True),)
UNKNOWN_EFFECT = 0


@dataclass(frozen=True)
class Change:
    record: Record
    site: Site
    sign: int  # 1, -1 or UNKNOWN_EFFECT
    kinds: Group
    internal: bool = False  # the holder moved their own things, and may still have them
    convention: str = ""
    joint: bool = False  # one member's unknown share of what a group did


def is_observation(record: Record) -> bool:
    return (
        "state" in record.frame
        and record.amount is not None
        and record.per is None
        and not record.has("topic", "not", "can", "must", "planned", "entity")
    )


def contains(outer: Site, inner: Site) -> bool:
    return inner[: len(outer)] == outer


class Sites:
    """Places each observation, and works out the changes that each event makes."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.observations = story.where(is_observation)
        self.placed: dict[Record, list[Site]] = {}
        for record in self.observations:
            self.placed[record] = self._as_written(record)
        for record in self.observations:
            self.placed[record] = self.of(record)

    def of(self, record: Record) -> list[Site]:
        """Return the sites that a state or a question speaks of: several, if it is a joint total."""
        written = self._as_written(record)
        if written != [THERE]:
            return [self._identified(site, record) for site in written]
        opened = self.opened(record.kinds, before=record.index)
        follows = record.has(
            "question", "left", "now", "later", "still", "start", "total", "earlier"
        )
        if THERE in opened:
            return [THERE]
        if not opened and record.has("start"):
            opened = [site for site in self.opened(record.kinds) if site != THERE]
        return opened if opened and follows else [THERE]

    def opened(self, kinds: Group, before: int | None = None) -> list[Site]:
        """Return the outermost sites that are seen to hold these things, or else that get them first."""
        story = self.story
        sites = [
            site
            for r in self.observations
            if story.kinds.meet(r.kinds, kinds) and (before is None or r.index < before)
            for site in self.placed[r]
        ]
        if not sites and story.builder.allows("starts_from_none"):
            earlier = [
                r
                for r in story.about(kinds)
                if r.per is None and (before is None or r.index < before)
            ]
            sites = [
                (party,)
                for r in earlier
                if "gains" in r.frame and r.is_actual
                for party in r.subject
            ]
            sites = sites or [
                (p,)
                for r in earlier[:1]
                if "make" in r.frame or "gives" in r.frame
                for p in r.role("to")
            ]
        return [
            site
            for site in dict.fromkeys(sites)
            if not any(o != site and contains(o, site) for o in sites)
        ]

    def changes(self, record: Record) -> Iterator[Change]:
        frame = record.frame
        if "doer" in record.marks:
            yield from self._movement(record)
        elif record.kinds[0].measure and (target := self._attribute_changed(record)):
            yield target
        elif (
            "places" in frame
            or "removes" in frame
            or ("add" in frame and record.role("place", "to"))
        ):
            yield from self._placing(record)
        elif "gains" in frame:
            yield from self._gain(record)
        elif "loses" in frame:
            yield from self._loss(record)
        elif "act" in frame or "share" in frame:
            yield from self._activity(record)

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
        owned = (
            place.owner and not self.story.recorder.entities.is_animate(place) and not place.plural
        )
        return (place.owner, revised(place, owner=None)) if owned and place.owner else (place,)

    def _identified(self, site: Site, record: Record) -> Site:
        """ "The drawer" is "Ann's drawer", and Ann's pens are there if she has them nowhere else."""
        story = self.story
        seen = {
            s
            for r in self.observations
            if story.kinds.meet(r.kinds, record.kinds)
            for s in self.placed[r]
        }
        if len(site) == 1:
            longer = {s for s in seen if len(s) > 1 and site[0] in s}
            if len(longer) == 1 and story.builder.allows("one_place"):
                (found,) = longer
                filled = any(
                    found[-1] == revised(p, owner=None)
                    for r in story.records
                    if "places" in r.frame
                    for p in r.role("place", "to")
                )
                if found[-1] == site[0] or not (
                    filled and site in {s for r in self.observations for s in self._as_written(r)}
                ):
                    return found
        elif site not in seen and site[-1:] in seen:
            return site[-1:]
        elif (
            site not in seen
            and record.has("question")
            and site[:1] in seen
            and not any(r.role("place") for r in story.about(record.kinds) if "places" in r.frame)
        ):
            setting = any(
                site[-1] == revised(c, owner=None)
                for r in story.records
                for c in (*r.kinds, *r.role("place"))
                if r.has("topic")
            )
            return site[:1] if setting or site[-1].noun == "collection" else site
        return site

    def _known(self, party: Concept, record: Record) -> Site:
        return self._identified(self._place(party), record)

    def _held(self, site: Site, record: Record) -> bool:
        return any(contains(site, s) or contains(s, site) for s in self.opened(record.kinds))

    def _held_exactly(self, place: Concept, record: Record) -> bool:
        return self._known(place, record) in self.opened(record.kinds)

    def _change(self, record: Record, party: Concept, sign: int) -> Change:
        return Change(record, self._known(party, record), sign, record.kinds)

    def _everywhere(self, record: Record, but: Group = (), kinds: Group = ()) -> Iterator[Change]:
        kinds = kinds or record.kinds
        sites = (site for site in self.opened(kinds) if site[0] not in but)
        return (Change(record, site, UNKNOWN_EFFECT, kinds) for site in sites)

    def _only_stock(self, record: Record, sign: int, but: Group = ()) -> Iterator[Change]:
        sites = [site for site in self.opened(record.kinds) if site[0] not in but]
        if len(sites) == 1:
            yield Change(record, sites[0], sign, record.kinds, convention="only_stock")
        else:
            yield from self._everywhere(record, but)

    def _subjects(self, record: Record, sign: int) -> Iterator[Change]:
        for party in record.subject:
            yield revised(self._change(record, party, sign), joint=len(record.subject) > 1)

    def _is_unowned(self, site: Site) -> bool:
        return not self.story.recorder.entities.is_animate(site[0]) or site == THERE

    def _gain(self, record: Record) -> Iterator[Change]:
        story = self.story
        sources = [
            s
            for s in (*record.role("from"), *record.owner)
            if s not in record.subject or s in record.role("from")
        ]
        own = [
            r
            for r in self.observations
            if story.kinds.meet(r.kinds, record.kinds)
            and r.index <= record.index
            and any(s[0] in record.subject for s in self.placed[r])
        ]
        drawn = record.has("partitive") or record.has("definite") and record.has("passive")
        mine = [
            s
            for s in (self._known(c, record) for c in record.role("from"))
            if s[0] in record.subject
            and len(s) > 1
            and self._held(s, record)
            and any(s in sites for sites in self.placed.values())
        ]
        if mine:  # "picked 4 from her tree"
            yield Change(record, mine[0], -1, record.kinds, internal=True)
            return
        if (
            own
            and not (sources and record.owner)
            and (
                drawn
                or "harvest" in record.frame
                and not record.has("more", "another")
                and any(len(s) > 1 for r in own for s in self.placed[r])
            )
        ):
            takes = "harvest" in record.frame or record.verb == "plant"
            yield from self._subjects(
                record, -1 if takes and story.asks("left", "still") else UNKNOWN_EFFECT
            )
            return
        raw = (
            "make" in record.frame
            and record.verb != "grow"
            and any(
                story.lexicon.nouns.is_a(k.noun, n)
                for k in record.kinds
                for n in ("fruit", "vegetable", "animal")
            )
        )
        carried = record.verb == "bring" and bool(record.role("to", "place"))
        if own and not record.has("more", "another") and (record.verb == "plant" or raw or carried):
            yield from self._subjects(record, UNKNOWN_EFFECT)
            return
        yield from self._subjects(record, 1)
        for party in record.role(
            "for", "to"
        ):  # "bought her 3 pens" may or may not have handed them over
            if (
                party not in record.subject
                and story.recorder.entities.is_animate(party)
                and self._held(self._known(party, record), record)
            ):
                yield self._change(record, party, UNKNOWN_EFFECT)
        for source in sources:
            change = self._change(record, source, -1 if len(sources) == 1 else UNKNOWN_EFFECT)
            if self._held(change.site, record) and change.site[0] not in record.subject:
                yield change
        if sources or own:
            return
        tended = "harvest" in record.frame and any(
            len(site) > 1 for sites in self.placed.values() for site in sites
        )
        if (record.verb == "steal" or tended) and not record.has("partitive"):
            yield from (
                self._everywhere(record, record.subject)
                if self.observations and record.verb == "steal"
                else (c for c in self._everywhere(record, record.subject) if len(c.site) > 1)
            )
            if record.verb == "steal":
                return
        others = [
            site
            for site in self.opened(record.kinds)
            if site[0] not in record.subject
            and any(site in sites for sites in self.placed.values())
        ]
        takes = record.frame.name in ("harvest", "buy", "get") and not record.has("more", "another")
        if "make" in record.frame and not record.subject and not record.has("more"):
            used_up = any(
                role.preposition == "into" for role in record.roles
            )  # "were made into pies"
            yield from self._only_stock(record, -1 if used_up else UNKNOWN_EFFECT)
        elif drawn and takes:
            yield from self._only_stock(record, -1, record.subject)
        elif (
            "add" in record.frame
            or (not record.subject and not takes)
            or any(map(self._is_unowned, others))
            or not record.subject
        ):
            if not story.builder.allows("only_stock"):
                yield from self._introduced(record)
            elif (
                "add" in record.frame
                or ("make" in record.frame and record.has("more"))
                or (record.verb == "bring in" and record.has("more", "another"))
            ) and (not record.subject or all(map(self._is_unowned, others))):
                yield from self._only_stock(record, 1, record.subject)
            elif (
                takes
                and story.asks("left")
                and record.sense.name
                in ("pick", "buy", "borrow", "steal", "adopt", "grab", "check out")
            ):
                yield from self._only_stock(record, -1, record.subject)
            else:
                yield from self._everywhere(record, record.subject)

    def _loss(self, record: Record) -> Iterator[Change]:
        story, entities = self.story, self.story.recorder.entities
        receivers = record.role("to") if "gives" in record.frame else ()
        if receivers and set(receivers) <= set(record.subject):
            raise RefusalError(
                Code.IMPOSSIBLE, "nobody can give something to themselves", record.span
            )
        for receiver in receivers:
            yield self._change(record, receiver, 1 if len(receivers) == 1 else UNKNOWN_EFFECT)
        yield from (
            self._change(record, party, UNKNOWN_EFFECT)
            for party in record.role("with")
            if record.verb == "share"
        )
        sources = [
            s
            for s in (*record.role("from"), *record.owner)
            if self._held(self._known(s, record), record)
        ]
        if len(sources) == 1:
            yield self._change(record, sources[0], -1)
            return
        if len(record.owner) == 1 and not sources:
            yield self._change(record, record.owner[0], -1)
            return
        own = any(self._held(self._known(party, record), record) for party in record.subject)
        opened = [site for site in self.opened(record.kinds) if site[0] not in receivers]
        if own and len(record.subject) > 1 and len(opened) == 1:
            yield from self._only_stock(record, -1)
            return
        yield from self._subjects(record, -1)
        introduced = any(s[0] in record.subject for sites in self.placed.values() for s in sites)
        feeds_a_stock = any(
            self._held(self._known(receiver, record), record) for receiver in receivers
        )
        if (
            own
            or not opened
            or (introduced and not record.has("partitive"))
            or (feeds_a_stock and not record.has("partitive"))
        ):
            return
        if not story.builder.allows("only_stock"):
            yield from self._introduced(record)
            return
        animals = record.subject and all(
            story.lexicon.nouns.is_a(party.noun, "animal") for party in record.subject
        )
        stranger = any(
            party.named and entities.is_animate(party) and not entities.is_institution(party)
            for party in record.subject
        )
        from_stock = (
            not record.subject
            or record.has("partitive", "definite")
            or animals
            or all(map(self._is_unowned, opened))
        )
        unsure = (
            not record.subject
            and "give" in record.frame
            and (
                record.sense.name in ("deliver", "donate", "give back", "send", "ship")
                and not record.has("partitive")
            )
        )
        whoever = story.asks("left") and not any(query.subject for query in story.asked)
        if not unsure and (from_stock or whoever or (story.asks("left") and not stranger)):
            yield from self._only_stock(record, -1, receivers)
        else:
            yield from self._everywhere(record, receivers)

    def _introduced(self, record: Record) -> Iterator[Change]:
        """Without the convention of the only stock, a stranger's loss has no known source."""
        if "loses" in record.frame and record.kinds[0].measure != "money":
            name = self.story.wording.entities(record.subject)
            raise RefusalError(
                Code.UNDEFINED_ENTITY,
                f"the story has not said what {name} has",
                self.story.locate(record.subject[0], record.span),
            )
        yield from self._everywhere(record, record.subject)

    def _placing(self, record: Record) -> Iterator[Change]:
        sign = -1 if "removes" in record.frame else 1
        roles = [
            role
            for role in record.roles
            if role.name in (("from",) if sign < 0 else ("place", "to"))
        ]
        named = [c for role in roles[:1] for c in role.value if c.noun not in ("it", "them")]
        sites = [self._known(place, record) for place in named]
        if not sites:
            sites = self.opened(record.kinds)
            if (
                sign > 0
                and "add" not in record.frame
                and not record.has("more", "another")
                and any(site[0] in record.subject for site in sites)
            ):
                sign = UNKNOWN_EFFECT  # "packs 2 shirts" puts them somewhere unstated
        for site in sites:
            internal = (
                site[0] in record.subject
                and not self._is_unowned(site)
                and not record.has("more", "another")
                and bool(named)
            )
            if (
                record.role("from")
                and sign > 0
                and len(site) > 1
                and all(self._known(c, record)[0] == site[0] for c in record.role("from"))
            ):
                yield from (
                    Change(record, self._known(c, record), -1, record.kinds)
                    for c in record.role("from")
                    if not self._held_exactly(c, record)
                )
                internal = False
            yield Change(
                record, site, sign if len(sites) == 1 else UNKNOWN_EFFECT, record.kinds, internal
            )
        for site in self.opened(record.kinds):
            elsewhere = not any(contains(site, other) or contains(other, site) for other in sites)
            source = sign > 0 and any(
                site == self._known(place, record) for place in record.role("from")
            )
            within = (
                sign > 0
                and len(site) == 1
                and record.role("from")
                and all(self._known(c, record)[:1] == site for c in record.role("from", "to"))
            )
            if within:
                continue  # from one of their places to another
            if source:
                yield Change(record, site, -1, record.kinds)
            elif (
                elsewhere
                and (
                    site[0] in record.subject
                    or record.has("partitive", "definite")
                    or not any(self._held(s, record) for s in sites)
                )
                or (
                    not elsewhere
                    and site not in sites
                    and site[0] in record.subject
                    and len(site) == 1
                )
            ):
                yield Change(record, site, UNKNOWN_EFFECT, record.kinds)

    def _movement(self, record: Record) -> Iterator[Change]:
        frame, opened = record.frame, self.opened(record.kinds)
        if "do" in frame:
            idle = (record.has("progressive") or record.verb == "have") and not self.story.asks(
                "left", "still"
            )
            yield from () if idle or record.verb == "have" else self._everywhere(record)
            return
        if "entity" in record.marks:
            yield from self._everywhere(record, record.subject)
            return

        def sites(*names: str) -> list[Site]:
            found = (self._known(place, record) for place in record.role(*names))
            return [site for site in found if self._held(site, record)]

        leaving = sites("from") + (sites("object", "place") if "departs" in frame else [])
        toward = sites("to") + (sites("object", "place") if "arrives" in frame else [])
        toward += [
            s
            for role in record.roles
            if role.preposition == "into" and "moves" in frame
            for s in sites("place")
        ]
        yield from (Change(record, site, -1, record.kinds) for site in dict.fromkeys(leaving))
        yield from (Change(record, site, 1, record.kinds) for site in dict.fromkeys(toward))
        if leaving or toward:
            if record.has("partitive") and not leaving:
                yield from (
                    Change(record, s, UNKNOWN_EFFECT, record.kinds)
                    for s in opened
                    if s not in toward
                )
            return
        named = [
            c
            for role in record.roles
            for c in role.value
            if role.name in ("to", "from", "object") or role.preposition in ("on", "in", "into")
        ]
        strange = [
            c
            for c in named
            if c.noun not in ("it", "them", "they")
            and not self.story.kinds.meet((c,), record.kinds)
        ]
        placeless = opened == [THERE] or all(not self._is_unowned(site) for site in opened)
        further = record.has("more", "another")
        outside = any(r.has("elsewhere") for r in self.observations)
        joins = further or (
            record.sense.name in ("come", "join", "board", "move in") and not outside
        )
        earlier = any(
            "departs" in r.frame and r.index < record.index for r in self.story.about(record.kinds)
        )
        if (
            "departs" in frame
            and record.has("more")
            and not earlier
            and not any("loses" in r.frame for r in self.story.about(record.kinds))
        ):
            yield from self._everywhere(record)
        elif "arrives" in frame and joins and (not strange or opened == [THERE]):
            yield from self._only_stock(record, 1)
        elif (
            "departs" in frame
            and (not record.role("from", "object") or placeless)
            or (
                "moves" in frame
                and record.has("elsewhere")
                and not record.has("more", "another")
                and not self._is_person_held(opened)
            )
        ):
            yield from self._only_stock(record, -1)
        else:
            yield from self._everywhere(record)

    def _is_person_held(self, sites: list[Site]) -> bool:
        return any(not self._is_unowned(site) for site in sites)

    def _activity(self, record: Record) -> Iterator[Change]:
        """Doing a task shortens the list of tasks. What else an activity does is not known."""
        tasks = [
            r
            for r in self.observations
            if any(
                c.noun == record.sense.name or "do" in (c.noun, record.sense.name)
                for c in r.role("purpose")
            )
        ]
        taken = (
            record.verb == "take"
            and not record.roles
            and all(map(self._is_unowned, self.opened(record.kinds)))
        )
        if tasks or taken:
            yield from self._only_stock(record, -1)
        elif not ("share" in record.frame and record.role("place") and not self.story.asks("left")):
            # Washing dirty shirts makes clean ones, so every sort of the thing may change.
            sorts = tuple(revised(kind, modifiers=frozenset()) for kind in record.kinds)
            yield from self._everywhere(record, kinds=sorts)

    def _attribute_changed(self, record: Record) -> Change | None:
        """Cutting 3 inches off changes the one length that the story gives."""
        story, measure = self.story, record.kinds[0].measure
        measured = [r for r in self.observations if r.kinds[0].measure == measure]
        if (
            not measured
            or any("attribute" not in r.marks for r in measured)
            or record.frame.name in ("travel", "see", "need")
        ):
            return None
        own = [r for r in measured if set(r.subject) & {*record.subject, *record.role("from")}]
        targets = {(r.kinds, tuple(self.placed[r])) for r in own or measured}
        (kinds, sites), *others = sorted(targets, key=repr)
        sign = (
            1
            if record.frame.name in ("raise", "add")
            else -1
            if record.frame.name in ("lower", "use", "remove")
            else UNKNOWN_EFFECT
        )
        if record.verb in ("gain", "lose") and own:
            sign = 1 if record.verb == "gain" else -1
        holder = sites[0][0]
        stuff = record.kinds[0].of
        acts_on_it = record.frame.name in (
            "use",
            "remove",
            "add",
        ) and not story.recorder.entities.is_animate(holder)
        if (
            others
            or not (own or acts_on_it)
            or (stuff and stuff.noun not in (holder.noun, holder.of and holder.of.noun))
        ):
            raise unsupported("which measurement this changes", record.span)
        return Change(record, sites[0], sign, kinds)
