"""The kind of thing that a noun and its modifiers name."""

from collections.abc import Iterable

from core.common.errors import unsupported
from core.engine.lexicon import Lexicon
from core.engine.model.forms import Sort, Thing
from core.engine.model.statements import Phrase, revised
from core.engine.reading.phrases import is_asked, is_definite

AND = "&"  # stands between two modifiers that name two kinds: "red and green figs"
REMAINING = ("remaining", "other", "last", "extra")


def with_modifiers(kind: Thing, words: Iterable[str]) -> Thing:
    """Return a kind with some more modifiers."""
    return kind._replace(modifiers=tuple(sorted({*kind.modifiers, *words} - {""})))


def words_of(thing: Thing) -> list[str]:
    """Return the words that name a thing, or each of its members."""
    return [w for part in members_of(thing) for w in (*part.modifiers, part.noun, part.name)]


def kind_of(phrase: Phrase, lexicon: Lexicon) -> Thing:
    """Return the kind that a phrase's noun and modifiers name."""
    noun = lexicon.nouns.canonical.get(phrase.noun, phrase.noun)
    words = [word for word in phrase.modifiers if not _is_idle(word, phrase, lexicon)]
    if AND in words:
        split = len(words) - 1 - words[::-1].index(AND)
        sides = (words[:split], words[split + 1 :])
        return together(
            [kind_of(revised(phrase, modifiers=tuple(side)), lexicon) for side in sides]
        )
    for word in words:
        is_opaque = word in lexicon.nouns.members("opaque") and (word != "same" or phrase.number)
        if is_opaque or "-" in word and lexicon.fits(word.rpartition("-")[2], "bundling"):
            raise unsupported(f"things that are {word!r}", phrase.span)
    for word in dict.fromkeys(words[:1] + words[-1:]):
        compound = f"{word} {phrase.noun}"
        is_real = lexicon.fits(noun, "container") or lexicon.fits(noun, "never_imitated")
        is_likeness = word in lexicon.nouns.members("likeness") and not is_real
        is_figure = word in lexicon.nouns.members("figurine") and lexicon.nouns.is_a(noun, "animal")
        if is_likeness or is_figure or compound in lexicon.nouns.canonical:
            words.remove(word)
            noun = compound
    return with_modifiers(Thing(noun=noun), words)


def narrowed(kind: Thing | None, phrase: Phrase, lexicon: Lexicon) -> Thing | None:
    """Return the sort of a kind that "the red ones" names."""
    words = kind_of(revised(phrase, noun=""), lexicon).modifiers if phrase.modifiers else ()
    if not words or kind is None:
        return kind
    is_rival = any(lexicon.nouns.exclude(word, old) for word in words for old in kind.modifiers)
    new, old = ([is_quality(word, lexicon) for word in side] for side in (words, kind.modifiers))
    is_narrower = phrase.of or is_definite(phrase) or all(new) and not any(old)
    return with_modifiers(
        kind if is_narrower and not is_rival else kind._replace(modifiers=()), words
    )


def is_quality(word: str, lexicon: Lexicon) -> bool:
    """Say whether a modifier tells what things are like, as "old" does and "bottle" does not."""
    return "QUALITY" in lexicon.terminals(word)


def _is_idle(word: str, phrase: Phrase, lexicon: Lexicon) -> bool:
    """Say whether a modifier picks nothing out. In a question, most of them do."""
    is_besides = is_definite(phrase) or word in ("other", "extra") and not is_asked(phrase)
    if word in REMAINING and is_besides and not lexicon.fits(phrase.noun, "time"):
        return True
    is_picking = is_asked(phrase) and not lexicon.fits(word, "always_idle")
    return word == "additional" or word in lexicon.nouns.members("idle") and not is_picking


def members_of(thing: Thing) -> tuple[Thing, ...]:
    """Return the members of several things taken together, or else the one thing."""
    return thing.members or (thing,)


def together(things: list[Thing]) -> Thing:
    """Return some things as one. A single thing stays as it is."""
    members = tuple(dict.fromkeys(m for thing in things for m in members_of(thing)))
    if len(members) < 2:
        return members[0] if members else Thing(Sort.GROUP)
    return Thing(Sort.KIND if members[0].sort is Sort.KIND else Sort.GROUP, members=members)
