"""Checks what the forms set aside as no part of the story: a number, marks and choices."""

import re

from core.common.canonical import brief
from core.engine.model.forms import Forms
from core.engine.model.proof import Proof, ProofError
from core.engine.units import Units
from core.engine.verifier.grounding import check_stated

_NUMBERING = re.compile(
    r"""(?: (?:word[ ])?problem | question | exercise | example | task
          | challenge | bonus | extension | q | no )?
        [\s.\#(]* (?: \d{1,3}[a-h]? | [a-h] | [ivx]{1,4} )? [\s.):]*
      | (?: name | date | class | score ) [:\s_.…]+""",
    re.VERBOSE,
)
_MARKS = re.compile(
    r"""[\[(]? \s* (?: total:?\s | total[ ]for[ ]question[ ]\d+[ ](?:is|=)\s )?
        \d\d? \s* (?: marks? | points? | pts?\.? | (?=[\])]) ) \s* [\])]?
      | /\d\d?""",
    re.VERBOSE,
)
_PART = re.compile(r"\(?[a-h]\)|[•▪◦]")
_LETTER = re.compile(r"\(?([a-eA-E])[).:\s]")


def story_of(forms: Forms) -> str:
    """Return the text with spaces for its margins and choices, after checking each of them."""
    text, words = forms.text, [word.span for word in forms.words]
    for span in forms.margins:
        written = span.of(text).lower().strip()
        is_first = all(word.start >= span.end for word in words[:1])
        is_marks = _MARKS.fullmatch(written) and (is_first or "?" not in text[span.end :])
        if not (is_marks or _PART.fullmatch(written) or is_first and _NUMBERING.fullmatch(written)):
            raise ProofError(f"{brief(written)} is neither the problem's number nor its marks")
    for expected, (letter, span, _) in zip("abcde", forms.choices, strict=False):
        found = _LETTER.match(span.of(text))
        is_lettered = found and found[1] == letter and letter.lower() == expected
        if not is_lettered or span.start < forms.question.end:
            raise ProofError(f"{brief(span.of(text))} is not a choice that follows the question")
    for start, end in (*forms.margins, *(choice.span for choice in forms.choices[:5])):
        if not 0 <= start < end <= len(text):
            raise ProofError("a margin or a choice points outside the text")
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def check_choices(proof: Proof, forms: Forms, units: Units) -> None:
    """Check each choice's amount against the text, and that just one of them is the answer."""
    matches = 0
    for _, whole, number in forms.choices:
        if number is None:
            continue
        if number.value is None or number.span is None or not whole.holds(number.span):
            raise ProofError(f"{brief(whole.of(forms.text))} does not hold its number")
        check_stated(number.value, number.unit, number.span, forms.text, units)
        ours, theirs = units.scale(proof.unit), units.scale(number.unit or proof.unit)
        matches += ours.dimension == theirs.dimension and (
            proof.answer * ours.factor == number.value * theirs.factor
        )
    if forms.choices and matches != 1:
        raise ProofError("the answer is not exactly one of the choices")
