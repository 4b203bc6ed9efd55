"""What the story has said so far, against which its next fact is recorded."""

from core.interpret.builder import Builder
from core.interpret.circumstances import Circumstances
from core.interpret.concepts import Kinds
from core.interpret.entities import Entities
from core.interpret.things import Thing, Things
from core.interpret.wording import Wording
from core.lexicon import Lexicon


class Context:
    def __init__(self, lexicon: Lexicon, builder: Builder, kinds: Kinds) -> None:
        self.lexicon = lexicon
        self.builder = builder
        self.kinds = kinds
        self.wording = Wording(lexicon)
        self.entities = Entities(lexicon, builder)
        self.things = Things(lexicon, kinds, builder)
        self.circumstances = Circumstances(lexicon, self.entities, builder)
        self.fractional: set[str] = set()  # nouns counted in fractions: "2.5 pizzas"
        self.settings: frozenset[str] | None = None  # times and places common to all that was got
        self.priced: list[Thing] = []
        self.people: list[Thing] = []  # counted beside a clause: "shared among 3 friends"
