"""Puts forms and proofs into plain English.

Each module builds on those before it:

    numbers      values with their units      $0.30, 2 1/2 cups
    names        noun phrases                 Bo's red box
    clauses      clauses about a lot          Ann gives 3 pens to Bo
    moments      places in the story's order  at first, after eating 2
    labels       names of amounts             the pens that Ann buys
    paraphrase   what each sentence was taken to mean
    algebra      the working of an elimination
    explanation  the whole of what is shown with an answer

No check depends on any of these words.
"""

from core.engine.wording.explanation import Explanation, explain
from core.engine.wording.labels import Labels
from core.engine.wording.names import named
from core.engine.wording.paraphrase import read_back

__all__ = ["Explanation", "Labels", "explain", "named", "read_back"]
