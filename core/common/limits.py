"""Bounds on work, set well above real use. docs/reference.md lists those that users meet."""

# Word problems.
TEXT_CHARACTERS = 100_000
TEXT_SENTENCES = 2_500
SENTENCE_TOKENS = 120
NUMBER_DIGITS = 1_000
VALUE_BITS = 13_000  # just under the 4,300 digits that Python will print
PHRASE_READINGS = 200
FACTORED = 10**8  # the greatest number whose factors or digits are worked out
PROBLEM_READINGS = 48
PROBLEM_STEPS = 2_000_000  # see `budget`
WITNESS_STEPS = 10_000  # quantities solved for, in showing that a story has two answers

# Chains.
CHAIN_CHARACTERS = 4_000_000
CHAIN_QUESTIONS = 20_000
CHAIN_QUESTION_CHARACTERS = 600
CHAIN_ANSWER_DIGITS = 400  # a longer answer is no number
CHAIN_ORIGINS = 100  # that are listed for one echo

# Reading and comparing answers.
RESPONSE_CHARACTERS = 2_000_000
WORK_CHARACTERS = 200_000  # of a response's end, in which an answer without a box is looked for
ANNOUNCEMENTS = 20  # the last so many of "the answer is" are tried
EXPRESSION_CHARACTERS = 10_000
EXPRESSION_DEPTH = 100
LITERAL_DIGITS = 4_000
EXACT_BITS = 200_000
WORKING_BITS = 40_000  # the precision of values that are not rational
ARITHMETIC_STEPS = 400_000  # for one grade; a step on long numbers counts as many
LIST_ITEMS = 200
FREE_SIGNS = 6  # each ± doubles the values of an answer
SPELLED_NODES = 30_000  # of an answer whose ± are spelled out

# Checking the working. A side of an equation that passes one of these is not checked.
SIDE_TOKENS = 120
SIDE_STEPS = 5_000

# Differentiating, and grading a derivative.
FUNCTION_DEPTH = 60
DERIVATIVE_NODES = 100_000  # with its steps
COEFFICIENT_BITS = 14_000
DERIVATIVE_CHARACTERS = 100_000
CALCULUS_STEPS = 2_000_000  # for one call: reading, differentiating and comparing
WORK_FORMULAS = 400
WORK_LINKS = 60
PENDING_DERIVATIVES = 20  # the d/dx and primes in one side of the working
DEFINITION_NODES = 2_000  # of a letter that the work brings in

# Typesetting. The converter recurses on the machine's stack, where an overflow ends the process,
# and its time doubles with each opening delimiter that it cannot pair.
TYPESET_CHARACTERS = 3_000
TYPESET_DEPTH = 30
TYPESET_COMMANDS = 250
TYPESET_OPENINGS = 10

# Past one of these, a row of a file is reported and the next is read.
ROW_CHARACTERS = 16_000_000  # room for the longest response, with every character escaped
ROW_LINES = 500_000  # of one CSV row
COLUMNS = 5_000
NESTING = 100  # of JSON and XML
JSON_VALUES = 500_000

# Past one of these, no more of a file is read.
SKIPPED_CHARACTERS = 256_000_000  # of an oversized row, in search of the next
DOCUMENT_CHARACTERS = 64_000_000  # of a file that is read whole, such as a proof or a key
XML_TAGS = 200_000  # without a row
SHEET_ROWS = 1_048_576  # as in Excel
ARCHIVE_BYTES = 256_000_000  # of a part of a workbook, and of xlsx or Parquet from a pipe
EXPANSION = 400  # times its packed size, once a file unpacks to more than either of these:
FREELY_UNPACKED_BYTES = 64_000_000
FREELY_UNPACKED_ITEMS = 100_000  # lines, or tags

# A stored proof past one of these is not checked. Its text is bound as a problem's is.
PROOF_WORK = 250_000_000  # in the units of `engine/model/work.py`
PROOF_VALUES = 2_500_000  # in its file; a sentence takes several hundred
PROOF_UNIT_PARTS = 20  # "miles per hour" has two

# Evaluating.
SAMPLES = 10_000  # of one case

# What a report repeats from a row.
NAME_CHARACTERS = 500
SETTINGS_CHARACTERS = 1_000_000  # room for a schema, or a table of token biases
