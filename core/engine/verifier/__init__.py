"""Checks a proof: its forms against the text, its equations against the forms, and its arithmetic.

It shares only the model and the units with the rest of the engine, and it searches for nothing.
It cannot show that the English was read as it was meant.
"""

from core.common.budget import Budget
from core.engine.model.proof import Proof, ProofError
from core.engine.model.work import proof_budget, too_large
from core.engine.units import Units
from core.engine.verifier.arithmetic import check_derivation, check_shape
from core.engine.verifier.equations import check_equations
from core.engine.verifier.grounding import check_grounding, check_irrelevant, check_quantities
from core.engine.verifier.margins import check_choices
from core.engine.verifier.story import StoryIndex
from core.engine.verifier.views import check_views
from core.engine.verifier.words import check_words


def find_fault(proof: Proof, units: Units, budget: Budget | None = None) -> str | None:
    """Return what is wrong with a proof, or None when it holds.

    Raises `InputError` if the checks take more work than the budget has left.
    """
    try:
        if grounds := proof.grounds:  # first, since an edited text is best reported by its words
            check_words(grounds, proof.graph.labels, units)
        check_shape(proof, units)
        if grounds:
            story = StoryIndex(grounds, budget or proof_budget())
            check_quantities(proof, grounds, units)
            check_equations(proof.graph, story, unread=check_views(story))
        check_derivation(proof, units)
        if not grounds:
            check_grounding(proof, units)
        check_irrelevant(proof)
        if grounds:
            check_choices(proof, grounds.forms, units)
    except ProofError as fault:
        return str(fault)
    except RecursionError:
        raise too_large("the depth to which Python can read a rule") from None
    return None
