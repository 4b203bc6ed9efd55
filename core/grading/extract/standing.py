"""Decides whether what follows an answer leaves it standing.

Every clause must be of a kind that is known to do so: a label, a courtesy, an approval, a check
that comes out, a remark, a description of the answer, or a statement that gives no rival result.
Any other clause puts the answer in doubt, until the response approves it or states it again.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

from core.grading.extract.moods import TYPESETTING
from core.grading.extract.sentences import Clause, Excerpt, Sentence, sentences
from core.grading.stance import Cue
from core.grading.vocabulary import load_vocabulary

_FIGURE = re.compile(r"\[asy\].*?(?:\[/asy\]|\Z)", re.DOTALL)
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_LETTERS = re.compile(r"(?<![\\A-Za-z])[A-Za-z](?![A-Za-z.]{2})")
_LAST_SIDE = re.compile(r".*(?:=|≈|\\approx|\\equiv)", re.DOTALL)
_LIST = re.compile(r",[$ ]|\band\b")
_UNEQUAL_NUMBERS = re.compile(r"[0-9] ?(?:≠|!=|\\neq?) ?-?[1-9]")
_CONDITION = re.compile(r"\b(?:if|when)\b[^.,]*\Z", re.IGNORECASE)
_FEW_WORDS = re.compile(r"(?:\$|\\\))?((?: [a-z]{2,})+\.?)\s*")
_LABEL = 40  # characters
_QUOTED = 60  # characters of a clause, in a reason


class Doubt(IntEnum):
    """How far an answer is from standing. What restores it from one level does from those below."""

    NONE = 0
    CHECKING = 1  # until the check uses the answer
    OPEN = 2  # until the response approves it
    RIVALLED = 3  # until the response states it again
    WITHDRAWN = 4


class _Scope(Enum):
    """What a passage is doing, and so what its values and its objections are about."""

    PLAIN = auto()
    REMARK = auto()  # its values are not results
    CHECK = auto()  # nor are these, but whatever fails is the answer's failure
    OTHER_WAY = auto()  # a second solution, which must not end on another number
    ARGUMENT = auto()  # what it rules out is not the answer


class _Place(NamedTuple):
    """Where a clause stands in its sentence."""

    in_aside: bool  # it is in brackets, or only supports another clause
    is_new: bool  # it is more than the rest of the answer's own statement
    is_first: bool
    is_attached: bool  # it comes straight after the answer


@dataclass
class Standing:
    """Follows what the text after an answer does to it."""

    answer: str
    same: Callable[[str], bool]  # whether another value is the answer again
    before: str  # the problem and the working, whose numbers are no news
    doubt: Doubt = Doubt.NONE
    cause: str = ""  # the words that raised the doubt
    alternatives: list[str] = field(default_factory=list)  # what is offered beside the answer
    _scope: _Scope = _Scope.PLAIN
    _is_mentioned: bool = False
    _words: str = ""  # of the clause in hand

    def read(self, tail: str) -> None:
        """Read all that follows the answer, starting with the rest of its own sentence."""
        tail = "@ " + _FIGURE.sub(" the figure.\n", tail)
        if Cue.NEGATIVE_ANSWER.search(self._as_words):
            self._scope = _Scope.ARGUMENT  # to rule things out is to support it
        sentence = None
        for sentence in sentences(tail):
            self._read_sentence(sentence, tail)
            if self.doubt is Doubt.WITHDRAWN:
                return
        if sentence and _breaks_off(sentence, tail):
            self._raise(Doubt.OPEN)

    def _read_sentence(self, sentence: Sentence, tail: str) -> None:
        is_own, is_question = sentence.start == 0, sentence.stop.startswith("?")
        in_aside = is_own and _CONDITION.search(self.before[-200:]) is not None
        is_courtesy = False
        for at, clause in enumerate(sentence.clauses):
            self._words, body = tail[clause.start or 2 : sentence.end], clause.body
            if is_own and not at:
                self._read_complement(clause, is_question and len(sentence.clauses) == 1)
            elif not body or (is_courtesy and not Cue.CONTRAST.search(body)):
                continue
            elif Cue.COURTESY.search(body):
                is_courtesy = True
            elif is_question and Cue.DOUBTING_QUESTION.search(body):
                self._reopen()
            elif is_question and not is_own:
                self._scope = _Scope.REMARK
            else:
                is_attached = is_own and at == 1 and sentence.clauses[0].sketch.count(" ") < 3
                if body.startswith("which ") and not is_attached and self._scope is _Scope.PLAIN:
                    in_aside = in_aside or not Cue.RESULT.search(body)
                elif clause.mark == "(" or (
                    at and self._is_support(clause, sentence.clauses[at - 1])
                ):
                    in_aside = True
                elif Cue.TOTAL.search(body) and Cue.CONCLUDING.search(clause.sketch):
                    in_aside = False
                is_new = not is_own or Cue.CONCLUDING.search(clause.sketch) is not None
                self._read_clause(clause, _Place(in_aside, is_new, at == 0, is_attached))

    @staticmethod
    def _is_support(clause: Clause, earlier: Clause) -> bool:
        """Whether a clause supports a main one. After "alternatively", there is none as yet."""
        return not Cue.ALTERNATIVE_WAY.search(earlier.body) and bool(
            Cue.SUBORDINATE.search(clause.body)
        )

    def _read_complement(self, clause: Clause, is_question: bool) -> None:
        """Read the rest of the answer's own clause: a label, or what is said of the answer."""
        rest = clause.sketch[2:]
        if not rest and not is_question:
            return
        if Cue.ALTERNATIVE.search(rest):
            self.alternatives.append(clause.values[-1].text)
        elif Cue.REJECTING.search(rest):
            self._raise(Doubt.WITHDRAWN)
        elif Cue.ALTERING.search(rest):
            self._raise(Doubt.RIVALLED)
        elif is_question:
            self._reopen()
        elif Cue.PREDICATE.search(rest):
            is_known = Cue.DESCRIPTION.search(clause.sketch) or Cue.APPROVAL.search(rest)
            is_judged = Cue.UNSURE.search(rest) or Cue.OBJECTION.search(rest.partition(" that ")[0])
            if not is_known or is_judged or Cue.PARTIAL.search(clause.sketch):
                self._reopen()

    def _read_clause(self, clause: Clause, place: _Place) -> None:
        body, values = clause.body, clause.values
        if self._read_offer(clause):
            return
        self._is_mentioned = self._is_mentioned or self._mentions(clause)
        if place.is_first and Cue.ARGUMENT.search(body):
            self._scope = _Scope.ARGUMENT
        if self._scope is _Scope.ARGUMENT and not Cue.BLAME.search(body):
            return
        if any(_UNEQUAL_NUMBERS.search(value.text) for value in values):
            self._raise(Doubt.WITHDRAWN)
        elif not place.in_aside and Cue.CHECK.search(body) and not Cue.OBJECTION.search(body):
            self._scope = _Scope.CHECK
            if not Cue.CHECKED.search(body):
                self._raise(Doubt.OPEN if Cue.CONTRAST.search(body) else Doubt.CHECKING)
        elif Cue.PARTIAL.search(body) and self._scope is _Scope.PLAIN:
            self._reopen()
        elif Cue.CLEARANCE.search(body) or Cue.APPROVAL.search(body):
            self._restore(Doubt.OPEN)
        elif Cue.OBJECTION.search(body) or Cue.DENIES_VALUE.search(body):
            self._read_objection(clause)
            return
        elif place.is_first or place.is_attached or not place.in_aside:
            self._read_statement(clause, place)
        elif Cue.UNSURE.search(body) or (self._scope is _Scope.CHECK and Cue.MISMATCH.search(body)):
            self._reopen()
        if self._is_mentioned:
            self._restore(Doubt.RIVALLED if self._scope is _Scope.OTHER_WAY else Doubt.CHECKING)
        if place.is_new and not place.in_aside:
            self._read_result(clause)

    def _read_offer(self, clause: Clause) -> bool:
        """Read a clause that puts a value forward as the answer. Return False for any other."""
        body, values, is_plain = clause.body, clause.values, self._scope is _Scope.PLAIN
        if not values:
            return False
        if is_plain and Cue.ALTERNATIVE.search(body):
            self.alternatives.append(values[-1].text)
        elif (verdict := Cue.VERDICT.search(body)) and not Cue.COUNTERFACTUAL.search(body):
            value = values[len(re.findall("[#§]", body[: verdict.end()])) - 1]
            if self._is_answer(value):
                self._restore(Doubt.RIVALLED)
            elif self._is_rival(value):
                self._raise(Doubt.WITHDRAWN)
        elif is_plain and Cue.PREFERENCE.search(body) and not _is_equation(values[0]):
            if self._is_answer(values[0]):
                self._restore(Doubt.RIVALLED)
            elif self._is_rival(values[0]):
                self._raise(Doubt.RIVALLED)
        else:
            return False
        return True

    def _read_objection(self, clause: Clause) -> None:
        """Fault may be found with another candidate, but not with the answer or with a check."""
        body, values = clause.body, clause.values
        if denial := Cue.DENIES_VALUE.search(body):
            is_other = not self._is_answer(values[-1]) and self._scope is not _Scope.CHECK
            is_other = is_other or Cue.SUBORDINATE.search(body[: denial.start()]) is not None
        else:
            is_other = bool(Cue.OTHER.search(body)) and not any(map(self._is_answer, values[:1]))
        if not is_other:
            self._raise(Doubt.WITHDRAWN)
        elif self._scope is _Scope.PLAIN:
            self._scope = _Scope.REMARK

    def _read_statement(self, clause: Clause, place: _Place) -> None:
        """Read a clause that neither approves nor objects."""
        body, is_plain = clause.body, self._scope is _Scope.PLAIN
        if remark := Cue.REMARK.search(body):
            noted = body[remark.end() :].partition(" that ")[2]
            is_known = not Cue.PARTIAL.search(noted) and _describes(noted)
            self._scope = _Scope.REMARK
            if Cue.SUBSTITUTION.search(body):
                self._scope = _Scope.CHECK
            elif Cue.ALTERNATIVE_WAY.search(body):
                self._scope = _Scope.OTHER_WAY
        elif Cue.CONTRAST.search(body):
            is_minor = self._scope in (_Scope.REMARK, _Scope.OTHER_WAY) and not place.is_first
            is_known = is_minor or Cue.EXCLUDING.search(body) is not None
        elif Cue.PARTIAL.search(body) or Cue.UNSURE.search(body):
            is_known = False
        elif not is_plain:
            is_known = not Cue.SPEAKER.search(body) or _describes(body)
        elif Cue.ABOUT_ANSWER.search(body):
            is_known = _describes(body) and not Cue.STEP.search(clause.sketch)
        else:
            is_continued = place.in_aside or (place.is_new and not place.is_first)
            is_statement = is_continued or Cue.STATEMENT.search(body) is not None
            is_known = is_statement and not Cue.STEP.search(clause.sketch)
        if not is_known:
            self._reopen()

    def _read_result(self, clause: Clause) -> None:
        """Restore the answer if a clause ends on it, and doubt it if one ends on a rival."""
        body = clause.body
        if Cue.RESTATING.search(body) and self._is_answer(clause.values[0]):
            self._restore(Doubt.RIVALLED)
        if not clause.values or not Cue.RESULT.search(body):
            return
        value = clause.values[-1]
        is_concluding = Cue.CONCLUDING.search(clause.sketch) is not None
        if self._is_answer(value):
            self._restore(Doubt.RIVALLED)
        elif not self._is_rival(value) or Cue.WOULD.search(body):
            return
        elif self._scope is _Scope.PLAIN:
            if is_concluding or self._is_news(value) or self.doubt:
                self._raise(Doubt.RIVALLED)
        elif self.doubt >= Doubt.OPEN and not self._is_mentioned:
            self._raise(Doubt.RIVALLED)  # the work is done over, and comes to something else
        elif self._scope is _Scope.OTHER_WAY and _NUMBER.fullmatch(value.text.strip("$.")):
            self._raise(Doubt.NONE if self._is_mentioned else Doubt.RIVALLED)
        elif is_concluding and Cue.TOTAL.search(body):
            self._raise(Doubt.OPEN if self._scope is _Scope.CHECK else Doubt.RIVALLED)

    def _raise(self, doubt: Doubt) -> None:
        if not self.doubt or doubt is Doubt.WITHDRAWN:
            self.cause = " ".join(self._words[:_QUOTED].split()).lstrip(",;:( ")
        self.doubt = max(self.doubt, doubt)

    def _reopen(self) -> None:
        self._raise(Doubt.OPEN)
        self._scope = _Scope.PLAIN

    def _restore(self, most: Doubt) -> None:
        if self.doubt <= most:
            self.doubt = Doubt.NONE

    @cached_property
    def _known_numbers(self) -> set[str]:
        return set(_NUMBER.findall(self.before))

    @property
    def _as_words(self) -> str:
        return TYPESETTING.sub(r"\1", self.answer).strip().lower()

    def _is_answer(self, value: Excerpt) -> bool:
        last = _last_side(value.text)
        return last.strip("$ .,") == self.answer or self.same(value.text) or self.same(last)

    def _mentions(self, clause: Clause) -> bool:
        if _has_letters(self.answer):  # a formula is checked at a point, or by another formula
            return bool(clause.values)
        if numbers := {*_NUMBER.findall(self.answer)}:
            return any(numbers <= {*_NUMBER.findall(value.text)} for value in clause.values)
        return self._as_words in clause.sketch.split()

    def _is_rival(self, value: Excerpt) -> bool:
        """Whether a value is of the answer's kind: both numbers, or both with letters."""
        if _LIST.search(value.text) and not _LIST.search(self.answer):
            return False
        return _has_letters(_last_side(value.text)) == _has_letters(_last_side(self.answer))

    def _is_news(self, value: Excerpt) -> bool:
        """Whether a value is a number not met before, or a formula that is built on the answer."""
        if _has_letters(self.answer):
            return len(self.answer) > 1 and self.answer in _last_side(value.text)
        numbers = {*_NUMBER.findall(_last_side(value.text))}
        return not (numbers and numbers <= self._known_numbers)


