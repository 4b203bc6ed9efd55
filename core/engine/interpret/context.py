"""What the story has said so far, against which its next fact is recorded."""

from core.engine.interpret.builder import Builder
from core.engine.interpret.circumstances import Circumstances
from core.engine.interpret.concepts import Kinds
from core.engine.interpret.entities import Entities
from core.engine.interpret.things import Thing, Things
from core.engine.interpret.wording import Wording
from core.engine.lexicon import Lexicon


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
