"""Checks the verbs of general clauses: all of a table's amounts are of one doing."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse

from core.common.errors import NOWHERE, MisreadingError
from core.engine.lexicon.tables import ANY_VERB, MIXED, class_of
from core.engine.model.statements import Cell, Phrase
from core.engine.reading.marks import Mark
from core.engine.reading.reference.pronouns import GENDERS
from core.engine.reading.tables.clauses import Clauses, Naming, TableClause
from core.engine.reading.tables.columns import Columns, is_linking
from core.engine.reading.tables.rows import Mention

BUYING, SELLING = "done_by_a_buyer", "done_by_a_seller"  # classes of verbs
_EXIST = "exist"  # the verb of "there are"
_INCOME = "income"  # the deed of whoever makes, gets or collects money


class Deeds:
    """Knows what is done in each clause, given its amounts. A scene comes ahead of them all."""

    def __init__(
        self, told: Clauses, columns: Columns, mentions: dict[TableClause, list[Mention]]
    ) -> None:
        self.told, self.columns, self.mentions = told, columns, mentions
        self.table, self.fits = columns.table, told.fits
        self.amounts = [mention for found in mentions.values() for mention in found]
        self.rates = [mention for mention in self.amounts if mention.column in self.table.rates]
        self.is_mixed = any(row.is_whole for rate in self.rates for row in rate.rows)
        self.sellers: list[Naming] = []
        self.of = {clause: self._done_in(clause) for clause in told.found}
        first = next(c for c, found in mentions.items() if any(not m.cell.factor for m in found))
        self.scene = told.found[: told.found.index(first)]
        if self.table.subject != "own":
            self._pass_over_the_scene()
        self.is_buying = any(self.some(own, BUYING) for own in self.of.values())

    def some(self, words: Iterable[str], name: str) -> bool:
        """Say whether a class has one of some words."""
        return any(self.fits(word, name) for word in words)

    def is_money(self, mentions: Sequence[Mention]) -> bool:
        """Say whether one of some amounts is money, or a rate of it."""
        columns = (self.table.column(m.column).top or m.column for m in mentions)
        return any(self.columns.sorts.get(name) == "money" for name in columns)

    def check(self, *, has_object: bool) -> None:
        """Check that the verbs are all of one of the table's classes, or else all the same."""
        told = {deed for clause, own in self.of.items() if not clause.asked for deed in own}
        verbs = (told or {_EXIST}).union(*self.of.values())
        if not any(self._are_all(verbs, entry, has_object) for entry in self.table.verbs):
            raise MisreadingError("these are not all of one doing", NOWHERE)
        if self.table.is_open:
            self._check_idle_clauses()
            self._check_asked(told, verbs)
            self._check_mood()
        if self.table.subject != "own":
            self._check_pursuits()
        self._check_money()
        self._check_penalties()

    def _done_in(self, clause: TableClause) -> set[str]:
        """Return what is done in a clause. To charge or to hold so much for each is no deed."""
        found = {word for word in clause.words if self.fits(word, "of_a_deed")}
        for verb, naming in clause.verbs:
            word, amounts = verb.attribute, self.mentions[clause]
            after = [m for m in amounts if clause.verb.get(id(m.cell)) is verb]
            own = after or amounts
            is_earned = self.is_money(own[:1]) and bool(after or not self._is_price(own[0]))
            if self._gives_a_price(clause, word, own):
                self._note_seller(clause, verb)
            elif self.table.rates and self.fits(word, "taking_verb") and is_earned:
                found.add(_INCOME)
            elif not (naming.rows or self._only_links(word)):
                found.add(word)
        return found - {_EXIST} or found  # "there were 9 sold"

    def _gives_a_price(self, clause: TableClause, verb: str, amounts: list[Mention]) -> bool:
        """Say whether a verb gives a row's rate or fee: "adults pay $8", but not "Ann pays $8"."""
        payer = clause.subject.phrase if clause.subject else Phrase()
        if self.fits(verb, BUYING) and (payer.name or payer.pronoun in GENDERS):
            return False
        told = [mention for mention in amounts if mention.cell.number] or amounts
        return bool(told) and self.fits(verb, "pricing_verb") and all(map(self._is_price, told))

    def _is_price(self, mention: Mention) -> bool:
        column = self.table.column(mention.column)
        return column.own and bool(column.per or self.is_money([mention]))

    def _note_seller(self, clause: TableClause, verb: Cell) -> None:
        if clause.subject and self.fits(verb.attribute, SELLING) and Mark.PASSIVE not in verb.marks:
            self.sellers.append(clause.subject)

    def _only_links(self, verb: str) -> bool:
        """Say whether a verb only links or measures, and the table does not list it as a doing."""
        is_listed = any(self.fits(verb, class_of(entry)) for entry in self.table.verbs)
        return is_linking(verb, self.told.lexicon) and not is_listed

    def _pass_over_the_scene(self) -> None:
        """Keep of the scene's deeds only those that are told again, and a trade in the things."""
        later = {deed for clause in self.told.found[len(self.scene) :] for deed in self.of[clause]}
        for clause in filterfalse(self._is_dealing, self.scene):
            self.of[clause] &= later

    def _is_dealing(self, clause: TableClause) -> bool:
        """Say whether a clause of the scene tells that the things were bought, or sold."""
        is_trade = self.some(self.of[clause], BUYING) or self.some(self.of[clause], SELLING)
        return bool(clause.rows) and clause.is_past and is_trade

    def _are_all(self, verbs: set[str], entry: str, has_object: bool) -> bool:
        """Say whether some verbs suit an entry of the table's. "Does a puzzle" is no job."""
        if entry == ANY_VERB:
            return len(verbs) == 1
        telling = {verb for verb in verbs if not self.fits(verb, "any_deed")}
        is_one = len(telling) == 1 or not (telling or has_object)
        if entry.startswith("one ") and not is_one or entry.startswith(MIXED) and not self.is_mixed:
            return False
        return all(self.fits(verb, class_of(entry)) for verb in verbs)

    def _check_idle_clauses(self) -> None:
        """Check that nothing is done without an amount, once the scene is set."""
        for clause in self.told.found[len(self.scene) :]:
            if self.of[clause] - {_EXIST} and not self.mentions[clause]:
                raise MisreadingError("this may change the amounts", clause.span)

    def _check_asked(self, told: set[str], verbs: set[str]) -> None:
        """Check that the question brings up no doing. What has a price may be bought or sold."""
        is_priced = self.is_money([rate for rate in self.rates if not rate.cell.determiner])
        is_stock = all(self.fits(deed, "keeping_verb") for deed in told)
        is_counted = any(column.adds for column in self.table.columns.values())
        particular = {verb for verb in verbs if is_counted and self.fits(verb, "particular_deed")}
        doubtful = verbs if is_stock and not is_priced else particular
        stated = {verb for c in self.told.found if not c.asked for verb in c.verb_words}
        is_new = not all(self.fits(deed, "keeping_verb") for deed in doubtful - told - stated)
        if (is_new or len(particular) > 1) and not self.is_mixed:
            raise MisreadingError("the text does not tell of this doing", NOWHERE)

    def _check_mood(self) -> None:
        """Check that the amounts are all facts, or all plans. What is to be mixed may be either."""
        sums = [
            clause
            for clause, found in self.mentions.items()
            if not (clause.asked or Mark.JOINT in clause.marks)
            and any(self.table.column(m.column).adds for m in found)
        ]
        if len({Mark.PLAN in clause.marks for clause in sums}) > 1:
            raise MisreadingError("some of this is only planned", NOWHERE)
        is_ahead = any(c.asked and Mark.PLAN in c.marks for c in self.told.found)
        if is_ahead and any(clause.is_past for clause in sums) and not self.told.has_joint:
            raise MisreadingError("this is asked of another time", NOWHERE)

    def _check_pursuits(self) -> None:
        """Check that, if one row is to walk and one to run, neither is taken to hold for both."""
        verbs = [(c, verb) for c in self.told.found for verb in c.verb_words]
        verbs += [(c, n.phrase.noun) for c in self.told.found for n in c.namings if n.phrase.plural]
        pursuits = [(clause, word) for clause, word in verbs if self.fits(word, "pursuit")]
        is_alike = self.some((mention.column for mention in self.amounts), "of_one_pursuit")
        is_shared = is_alike or not all(clause.rows for clause, _ in pursuits)
        if is_shared and len({word for _, word in pursuits}) > 1:
            raise MisreadingError("this may be of one of the things", pursuits[-1][0].span)

    def _check_penalties(self) -> None:
        """Check that points which one thing "costs" are not added to those of another."""
        rated = (c for c, found in self.mentions.items() for m in found if m in self.rates)
        if len({"cost" in clause.verb_words for clause in rated}) > 1 and not self.is_money(
            self.rates
        ):
            raise MisreadingError("some of these are won, and some are lost", NOWHERE)

    def _check_money(self) -> None:
        """Check that money which someone has is the value of coins, and of nothing with a price."""
        held = {key for c in self.told.found for key, v in c.verb.items() if v.attribute == "have"}
        is_priced = self.table.is_open and any(not rate.cell.of for rate in self.rates)
        for cell, _, _, column, _ in self.amounts if is_priced else ():
            if self.columns.sorts.get(column) == "money" and not cell.name and id(cell) in held:
                raise MisreadingError("this may be other money", cell.span)
        are_coins = self.is_money(self.rates) and all(rate.cell.determiner for rate in self.rates)
        for clause in self.told.found if are_coins else ():
            if self.some((*clause.words, *clause.verb_words), "of_a_purchase"):
                raise MisreadingError("coins have a value, and no price", clause.span)