def _describes(body: str) -> bool:
    """Whether a clause is not about the answer, or says of it only what is known to be harmless."""
    return not Cue.ABOUT_ANSWER.search(body) or Cue.DESCRIPTION.search(body) is not None


def _is_equation(value: Excerpt) -> bool:
    return "=" in value.text and not re.match(r"\W*[a-z] ?=", value.text)


def is_label(tail: str) -> bool:
    """Whether all that follows an answer is a few words, such as "ways", that leave it standing."""
    return len(tail) < _LABEL and _is_label(tail)


@lru_cache(maxsize=1024)  # the same few labels follow most answers
def _is_label(tail: str) -> bool:
    if not (words := _FEW_WORDS.fullmatch(tail)):
        return False
    standing = Standing("", lambda value: False, "")
    standing.read(words[1])
    return not (standing.doubt or standing.alternatives)


def _breaks_off(sentence: Sentence, tail: str) -> bool:
    if sentence.stop not in ("", "\n", "...", "…"):
        return False
    written = tail[sentence.start : sentence.end].rstrip()
    is_open = written.endswith((*",:=+×(", "...", "…")) and written != "@ ,"
    return is_open or Cue.DANGLING.search(sentence.clauses[-1].sketch) is not None


def _last_side(text: str) -> str:
    return _LAST_SIDE.sub("", text).strip().rstrip("$").removesuffix(r"\)").removesuffix(r"\]")


def _has_letters(text: str) -> bool:
    vocabulary = load_vocabulary()
    return any(not vocabulary.unit_spelling(letter) for letter in _LETTERS.findall(text))
