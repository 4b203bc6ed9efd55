"""A clause as a compositional grammar parses it."""

from dataclasses import dataclass

from core.common.errors import NOWHERE, Span
from core.engine.model.statements import Phrase, Role


@dataclass(frozen=True)
class Clause:
    span: Span = NOWHERE
    link: str = ""  # the word that joins it to its neighbour: and, if, after, ...
    subject: Phrase | None = None
    verb: str = ""
    particle: str = ""
    objects: tuple[Phrase, ...] = ()
    roles: tuple[Role, ...] = ()
    marks: tuple[str, ...] = ()
    asked: Phrase | None = None  # a question's fronted phrase, whose place is not yet known
    remnants: tuple["Clause", ...] = ()  # "... and 6 on Tuesday" borrows this clause's verb
