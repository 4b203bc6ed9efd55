"""What the loader makes of a user's pages: slips in them, and what they withdraw."""

import pytest

import core
from core.common.errors import InputError
from core.engine.loader import check, load_grammar
from core.engine.parse.grammar import BUILT_IN

OWNS = 'sentence: entity "owns" amount => '
EATS = "Ann has 5 pears. Ann eats 2 pears. How many pears does Ann have?"


@pytest.fixture
def folder(tmp_path):
    """Write a page whose first entry is on line 5."""

    def write(*blocks, base="v1"):
        fenced = "".join(f"```{block}\n```\n" for block in (f"grammar\nextends: {base}", *blocks))
        (tmp_path / "grammar.md").write_text(fenced, "utf-8")
        return tmp_path

    return write


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_built_in_pages_pass_the_checks_of_a_user_s(name):
    check(load_grammar(name), lambda line: True)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (
            OWNS + 'Fact(subject=entity, verb="gett", thing=amount)',
            "verb 'gett'; did you mean 'get'",
        ),
        (OWNS + 'Fact(thing=amount(number="2"))', "`number` takes a number, and is given a word"),
        (OWNS + "Fact(thing=amount(number=2))", "a number comes from the text"),
        (OWNS + 'Fact(thing="pear")', "`thing` takes a Phrase"),
        (OWNS + "Fact(thing=[entity, amount])", "is given a list"),
        (OWNS + "Fact(roles=amount)", "`roles` takes a Role"),
        (OWNS + "Fact(thign=amount)", "did you mean 'thing'"),
        (OWNS + "Fact(thing=amuont)", "did you mean 'amount'"),
        (OWNS + "Fact(amount)", "cannot take the fields of a Phrase"),
        (OWNS + 'Fact(thing=amount(verb="get"))', "a Phrase has no field 'verb'"),
        (OWNS + 'Fact(marks=["now", "psat"])', "mark 'psat'; did you mean 'past'"),
        (OWNS + 'Fact(roles=Role(name="frm", phrase=entity))', "did you mean 'from'"),
        (OWNS + 'Fact(thing=Phrase(noun="feet"))', "as 'foot'"),
        (OWNS + 'Fact(thing=Phrase(noun="paer"))', "no noun 'paer'"),
        (OWNS + 'Question(unit="inchs")', "no unit 'inchs'"),
        (OWNS + 'Comparison(direction="moer")', "did you mean 'more'"),
        (OWNS + 'Term(relation="summ", left=amount)', "did you mean 'sum.left.'"),
        (OWNS + 'Role(name="to")', "a sentence means a statement"),
        ('sentence: NOUN "it" => Fact(verb=NOUN)', "`verb` cannot take the words"),
        ('sentence: NUMBER "it" => Fact(thing=NUMBER)', "given a number .from NUMBER"),
        ('amount: "just" NUMBER', "where .*grammar.md:[0-9]+ uses this rule"),
        ('sentance: "just" amount', "did you mean 'sentence'"),
        ('sentence: "just" amuont', "did you mean 'amount'"),
        ('sentence: "just" NUMBR', "did you mean 'NUMBER'"),
    ],
)
def test_a_slip_in_a_meaning_is_reported_at_its_line(folder, entry, message):
    path = folder(f"lark\n{entry}")
    with pytest.raises(InputError, match=message) as raised:
        load_grammar(path)
    assert str(raised.value).startswith(f"{path / 'grammar.md'}:5: ")


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ("frames\nnab: event, gians", ":5: .*did you mean 'gains'"),
        ("verbs gett\nnab", ":5: .*did you mean 'get'"),
        ("verbs get\nnab :friut", ":5: .*did you mean 'fruit'"),
        ("class divisble\npear", ":4: .*did you mean 'divisible'"),
        ("names femal\nZia", ":4: .*did you mean 'female'"),
        ("words PREPOSITON\namid", ":4: .*did you mean 'PREPOSITION'"),
        ("rule\nx when e = buy(woh=A) then gain(e, holder=A)", ":5: .*did you mean 'who'"),
        ("rule\nx when e = buy() then e[moeny] == 1", ":5: .*did you mean 'money'"),
        ('lark\nsentence: "a" amount\nsentence: "a" [entity] amount', ":6: this repeats the rule"),
        ("withdraw rule\ntransfre", ":5: no earlier `rule` block has 'transfre'"),
        ("withdraw words\neet", ":5: no earlier `words` block has 'eet'"),
        ('withdraw lark\nmoney: "€" number', ":5: there is no .* to withdraw; did you mean"),
        ('withdraw lark\nmoeny: "$" number', ":5: .*did you mean 'money'"),
        ("withdraw\neat", ":4: say what kind of block"),
    ],
)
def test_a_slip_in_another_block_is_reported_at_its_line(folder, block, message):
    with pytest.raises(InputError, match=message):
        load_grammar(folder(block))


