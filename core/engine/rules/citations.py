"""Gathers what a proof cites from its grammar, and looks it up again for a stored proof."""

from collections.abc import Iterable, Iterator

from core.engine.lexicon import Lexicon
from core.engine.model.forms import Forms, Lot
from core.engine.model.grounds import (
    REGULAR_ENDINGS,
    Entries,
    Grounds,
    Source,
    words_of,
    written_words,
)
from core.engine.parse.grammar import Grammar
from core.engine.rules.equations import Derivation


def grounds_of(derivation: Derivation, grammar: Grammar) -> Grounds:
    """Return what the verifier needs to recheck each equation without the grammar."""
    forms, totals, overlaps = derivation.forms, derivation.totals, derivation.totals.overlaps
    rulebook, lexicon = grammar.rulebook, grammar.lexicon
    lots = [fact for fact in forms.facts if isinstance(fact, Lot) and fact.frame]
    judgements = tuple(totals.judgements.values())
    used = {use.rule for use in derivation.uses}
    rules = [*rulebook.effects, *(rule for rule in rulebook.equations if rule.name in used)]
    assumed = [*forms.assumptions, *(name for found in judgements for name in found.assumptions)]
    assumed += [rule.assumption for rule in rules if rule.assumption]
    senses = sorted({(lot.word, lot.verb, lot.frame) for lot in lots})
    entries = Entries(
        frames={lot.frame: tuple(sorted(lexicon.verbs.frames[lot.frame].traits)) for lot in lots},
        senses=tuple(senses),
        general=_general(senses, lexicon),
        nouns=tuple(sorted((*pair, overlap) for pair, overlap in overlaps.nouns.items())),
        exclusive=tuple(sorted(overlaps.exclusive)),
        separate=tuple(sorted(overlaps.separate)),
        spellings=_spellings(forms),
        inert=tuple(sorted({word.lemma for word in forms.words if word.owner is None})),
        supplied=tuple(
            sorted(set[str]().union(*map(words_of, forms.facts)) - written_words(forms))
        ),
        conventions={
            name: lexicon.conventions[name] for name in assumed if name in lexicon.conventions
        },
    )
    return Grounds(
        Source(grammar.name, grammar.digest),
        forms,
        tuple(rule.source for rule in rules),
        entries,
        tuple(totals.views),
        judgements,
        derivation.uses,
        tuple(derivation.quantities.items()),
        lexicon.units.cited({quantity.unit for quantity in derivation.graph.quantities}),
    )


def _general(
    senses: Iterable[tuple[str, str, str]], lexicon: Lexicon
) -> tuple[tuple[str, str], ...]:
    """Return the senses, each with its frame, that may stand for any verb of that frame."""
    found = (
        (verb, frame)
        for _, verb, frame in senses
        for sense in lexicon.verbs.senses.get(verb, ())
        if sense.general and sense.frame.name == frame
    )
    return tuple(dict.fromkeys(found))


def _spellings(forms: Forms) -> tuple[tuple[str, str], ...]:
    """Return each word that is not its lemma with a regular ending, beside that lemma."""
    pairs = {(word.text.lower(), word.lemma) for word in forms.words if word.text != word.lemma}
    return tuple(sorted((a, b) for a, b in pairs if all(a != b + end for end in REGULAR_ENDINGS)))


def miscitation(grounds: Grounds, grammar: Grammar) -> str | None:
    """Return the first way in which a proof's rules and entries differ from a grammar's."""
    rulebook = grammar.rulebook
    sources = {rule.source for rule in (*rulebook.effects, *rulebook.equations)}
    for source in grounds.rules:
        if source not in sources:
            return f"the grammar {grammar.name} has no rule {source!r}"
    for rule in rulebook.effects:
        if rule.source not in grounds.rules:
            return f"the proof leaves out the rule {rule.name} of the grammar {grammar.name}"
    defined = dict(grammar.lexicon.units.definitions)
    for source in grounds.units:
        if source not in defined:
            return f"the grammar {grammar.name} does not define the unit {source!r}"
    entry = next(_unlisted(grounds.entries, grammar.lexicon), None)
    return entry and f"the grammar {grammar.name} does not say that {entry}"


def _unlisted(entries: Entries, lexicon: Lexicon) -> Iterator[str]:
    """Yield, as a clause, each cited entry that a lexicon does not bear out."""
    nouns, verbs = lexicon.nouns, lexicon.verbs
    for name, traits in entries.frames.items():
        if name not in verbs.frames or verbs.frames[name].traits != set(traits):
            yield f"the frame {name} has the traits {', '.join(traits)}"
    for verb, _ in sorted(set(_general(entries.senses, lexicon)).difference(entries.general)):
        yield f"{verb!r} is apart from the other verbs of its frame"
    for first, second, overlap in entries.nouns:
        if not (first.strip() and second.strip()) or lexicon.relate(first, second) is not overlap:
            yield f"{first!r} and {second!r} are {overlap}"
    for first, second in entries.exclusive:
        if not (nouns.exclude(first, second) or nouns.opposed(first, second)):
            yield f"{first!r} excludes {second!r}"
    for first, second in entries.separate:
        if not (first.strip() and second.strip() and nouns.separate(first, second)):
            yield f"{first!r} and {second!r} are separate places"
    for written, lemma in entries.spellings:
        values = {value for _, value in lexicon.listed.get(written, ())}
        lemmas = {x for v in values for x in (v, nouns.canonical.get(v), lexicon.units.plural(v))}
        if not values.isdisjoint(verbs.senses) and lemma in verbs.senses and lemma not in lemmas:
            yield f"{written!r} is a form of {lemma!r}"
    for name, wording in entries.conventions.items():
        if lexicon.conventions.get(name) != wording:
            yield f"it may assume {wording!r}"
