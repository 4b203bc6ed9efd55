"""Comparisons, expressions and questions in plain words, for the reading shown with an answer."""

from core.engine.interpret.records import Record
from core.engine.interpret.relations import Compared, Expression
from core.engine.interpret.story import Story
from core.engine.model.statements import Phrase
from core.model.decimals import show


def say(story: Story, expression: Expression) -> str:
    if isinstance(expression, Record):
        return f"the {story.wording.label(expression)}"
    if isinstance(expression, Phrase):
        if expression.number is None or expression.noun:
            return expression.span.of(story.builder.text)
        return show(expression.number.value)
    name = "difference" if expression.operator == "distance" else expression.operator
    operands = ", ".join(say(story, operand) for operand in expression.operands)
    return f"the {name} of ({operands})"


def say_question(story: Story, asked: Expression | Compared) -> str:
    if isinstance(asked, Compared):
        return say_comparison(story, asked, "how many")
    if not isinstance(asked, Record) or asked.has("attribute"):
        return f"what is {say(story, asked)}"
    word = "much" if asked.kinds[0].measure and not asked.unit else "many"
    return f"how {word} {story.wording.label(asked).replace(' that ', ' ', 1)}"


def say_comparison(story: Story, compared: Compared, asked: str = "") -> str:
    """`asked` stands in for the size of the gap."""
    wording, units, left, gap = story.wording, story.lexicon.units, compared.left, compared.gap
    things = wording.kinds(left.kinds, left.unit)
    size = asked or (show(gap.number.value) if gap and gap.number else "some")
    multiple = f"{show(compared.factor.value)} times " if compared.factor else ""
    other = _say_standard(story, compared)
    if left.has("attribute"):
        unit = f"{gap.noun} " if gap and gap.noun else ""
        difference = f"{size} {unit}{compared.direction} than " if gap else ""
        return f"the {wording.label(left)} is {difference}{multiple}{other}"
    if gap is None:
        return f"{wording.sentence(left, f'{multiple}as many {things}')} as {other}"
    unit = units.plural(gap.noun) if gap.noun in units.by_word and not left.unit else things
    standard = f"{multiple}what {other}" if multiple else other
    return f"{wording.sentence(left, f'{size} {unit} {compared.direction}')} than {standard}"


def _say_standard(story: Story, compared: Compared) -> str:
    right = compared.right
    if right is None:
        return "the other amount"
    if right.kinds == compared.left.kinds and right.subject and not right.has("attribute"):
        return " ".join(story.wording.sentence(right, " ").split())  # "than Bo has"
    return say(story, right)
