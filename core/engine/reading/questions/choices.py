"""Reads the amounts of a multiple-choice problem's choices."""

import re

from core.common.layout import Option
from core.engine.lexicon import Lexicon
from core.engine.model.forms import NUMBER, WITHIN, Choice, Forms, Measure
from core.engine.model.statements import Number
from core.engine.parse.mixed_units import with_mixed_units_joined
from core.engine.parse.tokens import Token, Vocabulary, tokenize
from core.engine.parse.unit_words import meant_beside
from core.engine.units import AFTER_MIDNIGHT, AFTER_TWELVE, Unit


def read_choice(
    option: Option, text: str, story: list[list[Token]], vocabulary: Vocabulary
) -> Choice:
    """Return a choice, with its amount if it is one number and perhaps a unit or a noun."""
    start, end = option.amount
    sentences = tokenize(" " * start + text[start:end], vocabulary)
    lexicon = vocabulary.lexicon
    told = [
        lexicon.units.by_word[name] for tokens in story for name in filter(None, map(_unit, tokens))
    ]
    amount = _amount(sentences[0], told, lexicon) if len(sentences) == 1 else None
    return Choice(option.letter, option.span, amount)


def as_an_answer(choice: Choice, forms: Forms, lexicon: Lexicon) -> Choice:
    """Return a choice, without its amount if that is of other things than are asked for."""
    if not (choice.number and choice.number.span):
        return choice
    after = forms.text[choice.number.span.end : choice.span.end].lower()
    words = [word for word in re.findall("[a-z]+", after) if _is_a_noun(word, lexicon)]
    asked = set(re.findall("[a-z]+", forms.question.of(forms.text).lower()))
    if words and lexicon.units.counted(forms.unit):
        nouns = _singular(words.pop(), lexicon), _singular(forms.unit, lexicon)
        if all(lexicon.relate(*pair) not in WITHIN for pair in (nouns, nouns[::-1])):
            return choice._replace(number=None)
    return choice if asked.issuperset(words) else choice._replace(number=None)


def _is_a_noun(word: str, lexicon: Lexicon) -> bool:
    is_open = not lexicon.terminals(word).isdisjoint(("NOUN", "NOUNS", "MODIFIER"))
    return is_open and len(word) > 2 and not lexicon.units.meanings(word)


def _singular(word: str, lexicon: Lexicon) -> str:
    return dict(lexicon.look_up(word)).get("NOUNS", word)


def _unit(token: Token) -> str:
    return str((token.values.get("CURRENCY") or token.values.get("UNIT") or [""])[0])


def _amount(tokens: list[Token], told: list[Unit], lexicon: Lexicon) -> Measure | None:
    tokens = with_mixed_units_joined(tokens, lexicon)
    for terminal, unit_name in (("CLOCK", AFTER_MIDNIGHT), ("DIAL", AFTER_TWELVE)):
        for time in tokens[0].values.get(terminal, ()) if len(tokens) == 1 else ():
            assert isinstance(time, Number)
            return Measure(NUMBER, unit_name, time.value, time.span)
    numbers = [token.values["NUMBER"][0] for token in tokens if "NUMBER" in token.values]
    others = [token for token in tokens if "NUMBER" not in token.values]
    if len(numbers) != 1 or not isinstance(number := numbers[0], Number):
        return None
    names = []
    for token in others:
        if unit := meant_beside(_unit(token), told, lexicon.units):
            names.append(unit.singular)
        elif token.text != "per" and token.values.keys().isdisjoint(("NOUN", "NOUNS", "MODIFIER")):
            return None
    if len(names) > 1 + any(token.text == "per" for token in others):
        return None
    unit_name = " per ".join([*map(lexicon.units.plural, names[:1]), *names[1:]])
    return Measure(NUMBER, unit_name, number.value, number.span)
