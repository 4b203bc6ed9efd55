"""Finds the words of a story that cannot bear on its amounts, and so may be small talk.

Before parsing, each such word gets a terminal of its own. The page `scenes.md` says where a run of
them may stand. Any other word is left to the rules, and refuses the story if none reads it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise, takewhile, zip_longest

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.model.forms import DURATIONS, Overlap
from core.engine.model.statements import Number
from core.engine.parse.tokens import (
    TALK,
    TALK_FIRST,
    TALK_LAST,
    TALK_MIDDLE,
    TALK_QUALITY,
    TALK_VERB,
    Token,
)

SCENE_SETTING = "scene_setting"  # the convention that allows skimming

_MARKS = (",", ";", ":", "'s", "'d", '"')
_COUNTING = ("many", "much", "each", "every", "per", "number")
NOUNS = ("NOUN", "NOUNS")
VERBS = ("BASE", "PRESENT", "PAST", "PARTICIPLE", "GERUND")
_BEFORE_A_NOUN = ("MODIFIER", "DIRECTION", "VERBAL", "POSSESSIVE", "BRAND")
_FINITE = ("PRESENT", "PLURAL", "PAST", "COPULA", "AUXILIARY")
_OPEN = frozenset({*NOUNS, *VERBS, "NAME", "MODIFIER", "ADJECTIVE"})
_CHANGING = ("gains", "loses", "carries", "unknown")
_HOLDING = ("have", "gains", "loses")  # a verb with such a sense may tell of a stock
# A verb with one of these traits may add to a measure, whatever it is done to.
_ADDING = {
    "money": {"trade", "pay", "earn", "cost", "work", "moves"},
    "length": {"travel", "arrives"},
    **dict.fromkeys(DURATIONS, {"travel", "act", "work", "pay"}),
}


def with_small_talk(sentences: list[list[Token]], lexicon: Lexicon) -> list[list[Token]]:
    """Give each word that can be small talk its terminals. The last sentence has none."""
    story, found = None, list(sentences)
    for number, tokens in enumerate(sentences[:-1] if SCENE_SETTING in lexicon.conventions else ()):
        if _has_parts(tokens) or not any(_amounts(tokens)):
            story = story or _Story(sentences, lexicon)
            found[number] = story.with_subordinates(list(story.marked(number)))
    return found


def opening_of(sentences: Sequence[list[Token]]) -> list[list[Token]]:
    """Return the sentences that come before the question, and before every number."""
    return list(takewhile(lambda tokens: not any(_amounts(tokens)), sentences[:-1]))


def lemmas_of(token: Token, terminals: Sequence[str]) -> list[str]:
    """Return a token's values as some terminals."""
    return [str(value) for terminal in terminals for value in token.values.get(terminal, ())]


def can_be(token: Token | None, *terminals: str) -> bool:
    """Say whether a token can be one of some terminals."""
    return token is not None and not token.values.keys().isdisjoint(terminals)


def _has_parts(tokens: list[Token]) -> bool:
    """Say whether a sentence may have a second clause or an apposition. Most have neither."""
    pairs = zip([None, *tokens], tokens, strict=False)
    verbs = sum(
        can_be(t, *VERBS, *_FINITE) and (_is_verb(t, last) or "GERUND" in t.values)
        for last, t in pairs
    )
    lead = list(takewhile(lambda token: "NUMBER" not in token.values, tokens))
    marks = sum(token.text in ",()-—" for token in lead) + ("QUALITY" in tokens[0].values)
    return verbs > 1 or marks > 1 or any("RELATIVE" in token.values for token in lead)


def _is_verb(token: Token, before: Token | None) -> bool:
    """Say whether a word may be a verb where it stands. An unlisted word may be one."""
    is_verb = can_be(token, *VERBS, *_FINITE)
    if can_be(token, *NOUNS) and (before is None or before.text != "to"):
        is_outing = "GERUND" in token.values and before and "go" in lemmas_of(before, VERBS)
        return is_verb and bool(is_outing or can_be(before, "NAME", "SUBJECT", "COPULA"))
    return is_verb or not token.values and token.text.isalpha()


