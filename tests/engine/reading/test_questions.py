"""What a question asks for."""

from core.engine.model.forms import COUNT
from tests.engine.reading.forms import read, slots, target, values


def test_a_question_is_a_description_with_an_unknown_measure():
    forms = read("Ann ate 3 figs on Monday. Tom ate 2 figs. How many figs did Ann eat?")
    asked = target(forms)
    assert (asked.asked, asked.whole, values(asked)) == (True, True, {})
    assert slots(asked, "who", "what") == ["Ann", "fig"]
    assert "when" not in asked.slots
    assert (forms.target.measure, forms.unit) == (COUNT, "figs")
    assert forms.question.of(forms.text).startswith("How many figs")
