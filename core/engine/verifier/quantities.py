"""Is each quantity the measure that it stands for, and is the target what is asked for?"""

from core.engine.model.forms import COUNT, TALLY, Amount, Forms, Lot, Measure, Relation
from core.engine.model.graph import Quantity, Sign
from core.engine.model.grounds import Grounds, measures_of
from core.engine.model.proof import Proof
from core.engine.units import Units
from core.engine.verifier.fault import FaultError
from core.engine.verifier.grounding import check_target

_SIGNED = "degree"  # the one measure of a lot that may be negative


def check_quantities(proof: Proof, grounds: Grounds, units: Units) -> None:
    graph, forms, amounts = proof.graph, grounds.forms, dict(grounds.amounts)
    ids = set(amounts.values())
    if len(ids) < len(grounds.amounts) or not all(0 <= n < graph.target for n in ids):
        raise FaultError("amounts and quantities are not matched one to one")
    measures = {
        Amount(fact.id, measure.name): measure
        for fact in forms.facts
        for measure in measures_of(fact)
        if isinstance(fact, Lot) or fact.name != TALLY
    }
    if missing := measures.keys() - amounts.keys():
        raise FaultError(f"the graph leaves out a measure of fact {min(missing).fact}")
    for amount, number in amounts.items():
        quantity, measure = graph.quantities[number], measures.get(amount)
        if not _is_measure(quantity, measure or Measure(amount.measure, "")):
            raise FaultError(f"quantity {number} is not what fact {amount.fact} says")
        if not _has_range(quantity, amount, forms, units):
            raise FaultError(f"quantity {number} may take values that fact {amount.fact} may not")
    check_target(graph, units)
    if (graph.question, proof.unit) != (forms.question, forms.unit):
        raise FaultError("the target is not what the question asks for")


def _is_measure(quantity: Quantity, measure: Measure) -> bool:
    if measure.value is None:  # an unknown comes out the same in any unit
        return quantity.value is None and measure.unit in ("", quantity.unit)
    return (
        quantity.value == measure.value
        and measure.span in (None, quantity.span)
        and bool(quantity.assumption) is not bool(measure.span)
        and measure.unit == quantity.unit
    )


def _has_range(quantity: Quantity, amount: Amount, forms: Forms, units: Units) -> bool:
    fact, is_signed = forms.facts[amount.fact], quantity.sign is Sign.ANY
    if isinstance(fact, Relation):
        return is_signed == fact.signed and (quantity.whole or not fact.whole)
    noun = fact.slots["what"].noun if "what" in fact.slots else ""
    is_count = amount.measure == COUNT and not quantity.whole
    if is_count and noun not in forms.divisible:
        return False
    return not is_signed or units.measure(quantity.unit) == _SIGNED
