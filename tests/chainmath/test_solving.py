"""The reader, on questions that were written and worked out apart from the generator."""

import unicodedata
from fractions import Fraction
from random import Random

import pytest

from core.chainmath.generator import generate_chainmath
from core.chainmath.solving import solve_chain
from core.common import limits

OPENING = "1. What is 40 plus 8?\n2. ¿Cuánto es 3 por 5?\n3. Berechne 40 − 4.\n"  # 48, 15, 36


def numbered(*questions):
    return "".join(f"{number}. {text}\n" for number, text in enumerate(questions, 1))


def codes(prompt):
    return {number: refusal.code for number, refusal in solve_chain(prompt).refused}


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Subtract 5 from the previous result.", "31"),
        ("Subtract the answer three questions back from 50.", "2"),
        ("What is two thirds of the answer to question 2?", "10"),
        ("What is 1 divided by 3?", "1/3"),
        ("Take -2.5. Double it, then add one hundred and five. What is the result?", "100"),
        ("Halve it.", "18"),
        ("Double 12.", "24"),  # French too
        ("If the answer to question 2 is even, halve it; otherwise, triple it.", "45"),
        ("If that number is odd, add 1; otherwise, subtract 1.", "35"),
        ("If that number is at least 36, add 1; otherwise, subtract 1.", "37"),
        ("If that number is at most 36, add 1; otherwise, subtract 1.", "37"),
        ("If that number is greater than 36, add 1; otherwise, subtract 1.", "35"),
        ("If that number is less than 36, add 1; otherwise, subtract 1.", "35"),
        ("Take 9. If it is a multiple of 3, square it; if not, add 1. Then add 2.", "83"),
        ("Which number, reduced by 25%, gives the previous answer?", "48"),
        ("A bus has 52 seats. What is twice the answer to question 2?", "30"),
        ("What is half of the answer to the most recent question in Spanish?", "15/2"),
        ("Resta 2,5 al resultado de la pregunta 2.", "25/2"),
        ("Aumenta el resultado obtenido hace tres preguntas en un veinticinco por ciento.", "60"),
        ("¿Cuánto es treinta y cinco dividido entre siete?", "5"),
        ("Aumenta cuarenta en un 30 %. ¿Qué obtienes?", "52"),
        ("Interpreta ese número como una cantidad de meses. ¿A cuántos años equivale?", "3"),
        ("Combien font quatre-vingt-dix-sept moins soixante et onze ?", "26"),
        ("Calcule les trois quarts du résultat obtenu trois questions plus haut.", "36"),
        ("Diminue de 10 % le résultat précédent.", "162/5"),
        ("Combien d’heures y a-t-il dans 90 minutes ?", "3/2"),
        ("Ziehe siebenundzwanzig vom Ergebnis von Frage 1 ab.", "21"),
        ("Welche Zahl ergibt das vorherige Ergebnis, wenn man sie durch 4 teilt?", "144"),
        ("Nimm das Minimum aus dem Ergebnis von Frage 1 und 50. Halbiere diesen Wert.", "24"),
        ("Rechne 2,5 Kilometer in Meter um.", "2500"),
        ("Quanto fa centottantotto meno ventitré?", "165"),
        ("Di quanto il risultato della domanda 1 supera il risultato di due domande fa?", "33"),
        (
            "Pensa a un numero. Triplicalo e poi togli 6. "
            "Se ottieni il risultato della domanda 1, qual era il numero di partenza?",
            "18",
        ),
    ],
)
def test_answers(question, answer):
    assert solve_chain(f"{OPENING}4. {question}").answers[4] == Fraction(answer)


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ("What is the cube of 3?", "unknown_word"),
        ("What is 2 plus 3 times 4?", "out_of_grammar"),
        ("What is half of 8 plus 2?", "out_of_grammar"),
        ("What is thirds of 12?", "out_of_grammar"),
        ("Double the answer to question 2/2.", "out_of_grammar"),
        ("Add 5 to", "out_of_grammar"),
        ("", "out_of_grammar"),
        ("What is 1,250 plus 1?", "ambiguous"),
        ("Berechne 1.250 + 1.", "ambiguous"),
        ("What is -3 squared?", "ambiguous"),
        ("¿Cuánto es 20 por ciento?", "ambiguous"),
        ("What is one hundred and two thirds of 9?", "ambiguous"),
        ("Take 5. Add the previous result.", "ambiguous"),
        ("Take 5. Add 2 to 7.", "ambiguous"),
        ("A bus has 52 seats. Double that number.", "ambiguous"),
        ("Add the answer to question 1 to it.", "ambiguous"),
        ("Double the answer to the most recent question in English.", "ambiguous"),
        ("Double the answer to the most recent question in French.", "undefined_entity"),
        ("Double the answer to question 4.", "undefined_entity"),
        ("Double the answer to question 9.", "undefined_entity"),
        ("Double the answer four questions back.", "undefined_entity"),
        ("Double the answer 1.5 questions back.", "undefined_entity"),
        ("Add 5.", "undefined_entity"),
        ("Double o-two.", "unknown_word"),
        ("Take two million.", "unknown_word"),
        ("What is 20%?", "underdetermined"),
        ("Which number, multiplied by 0, gives 0?", "underdetermined"),
        ("Which number, multiplied by 0, gives 5?", "contradictory"),
        ("Divide that result by zero.", "impossible"),
        ("What is 3/0 of 6?", "impossible"),
        ("If 2.5 is even, add 1; otherwise, add 2.", "impossible"),
        ("What is the difference between 3 and 5?", "impossible"),
        ("Convert 3 hours to metres.", "unit_mismatch"),
    ],
)
def test_refusals(question, code):
    assert codes(f"{OPENING}4. {question}") == {4: code}