def _only_verb(tokens: list[Token]) -> Token | None:
    """Return the "jumps" of "a cat jumps in": it may be a noun, but the sentence needs a verb."""
    verbs = [token for token in tokens[1:] if can_be(token, *_FINITE)]
    return verbs[-1] if verbs and all(can_be(verb, *NOUNS) for verb in verbs) else None


def _talk_terminals(
    before: Token | None, token: Token, after: Token | None, is_verb: bool
) -> list[str]:
    """Return what a word of small talk can be where it stands."""
    if token.text == "'s":
        return [TALK, TALK_VERB]
    if is_verb and can_be(token, *_FINITE) and not (before and before.text == "to"):
        return [TALK_VERB]
    is_completed = can_be(token, "QUALITY") and can_be(after, "PREPOSITION", '"of"')
    is_quality = is_completed or can_be(token, "GERUND", "ADJECTIVE", '"being"')
    return [TALK, TALK_QUALITY] if is_quality else [TALK]


def _also(token: Token, *terminals: str) -> Token:
    values = {**token.values, **dict.fromkeys(terminals, ("",))}
    return token._replace(values=values, terminals=(*token.terminals, *terminals))


def _clause_from(tokens: list[Token], start: int) -> tuple[list[Token], list[Token]]:
    """Return the words of a subordinate clause, up to its end or the next clause, and its verbs."""
    words, verbs = [tokens[start]], list[Token]()
    for before, token in pairwise(tokens[start:]):
        is_verb = can_be(token, *VERBS, *_FINITE) and (not verbs or _is_verb(token, before))
        is_verb = is_verb and not can_be(before, "DETERMINER", "POSSESSIVE")
        is_next = is_verb and verbs and not can_be(before, '"to"', "AUXILIARY", "PERFECT", "COPULA")
        if token.text in (",", "and", "but") or is_next and can_be(token, *_FINITE):
            break
        words.append(token)
        verbs += [token] * is_verb
    return words, verbs


def _amounts(tokens: list[Token]) -> Iterator[Token]:
    """Yield the numbers of a sentence. "One day" and "one of them" give no amount."""
    for position, token in enumerate(tokens):
        if not _is_numeral(token):
            continue
        rest = tokens[position + 1 : position + 4]
        is_dated = not position and any("TIME" in later.values for later in rest)
        if token.text.lower() == "one" and (is_dated or rest and rest[0].text == "of"):
            continue
        yield token


def _is_numeral(token: Token) -> bool:
    for name, values in token.values.items():
        if type(values[0]) is Number and name != "RANK":
            return True
    return token.text[0].isdigit()


