"""What a grammar knows about words: their forms, verb frames, and how kinds of thing relate."""

from core.engine.lexicon.lexicon import Lexicon
from core.engine.lexicon.nouns import Nouns
from core.engine.lexicon.verbs import Frame, Sense, Verbs

__all__ = ["Frame", "Lexicon", "Nouns", "Sense", "Verbs"]
