"""What is at stake in a story: the things that it counts, what it measures, and what is done.

It is judged from the tokens alone, before parsing, and so errs on the side of too much.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise, product, takewhile, zip_longest

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.model.forms import DURATIONS, Overlap
from core.engine.model.statements import Number
from core.engine.parse.tokens import Token

NOUNS = ("NOUN", "NOUNS")
VERBS = ("BASE", "PRESENT", "PAST", "PARTICIPLE", "GERUND")
FINITE = ("PRESENT", "PLURAL", "PAST", "COPULA", "AUXILIARY")
CHANGING = ("gains", "loses", "carries", "unknown")  # the traits of a verb that may move things

_MARKS = (",", ";", ":", "'s", "'d", '"')
_COUNTING = ("many", "much", "each", "every", "per", "number")
_BEFORE_A_NOUN = ("MODIFIER", "DIRECTION", "VERBAL", "POSSESSIVE", "BRAND")
_OPEN = (*NOUNS, *VERBS, "NAME", "MODIFIER", "ADJECTIVE")
# A verb with one of these traits may add to a measure, whatever it is done to.
_ADDING = {
    "money": {"trade", "pay", "earn", "cost", "work", "moves"},
    "length": {"travel", "arrives"},
    **dict.fromkeys(DURATIONS, {"travel", "act", "work", "pay"}),
}


def lemmas_of(token: Token, terminals: Sequence[str]) -> list[str]:
    """Return a token's values as some terminals."""
    values = token.values
    return [str(value) for name in terminals if name in values for value in values[name]]


def can_be(token: Token | None, *terminals: str) -> bool:
    """Say whether a token can be one of some terminals."""
    return token is not None and not token.values.keys().isdisjoint(terminals)


def is_verb(token: Token, before: Token | None) -> bool:
    """Say whether a word may be a verb where it stands. An unlisted word may be one."""
    may_be = can_be(token, *VERBS, *FINITE)
    if can_be(token, *NOUNS) and (before is None or before.text != "to"):
        is_outing = "GERUND" in token.values and before and "go" in lemmas_of(before, VERBS)
        is_subject = before and before.text.lower().endswith(("body", "one", "thing"))
        is_led = can_be(before, "NAME", "SUBJECT", "ADVERB")
        is_led |= can_be(before, "COPULA") and can_be(token, "GERUND", "PARTICIPLE")
        return may_be and bool(is_outing or is_subject or is_led)
    return may_be or not token.values and token.text.isalpha()


def amounts(tokens: list[Token]) -> Iterator[Token]:
    """Yield the numbers of a sentence."""
    return (t for at, t in enumerate(tokens) if _is_numeral(t) and not _is_a_mere_word(tokens, at))


def opening_of(sentences: Sequence[list[Token]]) -> list[list[Token]]:
    """Return the sentences that come before the question, and before every number."""
    return list(takewhile(lambda tokens: not any(amounts(tokens)), sentences[:-1]))


def _is_numeral(token: Token) -> bool:
    for name, values in token.values.items():
        if type(values[0]) is Number and name != "RANK":
            return True
    return token.text[0].isdigit()


def _is_a_mere_word(tokens: list[Token], at: int) -> bool:
    """Say whether a numeral gives no amount: "one day", "one of them", "no one"."""
    before, word, after = (
        tokens[n].text.lower() if 0 <= n < len(tokens) else "" for n in (at - 1, at, at + 1)
    )
    if word != "one":
        return (word, after) == ("no", "one")
    is_governed = at and can_be(tokens[at - 1], "PREPOSITION", *VERBS, *FINITE)
    is_dated = not is_governed and any("TIME" in t.values for t in tokens[at + 1 : at + 4])
    return is_dated or before == "no" or after in ("of", "another")