class _Story:
    """What the part of a problem that has its numbers names, counts, measures and does."""

    def __init__(self, sentences: list[list[Token]], lexicon: Lexicon) -> None:
        self.sentences, self.lexicon = sentences, lexicon
        self.opening = len(opening_of(sentences))
        told = [s for s in sentences[self.opening : -1] if any(_amounts(s))] + sentences[-1:]
        tokens = list(chain(*sentences[self.opening :]))
        self.start = next(_amounts(tokens), sentences[-1][0]).start  # of the first number
        self.things = set(self._counted(tokens))
        units = self.things & lexicon.units.by_word.keys()
        self.measures = set(map(lexicon.units.measure, units))
        if "money" in self.measures or any("CURRENCY" in token.values for token in tokens):
            self.measures.add("money")
            self.things.add("money")
        self.things -= units
        self.counts_doers = any(map(lexicon.nouns.is_animate, self.things))
        self.doings = defaultdict[tuple[str, str], list[int]](list)  # where each is told
        self.named: dict[str, Span] = {}  # each noun or name, from its first mention to its last
        for token in chain(*told):
            for doing in self._doings(token):
                self.doings[doing].append(token.start)
            for noun in lemmas_of(token, (*NOUNS, "NAME")):
                self.named[noun] = Span(self.named.get(noun, token.span).start, token.end)

    @cached_property
    def company(self) -> int:
        """Where a second person is first named. Until then, "she" can only be the first."""
        people = [token for token in chain(*self.sentences) if self._is_someone(token)]
        others = (token for token in people if token.text != people[0].text)
        return next(others, self.sentences[-1][-1]).start

    def marked(self, number: int) -> Iterator[Token]:
        """Yield the tokens of a sentence, with the terminals of small talk on the harmless ones."""
        tokens, is_opening = self.sentences[number], number < self.opening
        doubled = None if is_opening else _only_verb(tokens)
        is_meant = False  # the last verb tells what is liked, or what is meant to be done
        is_wondered = False  # the words are those of a question that someone in the story has
        for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
            is_wondered = is_wondered or is_opening and self._opens_a_question(before, token)
            if is_verb := (token is doubled or _is_verb(token, before)) and not self._is_closed(
                token
            ):
                is_meant = self._is_meant(token, before)
                is_harmless = is_meant or self._is_harmless_verb(token)
            else:
                is_harmless = is_meant and is_opening or not self._may_be_counted(token, after)
            is_harmless = is_harmless and self._is_plain(token)
            if is_wondered or is_harmless and (is_opening or not self._is_tied(token, number)):
                yield _also(token, *_talk_terminals(before, token, after, is_verb))
            else:
                yield token

    def with_subordinates(self, tokens: list[Token]) -> list[Token]:
        """Mark the ends of each harmless reason, circumstance or description in a sentence."""
        for at, opener in enumerate(tokens[1:-1], 1):
            head = tokens[at - 1 - (at > 1 and tokens[at - 1].text == ",")]
            is_relative = can_be(opener, "RELATIVE", "SUBJECT", '"where"') and self._is_new(head)
            if not (is_relative or self.lexicon.fits(opener.text, "opening_an_aside")):
                continue
            words, verbs = _clause_from(tokens, at)
            if (
                verbs
                and self._is_apart(words, verbs)
                and (
                    self._describes(head, words, verbs)
                    if is_relative
                    else self._explains(tokens[:at], words, verbs)
                )
            ):
                ends = (TALK_FIRST, *[TALK_MIDDLE] * (len(words) - 2), TALK_LAST)
                tokens[at : at + len(words)] = map(_also, words, ends)
        return tokens

    def _is_new(self, head: Token) -> bool:
        """Say whether a noun is named for the first time, so that no description picks it out."""
        first = (self.named.get(noun, head.span).start for noun in lemmas_of(head, NOUNS))
        return head.start in (self.start, *first)

    def _is_apart(self, words: list[Token], verbs: list[Token]) -> bool:
        """Say whether a clause names nothing that the story counts, does, or names elsewhere."""
        fits, own = self.lexicon.fits, Span(words[0].start, words[-1].end)
        for token, after in zip_longest(words, words[1:]):
            lower, named = token.text.lower(), lemmas_of(token, (*NOUNS, "NAME"))
            is_pointing = fits(lower, "pointing") and not fits(lower, "in_an_aside")
            is_tied = not all(own.holds(self.named.get(noun, own)) for noun in named)
            is_end = lower in ("to", "into") and not can_be(after, "BASE")  # of the main verb
            if is_pointing or is_tied or is_end or self._may_be_counted(token, after):
                return False
        return all(map(self._is_plain, words)) and not any(map(self._may_add, verbs))

    def _explains(self, main: list[Token], words: list[Token], verbs: list[Token]) -> bool:
        """Say whether a clause only tells why, or in what past circumstance, an event happens."""
        if words[0].text in ("when", "while"):  # it may date a count, or be a condition
            is_count = any(can_be(token, "COPULA", "PERFECT") for token in main[-4:])
            if is_count or not (can_be(verbs[0], "PAST") or verbs[0].text in ("was", "were")):
                return False
        is_sequel = words[0].text == "so" and words[1].text != "that"
        has_doer = any(map(self._is_someone, words))
        return any(_amounts(main)) and not (is_sequel or has_doer or self._can(verbs, *_CHANGING))

    def _describes(self, head: Token, words: list[Token], verbs: list[Token]) -> bool:
        """Say whether a relative clause changes nothing. Of counted things it tells the origin."""
        is_counted = "NUMBER" in head.values or self._may_be_counted(head, None)
        if not is_counted:
            return not self._can(verbs, "loses", "carries", "unknown")
        is_done = can_be(verbs[-1], "PAST", "PARTICIPLE") and not can_be(verbs[0], "AUXILIARY")
        if not is_done or self._can(self.sentences[-1], "gains"):
            return False
        if self._can(verbs, "gives"):
            return can_be(words[-1], "OBJECT")  # "that her aunt gave her"
        is_own = any(can_be(word, "SUBJECT") for word in words[:2]) and head.end < self.company
        is_made = self._can(verbs[-1:], "make") and verbs[0] is not words[1]  # by someone
        is_got = is_made or is_own and self._can(verbs[-1:], "gains")
        return is_got and not self._can(verbs, "loses", "removes")

    def _is_someone(self, token: Token) -> bool:
        return "NAME" in token.values or any(
            map(self.lexicon.nouns.is_animate, lemmas_of(token, NOUNS))
        )

    def _can(self, verbs: list[Token], *traits: str) -> bool:
        lemmas = (lemma for verb in verbs for lemma in lemmas_of(verb, VERBS) if lemma != "have")
        return any(self.lexicon.verbs.can(lemma, trait) for lemma in lemmas for trait in traits)

    def _opens_a_question(self, before: Token | None, token: Token) -> bool:
        """Say whether a word is the "how" of "she wondered how", with the real question to come."""
        if before is None or token.text not in ("how", "whether"):
            return False
        is_asked_later = any(last.text.lower() in ("how", "what") for last in self.sentences[-1])
        return is_asked_later and self.lexicon.fits(before.text, "before_a_reported_question")

    def _counted(self, tokens: list[Token]) -> Iterator[str]:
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

    def _doings(self, token: Token) -> Iterator[tuple[str, str]]:
        """Yield the senses of a verb that tell of an event, but for the lightest verbs."""
        for verb in lemmas_of(token, VERBS):
            if not self.lexicon.fits(verb, "light_verb"):
                for sense in self.lexicon.verbs.senses.get(verb, ()):
                    if "event" in sense.frame:
                        yield sense.frame.name, sense.name

    def _is_plain(self, token: Token) -> bool:
        """Say whether a word can say nothing of how much, how often, or with what exception."""
        lexicon, lower = self.lexicon, token.text.lower()
        if lexicon.fits(lower, "plain_word") or lower in _MARKS or "NAME" in token.values:
            return True
        words = {lower, *lemmas_of(token, (*NOUNS, *VERBS))}
        is_timed = "TIME" in token.values and not self.measures.isdisjoint(DURATIONS)
        classes = ["opaque", "measuring", "scales_a_number", "part", "uneven"]
        classes += ["price_term", "repricing"] if "money" in self.measures else []
        if is_timed or any(lexicon.fits(word, name) for word in words for name in classes):
            return False
        if can_be(token, "PERIODIC", "CURRENCY") or _is_numeral(token):
            return False
        if not {"manner", "aside"}.isdisjoint(lemmas_of(token, ["ADVERB"])):
            return True
        stems = (lower[:end] + e for end in (None, -1, -2, -3, -4) for e in ("", "e"))
        is_word = can_be(token, *_OPEN) or any(map(lexicon.nouns.dictionary.flags, stems))
        return is_word and (lower not in lexicon.reserved or can_be(token, "MODIFIER", *VERBS))

    def _is_tied(self, token: Token, number: int) -> bool:
        """Say whether a word past the opening may tie its clause to one that has a number."""
        lexicon, lower, tokens = self.lexicon, token.text.lower(), self.sentences[number]
        nouns, own = lemmas_of(token, NOUNS), Span(tokens[0].start, tokens[-1].end)
        is_dating = "TIME" in token.values and not any(t.text.lower() == "it" for t in tokens[:2])
        is_dating |= any(lexicon.fits(verb, "bounding") for verb in lemmas_of(token, VERBS))
        if is_dating or not all(own.holds(self.named.get(noun, own)) for noun in nouns):
            return True
        if token.start < self.start:
            return self.lexicon.fits(lower, "accompanying")
        if self._is_someone(token) or lower in ("he", "she"):
            return any(_amounts(tokens))  # it would be introduced out of its turn
        later = (t.text.lower() for t in tokens + self.sentences[number + 1] if t.end > token.end)
        is_antecedent = bool(nouns) and not {"it", "they", "them"}.isdisjoint(later)
        return is_antecedent or lexicon.fits(lower, "pointing")

    def _is_closed(self, token: Token) -> bool:
        return not token.values and token.text.lower() in self.lexicon.reserved

    def _is_meant(self, verb: Token, before: Token | None) -> bool:
        """Say whether a verb is of liking or looking, is an infinitive, or is only talked of."""
        can, lemmas = self.lexicon.verbs.can, lemmas_of(verb, VERBS)
        earlier = lemmas_of(before, VERBS) if before else []
        is_inner = before is not None and (
            before.text == "to"
            or "GERUND" in verb.values
            and (before.text in ("of", "on", "about", "in") or any(can(v, "see") for v in earlier))
        )
        is_held = any(can(lemma, trait) for lemma in lemmas for trait in _HOLDING)
        if is_held:
            return is_inner and verb.start < self.start  # later, it may well have been done
        return is_inner or bool(lemmas) and all(can(v, "see") for v in lemmas)

    def _is_harmless_verb(self, verb: Token) -> bool:
        """Say whether a verb tells of no doing that the story measures, nor may change a count."""
        traits, every = self.lexicon.verbs.traits, lemmas_of(verb, VERBS)
        if verb.start > self.start:
            is_planning = bool(every) and all("plan" in traits.get(v, ()) for v in every)
            is_incidental = any(self.lexicon.fits(v, "incidental") for v in every)
            if not is_incidental or self.counts_doers:
                return is_planning or can_be(verb, "COPULA")
        return not self._may_add(verb)

    def _may_add(self, verb: Token) -> bool:
        """Say whether a verb tells of a doing that the story counts or measures."""
        traits, is_early = self.lexicon.verbs.traits, verb.start < self.start
        lemmas = [
            v
            for v in lemmas_of(verb, VERBS)
            if not (is_early and self.lexicon.fits(v, "light_verb"))
        ]
        adding = {trait for measure in self.measures for trait in _ADDING.get(measure, ())}
        is_adding = any(adding & traits.get(lemma, frozenset()) for lemma in lemmas)
        doers = (self.doings.get(doing, ()) for doing in self._doings(verb))
        return is_adding or any(start != verb.start for starts in doers for start in starts)

    def _may_be_counted(self, token: Token, following: Token | None) -> bool:
        """Say whether a noun may name counted things. One before another noun only describes."""
        is_modifier = "NOUN" in token.values and can_be(following, *NOUNS)
        if is_modifier and not can_be(following, "PRESENT", "PAST"):
            return False
        pairs = ((noun, thing) for noun in lemmas_of(token, NOUNS) for thing in self.things)
        return token.text == "them" or any(self._may_overlap(*pair) for pair in pairs)

    def _may_overlap(self, *both: str) -> bool:
        nouns, overlap = self.lexicon.nouns, self.lexicon.relate(*both)
        if overlap is not Overlap.UNKNOWN:
            return overlap is not Overlap.APART
        return (
            all(map(nouns.is_person, both)) or nouns.may_be_kin(*both) or nouns.may_include(*both)
        )
