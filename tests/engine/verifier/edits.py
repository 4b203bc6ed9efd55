"""Ways of tampering with a stored proof."""

import copy
import json
from functools import cache

import core
from core.engine.model.proof_format import proof_from_json
from core.engine.units import load_units
from core.engine.verifier import find_fault

PEARS = "Ann has 5 pears. Ann eats 2 pears. How many pears does Ann have?"
WAGES = "Tessa earns $12 per hour. She works 6 hours. How much does she earn?"


@cache
def _stored(text):
    return json.dumps(core.solve(text).proof)


def proof_of(text):
    """Return a fresh copy of a story's proof."""
    return json.loads(_stored(text))


def fault_in(proof):
    """Run the verifier alone, without the grammar that `core.verify` would also consult."""
    return find_fault(proof_from_json(proof), load_units())


def changed(proof, path, value):
    result = holder = copy.deepcopy(proof)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return result


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value


def replaced(value, old, new):
    """Replace a piece of text wherever it stands in some JSON."""
    return json.loads(json.dumps(value, ensure_ascii=False).replace(old, new))


def lot_of(proof, word, nth=0):
    """Return the stored lot that a verb tells."""
    return [fact for fact in proof["grounds"]["forms"]["facts"] if fact.get("word") == word][nth]