def test_a_word_s_value_is_checked_where_a_meaning_uses_it(folder):
    rule = "lark\nsentence: entity NABS amount => Fact(subject=entity, verb=NABS, thing=amount)"
    with pytest.raises(InputError, match="did you mean 'get'"):
        load_grammar(folder(rule, "words NABS\nnabs = gett"))


def test_a_withdrawn_rule_no_longer_vetoes_a_new_one(folder):
    base = folder("lark\n" + OWNS + 'Fact(subject=entity, verb="lose", thing=amount)')
    mine = base / "mine"
    mine.mkdir()
    page = '```grammar\nextends: ..\n```\n```lark\nowning: "owns"\n'
    page += (
        'sentence: entity owning amount => Fact(subject=entity, verb="get", thing=amount)\n```\n'
    )
    text = "Ann has 5 pears. Ann owns 2 pears. How many pears does Ann have?"
    (mine / "grammar.md").write_text(page, "utf-8")
    assert core.solve(text, mine).refusal.code == "ambiguous"
    withdrawal = '```withdraw lark\nsentence: entity "owns" amount\n```\n'
    (mine / "grammar.md").write_text(page + withdrawal, "utf-8")
    assert core.solve(text, mine).value == 7


def test_a_line_that_repeats_an_inherited_one_replaces_it(folder):
    path = folder('lark\nmoney: "$" number => Phrase(number=number, noun="peso", plural=True)')
    (found,) = (p for p in load_grammar(path).productions if p.symbols == ('"$"', "number"))
    assert "peso" in found.notation


@pytest.mark.parametrize("block", ["withdraw words\neat", "withdraw verbs use\neat"])
def test_a_withdrawn_verb_is_unknown_and_its_neighbours_stay(folder, block):
    path = folder(block)
    assert core.solve(EATS, path).refusal.code == "unknown_word"
    assert core.solve(EATS.replace("eats", "uses"), path).value == 3


def test_a_withdrawn_verb_can_be_given_another_frame(folder):
    assert core.solve(EATS, folder("withdraw words\neat", "verbs get\neat")).value == 7


def test_a_withdrawn_rule_of_mathematics_is_not_applied(folder):
    path = folder("withdraw rule\nlosing")
    assert core.solve(EATS, path).status == "refused"


def test_a_withdrawn_example_is_not_run(folder, cli):
    wrong = f"examples\n{EATS} => 4 pears"
    assert cli("grammar", "test", folder(wrong)).status == 1
    assert cli("grammar", "test", folder(wrong, f"withdraw examples\n{EATS}")).status == 0


@pytest.mark.parametrize(
    "meaning",
    [
        "Scaling()",
        '[Clause(link="after"), Fact(subject=entity)]',
        "Clause(objects=amount, remnants=Clause())",
    ],
)
def test_a_statement_that_lacks_a_part_is_refused_and_no_fault_of_the_engine(folder, meaning):
    result = core.solve(EATS.replace("eats", "owns"), folder("lark\n" + OWNS + meaning))
    assert result.refusal.code == "out_of_grammar"
