"""Which choice of a multiple-choice problem an answer is."""

from core.engine.model.proof import Proof
from core.engine.units import Units


def matching_choices(proof: Proof, units: Units) -> list[str]:
    """Return the letters of the choices that equal the answer. A bare number is in its unit."""
    ours, found = units.scale(proof.unit), []
    for letter, _, number in proof.grounds.forms.choices if proof.grounds else ():
        if number and number.value is not None:
            theirs = units.scale(number.unit or proof.unit)
            is_equal = number.value * theirs.factor == proof.answer * ours.factor
            found += [letter] * (is_equal and theirs.dimension == ours.dimension)
    return found