def test_a_refusal_spreads_to_its_dependants_alone():
    solution = solve_chain(
        numbered(
            "What is 2 plus 2?",
            "What is the zork of 5?",
            "Double the previous result.",
            "Add the answer to question 3 to the answer to question 1.",
            "Double the answer to question 1.",
        )
    )
    assert solution.answers == {1: 4, 5: 8}
    assert [(n, refusal.message) for n, refusal in solution.refused[1:]] == [
        (3, "this depends on question 2, which was refused"),
        (4, "this depends on question 3, which was refused"),
    ]


def test_forward_and_circular_references():
    forward = numbered("Double the answer to question 2.", "What is 2 plus 2?")
    assert codes(forward) == {1: "undefined_entity"}
    circle = numbered("Double the answer to question 2.", "Double the previous result.")
    assert codes(circle) == {1: "undefined_entity", 2: "underdetermined"}


def test_an_unread_question_may_be_the_latest_in_any_language():
    later = "Double the answer to the most recent question in German."
    assert codes(numbered("Berechne 2 + 2.", "Blah.", later))[3] == "ambiguous"
    assert codes(f"1. Berechne 2 + 2.\n3. {later}") == {3: "undefined_entity"}


def test_numbering_that_leaves_a_reference_in_doubt():
    four, double = "What is 2 plus 2?", "Double the previous result."
    assert codes(f"1. {four}\n3. {double}") == {3: "undefined_entity"}
    assert codes(f"2. {four}\n1. {four}\n3. {double}") == {3: "ambiguous"}
    assert list(codes(f"1. {four}\n1. {four}\n2. {double}")) == [1, 2]


def test_layout_does_not_matter():
    prompt = "Rules.\n\n  Q1: Élève  3\n   au carré.\r\n\r\nQ2:\tDouble that\u00a0result.\n"
    assert solve_chain(unicodedata.normalize("NFD", prompt)).answers == {1: 9, 2: 18}


def test_text_after_a_question_is_part_of_it():
    assert codes("1. What is 2 plus 2?\n\nGive it in base 3.") == {1: "unknown_word"}


def test_a_chain_deeper_than_the_stack():
    prompt = numbered("Take 0.", *["Add 2 to that."] * 1100)
    assert solve_chain(prompt).answers[1101] == 2200


def test_limits():
    for prompt in ("x" * (limits.CHAIN_CHARACTERS + 1), "1. x\n" * (limits.CHAIN_QUESTIONS + 1)):
        assert solve_chain(prompt).refusal.code == "too_large"
    assert codes(f"1. Double {'9' * 100_000}.") == {1: "too_large"}
    # 10 ** 2 ** 12 is the first with more than 13,000 bits.
    assert codes(numbered("Take 10.", *["Square it."] * 12)) == {13: "too_large"}


def test_a_mangled_question_gets_a_result():
    chance, lines = Random(1), []
    for entry in generate_chainmath(1).key["answers"]:
        words = entry["question"].split()
        if chance.random() < 0.4:
            stray = chance.choice(["", "0", "-1", "1/2", "%", "\0", "\ud800", *words])
            words[chance.randrange(len(words))] = stray
        lines.append(" ".join(words))
    solution = solve_chain(numbered(*lines))
    assert solution.answers and solution.refused
    assert sorted([*solution.answers, *dict(solution.refused)]) == list(range(1, 201))


def test_a_riddle_with_no_one_answer_points_at_its_unknown():
    question = "Which number, multiplied by 0, gives 0?"
    ((_, refusal),) = solve_chain(numbered(question)).refused
    assert "does not give" in refusal.message
    assert refusal.span.of(question) == "Which number"
