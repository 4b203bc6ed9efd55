"""The people and things that a story has mentioned, and when each was last spoken of."""

from dataclasses import dataclass, field

from core.engine.interpret.builder import Builder
from core.engine.interpret.concepts import Concept, Group
from core.engine.lexicon import Lexicon

GENDERS = {"he": "male", "she": "female"}
UNNAMED = ("I", "you", "we", "they")


@dataclass
class Turn:
    """What one sentence said, as far as pronouns care."""

    subjects: list[Group] = field(default_factory=list)
    pronouns: dict[str, Concept] = field(default_factory=dict)  # "him" and "her" as objects
    said: dict[str, Concept] = field(default_factory=dict)  # "he" and "she" as subjects
    possessors: list[Concept] = field(default_factory=list)
    others: list[Concept] = field(default_factory=list)  # those already known when it named them


class Cast:
    def __init__(self, lexicon: Lexicon, builder: Builder) -> None:
        self.lexicon = lexicon
        self.nouns = lexicon.nouns
        self.builder = builder
        self.known: dict[Concept, None] = {}  # in the order first mentioned
        self.subjects: list[Group] = []
        self.participants: dict[Concept, None] = {}  # subjects and recipients of counted facts
        self.genders: dict[Concept, str] = {}
        self.turns = [Turn()]
        self.subject: Group = ()
        self.possessed = ""  # the noun whose owner is being sought: "her sister" is not her own
        self.places: set[Concept] = set()
        self.asking = False

    def next_sentence(self) -> None:
        if self.turns[-1].subjects:
            self.turns.append(Turn())

    def is_animate(self, concept: Concept) -> bool:
        if concept.named:
            return not concept.plural and concept not in self.places
        return self.nouns.is_person(concept.noun) or self.nouns.is_a(concept.noun, "animal")

    def is_institution(self, concept: Concept) -> bool:
        return self.nouns.in_class(
            concept.noun.split()[-1].lower() if concept.noun else "", "institution"
        )

    def gender(self, concept: Concept) -> str:
        if self.genders.get(concept):
            return self.genders[concept]
        word = concept.noun.split()[0].lower() if concept.noun else ""
        listed = self.lexicon.genders.get(word, "") if concept.named else ""
        by_noun = next((g for g in GENDERS.values() if self.nouns.in_class(word, g)), "")
        return listed if listed in GENDERS.values() else by_noun

    def note(self, concept: Concept, position: str = "object") -> Concept:
        if concept not in self.known:
            self.known[concept] = None
        elif position == "object":
            self.turns[-1].others.append(concept)
        return concept
