"""What a stored proof cites is checked against its grammar, or is shown as taken on trust."""

import json
from pathlib import Path

import pytest

import core
from tests.engine.verifier.edits import PEARS, fault_in, proof_of, replaced

MORE = "Ann has 5 pears. Bob has 3 more pears than Ann. How many pears does Bob have?"
GIFT = "Ann has 9 pens. Ann gave 2 pens to Bob. How many pens does Ann have?"
FORMAT_1 = Path(__file__).with_name("proof_v1.json")
GRAMMAR = """
```grammar
extends: english
```
```rule
losing
  when e = loses(source=A, goal=B)
  then gain(e, holder=A, other=B)
```
"""


@pytest.fixture(scope="module")
def false_grammar(tmp_path_factory):
    """A grammar in which to eat is to gain."""
    folder = tmp_path_factory.mktemp("grammars") / "topsy"
    folder.mkdir()
    (folder / "grammar.md").write_text(GRAMMAR, "utf-8")
    return folder


@pytest.mark.parametrize(
    ("entry", "added", "fault"),
    [
        ("nouns", ["pear", "fruit", "apart"], "'pear' and 'fruit' are apart"),
        ("exclusive", ["red", "big"], "'red' excludes 'big'"),
        ("separate", ["box", "box"], "'box' and 'box' are separate places"),
        ("spellings", ["ate", "buy"], "'ate' is a form of 'buy'"),
    ],
)
def test_an_entry_that_the_grammar_lacks(entry, added, fault):
    proof = proof_of(PEARS)
    proof["grounds"]["entries"][entry].append(added)
    assert fault_in(proof) is None
    assert core.verify(proof) == f"the grammar english does not say that {fault}"


@pytest.mark.parametrize(
    ("text", "old", "new", "fault"),
    [
        (PEARS, "then harmless(e)", "then touch(e)", "has no rule"),
        (PEARS, '"event", ', "", "the frame use has the traits"),
        (PEARS, "Nothing changes", "Little changes", "it may assume"),
        (GIFT, "gave", "sold", "'sold' is a form of 'give'"),
        (MORE, "3 more", "3 less", "the text says 'less'"),
        (PEARS, "eat", "get", "reads this text otherwise, and gives 7 pears"),
        (PEARS, "many", "mean", "refuses this text"),
    ],
)
def test_a_string_replaced_everywhere(text, old, new, fault):
    assert fault in core.verify(replaced(proof_of(text), old, new))


def test_a_rule_of_effect_left_out():
    proof = proof_of(PEARS)
    rules = proof["grounds"]["rules"]
    rules[:] = [rule for rule in rules if not rule.startswith("buying ")]
    assert core.verify(proof) == "the proof leaves out the rule buying of the grammar english"


def test_a_false_rule_cannot_pass_for_a_built_in_one(false_grammar):
    proof = core.solve(PEARS, false_grammar).proof
    assert proof["answer"] == "7"
    assert core.verify(proof) is core.verify(proof, false_grammar) is None
    assert "has no rule 'losing" in core.verify(proof, "english")
    proof["grounds"]["grammar"] = proof_of(PEARS)["grounds"]["grammar"]
    assert "has no rule 'losing" in core.verify(proof)


def test_the_command_shows_what_it_takes_on_trust(cli, false_grammar):
    cli("solve", PEARS, "--grammar", false_grammar, "--proof", "proof.json")
    status, out, _ = cli("verify", "proof.json")
    assert status == 0
    assert "taken on trust" in out
    assert "losing when e = loses(source=A, goal=B) then gain(e, holder=A, other=B)" in out
    checked = cli("verify", "proof.json", "--grammar", false_grammar)
    assert (checked.status, checked.out) == (0, f"The proof holds: 7 pears\n  {PEARS}\n")
    assert cli("verify", "proof.json", "--grammar", "english").status == 1
    assert cli("verify", "proof.json", "--grammar", "absent").status == 2


def test_the_command_says_what_format_1_leaves_unchecked(cli):
    status, out, _ = cli("verify", FORMAT_1)
    assert status == 0
    assert out.startswith("The proof holds: 9 feet\n")
    assert "format 1" in out
    assert "unchecked" in out
    Path("proof.json").write_text(json.dumps(proof_of(PEARS)))
    assert cli("verify", "proof.json").out == f"The proof holds: 3 pears\n  {PEARS}\n"
