"""What a grammar knows about words: their forms, verb frames, and how kinds of thing relate."""

from core.lexicon.lexicon import Lexicon
from core.lexicon.nouns import Nouns, Overlap
from core.lexicon.verbs import Frame, Sense, Verbs

__all__ = ["Frame", "Lexicon", "Nouns", "Overlap", "Sense", "Verbs"]
