"""Checks the words of general clauses that name no row: who does what, and where and when.

All of a table's amounts are of one doing, by one party, in one setting. So each such word must
agree with those before it, and the question can bring up nothing new.
"""

from collections.abc import Sequence

from core.common.errors import NOWHERE, MisreadingError
from core.engine.lexicon.tables import ANY_VERB, MIXED, class_of
from core.engine.model.forms import COUNT
from core.engine.model.statements import Phrase, Topic, revised
from core.engine.reading.marks import Mark
from core.engine.reading.reference.pronouns import GENDERS
from core.engine.reading.tables.clauses import Clauses, Naming, TableClause, is_owned
from core.engine.reading.tables.columns import Columns, is_linking
from core.engine.reading.tables.rows import Mention, Rows

_SORTS: tuple[str, ...] = ("person", "time", "occasion", "venue")  # a setting has one of each
_AIM = "aim"  # the sort of what something is done for, of which there may be several
_VARYING = ("person", "time", "occasion", _AIM)  # where each clause is of a deal of its own
_EXIST = "exist"  # the verb of "there are"
_INCOME = "income"  # the deed of whoever makes, gets or collects money


def _is_each(naming: Naming) -> bool:
    return naming.phrase.determiner == "each"


class Setting:
    """Keeps what has been told of a problem's setting."""

    def __init__(self, told: Clauses, columns: Columns, rows: Rows, scene: frozenset[str]) -> None:
        self.told, self.table, self.rows, self.columns = told, columns.table, rows, columns
        self.fits, self.is_open = told.fits, ANY_VERB in self.table.verbs
        self.phrases: list[tuple[str, frozenset[str], TableClause]] = []  # each with its sort
        self.scene = rows.agreement.standard(scene)  # the words that come before every amount
        self.goods: frozenset[str] | None = None  # what is counted, if the rows are who have it
        self.sellers: list[Naming] = []
        self.are_apart = any(Mark.ELSEWHERE in clause.marks for clause in told.found)
        self.is_buying = False
        self.is_settled = False  # an amount has been told that is not just a row's rate

    def check(self, mentions: Sequence[Sequence[Mention]]) -> None:
        """Check the clauses, given the amounts of each. Raise MisreadingError at a stray word."""
        clauses, seen = self.told.found, set[Naming]()
        deeds = [self._deeds(*pair) for pair in zip(clauses, mentions, strict=True)]
        start = next(n for n, found in enumerate(mentions) if any(not m.cell.factor for m in found))
        if self.table.subject != "own":  # the first only set the scene, but "sold figs"
            later = set[str]().union(*deeds[start:])
            scene = zip(clauses, deeds[:start], strict=False)
            deeds[:start] = [own if self._is_dealing(c, own) else own & later for c, own in scene]
        self.is_buying = any(
            self.fits(deed, "done_by_a_buyer") for found in deeds for deed in found
        )
        for position, (clause, found, own) in enumerate(zip(clauses, mentions, deeds, strict=True)):
            if self.is_open and position > start and own - {_EXIST} and not found:
                raise MisreadingError("this may change the amounts", clause.span)
            self._check_subject(clause, own)
            self._check_whole_cost(clause, found)
            for naming in (n for n in clause.namings if not n.rows and n not in seen):
                if position < start and self._sets_the_scene(naming):
                    self.scene |= self.rows.telling(naming.phrase)
                else:
                    seen.add(naming)
                    self._check_phrase(naming, clause)
            told = (m for m in found if not m.cell.factor and not clause.asked)
            self.is_settled |= any(self.table.column(m.column).adds for m in told)
        amounts = [mention for found in mentions for mention in found]
        self._check_deeds(deeds, amounts)
        self._check_pursuits(amounts)
        self._check_goals()
        self._check_ends()
        self._check_rated()
        self._check_carriers()
        self._check_tense()
        self._check_mood(mentions)
        self._check_money(amounts)

    def _is_dealing(self, clause: TableClause, deeds: set[str]) -> bool:
        """Say whether a clause of the scene tells that the things were bought, or sold."""
        is_trade = any(
            self.fits(d, "done_by_a_buyer") or self.fits(d, "done_by_a_seller") for d in deeds
        )
        return bool(clause.rows) and clause.is_past and is_trade

    def _deeds(self, clause: TableClause, mentions: Sequence[Mention]) -> set[str]:
        """Return what is done in a clause. To charge or to hold so much for each is no deed."""
        found = {word for word in clause.words if self.fits(word, "of_a_deed")}
        for verb, naming in clause.verbs:
            word = verb.attribute
            own = [m for m in mentions if clause.verb.get(id(m.cell)) is verb] or mentions
            told = [m for m in own if m.cell.number] or own
            is_price = bool(own) and all(map(self._is_price, told))
            if is_price and self.fits(word, "pricing_verb") and not self._is_buyer(clause, word):
                is_selling = self.fits(word, "done_by_a_seller") and Mark.PASSIVE not in verb.marks
                self.sellers += [clause.subject] if clause.subject and is_selling else []
            elif self.table.rates and self.fits(word, "taking_verb") and self._is_money(own[:1]):
                found.add(_INCOME)
            elif not (naming.rows or self._is_linking(word)):
                found.add(word)
        return found - {_EXIST} or found  # "there were 9 sold"

    def _is_price(self, mention: Mention) -> bool:
        """Say whether an amount is a row's own rate or fee."""
        column = self.table.column(mention.column)
        return column.own and bool(column.per or self._is_money([mention]))

    def _is_linking(self, verb: str) -> bool:
        """Say whether a verb only links or measures, and the table does not list it as a doing."""
        is_listed = any(self.fits(verb, class_of(entry)) for entry in self.table.verbs)
        return is_linking(verb, self.told.lexicon) and not is_listed

    def _is_buyer(self, clause: TableClause, verb: str) -> bool:
        """Say whether one person pays. That adults pay $8 only tells of a price."""
        payer = clause.subject.phrase if clause.subject else Phrase()
        return self.fits(verb, "done_by_a_buyer") and bool(payer.name or payer.pronoun in GENDERS)

    def _is_money(self, mentions: Sequence[Mention]) -> bool:
        columns = (self.table.column(m.column).top or m.column for m in mentions)
        return any(self.columns.sorts.get(name) == "money" for name in columns)

    def _check_deeds(self, deeds: list[set[str]], amounts: Sequence[Mention]) -> None:
        """Check that the verbs are all of one of the table's classes, or else all the same."""
        pairs = zip(self.told.found, deeds, strict=True)
        told = {deed for clause, own in pairs if not clause.asked for deed in own}
        verbs = (told or {_EXIST}).union(*deeds)
        telling = {verb for verb in verbs if not self.fits(verb, "any_deed")}
        is_one = len(telling) == 1 or not (telling or self.phrases)  # "does a puzzle" is no job
        particular = {verb for verb in verbs if self.fits(verb, "particular_deed")}
        is_dealing = self.is_open and any(self.table.column(n).adds for n in self.table.columns)
        if (
            is_dealing
            and not self.told.has_joint
            and (len(particular) > 1 or self._are_new(particular))
        ):
            raise MisreadingError("the text does not tell of this doing", NOWHERE)
        rates = [m for m in amounts if m.column in self.table.rates]
        is_mixed = any(self.rows.whole in rate.rows for rate in rates)
        is_priced = self._is_money([rate for rate in rates if not rate.cell.determiner])
        is_stock = self.is_open and all(self.fits(deed, "keeping_verb") for deed in told)
        if is_stock and not (is_priced or is_mixed) and self._are_new(verbs - told):
            raise MisreadingError("the text does not tell of this doing", NOWHERE)
        for entry in self.table.verbs:
            if entry.startswith(MIXED) and not is_mixed:
                continue
            name = class_of(entry)
            is_of_the_class = all(self.fits(verb, name) for verb in verbs)
            if (
                len(verbs) == 1
                if entry == ANY_VERB
                else is_of_the_class and (is_one or not entry.startswith("one "))
            ):
                return
        raise MisreadingError("these are not all of one doing", NOWHERE)

    def _are_new(self, deeds: set[str]) -> bool:
        """Say whether some deeds are more than to be or to have, and not those of the scene."""
        scene = {v.attribute for c in self.told.found if not c.asked for v, _ in c.verbs}
        return not all(self.fits(deed, "keeping_verb") for deed in deeds - scene)

    def _check_pursuits(self, amounts: Sequence[Mention]) -> None:
        """Check that, if one row is to walk and one to run, neither is taken to hold for both."""
        is_alike = any(self.fits(m.column, "of_one_pursuit") for m in amounts)
        verbs = [(c, v.attribute) for c in self.told.found for v, _ in c.verbs]
        verbs += [(c, n.phrase.noun) for c in self.told.found for n in c.namings if n.phrase.plural]
        pursuits = [(clause, word) for clause, word in verbs if self.fits(word, "pursuit")]
        is_shared = is_alike or not all(clause.rows for clause, _ in pursuits)
        if is_shared and self.table.subject != "own" and len({word for _, word in pursuits}) > 1:
            raise MisreadingError("this may be of one of the things", pursuits[-1][0].span)

    def _check_goals(self) -> None:
        """Check that the place for which one sets out is not the one that another leaves."""
        places = [n.phrase for n in self.told.mentioned if not (n.rows or self.are_apart)]
        goals = {self.rows.telling(p) for p in places if Mark.GOAL in p.marks}
        for place in places if self.table.subject == "own" else ():
            if Mark.GOAL not in place.marks and self.rows.telling(place) in goals:
                raise MisreadingError("they may not go the same way", place.span)

    def _check_ends(self) -> None:
        """Check that two who start apart share no place and no goal, and name just two ends."""
        clauses = self.told.found if self.are_apart else ()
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

    def _check_whole_cost(self, clause: TableClause, mentions: Sequence[Mention]) -> None:
        """Check that a cost with a fee in it is not said to be of the fee, or of the rest."""
        parts = self.told.lexicon.nouns.members(f"part_of_{self.table.name}")
        is_sum = all(self._is_money([m]) and not self.table.column(m.column).own for m in mentions)
        if parts and mentions and is_sum:
            rated = {naming.phrase.noun for naming in self.told.mentioned if _is_each(naming)}
            for phrase in (n.phrase for n in clause.namings if n.phrase.noun in {*parts, *rated}):
                raise MisreadingError("this may be only a part of the cost", phrase.span)

    def _check_tense(self) -> None:
        """Check that what is so is all of one time, if the text names any."""
        clauses = self.told.found
        states = [(c, v) for c in clauses for v, _ in c.verbs if self.fits(v.attribute, "state")]
        is_timed = any(sort == "time" for sort, _, _ in self.phrases)
        is_timed |= self.is_open and any(Mark.NOW in clause.words for clause in clauses)
        if is_timed and len({Mark.PAST in (*c.marks, *verb.marks) for c, verb in states}) > 1:
            raise MisreadingError("these may be of different times", states[-1][1].span)

    def _check_mood(self, mentions: Sequence[Sequence[Mention]]) -> None:
        """Check that the amounts are all facts, or all plans. What is to be mixed may be either."""
        sums = [
            clause
            for clause, found in zip(self.told.found, mentions, strict=True)
            if not (clause.asked or Mark.JOINT in clause.marks)
            and any(self.table.column(m.column).adds for m in found)
        ]
        if self.is_open and len({Mark.PLAN in clause.marks for clause in sums}) > 1:
            raise MisreadingError("some of this is only planned", NOWHERE)
        is_ahead = any(c.asked and Mark.PLAN in c.marks for c in self.told.found)
        is_done = any(clause.is_past for clause in sums)
        if self.is_open and is_ahead and is_done and not self.told.has_joint:
            raise MisreadingError("this is asked of another time", NOWHERE)

    def _check_money(self, mentions: Sequence[Mention]) -> None:
        """Check that money which someone has is the value of coins, and of nothing with a price."""
        held = {key for c in self.told.found for key, v in c.verb.items() if v.attribute == "have"}
        rates = [m for m in mentions if self.table.column(m.column).per]
        for mention in mentions if any(not rate.cell.of for rate in rates) else ():
            is_money = self.columns.sorts.get(mention.column) == "money" and not mention.cell.name
            if is_money and id(mention.cell) in held and self.is_open:
                raise MisreadingError("this may be other money", mention.cell.span)
        are_coins = self._is_money(rates) and all(rate.cell.determiner for rate in rates)
        for clause in self.told.found if are_coins else ():
            words = (*clause.words, *(verb.attribute for verb, _ in clause.verbs))
            if any(self.fits(word, "of_a_purchase") for word in words):
                raise MisreadingError("coins have a value, and no price", clause.span)

    def _check_subject(self, clause: TableClause, deeds: set[str]) -> None:
        """Check who does a deed: not a seller if it is to buy, nor a row if another does it."""
        subject, verbs = clause.subject, [verb for verb, _ in clause.verbs[:1]]
        is_active = any(v.attribute in deeds and Mark.PASSIVE not in v.marks for v in verbs)
        if not (subject and is_active) or subject.is_counted:
            return
        if self._is_seller(subject):
            is_wrong = not subject.rows and any(
                self.fits(deed, "done_by_a_buyer") for deed in deeds
            )
        else:
            is_one = subject.rows and self.rows.whole not in subject.rows
            is_other = is_one and "party" in self.rows.agreement.first and not self.is_buying
            is_wrong = bool(is_other) and self.told.is_person(subject.phrase)
            is_hired = self.is_buying and self.sellers and not subject.rows
            is_wrong |= bool(is_hired) and any(
                self.fits(deed, "done_by_a_seller") for deed in deeds
            )
            if not subject.rows and self.fits(subject.phrase.noun, "venue"):
                self._add_party(subject.phrase)
        if is_wrong:
            raise MisreadingError("someone else does this", subject.phrase.span)

    def _sets_the_scene(self, naming: Naming) -> bool:
        """Say whether a phrase ahead of every amount is no time, and no further kind of thing."""
        phrase = naming.phrase
        is_kind = phrase.plural and Mark.SETTING not in phrase.marks and not self._is_party(naming)
        return not (is_kind or self.fits(phrase.noun, "time") or self.table.subject == "own")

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
            if not (self.is_buying and self._is_seller(naming)):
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
        if phrase.plural:
            is_sum = any(a.number and self.columns.of(a)[0].adds for a in clause.amounts)
            is_job = self.table.subject == "own" and phrase.determiner == "the"  # "the dishes"
            is_beside = Mark.SETTING in phrase.marks and not is_sum
            is_beside |= is_job and naming not in self.told.subjects
            return is_beside or naming is clause.subject and self.table.subject == "shared"
        is_placed = Mark.SETTING in phrase.marks or not self.is_open
        return bool(is_placed or phrase.determiner or phrase.name or phrase.modifiers)

    def _add(self, phrase: Phrase, clause: TableClause) -> None:
        """Add a place, a time or a thing to the setting, unless it is one that was told of."""
        sort, words = self._sort(phrase), self._words(phrase)
        if self._is_told(phrase) or self.table.subject == "any" and sort in _VARYING:
            return
        rivals = (told for own, _, told in self.phrases if own == sort != _AIM)
        has_rival = any(told is not clause or sort == "time" for told in rivals)
        is_doer = sort == "venue" and clause.subject and clause.subject.phrase is phrase
        is_late = self.is_settled and not is_doer or self.told.asks_back(clause)
        is_known = phrase.determiner == "the" or is_owned(phrase)
        is_granted = is_known and (sort == "occasion" or sort == "venue" and not clause.asked)
        is_late &= not (is_granted or words <= self.scene and phrase.determiner != "a")
        is_for_sale = sort in ("", _AIM, "occasion") or self.fits(phrase.noun, "meal")
        if has_rival or is_late or is_for_sale and self._is_paid_for(phrase, clause):
            raise MisreadingError("this is not what was told of", phrase.span)
        self.phrases.append((sort, words, clause))

    def _sort(self, phrase: Phrase) -> str:
        """Return the sort of a phrase of the setting. Rows that each do a thing share all of it."""
        sorts, other = _SORTS, _AIM if Mark.GOAL in phrase.marks else ""
        if self.table.subject == "own":
            is_free = self.are_apart and (phrase.name or Mark.SETTING in phrase.marks)
            sorts, other = ("time",), _AIM if is_free else other and Mark.GOAL
        return next((name for name in sorts if self.fits(phrase.noun, name)), other)

    def _is_paid_for(self, phrase: Phrase, clause: TableClause) -> bool:
        """Say whether a phrase is what some money went on: "paid $9 for lunch"."""
        is_paying = any(self.fits(verb.attribute, "done_by_a_buyer") for verb, _ in clause.verbs)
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
        if self.table.subject == "own":
            raise MisreadingError("this is none of those who were told of", phrase.span)
        if self.table.subject != "any":
            self.rows.agreement.check(Topic(phrase.span, "party", phrase))

    def _is_seller(self, naming: Naming) -> bool:
        words = self.rows.telling(naming.phrase)
        return any(
            naming is s or words and words == self.rows.telling(s.phrase) for s in self.sellers
        )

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
