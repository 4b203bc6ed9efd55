"""What is wrong with a story, and the evidence."""

from dataclasses import dataclass

from core.model.errors import Refusal


@dataclass(frozen=True)
class Flaw:
    refusal: Refusal
    evidence: tuple[str, ...]
    is_uneven_share: bool = False  # its author may have meant a remainder to be left
