"""Small talk: the words of a story that cannot bear on its amounts, and so may be skimmed.

Before parsing, each such word gets a terminal of its own. The page `scenes.md` says where a run of
them may stand. Of a run, only its people matter.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile, zip_longest

from core.common.errors import Span
from core.engine.lexicon import Lexicon
from core.engine.model.forms import DURATIONS, Overlap, Thing
from core.engine.model.statements import Clause, Number, Phrase, revised
from core.engine.parse.tokens import TALK, TALK_QUALITY, TALK_VERB, Token
from core.engine.reading.marks import Mark
from core.engine.reading.reference.entities import Entities

SCENE_SETTING = "scene_setting"  # the convention that allows skimming

_MARKS = (",", ";", ":", "'s", "'d", '"')
_COUNTING = ("many", "much", "each", "every", "per", "number")
_NOUNS = ("NOUN", "NOUNS")
_VERBS = ("BASE", "PRESENT", "PAST", "PARTICIPLE", "GERUND")
_BEFORE_A_NOUN = ("MODIFIER", "DIRECTION", "VERBAL", "POSSESSIVE", "BRAND")
_FINITE = ("PRESENT", "PLURAL", "PAST", "COPULA", "AUXILIARY")
_OPEN = frozenset({*_NOUNS, *_VERBS, "NAME", "MODIFIER", "ADJECTIVE"})
_HOLDING = ("have", "gains", "loses")  # a verb with such a sense may tell of a stock
# A verb with one of these traits may add to a measure, whatever it is done to.
_ADDING = {
    "money": {"trade", "pay", "earn", "cost", "work"},
    "length": {"travel"},
    **dict.fromkeys(DURATIONS, {"travel", "act", "work", "pay"}),
}


def with_small_talk(sentences: list[list[Token]], lexicon: Lexicon) -> list[list[Token]]:
    """Give each word that can be small talk its terminals. The last sentence has none."""
    links, story, found = {",", ";", *lexicon.nouns.members("beside_talk")}, None, list(sentences)
    for number, tokens in enumerate(sentences[:-1] if SCENE_SETTING in lexicon.conventions else ()):
        if any(token.text in links for token in tokens) or not any(_amounts(tokens)):
            story = story or _Story(sentences, lexicon)
            found[number] = list(story.marked(number))
    return found


def talk_in(records: Sequence[object]) -> list[Clause]:
    """Return the runs of small talk in a parse."""
    return [r for r in records if isinstance(r, Clause) and Mark.TALK in r.marks]


def unless_chatter(parses: list[tuple[object, ...]]) -> list[tuple[object, ...]]:
    """Keep just the parse that skims a whole sentence, unless the sentence is one plain clause."""
    skimming = [records for records in parses if len(talk_in(records)) == len(records)]
    is_plain = any(_is_one_clause(records) for records in parses if records not in skimming)
    return parses if is_plain else skimming or parses


def _is_one_clause(records: tuple[object, ...]) -> bool:
    """Say whether a parse has no dependent clause, and no "it" that may stand for nothing."""
    if len(records) > 1 or not isinstance(clause := records[0], Clause):
        return len(records) == 1
    is_dummy = clause.subject is not None and clause.subject.pronoun == "it"
    return not (is_dummy or any(role.clauses for role in clause.roles))


def is_scene(tokens: list[Token], sentences: list[list[Token]]) -> bool:
    """Say whether a sentence comes before every number, and is all small talk."""
    is_talk = all(TALK in token.values or TALK_VERB in token.values for token in tokens)
    return is_talk and tokens in opening_of(sentences)


def opening_of(sentences: Sequence[list[Token]]) -> list[list[Token]]:
    """Return the sentences that come before the question, and before every number."""
    return list(takewhile(lambda tokens: not any(_amounts(tokens)), sentences[:-1]))


def words_in(sentences: list[list[Token]]) -> Iterator[str]:
    """Yield each word of some sentences, as it is written and as each noun or verb that it is."""
    for token in chain(*sentences):
        yield from (token.text.lower(), *_lemmas(token, (*_NOUNS, *_VERBS)))


def skim(talk: Clause, sentence: list[Token], entities: Entities) -> None:
    """Introduce the people of some small talk, as one subject. So "she" may be any of them."""
    story, tokens = entities.story, [token for token in sentence if talk.span.holds(token.span)]
    story.assume(SCENE_SETTING, talk.span)
    story.skimmed = story.skimmed or talk.span
    story.cite(Thing(modifiers=tuple(token.text.lower() for token in tokens)))
    people = list(_people(tokens, story.lexicon))
    if people and talk.subject:
        entities.subject(talk.subject)
    if people:
        introduce = entities.resolve if talk.subject else entities.subject
        introduce(revised(people[0], others=tuple(people[1:])))


def _lemmas(token: Token, terminals: Sequence[str]) -> list[str]:
    return [str(value) for terminal in terminals for value in token.values.get(terminal, ())]


def _can_be(token: Token | None, *terminals: str) -> bool:
    return token is not None and not token.values.keys().isdisjoint(terminals)


def _talk_terminals(
    before: Token | None, token: Token, after: Token | None, is_verb: bool
) -> list[str]:
    """Return what a word of small talk can be where it stands."""
    if token.text == "'s":
        return [TALK, TALK_VERB]
    if is_verb and _can_be(token, *_FINITE) and not (before and before.text == "to"):
        return [TALK_VERB]
    is_completed = _can_be(token, "QUALITY") and _can_be(after, "PREPOSITION", '"of"')
    is_quality = is_completed or _can_be(token, "GERUND", "ADJECTIVE", '"being"')
    return [TALK, TALK_QUALITY] if is_quality else [TALK]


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


def _people(tokens: list[Token], lexicon: Lexicon) -> Iterator[Phrase]:
    """Yield a phrase for each name, subject pronoun and noun that is of people."""
    owner: Phrase | None = None
    for token, following in zip_longest(tokens, tokens[1:]):
        nouns = [noun for noun in _lemmas(token, _NOUNS) if lexicon.nouns.is_person(noun)]
        phrase = None
        if "PERSON" in token.values or "NAME" in token.values and token is tokens[0]:
            phrase = Phrase(token.span, name=_lemmas(token, ["NAME"])[0])
        elif token.text.lower() in ("he", "she"):
            phrase = Phrase(token.span, pronoun=token.text.lower())
        elif nouns and not _can_be(token, *_VERBS):
            phrase = Phrase(token.span, nouns[0], plural="NOUNS" in token.values, owner=owner)
        if phrase and not (phrase.noun and _can_be(following, "PERSON")):
            yield phrase
        if token.text.lower() in ("his", "her"):
            owner = Phrase(token.span, pronoun=_lemmas(token, ["POSSESSIVE"])[0])
        elif following and following.text == "'s":
            owner = phrase
        elif token.text != "'s" and (phrase or "MODIFIER" not in token.values):
            owner = None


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
        self.doings = {doing for token in chain(*told) for doing in self._doings(token)}
        self.named: dict[str, Span] = {}  # each noun, from its first mention to its last
        for token in chain(*told):
            for noun in _lemmas(token, _NOUNS):
                self.named[noun] = Span(self.named.get(noun, token.span).start, token.end)

    def marked(self, number: int) -> Iterator[Token]:
        """Yield the tokens of a sentence, with the terminals of small talk on the harmless ones."""
        tokens = self.sentences[number]
        is_meant = False  # the last verb tells what is liked, or what is meant to be done
        for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
            if is_verb := self._is_verb(token, before):
                is_meant = self._is_meant(token, before)
                is_harmless = is_meant or self._is_harmless_verb(token)
            else:
                is_free = is_meant and number < self.opening
                is_harmless = is_free or not self._may_be_counted(token, after)
            if is_harmless and self._is_plain(token) and not self._is_tied(token, number, is_verb):
                added = _talk_terminals(before, token, after, is_verb)
                values = {**token.values, **dict.fromkeys(added, ("",))}
                yield token._replace(values=values, terminals=(*token.terminals, *added))
            else:
                yield token

    def _counted(self, tokens: list[Token]) -> Iterator[str]:
        """Yield the nouns that follow a number, "how many", "each" or the like."""
        is_counted = False
        for token, following in zip_longest(tokens, tokens[1:]):
            lower = token.text.lower()
            if "NUMBER" in token.values or lower in _COUNTING:
                is_counted = True
            elif lower in ("a", "an") and following:
                yield from _lemmas(following, ["UNIT"])
            elif is_counted and "PREPOSITION" not in token.values and _can_be(token, *_NOUNS):
                yield from _lemmas(token, _NOUNS)
            elif is_counted and lower not in ("of", "the"):
                is_counted = _can_be(token, *_BEFORE_A_NOUN)

    def _doings(self, token: Token) -> Iterator[tuple[str, str]]:
        """Yield the senses of a verb that tell of an event, but for the lightest verbs."""
        for verb in _lemmas(token, _VERBS):
            if not self.lexicon.fits(verb, "light_verb"):
                for sense in self.lexicon.verbs.senses.get(verb, ()):
                    if "event" in sense.frame:
                        yield sense.frame.name, sense.name

    def _is_plain(self, token: Token) -> bool:
        """Say whether a word can say nothing of how much, how often, or with what exception."""
        lexicon, lower = self.lexicon, token.text.lower()
        if lexicon.fits(lower, "plain_word") or lower in _MARKS or "NAME" in token.values:
            return True
        words = {lower, *_lemmas(token, (*_NOUNS, *_VERBS))}
        is_timed = "TIME" in token.values and not self.measures.isdisjoint(DURATIONS)
        classes = ["opaque", "measuring", "scales_a_number", "part", "uneven"]
        classes += ["price_term", "repricing"] if "money" in self.measures else []
        if is_timed or any(lexicon.fits(word, name) for word in words for name in classes):
            return False
        if _can_be(token, "PERIODIC", "CURRENCY") or _is_numeral(token):
            return False
        if not {"manner", "aside"}.isdisjoint(_lemmas(token, ["ADVERB"])):
            return True
        stems = (lower[:end] + e for end in (None, -1, -2, -3, -4) for e in ("", "e"))
        is_word = _can_be(token, *_OPEN) or any(map(lexicon.nouns.dictionary.flags, stems))
        return is_word and (lower not in lexicon.reserved or _can_be(token, "MODIFIER", *_VERBS))

    def _is_tied(self, token: Token, number: int, is_verb: bool) -> bool:
        """Say whether a word past the opening may tie its clause to one that has a number."""
        if number < self.opening:
            return False
        lexicon, lower, tokens = self.lexicon, token.text.lower(), self.sentences[number]
        nouns = [] if is_verb else _lemmas(token, _NOUNS)
        own = Span(tokens[0].start, tokens[-1].end)
        if "TIME" in token.values or not all(own.holds(self.named.get(n, own)) for n in nouns):
            return True
        if token.start < self.start:
            return lower == "like"  # "Ann, like Bo, has 3"
        is_someone = "NAME" in token.values or lower in ("he", "she")
        if is_someone or any(map(lexicon.nouns.is_person, nouns)):
            return any(_amounts(tokens))  # it would be introduced out of its turn
        later = (t.text.lower() for t in tokens + self.sentences[number + 1] if t.end > token.end)
        is_antecedent = bool(nouns) and not {"it", "they", "them"}.isdisjoint(later)
        return is_antecedent or lexicon.fits(lower, "pointing")

    def _is_verb(self, token: Token, before: Token | None) -> bool:
        """Say whether a word may be a verb where it stands. An unlisted word may be one."""
        is_verb = _can_be(token, *_VERBS, *_FINITE)
        if _can_be(token, *_NOUNS) and (before is None or before.text != "to"):
            return is_verb and _can_be(before, "NAME", "SUBJECT", "COPULA")
        is_open = token.text.isalpha() and token.text.lower() not in self.lexicon.reserved
        return is_verb or is_open and not token.values

    def _is_meant(self, verb: Token, before: Token | None) -> bool:
        """Say whether a verb is of liking or looking, is an infinitive, or is only talked of."""
        can, lemmas = self.lexicon.verbs.can, _lemmas(verb, _VERBS)
        earlier = _lemmas(before, _VERBS) if before else []
        is_inner = before is not None and (
            before.text == "to"
            or "GERUND" in verb.values
            and (before.text in ("of", "on", "about", "in") or any(can(v, "see") for v in earlier))
        )
        is_held = any(can(lemma, trait) for lemma in lemmas for trait in _HOLDING)
        return is_inner or bool(lemmas) and all(can(v, "see") for v in lemmas) and not is_held

    def _is_harmless_verb(self, verb: Token) -> bool:
        """Say whether a verb tells of no doing that the story measures, nor may change a count."""
        traits, every = self.lexicon.verbs.traits, _lemmas(verb, _VERBS)
        if verb.start > self.start:
            is_planning = bool(every) and all("plan" in traits.get(v, ()) for v in every)
            is_incidental = any(self.lexicon.fits(v, "incidental") for v in every)
            if not is_incidental or self.counts_doers:
                return is_planning or _can_be(verb, "COPULA")
        lemmas = [lemma for lemma in every if not self.lexicon.fits(lemma, "light_verb")]
        adding = {trait for measure in self.measures for trait in _ADDING.get(measure, ())}
        is_adding = any(adding & traits.get(lemma, frozenset()) for lemma in lemmas)
        return not is_adding and self.doings.isdisjoint(self._doings(verb))

    def _may_be_counted(self, token: Token, following: Token | None) -> bool:
        """Say whether a noun may name counted things. One before another noun only describes."""
        is_modifier = "NOUN" in token.values and _can_be(following, *_NOUNS)
        if is_modifier and not _can_be(following, "PRESENT", "PAST"):
            return False
        pairs = ((noun, thing) for noun in _lemmas(token, _NOUNS) for thing in self.things)
        return token.text == "them" or any(self._may_overlap(*pair) for pair in pairs)

    def _may_overlap(self, *both: str) -> bool:
        nouns, overlap = self.lexicon.nouns, self.lexicon.relate(*both)
        if overlap is not Overlap.UNKNOWN:
            return overlap is not Overlap.APART
        return (
            all(map(nouns.is_person, both)) or nouns.may_be_kin(*both) or nouns.may_include(*both)
        )
