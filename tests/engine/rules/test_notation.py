"""The notation in which pages and proofs write a rule."""

import pytest

from core.engine.model.rule import Call, Pattern, RuleTerm, Total, leaves, read_rule


def test_a_rule_of_effects_has_a_pattern_and_views():
    rule = read_rule("transfer when e = gives(who=A, to=B) then get(e, who=B, from=A), touch(e)")
    assert (rule.name, rule.equations, rule.assumption) == ("transfer", (), "")
    assert rule.patterns == (
        Pattern("e", "gives", (("who", RuleTerm("A")), ("to", RuleTerm("B")))),
    )
    assert rule.views == (
        Pattern("e", "get", (("who", RuleTerm("B")), ("from", RuleTerm("A")))),
        Pattern("e", "touch", ()),
    )


def test_capitals_are_variables():
    (pattern,) = read_rule("r when e = use(who=A, what=fuel, for=K) then touch(e)").patterns
    assert {slot: term.is_variable for slot, term in pattern.slots} == {
        "who": True,
        "what": False,
        "for": True,
    }


def test_equations_keep_the_usual_precedence():
    rule = read_rule("r when t = figure() then 2 * t[area] == t[a] + t[b] * floor(t[c], 3)")
    a, b, c, area = (RuleTerm("t", measure) for measure in ("a", "b", "c", "area"))
    right = Call("+", (a, Call("*", (b, Call("floor", (c, 3))))))
    assert rule.equations == ((Call("*", (2, area)), right),)
    assert list(leaves(right)) == [a, b, c]


def test_a_rule_may_sum_a_total():
    rule = read_rule("whole when w = whole() then w[U] == total(parts(w))[U]")
    assert rule.equations == ((RuleTerm("w", "U"), Total("parts", "w", "U")),)


def test_a_rule_may_range_over_a_scope_and_name_an_assumption():
    rule = read_rule(
        "r when r = rate(top=T[U], by=N), e = inside(T) then e[U] == N assumes uniform_rate"
    )
    assert (rule.patterns[1], rule.assumption) == (Pattern("e", "inside", (), "T"), "uniform_rate")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("just some words", "write a rule as `name when"),
        ("r when e = use() then " + "touch(e), " * 200, "write a rule as `name when"),
        ("r when e = use( then touch(e)", "cannot read the rule r"),
        ("r when use() then touch(e)", "name each pattern"),
        ("r when e = use() then x = 1", "write `==` in equations"),
        ("r when e = 3 then touch(e)", "'3' is not of the form name"),
        ("r when e = use(who='Ann') then touch(e)", "is not a name"),
        ("r when e = use() then e[count] < 3", "neither a view nor an equation"),
        ("r when e = use() then not touch(e)", "neither a view nor an equation"),
        ("r when e = use() then e[count] == 2j", "'2j' is not a name"),
        ("r when e = use() then e[count] == 2 ** 3", "is not a name"),
        ("r when e = use() then e[count] == floor(1)", "is not a name"),
        ("r when e = use() then e[count] == total(others(e))[U]", "is not a name"),
        ("r when e = use() then e[count] == __import__('os').sep", "is not a name"),
        ("r when e = use() then touch(f)", "no pattern of the rule r binds 'f'"),
        ("r when e = use() then touch(e, holder=A)", "binds 'A'"),
        ("r when e = use() then e[count] == N", "binds 'N'"),
        ("r when e = use(), f = inside(T) then e[count] == f[count]", "binds 'T'"),
    ],
    ids=lambda value: value[:60],
)
def test_a_malformed_rule_is_explained(source, message):
    with pytest.raises(ValueError, match=message):
        read_rule(source)
