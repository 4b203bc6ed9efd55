"""Units and currencies that a grammar's pages define."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import core
from core.common.errors import InputError
from core.engine.units import define, load_units

PAGE = """
```grammar
extends: english
```
```units length
furlong = 220 yards
```
```units money
franc, francs, swiss franc, swiss francs; written CHF 1.00, Fr. 1.00
centime, centimes, cent, cents = 1/100 franc
krona, kronor; written 1.00 kr
```
```units energy
calorie
kilocalorie, kilocalories, kcal = 1,000 calories
```
"""
SHOPPING = "Ann has CHF 20. She spends 7.50 francs. How much money does she have left?"
RIDE = "Ann rode 3 furlongs. Then she rode 110 yards. How many furlongs did she ride in all?"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("swiss")
    (path / "grammar.md").write_text(PAGE, "utf-8")
    return path


@pytest.mark.parametrize(
    ("text", "display"),
    [
        (SHOPPING, "CHF 12.50"),
        (RIDE, "3.5 furlongs"),
        ("Ann has Fr. 9. She gets CHF2.20. How much money does she have?", "CHF 11.20"),
        ("Ann has 9 CHF. She spends 50 cents. How much money does she have?", "CHF 8.50"),
        ("Ann has 3 Swiss francs. How many centimes does she have?", "300 centimes"),
        ("Ann has $9. She spends 50 cents. How much money does she have?", "$8.50"),
        ("A bun costs 12.5 kr. How much do 3 buns cost?", "37.50 kr"),
        (
            "Ann ate 2 kcal. Then she ate 50 calories. How many calories did she eat?",
            "2050 calories",
        ),
    ],
)
def test_a_proof_in_a_page_s_unit_holds_with_or_without_the_grammar(folder, text, display):
    result = core.solve(text, folder)
    assert result.display == display
    proof = json.loads(json.dumps(result.proof))
    assert core.verify(proof) is None
    assert core.verify(proof, folder) is None


def test_a_proof_carries_only_the_definitions_of_its_kinds_of_unit(folder):
    assert core.solve(RIDE, folder).proof["grounds"]["units"] == ["length: furlong = 220 yards"]
    plain = "Ann has 3 figs. She gets 2 figs. How many figs does she have?"
    assert core.solve(plain, folder).proof["grounds"]["units"] == []


@pytest.mark.parametrize(
    "definitions", [[], ["length: furlong = 200 yards"], ["length: furlong = 0 yards"], ["x"]]
)
def test_a_proof_with_an_altered_definition_fails(folder, definitions):
    proof = core.solve(RIDE, folder).proof
    proof["grounds"]["units"] = definitions
    assert core.verify(proof)


def test_a_definition_is_checked_against_the_grammar(folder):
    proof = core.solve(RIDE, folder).proof
    proof["grounds"]["units"] = ["length: furlong = 660 feet"]
    assert core.verify(proof) is None
    assert "does not define the unit" in core.verify(proof, folder)


@pytest.mark.parametrize(
    ("text", "claim", "verdict"),
    [
        (SHOPPING, "CHF 12.50", "confirmed"),
        (SHOPPING, "12.5", "confirmed"),
        (SHOPPING, "1250 centimes", "confirmed"),
        (SHOPPING, "12 francs 50 centimes", "confirmed"),
        (SHOPPING, "She had 20 francs. So she has Fr. 12.50 left.", "confirmed"),
        (SHOPPING, "12.50 centimes", "contradicted"),
        (SHOPPING, "$12.50", "contradicted"),
        (SHOPPING, "CHF 13.50", "contradicted"),
        (RIDE, "770 yards", "confirmed"),
        (RIDE, "3 1/2 furlongs", "confirmed"),
        (RIDE, "3.5 yards", "contradicted"),
        (RIDE, "770", "contradicted"),
        ("A kite costs 6 pounds. How much do 4 kites cost?", "24 pounds", "confirmed"),
        ("A kite costs 6 pounds. How much do 4 kites cost?", "2400p", "confirmed"),
        ("A kite costs 6 pounds. How much do 4 kites cost?", "24 lb", "contradicted"),
    ],
)
def test_keys_are_judged_in_a_page_s_units(folder, text, claim, verdict):
    assert core.check(text, claim, folder).verdict == verdict


def test_a_size_may_be_a_decimal():
    units = define(load_units(), "mass: carat = 0.200 grams")
    assert units.scale("carats").factor == Fraction(1, 5)


@pytest.mark.parametrize(
    ("block", "entry", "message"),
    [
        ("units length", "furlong = 220 yrads", "did you mean 'yards'"),
        ("units length", "furlong", "say how large it is"),
        ("units length", "furlong = 220 grams", "units of mass, and not of length"),
        ("units length", "furlong = 1/0 yards", "positive number"),
        ("units length", "furlong = yards", "write a unit as"),
        ("units length", "foot = 30 cm", "'foot' is taken"),
        ("units length", "span, spans, feet = 9 inches", "already names a unit of length"),
        ("units money", "yuan; written ¥1.00", "already the sign of yen"),
        ("units money", "franc; written CHF", "an amount with a sign"),
        ("units", "furlong = 220 yards", "what its units measure"),
    ],
)
def test_a_faulty_definition_is_reported_at_its_line(tmp_path, block, entry, message):
    page = f"```grammar\nextends: v1\n```\n```{block}\n{entry}\n```\n"
    (tmp_path / "grammar.md").write_text(page, "utf-8")
    with pytest.raises(InputError, match=f"grammar.md:5: .*{message}"):
        core.solve("", tmp_path)


def test_audit_and_verify_take_a_page_s_units(folder, cli):
    rows = [{"problem": SHOPPING, "answer": key} for key in ("CHF 12.50", "1350 centimes")]
    Path("bank.jsonl").write_text("\n".join(map(json.dumps, rows)), "utf-8")
    printed = cli("audit", "bank.jsonl", "--json", "--grammar", folder, "--html", "bank.html").out
    findings = [json.loads(line)["finding"] for line in printed.splitlines()]
    assert findings == ["confirmed", "wrong_key"]
    assert "CHF 12.50" in Path("bank.html").read_text("utf-8")
    assert cli("solve", SHOPPING, "--grammar", folder, "--proof", "proof.json").status == 0
    assert cli("verify", "proof.json").status == 0
    assert cli("verify", "proof.json", "--grammar", folder).status == 0
    assert cli("verify", "proof.json", "--grammar", "english").status == 1