class Stakes:
    """What the part of a problem that has its numbers names, counts, measures and does."""

    def __init__(self, sentences: list[list[Token]], lexicon: Lexicon) -> None:
        self.sentences, self.lexicon = sentences, lexicon
        self.opening = len(opening_of(sentences))
        told = [s for s in sentences[self.opening : -1] if any(amounts(s))] + sentences[-1:]
        tokens = list(chain(*sentences[self.opening :]))
        self.start = next(amounts(tokens), sentences[-1][0]).start  # of the first number
        self.things = set(_counted(tokens))
        units = self.things & lexicon.units.by_word.keys()
        self.measures = set(map(lexicon.units.measure, units))
        if "money" in self.measures or any("CURRENCY" in token.values for token in tokens):
            self.measures.add("money")
            self.things.add("money")
        self.things -= units
        self.doings = defaultdict[tuple[str, str], list[int]](list)  # where each is told
        self.named: dict[str, Span] = {}  # each noun or name, from its first mention to its last
        for token in chain(*told):
            for doing in self._doings(token):
                self.doings[doing].append(token.start)
            for noun in lemmas_of(token, (*NOUNS, "NAME")):
                self.named[noun] = Span(self.named.get(noun, token.span).start, token.end)

    @cached_property
    def counts_doers(self) -> bool:
        """Whether people or animals are counted."""
        return any(map(self.lexicon.nouns.is_animate, self.things))

    @cached_property
    def company(self) -> int:
        """Where a second person is first named. Until then, "she" can only be the first."""
        people = [token for token in chain(*self.sentences) if self.is_someone(token)]
        others = (token for token in people if token.text != people[0].text)
        return next(others, self.sentences[-1][-1]).start

    @cached_property
    def asked_frames(self) -> set[str]:
        """The frames of the doing that is asked about. A question about a stock has none."""
        asking = list(takewhile(lambda t: t.text.lower() != "how", reversed(self.sentences[-1])))
        words = {token.text for token in asking}
        if words & self.lexicon.nouns.members("of_a_stock") or self.can(asking, "stay"):
            return set()
        return {frame for t in asking if not can_be(t, "NOUNS") for frame, _ in self._doings(t)}

    @cached_property
    def opens_with_a_count(self) -> bool:
        """Whether the first number is of what is held, so that nothing earlier can add to it."""
        lead = [token for token in self.sentences[self.opening] if token.start < self.start]
        return bool(lead) and can_be(lead[-1], "COPULA", "PERFECT")

    @cached_property
    def is_spread(self) -> bool:
        """Whether an amount may be told for each of some things, so that exceptions matter."""
        has_containers = any(self.lexicon.fits(thing, "container") for thing in self.things)
        return has_containers or any(map(self.has_rate, self.sentences[self.opening :]))

    def has_rate(self, tokens: list[Token]) -> bool:
        """Say whether a sentence has "each", "a day" or the like."""
        return any(
            self.lexicon.fits(token.text.lower(), "spreading")
            or (token.text in ("a", "an") and "UNIT" in after.values)
            for token, after in pairwise(tokens)
        )

    def is_someone(self, token: Token) -> bool:
        """Say whether a word may name a person or an animal."""
        nouns = lemmas_of(token, NOUNS)
        return "NAME" in token.values or any(map(self.lexicon.nouns.is_animate, nouns))

    def is_named_outside(self, words: Iterable[str], span: Span) -> bool:
        """Say whether a sentence with a number, or the question, has a word outside some span."""
        return not all(span.holds(self.named.get(word, span)) for word in words)

    def can(self, verbs: list[Token], *traits: str) -> bool:
        """Say whether one of some verbs, other than "have", has one of some traits."""
        lemmas = (lemma for verb in verbs for lemma in lemmas_of(verb, VERBS) if lemma != "have")
        return any(self.lexicon.verbs.can(lemma, trait) for lemma in lemmas for trait in traits)

    def may_add(self, verb: Token) -> bool:
        """Say whether a verb tells of a doing that the story counts or measures."""
        traits, fits, is_early = (
            self.lexicon.verbs.traits,
            self.lexicon.fits,
            verb.start < self.start,
        )
        lemmas = [v for v in lemmas_of(verb, VERBS) if not (is_early and fits(v, "light_verb"))]
        adding = {trait for measure in self.measures for trait in _ADDING.get(measure, ())}
        is_adding = any(adding & traits.get(lemma, frozenset()) for lemma in lemmas)
        doers = (self.doings.get(doing, ()) for doing in self._doings(verb))
        return is_adding or any(start != verb.start for starts in doers for start in starts)

    def may_be_counted(self, token: Token, following: Token | None) -> bool:
        """Say whether a noun may name counted things. One before another noun only describes."""
        is_modifier = "NOUN" in token.values and can_be(following, *NOUNS)
        if is_modifier and not can_be(following, "PRESENT", "PAST"):
            return False
        pairs = product(lemmas_of(token, NOUNS), self.things)
        if not (self.things or self.measures):  # the numbers may be of anything
            return can_be(token, "NOUNS")
        return token.text == "them" or any(self._may_overlap(*pair) for pair in pairs)

    def is_plain(self, token: Token, *, is_apart: bool = False) -> bool:
        """Say whether a word can say nothing of how much, how often, or with what exception.

        In a scene that `is_apart` from all that is counted or done, more words are plain.
        """
        fits, lower = self.lexicon.fits, token.text.lower()
        if fits(lower, "plain_word") or lower in _MARKS or "NAME" in token.values:
            return True
        if is_apart and (fits(lower, "scene_word") or lower in "()-—"):
            return True
        classes = ["measuring", "scales_a_number", "uneven", *["opaque", "part"] * (not is_apart)]
        classes += ["price_term", "repricing"] * ("money" in self.measures)
        words = {lower, *lemmas_of(token, (*NOUNS, *VERBS))}
        if any(fits(word, name) for word in words for name in classes):
            return False
        if can_be(token, "TIME", "PERIODIC"):
            spans = self.measures.intersection(DURATIONS) - {"time" * is_apart}
            return not spans and (is_apart or "TIME" in token.values and self._is_open(token))
        return not ("CURRENCY" in token.values or _is_numeral(token)) and self._is_open(token)

    def _is_open(self, token: Token) -> bool:
        """Say whether a word is a noun, a verb, an adjective or an idle adverb."""
        lexicon, lower = self.lexicon, token.text.lower()
        if not {"manner", "aside"}.isdisjoint(lemmas_of(token, ["ADVERB"])):
            return True
        if lower in lexicon.reserved:
            return can_be(token, "MODIFIER", *VERBS)
        words = (lower, lower.removeprefix("re"))  # "replanted"
        stems = (w[:end] + e for w in words for end in (None, -1, -2, -3, -4) for e in ("", "e"))
        return can_be(token, *_OPEN) or any(map(lexicon.nouns.dictionary.flags, stems))

    def _doings(self, token: Token) -> Iterator[tuple[str, str]]:
        """Yield the senses of a verb that tell of an event, but for the lightest verbs."""
        for verb in lemmas_of(token, VERBS):
            if not self.lexicon.fits(verb, "light_verb"):
                for sense in self.lexicon.verbs.senses.get(verb, ()):
                    if "event" in sense.frame:
                        yield sense.frame.name, sense.name

    def _may_overlap(self, *both: str) -> bool:
        nouns, overlap = self.lexicon.nouns, self.lexicon.relate(*both)
        if overlap is not Overlap.UNKNOWN:
            return overlap is not Overlap.APART
        return (
            all(map(nouns.is_person, both)) or nouns.may_be_kin(*both) or nouns.may_include(*both)
        )


def _counted(tokens: list[Token]) -> Iterator[str]:
    """Yield the nouns that follow a number, "how many", "each" or the like."""
    is_counted = False
    for token, following in zip_longest(tokens, tokens[1:]):
        lower = token.text.lower()
        if "NUMBER" in token.values or lower in _COUNTING:
            is_counted = True
        elif lower in ("a", "an") and following:
            yield from lemmas_of(following, ["UNIT"])
        elif is_counted and "PREPOSITION" not in token.values and can_be(token, *NOUNS):
            yield from lemmas_of(token, NOUNS)
        elif is_counted and lower not in ("of", "the"):
            is_counted = can_be(token, *_BEFORE_A_NOUN)
