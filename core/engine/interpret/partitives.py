"""Things drawn from some already mentioned: "3 of her pens", "6 of them are blue"."""

from core.engine.interpret.concepts import qualified
from core.engine.interpret.context import Context
from core.engine.interpret.phrases import QUALITIES, is_rest, is_same_amount, role_phrase
from core.engine.interpret.records import PART, Record
from core.engine.interpret.things import describe
from core.engine.model.statements import Fact, Phrase, revised
from core.model.errors import unsupported

# With one of these, "3 are left" says how the whole stands, and picks out no part of it.
_OF_THE_WHOLE = ("left", "now", "still", "later", "start", "earlier", "total", "more", "question")


def with_reference(context: Context, record: Record, phrase: Phrase) -> Record:
    """Note whether the things counted were already mentioned, and whose they are."""
    source = phrase
    if phrase.of and (phrase.noun in ("", "percent", "piece") or record.kinds[0].measure):
        source = phrase.of
    is_part = source is not phrase
    marks = set(record.marks)
    if source.pronoun or source.determiner == "the" or source.owner:
        marks.add("partitive" if is_part else "definite")
    if not phrase.noun and not phrase.of:
        marks.add("elided")
    if phrase.pronoun:
        marks.add("pronoun")
    if is_rest(source) or ("other" in source.modifiers and not source.number and source.plural):
        marks.add("of the rest" if is_part else "the last" if phrase.number else "rest")
    if is_same_amount(phrase):
        marks.add("same amount")
    if record.per is None and any(role.name == "that" for role in source.roles):
        marks.add("restricted")
    may_be_anothers = (is_part or "gains" in record.frame) and "own" not in source.modifiers
    position = "owner of a part" if may_be_anothers else "owner"
    if "own" in source.modifiers:
        context.entities.possessed = source.noun
    owner = context.entities.resolve(source.owner, position) if source.owner else ()
    return revised(record, marks=frozenset(marks), owner=owner)


def as_part(context: Context, record: Record, fact: Fact) -> Record:
    """Turn "6 of them are blue" into an amount of blue things."""
    quality = role_phrase(fact, "as")
    if record.has("entity"):
        return record.marked("quality") if quality else record
    if quality:
        return record if quality.modifiers == ("present",) else _sorted(context, record, quality)
    if not record.has("partitive", "elided", "rest", "not") or record.has(*_OF_THE_WHOLE):
        return record
    if record.verb == "be" and any(role.name in QUALITIES for role in fact.roles):
        plain = tuple(
            revised(kind, modifiers=frozenset(word for word in kind.modifiers if word[0] != "#"))
            for kind in record.kinds
        )
        return revised(record, sense=PART, source=revised(record, kinds=plain))
    if "state" in record.frame and record.has("doer") and not record.per:
        return _placed(context, record)
    return record


def _placed(context: Context, record: Record) -> Record:
    """Read "6 of them are in the barn"."""
    where = {
        f"#{role.preposition} {context.wording.entities(role.value)}"
        for role in record.roles
        if role.name != "time"
    }
    if not where and record.verb != "be":
        return record
    return revised(record, sense=PART, kinds=qualified(record.kinds, where), roles=())


def _sorted(context: Context, record: Record, quality: Phrase) -> Record:
    """Read "6 of them are blue", or "6 of them are roses"."""
    lexicon = context.lexicon
    if quality.others or quality.number:
        raise unsupported("this description", quality.span)
    (sort, *others) = describe(quality, lexicon, context.builder)
    if others:
        raise unsupported("two qualities at once", quality.span)
    is_bare = not quality.plural and not quality.determiner
    if not sort.noun or (is_bare and "A" in lexicon.nouns.dictionary.flags(sort.noun)):
        words = sort.modifiers | ({sort.noun} if sort.noun else set())
        return revised(record, sense=PART, kinds=qualified(record.kinds, words), source=record)
    unit = record.unit if record.kinds[0].measure else lexicon.units.plural(sort.noun)
    return revised(record, sense=PART, kinds=(sort,), unit=unit, source=record)
