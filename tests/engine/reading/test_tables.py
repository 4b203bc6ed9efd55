"""Problems that are read as tables: their answers, their proofs and their pages."""

import random
import re
from fractions import Fraction

import pytest

import core
from core.common.errors import InputError
from core.engine.loader import load_grammar

TICKETS = (
    "Adult tickets cost ${a} and child tickets cost ${c}. A cinema sold {n} tickets. "
    "It collected ${total}. How many child tickets were sold?"
)
WORK = (
    "Ivo can mow a field in {a} hours. Noor can mow it in {b} hours. "
    "How long will it take them working together?"
)
SALE = "A rug costs ${p}. It is {off}% off. The sales tax is {tax}%. What is the final price?"
INTEREST = (
    "Noor invests ${p} for {months} months. The account pays {rate}% simple interest per year. "
    "How much interest does she earn?"
)


def problems(seed):
    """Yield problems with the answers from which they were made."""
    draw = random.Random(seed).randint
    a, c, adults, children = draw(8, 20), draw(2, 7), draw(2, 90), draw(2, 90)
    yield TICKETS.format(a=a, c=c, n=adults + children, total=a * adults + c * children), children
    yield WORK.format(a=a, b=c), Fraction(a * c, a + c)
    p = draw(20, 900)
    yield SALE.format(p=p, off=a, tax=c), Fraction(p * (100 - a) * (100 + c), 10_000)
    yield INTEREST.format(p=p, months=a, rate=c), Fraction(p * c * a, 1200)


@pytest.mark.parametrize("seed", range(4))
def test_a_table_gives_the_answer_from_which_its_problem_was_made(seed):
    for text, answer in problems(seed):
        assert core.solve(text).value == answer, text


def test_the_stored_proof_of_a_table_is_accepted_unless_it_is_altered():
    for text, _ in problems(0):
        proof = core.solve(text).proof
        assert core.verify(proof) is None
        assert core.verify(proof | {"answer": "1001"}) is not None


def test_a_number_that_is_blurred_is_never_made_up():
    for text, _ in problems(0):
        for number in re.finditer(r"\$?\d+", text):
            blurred = f"{text[: number.start()]}about {text[number.start() :]}"
            assert core.solve(blurred).status == "refused", blurred


@pytest.mark.parametrize("event", ["Bo gets a refund.", "The price changes.", "It rains."])
def test_a_sentence_that_is_not_of_the_table_refuses(event):
    for text, _ in problems(0):
        story, _, question = text.rpartition(". ")
        assert core.solve(f"{story}. {event} {question}").status == "refused", text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("It collected", "It spent"),
        ("It collected", "A museum collected"),
        ("It collected", "On Friday it collected"),
        ("sold 30 tickets", "sold 30 posters"),
        ("tickets were sold", "tickets were lost"),
        ("tickets were sold", "tickets were sold in the park"),
        ("How many child", "How many senior"),
    ],
)
def test_a_general_clause_of_another_doing_party_or_setting_refuses(old, new):
    text = TICKETS.format(a=9, c=4, n=30, total=170)
    assert core.solve(text).value == 20
    assert core.solve(text.replace(old, new)).status == "refused"


def test_a_user_s_table_is_read_by_the_general_clauses(tmp_path):
    (tmp_path / "grammar.md").write_text(
        """
```grammar
format: 1
extends: english
```
```table loads
rows: 2
verbs: carrying_verb
weight: adds, in kilograms, called weight
volume: adds, in liters, called volume
density: own, weight per volume, called density
```
```class carrying_verb
exist, carry
```
```rule
weight_of_a_load
  when r = loads(weight=W, volume=V, density=D)
  then W == V * D
```
"""
    )
    text = (
        "Sand weighs 2 kg per liter and ore weighs 5 kg per liter. "
        "A cart carries 10 liters of sand and ore, weighing 32 kg in all. "
        "How many liters of ore does it carry?"
    )
    assert core.solve(text, tmp_path).display == "4 liters"


def test_a_story_s_rule_does_not_join_the_table_rule_of_its_name(tmp_path):
    (tmp_path / "grammar.md").write_text(
        "```grammar\nformat: 1\nextends: english\n```\n```lark\nparty: name\n```\n"
    )
    text = "A kettle costs $40. {} has a coupon for 10% off. How much does Ivo pay?"
    assert core.solve(text.format("Ivo"), tmp_path).value == 36
    assert core.solve(text.format("Noor"), tmp_path).status == "refused"


def page(folder, table):
    (folder / "grammar.md").write_text(
        f"""
```grammar
format: 1
extends: v1
```
```table wages
{table}
```
```rule
overtime
  when r = wages(pay=P, base_pay=B)
  then P == 2 * B
```
```lark table
table_sentence: "the" "base" "pay" "is" NUMBER UNIT
  => Cell(name="base_pay", number=NUMBER, noun=UNIT)
table_sentence: "what" "is" "double" "time"
  => [Topic(name="wages"), Question(asked=Cell(name="pay"))]
```
"""
    )
    return folder


def test_a_user_s_page_can_declare_a_table(tmp_path):
    text = "The base pay is 9 dollars. What is double time?"
    assert core.solve(text, page(tmp_path, "pay, base_pay: in dollars")).display == "$18"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("pay, base_pay: in dolars", "'dolars' is not a unit"),
        ("pay, base_pay: big", "a column's trait is"),
        ("pay", "the table wages has no column 'base_pay'"),
        ("base_pay\npay: is base_pay unless bonus", "has no column 'bonus'"),
        ("pay: is base_pay\nbase_pay", "only an earlier column"),
        ("pay, base_pay, number", "cannot be called 'number'"),
    ],
)
def test_a_faulty_table_is_reported_with_its_line(tmp_path, table, message):
    with pytest.raises(InputError, match=rf"grammar.md:\d+: .*{re.escape(message)}"):
        load_grammar(page(tmp_path, table))
