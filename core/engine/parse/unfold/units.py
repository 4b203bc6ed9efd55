"""A word before a unit may make another unit of it: "nautical miles", "Canadian dollars"."""

from core.engine.lexicon import Lexicon
from core.engine.model.statements import Phrase
from core.engine.parse.clause import Clause
from core.engine.parse.unfold.shapes import phrases_in
from core.model.errors import MisreadingError


def check_units(clause: Clause, lexicon: Lexicon) -> None:
    for phrase in phrases_in(clause):
        if phrase.modifiers and _is_measure(phrase, lexicon):
            for word in phrase.modifiers:
                if not _leaves_unit_alone(word, lexicon):
                    raise MisreadingError(f"{word!r} may change what this unit is", phrase.span)


def _is_measure(phrase: Phrase, lexicon: Lexicon) -> bool:
    """No measure is given by "the school year" or "3 paper cups"."""
    is_a_period = phrase.determiner == "a" and phrase.noun in lexicon.nouns.members("period")
    is_counted = phrase.number is not None or phrase.determiner == "how many" or is_a_period
    is_thing = phrase.noun in lexicon.nouns.members("also_a_thing") and phrase.of is None
    return is_counted and phrase.noun in lexicon.units.by_word and not is_thing


def _leaves_unit_alone(word: str, lexicon: Lexicon) -> bool:
    is_order = not lexicon.terminals(word).isdisjoint(("ORDINAL", "CONTRAST"))
    return is_order or word in lexicon.nouns.members("before_a_unit")
