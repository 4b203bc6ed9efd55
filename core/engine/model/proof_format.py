"""The stored form of a proof. `docs/proofs.md` describes it."""

from fractions import Fraction
from typing import Any, TypeVar, get_type_hints

import msgspec

from core.common import limits
from core.common.canonical import brief, read_exact
from core.common.errors import InputError
from core.engine.model.forms import Forms, Lot, Relation
from core.engine.model.graph import MathProblemGraph
from core.engine.model.grounds import Grounds
from core.engine.model.proof import Proof
from core.engine.model.proof_work import ITEM, ProofBudget, charge_for_checking, too_large

FORMAT = "core-proof"
VERSIONS = (1, 2)  # the second adds the grounds

_VALUE = ITEM // 6  # the work of reading one
_INDEX_BITS = 31
_DEPTH = 40  # of lists and objects; a thing's owner is one level below it
_MESSAGE = 300  # characters of a complaint, which may quote the proof

T = TypeVar("T")


def proof_to_json(proof: Proof) -> dict[str, Any]:
    """Return a proof as JSON values. One without grounds is of format 1."""
    fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(proof, enc_hook=str))
    graph, grounds = fields.pop("graph"), fields.pop("grounds")
    stored = {"format": FORMAT, "schema_version": 2 if grounds else 1, **graph, **fields}
    if grounds:
        del grounds["forms"]["text"]
        stored["grounds"] = grounds
    return stored


def proof_from_json(stored: Any, budget: ProofBudget | None = None) -> Proof:
    """Rebuild a proof, if its shape and size allow. Whether it holds is the verifier's to say."""
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f'this is not a proof: it lacks "format": "{FORMAT}"')
    version = stored.get("schema_version")
    if type(version) is not int or version not in VERSIONS:
        raise InputError(
            f"the proof has schema_version {brief(version)}, and this release reads 1 and 2"
        )
    budget = budget or ProofBudget()
    _charge_for_reading(stored, budget)
    proof = _Reader(budget).proof(stored, version)
    if len(proof.graph.text) > limits.TEXT_CHARACTERS:
        raise too_large(f"{limits.TEXT_CHARACTERS:,} characters of text")
    for unit in (proof.unit, *(quantity.unit for quantity in proof.graph.quantities)):
        if (pers := unit.count(" per ")) >= limits.PROOF_UNIT_PARTS:
            raise too_large(f"{limits.PROOF_UNIT_PARTS} parts in a unit")
        budget.spend(4 * ITEM * pers)
    charge_for_checking(proof, budget)
    return proof


def _charge_for_reading(stored: object, budget: ProofBudget) -> None:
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


class _Reader:
    """Converts JSON values to the model. msgspec does all but tell a lot from a relation."""

    def __init__(self, budget: ProofBudget) -> None:
        self.budget = budget

    def proof(self, stored: dict[str, Any], version: int) -> Proof:
        graph = self.record(MathProblemGraph, stored)
        grounds = self.grounds(stored, graph.text) if version > 1 else None
        return self.record(Proof, stored, graph=graph, grounds=grounds)

    def grounds(self, proof: dict[str, Any], text: str) -> Grounds:
        grounds = self.field(proof, "grounds", dict)
        forms = self.field(grounds, "forms", dict)
        facts = tuple(
            self.convert(fact, Lot if "frame" in fact else Relation, f"fact {position}")
            for position, fact in enumerate(self.field(forms, "facts", list[dict[str, Any]]))
        )
        return self.record(
            Grounds, grounds, forms=self.record(Forms, forms, text=text, facts=facts)
        )

    def record(self, kind: type[T], stored: dict[str, Any], **given: object) -> T:
        """Build a dataclass, reading each of its fields that is not given."""
        wanted = {name: hint for name, hint in get_type_hints(kind).items() if name not in given}
        read = {name: self.field(stored, name, hint) for name, hint in wanted.items()}
        return kind(**read, **given)

    def field(self, stored: dict[str, Any], name: str, kind: Any) -> Any:
        if name not in stored:
            raise InputError(f"the proof lacks the field {name!r}")
        return self.convert(stored[name], kind, name)

    def convert(self, value: object, kind: Any, place: str) -> Any:
        try:
            return msgspec.convert(value, kind, dec_hook=self.number)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise _malformed(f"in {place}, {str(error)[:_MESSAGE]}") from None

    def number(self, _kind: type, stored: object) -> Fraction:
        value = read_exact(stored)
        self.budget.spend(len(str(stored)) ** 2 // 500)
        return value


def _malformed(cause: str) -> InputError:
    return InputError(f"the proof is malformed: {cause}")
