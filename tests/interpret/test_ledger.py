"""The short cut for v1, against the interpreter."""

import os
from dataclasses import replace
from random import Random

from benchmarks.speed.stories import v1_problems
from core.engine import pipeline
from core.engine.model.effort import Effort
from core.engine.parse.grammar import load_grammar
from core.engine.parse.parser import parse
from core.model.errors import RefusalError

V1 = load_grammar("v1")
WITHOUT_LEDGER = replace(V1, has_ledger=False)
LEXICON = V1.lexicon
NOUNS = sorted(LEXICON.nouns.canonical)
PEOPLE = [noun for noun in NOUNS if LEXICON.nouns.is_person(noun)]
UNITS = sorted(word for word in LEXICON.units.by_word if word.isalpha())
SUBSTANCES = sorted(LEXICON.nouns.members("substance"))
GAINS = ["buy", "get", "find", "earn", "receive", "add"]
LOSSES = ["eat", "lose", "sell", "donate", "use", "spend"]
STORIES = int(os.environ.get("LEDGER_STORIES", 3_000))  # run many more after changing either side


class Teller:
    """Tells stories from a small cast, so that most are plain, and with no care for sense."""

    def __init__(self, random):
        self.random, self.pick = random, random.choice
        groups = [
            f"the {LEXICON.units.plural(self.pick(self.pick([PEOPLE, NOUNS])))}" for _ in "ab"
        ]
        names = ["Ann", "Bo", self.pick(["Cy", "James", "Rose", "May", "Ann Lee", "Bank"])]
        self.cast = self.pick([names, names, names[:2], names[:1], groups, [names[0], groups[0]]])
        self.places = ["", *(f" in the {self.pick(NOUNS)}" for _ in "ab")]
        self.goods = [self.some_goods() for _ in range(self.pick([1, 1, 1, 2]))]

    def some_goods(self):
        """Return the ways to name one kind of goods."""
        family = LEXICON.units.by_word[self.pick([*UNITS, *["feet", "grams", "cups"] * 60])].family
        units = [unit for unit in UNITS if LEXICON.units.by_word[unit].family == family]
        of = f" of {self.pick(SUBSTANCES)}"
        counted = [LEXICON.units.plural(noun := self.pick(NOUNS))] * 9 + [noun]
        measured = [self.pick(units) + end for end in (of, of, of, "", "")]
        return self.pick([counted] * 4 + [measured, measured[3:], ["dollars", "dollars", "cents"]])

    def things(self):
        return self.pick(self.pick(self.goods))

    def amount(self, numbers=("0", "1", "1", "2", "3", "six", "12", "2.5"), more=""):
        number, things = self.pick(numbers), self.things()
        return (
            f"${number}"
            if things == "dollars" and self.pick("ab") == "a"
            else f"{number} {more}{things}"
        )

    def says(self, verb, rest, who=None):
        who = who or self.pick(self.cast)
        verb = verb if who.startswith("the") else {"have": "has"}.get(verb, verb + "s")
        return f"{who[0].upper()}{who[1:]} {verb} {rest}."

    def holding(self, who=None):
        return self.says("have", self.amount(["600", "1,440", "7200", "1", "12"]), who)

    def there(self):
        return f"There are {self.amount()}{self.pick(self.places)}."

    def price(self):
        money = self.pick(["$2", "$1", "$0.45", "50 cents", "3 dollars"])
        noun = self.pick(self.goods)[-1]
        return self.pick([f"Each {noun} costs {money}.", f"{self.things()} cost {money} each."])

    def statement(self):
        who, other, things = self.pick(self.cast), self.pick(self.cast), self.things()
        keep = "keep" if who.startswith("the") else "keeps"
        stock = self.pick(["them", f"their {things}"])
        factor = self.pick(["twice", "half", "3 times", "1 times"])
        return self.pick(
            [
                *(self.says(self.pick(GAINS + LOSSES), self.amount()) for _ in range(4)),
                self.says(self.pick(GAINS), self.amount(more="more ")),
                self.says(self.pick(["give", "send"]), f"{self.amount()} to {other}"),
                self.says(self.pick(["double", "triple"]), stock),
                self.says("split", f"{stock} evenly into 3 groups and {keep} one group", who),
                self.says(
                    "have",
                    f"{self.pick('123')} {self.pick(['more', 'fewer'])} {things} than {other}",
                ),
                self.says("have", f"{factor} as many {things} as {other}"),
                self.pick([self.holding, self.holding, self.price, self.there])(),
            ]
        )

    def question(self, whom):
        does = "do" if whom.startswith("the") else "does"
        when = self.pick(["", "", " now", " left", " in total", " altogether"])
        return f"How many {self.things()} {does} {whom} have{when}?"

    def story(self):
        pick, kind = self.pick, self.random.random()
        if kind < 0.1:
            told = [self.there() for _ in range(pick([1, 2, 3]))]
            return " ".join([*told, f"How many {self.things()} are there{pick(self.places)}?"])
        told = [self.holding(who) for who in self.cast if pick("aab") == "a"]
        told += [self.statement() for _ in range(pick([0, 1, 1, 2, 2, 3, 5]))]
        if kind > 0.25:
            return " ".join([*told, self.question(pick([*self.cast, "they"]))])
        who, (trade, pays) = (
            self.cast[0],
            pick([("buy", "spend"), ("buy", "pay"), ("sell", "earn")]),
        )
        for sentence in (self.price(), self.says(trade, self.amount(), who)):
            told.insert(self.random.randint(len(told) // 2, len(told)), sentence)
        return " ".join(
            [*told, f"How much {'do' if who.startswith('the') else 'does'} {who} {pays}?"]
        )


def short_cut(text):
    try:
        proof = pipeline._plain_proof(text, parse(text, V1, Effort(text)), V1)
    except RefusalError:
        return None
    return proof and pipeline.Solved(proof.answer, proof.unit, proof)


def test_the_short_cut_says_just_what_the_interpreter_says():
    random, taken = Random(0), 0
    for _ in range(STORIES):
        if result := short_cut(text := Teller(random).story()):
            assert result.to_json() == pipeline.solve_with(text, WITHOUT_LEDGER).to_json(), text
            taken += 1
    assert taken > STORIES / 20


def test_every_shape_of_usual_problem_takes_it():
    for text in v1_problems(seed=1, count=100):
        assert short_cut(text).to_json() == pipeline.solve_with(text, WITHOUT_LEDGER).to_json()


def test_a_grammar_that_extends_v1_does_not_take_it(tmp_path):
    (folder := tmp_path / "v1").mkdir()
    (folder / "grammar.md").write_text("```grammar\nextends: v1\n```")
    assert V1.has_ledger and not load_grammar(folder).has_ledger
