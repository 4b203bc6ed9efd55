"""Checks the words of general clauses that name no row: who does what, and where and when.

All of a table's amounts are of one doing, by one party, in one setting. So each such word must
agree with those before it, and the question can bring up nothing new.
"""

from collections.abc import Sequence

from core.common.errors import NOWHERE, MisreadingError
from core.engine.lexicon.tables import ANY_VERB, Table
from core.engine.model.statements import Phrase, Topic, revised
from core.engine.reading.marks import Mark
from core.engine.reading.tables.clauses import Clauses, Naming, TableClause
from core.engine.reading.tables.columns import Columns
from core.engine.reading.tables.rows import Mention, Rows

_SORTS = (
    "person",
    "time",
    "occasion",
    "venue",
)  # a setting has one of each, and one of any other sort
_EXIST = "exist"  # the verb of "there are"


class Setting:
    """Keeps what has been told of a problem's setting."""

    def __init__(self, told: Clauses, table: Table, rows: Rows, columns: Columns) -> None:
        self.told, self.table, self.rows, self.columns = told, table, rows, columns
        self.fits = told.lexicon.fits
        self.phrases: list[tuple[str, frozenset[str], TableClause]] = []  # each with its sort
        self.sellers: list[Naming] = []
        self.has_kinds = rows.are_counted(n.phrase for n in told.mentioned if n.rows)
        self.has_rates = any(column.per for column in table.columns.values())
        self.is_settled = False  # an amount of the whole has been told

    def check(self, mentions: Sequence[Sequence[Mention]]) -> None:
        """Check the clauses, given the amounts of each. Raise MisreadingError at a stray word."""
        clauses = self.told.found
        deeds = [self._deeds(*pair) for pair in zip(clauses, mentions, strict=True)]
        start = next(n for n, found in enumerate(mentions) if any(not m.cell.factor for m in found))
        if any(deeds[start:-1]) and ANY_VERB in self.table.verbs:  # the first only set the scene
            deeds[:start] = [set()] * start
        self._check_deeds(deeds)
        is_buying = any(self.fits(deed, "of_a_buyer") for found in deeds for deed in found)
        seen, has_amounts = set[int](), False
        for clause, found, own in zip(clauses, mentions, deeds, strict=True):
            self._check_subject(clause, own, is_buying)
            for naming in (n for n in clause.namings if not n.rows and id(n) not in seen):
                seen.add(id(naming))
                self._check_phrase(naming, clause, is_buying)
            if has_amounts and not found and own - {_EXIST} and ANY_VERB in self.table.verbs:
                raise MisreadingError("this may change the amounts", NOWHERE)
            has_amounts |= any(mention.cell.number for mention in found)
            self.is_settled |= any(m.cell.number and self.rows.whole in m.rows for m in found)
        verbs = [verb for c in clauses for verb, _ in c.verbs if self.fits(verb.attribute, "state")]
        is_timed = any(sort == "time" for sort, _, _ in self.phrases)
        is_timed |= (
            any(Mark.NOW in clause.words for clause in clauses) and ANY_VERB in self.table.verbs
        )
        if is_timed and len({Mark.PAST in verb.marks for verb in verbs}) > 1:
            raise MisreadingError("these may be of different times", verbs[-1].span)

    def _deeds(self, clause: TableClause, mentions: Sequence[Mention]) -> set[str]:
        """Return what is done in a clause. To charge or to hold so much for each is no deed."""
        found = {word for word in clause.words if self.fits(word, "of_a_deed")}
        for verb, naming in clause.verbs:
            word = verb.attribute
            own = [m for m in mentions if clause.verb.get(id(m.cell)) is verb] or mentions
            is_price = bool(own) and all(self.table.column(m.column).own for m in own)
            if is_price and self.fits(word, "pricing_verb") and ANY_VERB in self.table.verbs:
                is_selling = self.fits(word, "of_a_seller") and Mark.PASSIVE not in verb.marks
                self.sellers += [clause.subject] if clause.subject and is_selling else []
            elif not (
                naming.rows or self.fits(word, "being_verb") or self.fits(word, "measuring_verb")
            ):
                found.add(word)
        return found

    def _check_deeds(self, deeds: list[set[str]]) -> None:
        """Check that the verbs are all of one of the table's classes, or else all the same."""
        pairs = zip(self.told.found, deeds, strict=True)
        told = {deed for clause, own in pairs if Mark.QUESTION not in clause.marks for deed in own}
        verbs = (told or {_EXIST}).union(*deeds)
        for entry in self.table.verbs:
            name = entry.removeprefix("one ")
            if entry == ANY_VERB and len(verbs) == 1:
                return
            is_one = len({verb for verb in verbs if not self.fits(verb, "any_deed")}) < 2
            is_done = bool(told) or name == entry
            if all(self.fits(v, name) for v in verbs) and is_done and (is_one or name == entry):
                return
        raise MisreadingError("these are not all of one doing", NOWHERE)

    def _check_subject(self, clause: TableClause, deeds: set[str], is_buying: bool) -> None:
        """Check who does a deed: not a seller if it is to buy, nor a row if another does it."""
        subject = clause.subject
        is_active = any(
            v.attribute in deeds and Mark.PASSIVE not in v.marks for v, _ in clause.verbs[:1]
        )
        if not (subject and is_active) or subject.is_counted:
            return
        phrase, words = subject.phrase, self.rows.telling(subject.phrase)
        if any(
            subject is s or words and words == self.rows.telling(s.phrase) for s in self.sellers
        ):
            if not subject.rows and any(self.fits(deed, "of_a_buyer") for deed in deeds):
                raise MisreadingError("this is the one who sells", phrase.span)
        elif subject.rows and "party" in self.rows.agreement.first:
            if (
                self.rows.whole not in subject.rows
                and self.told.is_person(phrase)
                and not is_buying
            ):
                raise MisreadingError("someone else does this", phrase.span)
        elif not subject.rows and self.fits(phrase.noun, "venue"):
            self._agree("party", phrase)

    def _check_phrase(self, naming: Naming, clause: TableClause, is_buying: bool) -> None:
        """Check a phrase that names no row. It is of all the things, or else of the setting."""
        phrase, rows = naming.phrase, self.rows
        if Mark.VERB in phrase.marks or self.columns.is_measuring(phrase):
            return
        if any(rows.find(member) for member in (revised(phrase, others=()), *phrase.others)):
            raise MisreadingError("this is one of the things", phrase.span)
        is_party = self.told.is_person(phrase) and naming is clause.subject and not phrase.plural
        is_goods = naming.is_counted and not self.has_kinds and not self.has_rates
        if (
            phrase.pronoun in ("it", "they")
            or not (is_party or is_goods)
            and rows.is_common(phrase)
        ):
            return
        sellers = (rows.telling(seller.phrase) for seller in self.sellers)
        if naming.is_counted and not self.has_kinds:
            is_told = "goods" in rows.agreement.first or self._is_told(phrase)
            if self._asks(clause) and not is_told:
                raise MisreadingError("this is not what was told of", phrase.span)
            self._agree("goods", revised(phrase, determiner=""))
        elif naming.is_counted or phrase.plural and not self._may_be_several(naming, clause):
            raise MisreadingError("this is neither one of the things nor all", phrase.span)
        elif self._is_someone(naming) and not (is_buying and rows.telling(phrase) in sellers):
            self._agree("party", phrase)
        else:
            self._add(phrase, clause)

    def _may_be_several(self, naming: Naming, clause: TableClause) -> bool:
        """Say whether a plural is of a purpose or of travellers, and of no further kind."""
        is_purpose = Mark.SETTING in naming.phrase.marks and not any(
            a.number for a in clause.amounts
        )
        return is_purpose or naming is clause.subject and self.table.subject == "shared"

    def _is_someone(self, naming: Naming) -> bool:
        is_subject = naming in self.told.subjects
        return bool(naming.phrase.pronoun) or is_subject and self.told.is_person(naming.phrase)

    def _add(self, phrase: Phrase, clause: TableClause) -> None:
        """Add a place, a time or a thing to the setting, unless it is one that was told of."""
        if self._is_told(phrase):
            return
        sort = next((name for name in _SORTS if self.fits(phrase.noun, name)), "")
        has_rival = any(own == sort and told is not clause for own, _, told in self.phrases)
        is_late = self.is_settled and not (
            sort == "venue"
            and clause.subject in self.told.subjects
            and clause.subject.phrase is phrase
        )
        is_late |= self._asks(clause)
        if has_rival or is_late and not (sort == "occasion" and phrase.determiner == "the"):
            raise MisreadingError("this is not what was told of", phrase.span)
        self.phrases.append((sort, self.rows.telling(phrase), clause))

    def _asks(self, clause: TableClause) -> bool:
        """Say whether a clause asks about what earlier ones have told."""
        return Mark.QUESTION in clause.marks and clause is not self.told.found[0]

    def _is_told(self, phrase: Phrase) -> bool:
        words = self.rows.telling(phrase)
        is_short = phrase.determiner != "a"  # "a house" need not be the big house
        includes = self.rows.agreement.includes
        return any(
            words == told
            or is_short
            and all(any(own.endswith(w) or includes(w, own) for own in told) for w in words)
            for _, told, _ in self.phrases
        )

    def _agree(self, topic: str, phrase: Phrase) -> None:
        self.rows.agreement.check(Topic(phrase.span, topic, phrase))
