"""Bounds on the work of differentiating, and of grading a derivative."""

FUNCTION_DEPTH = 60
DERIVATIVE_NODES = 100_000
TIDYING_STEPS = 400_000
ANSWER_CHARACTERS = 100_000
PRECISION_BITS = 16_384
COMPARISON_STEPS = 800_000  # a step on long numbers counts as many
WORK_CHARACTERS = 200_000  # of a response's end, in which formulas are looked for
WORK_LINKS = 60
DEFINITION_NODES = 2_000  # of a letter that the work brings in
