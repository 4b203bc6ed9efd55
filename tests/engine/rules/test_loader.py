"""Loading `rule` blocks: their checks, their order, and the messages for a page's author."""

from dataclasses import replace

import pytest

from core.common.errors import InputError
from core.engine.lexicon.pages import read_blocks
from core.engine.lexicon.rulebook import read_rulebook
from core.engine.loader import load_grammar
from core.engine.loader.names import check_blocks


def load(*rules):
    """Load a page whose first rule is on line 2."""
    page = "\n".join(["```rule", *rules, "```"])
    blocks = list(read_blocks(page, "page.md"))
    english = load_grammar("english")
    rulebook = read_rulebook(blocks, english.lexicon, set())
    check_blocks(replace(english, blocks=tuple(blocks), rulebook=rulebook), lambda line: True)
    return rulebook


def test_a_rule_runs_over_indented_lines():
    (rule,) = load("spilling", "  when e = use(who=A)", "  then touch(e, holder=A)").effects
    assert rule.source == "spilling when e = use(who=A) then touch(e, holder=A)"


def test_rules_are_sorted_by_what_they_make():
    book = load(
        "looking when e = idle() then harmless(e)",
        "same when r = equal(left=A, right=B) then A == B",
        "summing when w = whole() then w[U] == total(parts(w))[U]",
    )
    assert [rule.name for rule in book.effects] == ["looking"]
    assert [rule.name for rule in book.relations["equal"]] == ["same"]
    assert book.totals["whole"].name == "summing"


def test_a_rule_comes_after_those_whose_views_it_reads():
    book = load(
        "a when e = pay() then loss(e)",
        "b when e = buy() then pay(e)",
        "c when e = travel() then buy(e)",
    )
    assert [rule.name for rule in book.effects] == ["c", "b", "a"]


def test_a_later_rule_replaces_one_of_the_same_name():
    (rule,) = load("r when e = use() then loss(e)", "r when e = use() then touch(e)").effects
    assert rule.views[0].head == "touch"


@pytest.mark.parametrize(
    ("rules", "names"),
    [
        (["a when e = pay() then pay(e)"], "a"),
        (["a when e = pay() then earn(e)", "b when e = earn() then pay(e)"], "a, b"),
    ],
)
def test_a_cycle_is_rejected_by_name(rules, names):
    with pytest.raises(InputError, match=rf"page.md:\d: the rules {names} feed each other"):
        load(*rules)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("r when e = use(", "write a rule as"),
        ("r when e = use() then touch(f)", "binds 'f'"),
        ("r when e = use() then touch(e) assumes luck", "assumption 'luck'"),
        ("r when e = use() then touch(e), e[count] == 1", "one pattern, and no equation"),
        ("r when e = use(), f = get() then e[count] == f[count]", "is `inside"),
        ("r when e = zorb() then touch(e)", "'zorb' is not a frame"),
        ("r when e = use() then zorb(e)", "a view is a frame or one of held, gain"),
        ("r when e = use(who=A) then touch(e, whom=A)", "no slot 'whom'"),
        ("r when t = sqare(side=S, width=W) then S == W", "'sqare'"),
        ("r when t = square(side=S, widht=W) then S == W", "declares 'widht'"),
    ],
)
def test_a_rule_of_the_wrong_type_is_rejected_at_its_line(rule, message):
    with pytest.raises(InputError, match=f"^page.md:3: .*{message}"):
        load("fine when e = idle() then harmless(e)", rule)


@pytest.mark.parametrize(
    "equation",
    [
        "A == L + W",
        "L == L * W",
        "A == L * W + W",
    ],
)
def test_an_equation_of_unlike_dimensions_is_rejected_at_its_line(equation):
    with pytest.raises(InputError, match="^page.md:2: .*differ in dimension"):
        load(f"r when t = rectangle(area=A, length=L, width=W) then {equation}")


def test_an_equation_of_like_dimensions_loads():
    book = load("r when t = triangle(area=A, base=B, height=H) then 2 * A == B * H")
    assert [pattern.head for pattern in book.formulas] == ["triangle"]
