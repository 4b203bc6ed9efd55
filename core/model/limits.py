"""Bounds on work, set well above real use. docs/limits.md says what happens past each."""

TEXT_CHARACTERS = 100_000
SENTENCE_TOKENS = 120
NUMBER_DIGITS = 1_000
VALUE_BITS = 13_000  # just under the 4,300 digits that Python will print
PHRASE_READINGS = 200
PROBLEM_READINGS = 48
CHAIN_CHARACTERS = 4_000_000
CHAIN_QUESTIONS = 20_000
CHAIN_QUESTION_CHARACTERS = 600

# Past one of these, a grade is `undecided`.
RESPONSE_CHARACTERS = 2_000_000
EXPRESSION_CHARACTERS = 10_000
EXPRESSION_DEPTH = 100
LITERAL_DIGITS = 4_000
EXACT_BITS = 200_000
WORKING_BITS = 40_000  # the precision of values that are not rational
ARITHMETIC_STEPS = 400_000  # for one comparison; a step on long numbers counts as many
LIST_ITEMS = 200
FREE_SIGNS = 6  # each ± doubles the values of an answer

# Differentiating, and grading a derivative.
FUNCTION_DEPTH = 60
DERIVATIVE_NODES = 100_000
TIDYING_STEPS = 400_000
ANSWER_CHARACTERS = 100_000
PRECISION_BITS = 16_384
COMPARISON_STEPS = 800_000  # a step on long numbers counts as many
WORK_CHARACTERS = 200_000  # of a response's end, in which formulas are looked for
WORK_LINKS = 60
DEFINITION_NODES = 2_000  # of a letter that the work brings in
