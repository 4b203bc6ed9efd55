"""Checks a proof against its graph, and the graph's numbers against the text.

It shares only the model and the units with the solver, and it searches for nothing.
It cannot show that the English was read as it was meant.
"""

from core.engine.model.proof import Proof
from core.engine.units import Units
from core.engine.verifier.derivation import check_derivation
from core.engine.verifier.fault import FaultError
from core.engine.verifier.grounding import check_grounding
from core.engine.verifier.shape import check_shape


def find_fault(proof: Proof, units: Units) -> str | None:
    """Return what is wrong with a proof, or None when it holds."""
    try:
        check_shape(proof, units)
        check_derivation(proof, units)
        check_grounding(proof, units)
    except FaultError as fault:
        return str(fault)
    return None
