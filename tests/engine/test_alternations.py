"""A page's `alternations`, by which one clause means another."""

import pytest

import core
from core.common.errors import InputError

SWAPS = "swap(who=A, what=B(numbered), for=C(numbered))"
BARTER = f"{SWAPS} => give(who=A, what=B, for=nothing), get(aside, who=A, what=C)"
TAKINGS = "be(who=haul(owner=A), what=B(numbered)) => catch(who=A)"


@pytest.fixture
def folder(tmp_path):
    def write(entry, extends="english"):
        page = f"```grammar\nextends: {extends}\n```\n```alternations\n{entry}\n```\n"
        (tmp_path / "grammar.md").write_text(page, "utf-8")
        return tmp_path

    return write


def test_one_clause_may_mean_two(folder):
    story = (
        "Ann has 9 figs and 2 pears. She swaps 4 figs for 3 pears. How many {} does she have now?"
    )
    grammar = folder(BARTER)
    assert [core.solve(story.format(k), grammar).value for k in ("figs", "pears")] == [5, 5]


def test_a_noun_is_rewritten_only_if_nothing_else_is_said_of_it(folder):
    story = "Ann's {} was 4 fish. Bo caught 3 fish. How many fish did they catch?"
    grammar = folder(TAKINGS)
    assert core.solve(story.format("haul"), grammar).value == 7
    assert core.solve(story.format("haul on Monday"), grammar).status == "refused"


def test_an_alternation_may_depend_on_the_question(folder):
    grammar = folder("hide(what=B) if have(question, left, what=B) => lose")
    story = "Ann has 9 figs. She hides 4 figs. How many figs does she have{}?"
    assert core.solve(story.format(" left"), grammar).value == 5
    assert core.solve(story.format(""), grammar).status == "refused"


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("lose(what=B)", "write an alternation as"),
        ("lose(what=B => give", "closing bracket must follow 'what'"),
        ("lose(what=) => give", "a word is missing"),
        ("lose(what=B) => give(to=C)", "nothing before `=>` is called C"),
        ("lose(what=B) => givv", "no verb 'givv'; did you mean 'give'"),
        ("lose(what=B) => give give", "'give' is out of place"),
        ("lose(what=B(numberd)) => give", "no feature 'numberd'; did you mean 'numbered'"),
    ],
)
def test_a_faulty_alternation_is_named_with_its_line(folder, entry, message):
    with pytest.raises(InputError, match=f"grammar.md:5: .*{message}"):
        core.solve("Ann has 2 figs.", folder(entry, extends="v1"))
