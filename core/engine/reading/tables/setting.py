"""Checks the phrases of general clauses that name no row: who does it, and where and when.

All of a table's amounts are of one party, in one setting. So each such phrase must agree with
those before it, and the question can bring up nothing new.
"""

from core.common.errors import NOWHERE, MisreadingError
from core.engine.model.forms import COUNT
from core.engine.model.statements import Phrase, Topic, revised
from core.engine.reading.marks import Mark
from core.engine.reading.tables.clauses import Naming, TableClause, is_owned
from core.engine.reading.tables.deeds import BUYING, SELLING, Deeds
from core.engine.reading.tables.rows import Rows

_SORTS: tuple[str, ...] = ("person", "time", "occasion", "venue")  # a setting has one of each
_AIM = "aim"  # the sort of what something is done for, of which there may be several
_VARYING = ("person", "time", "occasion", _AIM)  # where each clause is of a deal of its own


def _is_each(naming: Naming) -> bool:
    return naming.phrase.determiner == "each"


class Setting:
    """Keeps what has been told of a problem's setting."""

    def __init__(self, deeds: Deeds, rows: Rows, scene: frozenset[str]) -> None:
        self.deeds, self.told, self.columns, self.rows = deeds, deeds.told, deeds.columns, rows
        self.table, self.fits = deeds.table, deeds.fits
        self.phrases: list[tuple[str, frozenset[str], TableClause]] = []  # each with its sort
        self.scene = rows.agreement.standard(scene)  # the words that come before every amount
        self.goods: frozenset[str] | None = None  # what is counted, if the rows are who have it
        self.are_apart = any(Mark.ELSEWHERE in clause.marks for clause in self.told.found)
        self.is_settled = False  # an amount has been told that is not just a row's rate

    def check(self) -> None:
        """Check the clauses in order. Raise MisreadingError at a stray word."""
        seen = set[Naming]()
        for clause, mentions in self.deeds.mentions.items():
            self._check_subject(clause)
            self._check_whole_cost(clause)
            self._check_batches(clause)
            for naming in (n for n in clause.namings if not n.rows and n not in seen):
                if clause in self.deeds.scene and self._sets_the_scene(naming, clause):
                    self.scene |= self.rows.telling(naming.phrase)
                else:
                    seen.add(naming)
                    self._check_phrase(naming, clause)
            told = (m for m in mentions if not m.cell.factor and not clause.asked)
            self.is_settled |= any(self.table.column(m.column).adds for m in told)
        self.deeds.check(has_object=bool(self.phrases))
        if self.are_apart:
            self._check_ends()
        elif self.table.subject == "own":
            self._check_goals()
        self._check_rated()
        self._check_carriers()
        self._check_tense()

    def _check_goals(self) -> None:
        """Check that the place for which one sets out is not the one that another leaves."""
        places = [n.phrase for n in self.told.mentioned if not n.rows]
        goals = {self.rows.telling(p) for p in places if Mark.GOAL in p.marks}
        for place in places:
            if Mark.GOAL not in place.marks and self.rows.telling(place) in goals:
                raise MisreadingError("they may not go the same way", place.span)

    def _check_ends(self) -> None:
        """Check that two who start apart share no place and no goal, and name just two ends."""
        clauses = self.told.found
        places = [(c, n.phrase) for c in clauses for n in c.namings if n.phrase.name and not n.rows]
        visits = {
            (*c.rows, p.name.lower(), Mark.GOAL in p.marks) for c, p in places if len(c.rows) == 1
        }
        is_shared = len({visit[1:] for visit in visits}) < len(visits)
        if is_shared or len({place.name.lower() for _, place in places}) > 2:
            raise MisreadingError("they may not come from the two ends", places[-1][1].span)

    def _check_rated(self) -> None:
        """Check that what is counted is what the rates are of: boxes, if pens cost $2 a box."""
        rows, includes = self.rows, self.rows.agreement.includes
        clauses = (c for c in self.told.found if any(Mark.COUNT in a.marks for a in c.amounts))
        namings = (n for c in clauses for n in c.namings if not self.columns.is_measuring(n.phrase))
        counted = [
            rows.telling(n.phrase) for n in namings if n.is_counted or Mark.LISTED in n.phrase.marks
        ]
        bottoms = {self.columns.sorts.get(self.table.columns[n].per) for n in self.table.rates}
        for word in (word for words in rows.rated for word in words):
            others = (own for own in counted if own and word not in own)
            are_so = (any(includes(word, w) for w in own) for own in others)
            if len(rows.rated) > 1 or bottoms - {COUNT} or not all(are_so):
                raise MisreadingError(f"the amounts are not of each {word}", NOWHERE)

    def _check_carriers(self) -> None:
        """Check that what is counted and priced is of one sort: tickets, and not also dinners."""
        named = (n for n in self.told.mentioned if n.is_counted or n.rows or _is_each(n))
        nouns = {naming.phrase.noun for naming in named}
        sorts = self.told.lexicon.nouns.members("sorts_of_carrier")
        if sum(not nouns.isdisjoint(sort.split()) for sort in sorts) > 1:
            raise MisreadingError("these are not all of one sort of thing", NOWHERE)

    def _check_batches(self, clause: TableClause) -> None:
        """Check that a clause with amounts counts or prices each row as the others do."""
        rated = [naming.phrase for naming in clause.namings if _is_each(naming)]
        for naming in clause.namings if clause.amounts and self.table.subject != "own" else ():
            for row in naming.rows:
                self.rows.check_batch(row, naming.phrase, rated)

    def _check_whole_cost(self, clause: TableClause) -> None:
        """Check that a cost with a fee in it is not said to be of the fee, or of the rest."""
        parts = self.told.lexicon.nouns.members(f"part_of_{self.table.name}")
        mentions, is_money = self.deeds.mentions[clause], self.deeds.is_money
        is_sum = all(is_money([m]) and not self.table.column(m.column).own for m in mentions)
        if parts and mentions and is_sum:
            rated = {naming.phrase.noun for naming in self.told.mentioned if _is_each(naming)}
            for phrase in (n.phrase for n in clause.namings if n.phrase.noun in {*parts, *rated}):
                raise MisreadingError("this may be only a part of the cost", phrase.span)

    def _check_tense(self) -> None:
        """Check that what is so is all of one time, if the text names any."""
        clauses = self.told.found
        states = [(c, v) for c in clauses for v, _ in c.verbs if self.fits(v.attribute, "state")]
        is_timed = any(sort == "time" for sort, _, _ in self.phrases)
        is_timed |= self.table.is_open and any(Mark.NOW in clause.words for clause in clauses)
        if is_timed and len({Mark.PAST in (*c.marks, *verb.marks) for c, verb in states}) > 1:
            raise MisreadingError("these may be of different times", states[-1][1].span)

    def _check_subject(self, clause: TableClause) -> None:
        """Check who does a deed: not a seller if it is to buy, nor a row if another does it."""
        subject, deeds = clause.subject, self.deeds.of[clause]
        is_active = not (clause.is_passive or deeds.isdisjoint(clause.verb_words[:1]))
        if not (subject and is_active) or subject.is_counted:
            return
        is_seller = self._is_seller(subject)
        if self._is_a_bystander(subject) or self._is_on_the_wrong_side(subject, deeds):
            raise MisreadingError("someone else does this", subject.phrase.span)
        if not (is_seller or subject.rows) and self.fits(subject.phrase.noun, "venue"):
            self._add_party(subject.phrase)

    def _is_a_bystander(self, subject: Naming) -> bool:
        """Say whether a subject is a row of people, where the text has another who deals."""
        is_row = bool(subject.rows) and self.rows.whole not in subject.rows
        has_party = "party" in self.rows.agreement.first and not self.deeds.is_buying
        is_person = self.told.is_person(subject.phrase) and not self._is_seller(subject)
        return is_row and has_party and is_person

    def _is_on_the_wrong_side(self, subject: Naming, deeds: set[str]) -> bool:
        """Say whether the seller is said to buy, or someone else to sell."""
        if self._is_seller(subject):
            return not subject.rows and self.deeds.some(deeds, BUYING)
        is_customer = self.deeds.is_buying and bool(self.deeds.sellers) and not subject.rows
        return is_customer and self.deeds.some(deeds, SELLING)

    def _sets_the_scene(self, naming: Naming, clause: TableClause) -> bool:
        """Say whether a phrase ahead of every amount is no time, and no further kind of thing."""
        phrase = naming.phrase
        is_goods = phrase.plural or self._is_a_purchase(clause)
        is_kind = is_goods and Mark.SETTING not in phrase.marks and not self._is_party(naming)
        return not (is_kind or self.fits(phrase.noun, "time") or self.table.subject == "own")

    def _is_a_purchase(self, clause: TableClause) -> bool:
        """Say whether a clause may add to what is spent on the rows: "Ann bought a hat"."""
        return self.table.is_open and self.deeds.some(clause.verb_words, "paying_out")

    def _is_party(self, naming: Naming) -> bool:
        """Say whether a phrase is of who deals. People may be one more kind, if the rows are."""
        phrase, words = naming.phrase, (word for row in self.rows.rows for word in row.words)
        is_kind = phrase.plural and any(self.fits(word, "person") for word in words)
        is_person = naming in self.told.subjects and self.told.is_person(phrase)
        return bool(phrase.pronoun) or is_person and not is_kind

    def _check_phrase(self, naming: Naming, clause: TableClause) -> None:
        """Check a phrase that names no row. It is of all the things, or else of the setting."""
        phrase, rows = naming.phrase, self.rows
        is_idle = Mark.VERB in phrase.marks or phrase.pronoun in ("it", "they")
        if is_idle or self.columns.is_measuring(phrase):
            return
        members = (revised(phrase, others=()), *phrase.others)
        if any(map(rows.find, members)) or clause.asked and rows.hints_at_one(phrase):
            raise MisreadingError("this is one of the things", phrase.span)
        if naming.is_counted and not self.told.has_kinds(rows):
            self._add_goods(phrase, clause)
        elif self._is_party(naming) and not (phrase.plural and rows.is_common(phrase)):
            if not (self.deeds.is_buying and self._is_seller(naming)):
                self._add_party(phrase)
        elif not rows.is_common(phrase):
            if naming.is_counted or not self._may_be_setting(naming, clause):
                raise MisreadingError("this is neither one of the things nor all", phrase.span)
            self._add(phrase, clause)

    def _may_be_setting(self, naming: Naming, clause: TableClause) -> bool:
        """Say whether a phrase can be no further kind of thing, and no quality: "are brown"."""
        phrase = naming.phrase
        if phrase.noun and any(row.noun == phrase.noun for row in self.rows.rows):
            return False  # "the third jar"
        if clause in self.deeds.scene and self._is_a_purchase(clause):
            return Mark.SETTING in phrase.marks or naming is clause.subject
        if phrase.plural:
            is_sum = any(a.number and self.columns.of(a)[0].adds for a in clause.amounts)
            is_job = self.table.subject == "own" and phrase.determiner == "the"  # "the dishes"
            is_beside = Mark.SETTING in phrase.marks and not is_sum
            is_beside |= is_job and naming not in self.told.subjects
            return is_beside or naming is clause.subject and self.table.subject == "shared"
        is_placed = Mark.SETTING in phrase.marks or not self.table.is_open
        return bool(is_placed or phrase.determiner or phrase.name or phrase.modifiers)

    def _add(self, phrase: Phrase, clause: TableClause) -> None:
        """Add a place, a time or a thing to the setting, unless it is one that was told of."""
        sort = self._sort(phrase)
        if self._is_told(phrase) or self.table.subject == "any" and sort in _VARYING:
            return
        rivals = (told for own, _, told in self.phrases if own == sort != _AIM)
        has_rival = any(told is not clause or sort == "time" for told in rivals)
        is_for_sale = sort in ("", _AIM, "occasion") or self.fits(phrase.noun, "meal")
        is_bought = is_for_sale and self._is_paid_for(phrase, clause)
        if has_rival or is_bought or self._comes_too_late(phrase, sort, clause):
            raise MisreadingError("this is not what was told of", phrase.span)
        self.phrases.append((sort, self._words(phrase), clause))

    def _comes_too_late(self, phrase: Phrase, sort: str, clause: TableClause) -> bool:
        """Say whether a phrase is new after a sum has been told, and is not taken for granted."""
        is_doer = sort == "venue" and clause.subject and clause.subject.phrase is phrase
        is_known = phrase.determiner == "the" or is_owned(phrase)
        is_granted = is_known and (sort == "occasion" or sort == "venue" and not clause.asked)
        if is_granted or self._words(phrase) <= self.scene and phrase.determiner != "a":
            return False
        return self.is_settled and not is_doer or self.told.asks_back(clause)

    def _sort(self, phrase: Phrase) -> str:
        """Return the sort of a phrase of the setting. Rows that each do a thing share all of it."""
        sorts, other = _SORTS, _AIM if Mark.GOAL in phrase.marks else ""
        if self.table.subject == "own":
            is_free = self.are_apart and (phrase.name or Mark.SETTING in phrase.marks)
            sorts, other = ("time",), _AIM if is_free else other and Mark.GOAL
        return next((name for name in sorts if self.fits(phrase.noun, name)), other)

    def _is_paid_for(self, phrase: Phrase, clause: TableClause) -> bool:
        """Say whether a phrase is what some money went on: "paid $9 for lunch"."""
        is_paying = self.deeds.some(clause.verb_words, BUYING)
        is_sum = any(a.number and not a.name and self.columns.is_money(a) for a in clause.amounts)
        return is_paying and is_sum and max(self.table.rows) > 0 and Mark.SETTING in phrase.marks

    def _add_goods(self, phrase: Phrase, clause: TableClause) -> None:
        """Check that the same things are counted each time."""
        if self.table.rates and self.rows.is_common(phrase):
            return
        words = self.rows.agreement.words(phrase)
        is_new = self.goods is None and not self._is_told(phrase)
        if self.table.rates and self.rows.called and not any(row.words for row in self.rows.rows):
            self.goods = self.rows.called  # "tea at $3 with tea at $5"
        if is_new and self.told.asks_back(clause) or self.goods not in (None, words):
            raise MisreadingError("this is not what was counted", phrase.span)
        self.goods = words

    def _add_party(self, phrase: Phrase) -> None:
        named = [row.phrase for row in self.rows.rows if row.phrase.name or row.phrase.noun]
        people = [own for own in named if self.told.is_person(own)]
        # In "Bo had more last year than Al", it is Bo who is compared with Al, and not the year.
        is_mixed = len(people) < len(named) and any(own.name for own in people)
        if self.table.subject == "own" or is_mixed:
            raise MisreadingError("this is none of those who were told of", phrase.span)
        if self.table.subject != "any":
            self.rows.agreement.check(Topic(phrase.span, "party", phrase))

    def _is_seller(self, naming: Naming) -> bool:
        words, sellers = self.rows.telling(naming.phrase), self.deeds.sellers
        names = (self.rows.telling(seller.phrase) for seller in sellers)
        return naming in sellers or bool(words) and words in names

    def _words(self, phrase: Phrase) -> frozenset[str]:
        """Return the words of a phrase of the setting. To paint the rooms is not to paint one."""
        is_several = phrase.plural and self.table.subject == "own"
        return self.rows.telling(phrase).union([Mark.PLURAL] if is_several else [])

    def _is_told(self, phrase: Phrase) -> bool:
        """Say whether a phrase is of the setting, as "the boat" is after "a motorboat"."""
        words, includes = self._words(phrase), self.rows.agreement.includes
        return any(
            words == told
            or phrase.determiner not in ("a", "this")
            and all(
                any(own.endswith(word) or includes(word, own) for own in told) for word in words
            )
            for _, told, _ in self.phrases
        )
