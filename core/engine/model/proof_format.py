"""Converts a proof to and from its stored form, a JSON object.

The object holds `format`, `schema_version`, and the fields of the graph and of the proof side by
side. Format 2 adds `grounds`. A dataclass is stored as an object, a named tuple as a list, and an
exact number as a string such as "7/2". msgspec checks all this against the model's own types, so
changing the fields of the model changes the format.
"""

from fractions import Fraction
from typing import Any, get_type_hints

import msgspec
from msgspec.structs import asdict

from core.common.budget import Budget
from core.common.canonical import brief, read_exact
from core.common.errors import InputError
from core.engine.model.forms import Forms, Lot, Relation
from core.engine.model.graph import MathProblemGraph
from core.engine.model.grounds import Grounds
from core.engine.model.proof import Proof
from core.engine.model.work import ITEM, charge_for_checking, proof_budget, too_large

FORMAT = "core-proof"
VERSIONS = (1, 2)

_VALUE = ITEM // 6  # the work of reading one JSON value
_INDEX_BITS = 31  # every integer of a proof is an id, an offset or a moment
_DEPTH = 40  # of lists and objects; a thing's owner is one level below it
_MESSAGE = 300  # characters of msgspec's complaint, which may quote the proof


def _schema(model: type, *omitted: str, **retyped: Any) -> type[msgspec.Struct]:
    """Return a struct that requires each of a dataclass's fields, even those with defaults."""
    hints = get_type_hints(model) | retyped
    return msgspec.defstruct(model.__name__, [x for x in hints.items() if x[0] not in omitted])


_GRAPH = _schema(MathProblemGraph)
_PROOF = _schema(Proof, "graph", "grounds")
# Facts carry no tag, so msgspec cannot tell a lot from a relation. They are converted one by one.
_GROUNDS = _schema(Grounds, forms=_schema(Forms, "text", facts=list[dict[str, Any]]))
_FORMAT_2 = msgspec.defstruct("Format2", [("grounds", _GROUNDS)])


def proof_to_json(proof: Proof) -> dict[str, Any]:
    """Return a proof as JSON values: in format 2, or in format 1 if it has no grounds."""
    # `msgspec.to_builtins` would keep tuples, and the result must equal what a file gives back.
    fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(proof, enc_hook=str))
    graph, grounds = fields.pop("graph"), fields.pop("grounds")
    stored = {"format": FORMAT, "schema_version": 2 if grounds else 1, **graph, **fields}
    if grounds:
        del grounds["forms"]["text"]
        stored["grounds"] = grounds
    return stored


def proof_from_json(stored: Any, budget: Budget | None = None) -> Proof:
    """Rebuild a proof from JSON values, without checking that it holds.

    Raises:
        InputError: If the value is not a proof of a known format, or is too large to check.
    """
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f'this is not a proof: it lacks "format": "{FORMAT}"')
    version = stored.get("schema_version")
    if type(version) is not int or version not in VERSIONS:
        raise InputError(
            f"the proof has schema_version {brief(version)}, and this release reads 1 and 2"
        )
    budget = budget or proof_budget()
    _charge_for_reading(stored, budget)
    graph = MathProblemGraph(**asdict(_convert(stored, _GRAPH, budget)))
    grounds = _read_grounds(stored, graph.text, budget) if version == 2 else None
    proof = Proof(graph, **asdict(_convert(stored, _PROOF, budget)), grounds=grounds)
    charge_for_checking(proof, budget)
    return proof


def _read_grounds(stored: dict[str, Any], text: str, budget: Budget) -> Grounds:
    """Rebuild the grounds of a proof of format 2. The text is stored once, with the graph."""
    grounds = asdict(_convert(stored, _FORMAT_2, budget).grounds)
    forms = asdict(grounds.pop("forms"))
    facts = tuple(
        _convert(fact, Lot if "frame" in fact else Relation, budget, f"in fact {position}, ")
        for position, fact in enumerate(forms.pop("facts"))
    )
    return Grounds(forms=Forms(text, facts, **forms), **grounds)


def _convert(value: object, schema: type, budget: Budget, place: str = "") -> Any:
    """Convert JSON values with msgspec, and report a mismatch as an `InputError`."""

    def read_fraction(_type: type, written: object) -> Fraction:
        number = read_exact(written)
        budget.spend(len(str(written)) ** 2 // 500)  # reducing a fraction takes quadratic time
        return number

    try:
        return msgspec.convert(value, schema, dec_hook=read_fraction)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise _malformed(place + str(error)[:_MESSAGE]) from None


def _charge_for_reading(stored: object, budget: Budget) -> None:
    """Pay for each value, level by level, before any is converted."""
    level = [stored]
    for _ in range(_DEPTH):
        below: list[object] = []
        for value in level:
            if isinstance(value, dict | list | tuple):
                budget.spend(_VALUE * len(value))
                below += value.values() if isinstance(value, dict) else value
            elif isinstance(value, str):
                budget.spend(len(value))
            elif isinstance(value, int) and value.bit_length() > _INDEX_BITS:
                raise _malformed(f"{brief(value)} is too large for an id or an offset")
        level = below
    if level:
        raise too_large(f"{_DEPTH} levels of nesting")


def _malformed(cause: str) -> InputError:
    return InputError(f"the proof is malformed: {cause}")
