"""Gathers the grounds of a graph for its proof: the forms, and all that was cited to derive it."""

from core.engine.lexicon import Lexicon
from core.engine.lexicon.rulebook import Rulebook
from core.engine.model.forms import Lot
from core.engine.model.grounds import Entries, Grounds
from core.engine.rules.equations import Derivation


def grounds_of(derivation: Derivation, rulebook: Rulebook, lexicon: Lexicon) -> Grounds:
    """Return what the verifier needs to recheck each equation without the grammar."""
    forms, totals, overlaps = derivation.forms, derivation.totals, derivation.totals.overlaps
    lots = [fact for fact in forms.facts if isinstance(fact, Lot) and fact.frame]
    judgements = tuple(totals.judgements.values())
    used = {use.rule for use in derivation.uses}
    rules = [*rulebook.effects, *(rule for rule in rulebook.equations if rule.name in used)]
    assumed = [*forms.assumptions, *(name for found in judgements for name in found.assumptions)]
    assumed += [rule.assumption for rule in rules if rule.assumption]
    entries = Entries(
        frames={lot.frame: tuple(sorted(lexicon.verbs.frames[lot.frame].traits)) for lot in lots},
        senses=tuple(sorted({(lot.word, lot.verb, lot.frame) for lot in lots})),
        nouns=tuple((*pair, overlap) for pair, overlap in overlaps.nouns.items()),
        exclusive=tuple(sorted(overlaps.exclusive)),
        separate=tuple(sorted(overlaps.separate)),
        spellings=(),
        inert=(),
        conventions={
            name: lexicon.conventions[name] for name in assumed if name in lexicon.conventions
        },
    )
    return Grounds(
        forms,
        tuple(rule.source for rule in rules),
        entries,
        tuple(totals.views),
        judgements,
        derivation.uses,
        tuple(derivation.quantities.items()),
    )
