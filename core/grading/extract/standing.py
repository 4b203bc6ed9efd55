"""Decides whether what follows an answer leaves it standing.

Every clause must be of a kind that is known to do so: a label, a courtesy, an approval, a check
that comes out, a remark, a description of the answer, or a statement that gives no rival result.
Any other clause puts the answer in doubt, until the response approves it or states it again.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from core.grading.extract.moods import TYPESETTING
from core.grading.extract.sentences import Clause, Excerpt, Sentence, sentences
from core.grading.vocabulary import CUES, unit_spelling

_FIGURE = re.compile(r"\[asy\].*?(?:\[/asy\]|\Z)", re.DOTALL)  # a drawing, in Asymptote
_NUMBER = re.compile(r"[0-9]+(?:[.,][0-9]+)*")
_LETTERS = re.compile(r"(?<![\\A-Za-z])[A-Za-z](?![A-Za-z.]{2})")  # a letter on its own
_LAST_SIDE = re.compile(r".*(?:=|≈|\\approx|\\equiv)", re.DOTALL)
_LIST = re.compile(r",[$ ]|\band\b")
_UNEQUAL_NUMBERS = re.compile(r"[0-9] ?(?:≠|!=|\\neq?) ?-?[1-9]")  # "12 ≠ 13"
_CONDITION = re.compile(r"\b(?:if|when)\b[^.,]*\Z", re.IGNORECASE)  # a clause that is still open
_FEW_WORDS = re.compile(r"(?:\$|\\\))?((?: [a-z]{2,})+\.?)\s*")  # "$ ways."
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
    """A state machine that reads the clauses after an answer, and keeps the doubt they cast."""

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
        if CUES.negative_answer.search(self._as_words):
            self._scope = _Scope.ARGUMENT  # to rule things out is to support it
        sentence = None
        for sentence in sentences(tail):
            self._read_sentence(sentence, tail)
            if self.doubt is Doubt.WITHDRAWN:
                return
        if sentence and _breaks_off(sentence, tail):
            self._raise_doubt(Doubt.OPEN)

    def _read_sentence(self, sentence: Sentence, tail: str) -> None:
        """Pass over courtesies and questions, and read each other clause in its place."""
        is_own, is_question = sentence.start == 0, sentence.stop.startswith("?")
        in_aside = is_own and _CONDITION.search(self.before[-200:]) is not None
        is_courtesy = False
        for at, clause in enumerate(sentence.clauses):
            self._words, body = tail[clause.start or 2 : sentence.end], clause.body
            if is_own and not at:
                self._read_complement(clause, is_question and len(sentence.clauses) == 1)
            elif not body or (is_courtesy and not CUES.contrast.search(body)):
                continue
            elif CUES.courtesy.search(body):
                is_courtesy = True
            elif is_question and CUES.doubting_question.search(body):
                self._reopen()
            elif is_question and not is_own:
                self._scope = _Scope.REMARK
            else:
                is_attached = is_own and at == 1 and sentence.clauses[0].sketch.count(" ") < 3
                if body.startswith("which ") and not is_attached and self._scope is _Scope.PLAIN:
                    in_aside = in_aside or not CUES.result.search(body)
                elif clause.mark == "(" or (
                    at and self._is_support(clause, sentence.clauses[at - 1])
                ):
                    in_aside = True
                elif CUES.total.search(body) and CUES.concluding.search(clause.sketch):
                    in_aside = False
                is_new = not is_own or CUES.concluding.search(clause.sketch) is not None
                self._read_clause(clause, _Place(in_aside, is_new, at == 0, is_attached))

    @staticmethod
    def _is_support(clause: Clause, earlier: Clause) -> bool:
        """Tell whether a clause supports a main one. After "alternatively" there is none yet."""
        return not CUES.alternative_way.search(earlier.body) and bool(
            CUES.subordinate.search(clause.body)
        )

    def _read_complement(self, clause: Clause, is_question: bool) -> None:
        """Read the rest of the answer's own clause: a label, or what is said of the answer."""
        rest = clause.sketch[2:]
        if not rest and not is_question:
            return
        if CUES.alternative.search(rest):
            self.alternatives.append(clause.values[-1].text)
        elif CUES.rejecting.search(rest):
            self._raise_doubt(Doubt.WITHDRAWN)
        elif CUES.altering.search(rest):
            self._raise_doubt(Doubt.RIVALLED)
        elif is_question:
            self._reopen()
        elif CUES.predicate.search(rest):
            is_known = CUES.description.search(clause.sketch) or CUES.approval.search(rest)
            is_judged = CUES.unsure.search(rest) or CUES.objection.search(
                rest.partition(" that ")[0]
            )
            if not is_known or is_judged or CUES.partial.search(clause.sketch):
                self._reopen()

    def _read_clause(self, clause: Clause, place: _Place) -> None:
        """Apply one clause to the doubt and the scope."""
        body, values = clause.body, clause.values
        if self._read_offer(clause):
            return
        self._is_mentioned = self._is_mentioned or self._mentions(clause)
        if place.is_first and CUES.argument.search(body):
            self._scope = _Scope.ARGUMENT
        if self._scope is _Scope.ARGUMENT and not CUES.blame.search(body):
            return
        if any(_UNEQUAL_NUMBERS.search(value.text) for value in values):
            self._raise_doubt(Doubt.WITHDRAWN)
        elif not place.in_aside and CUES.check.search(body) and not CUES.objection.search(body):
            self._scope = _Scope.CHECK
            if not CUES.checked.search(body):
                self._raise_doubt(Doubt.OPEN if CUES.contrast.search(body) else Doubt.CHECKING)
        elif CUES.partial.search(body) and self._scope is _Scope.PLAIN:
            self._reopen()
        elif CUES.clearance.search(body) or CUES.approval.search(body):
            self._restore(Doubt.OPEN)
        elif CUES.objection.search(body) or CUES.denies_value.search(body):
            self._read_objection(clause)
            return
        elif place.is_first or place.is_attached or not place.in_aside:
            self._read_statement(clause, place)
        elif CUES.unsure.search(body) or (
            self._scope is _Scope.CHECK and CUES.mismatch.search(body)
        ):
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
        if is_plain and CUES.alternative.search(body):
            self.alternatives.append(values[-1].text)
        elif (verdict := CUES.verdict.search(body)) and not CUES.counterfactual.search(body):
            value = values[len(re.findall("[#§]", body[: verdict.end()])) - 1]
            if self._is_answer(value):
                self._restore(Doubt.RIVALLED)
            elif self._is_rival(value):
                self._raise_doubt(Doubt.WITHDRAWN)
        elif is_plain and CUES.preference.search(body) and not _is_equation(values[0]):
            if self._is_answer(values[0]):
                self._restore(Doubt.RIVALLED)
            elif self._is_rival(values[0]):
                self._raise_doubt(Doubt.RIVALLED)
        else:
            return False
        return True

    def _read_objection(self, clause: Clause) -> None:
        """Withdraw the answer, unless the fault is found with another candidate."""
        body, values = clause.body, clause.values
        if denial := CUES.denies_value.search(body):
            is_other = not self._is_answer(values[-1]) and self._scope is not _Scope.CHECK
            is_other = is_other or CUES.subordinate.search(body[: denial.start()]) is not None
        else:
            is_other = bool(CUES.other.search(body)) and not any(map(self._is_answer, values[:1]))
        if not is_other:
            self._raise_doubt(Doubt.WITHDRAWN)
        elif self._scope is _Scope.PLAIN:
            self._scope = _Scope.REMARK

    def _read_statement(self, clause: Clause, place: _Place) -> None:
        """Read a clause that neither approves nor objects."""
        body, is_plain = clause.body, self._scope is _Scope.PLAIN
        if remark := CUES.remark.search(body):
            noted = body[remark.end() :].partition(" that ")[2]
            is_known = not CUES.partial.search(noted) and _describes(noted)
            self._scope = _Scope.REMARK
            if CUES.substitution.search(body):
                self._scope = _Scope.CHECK
            elif CUES.alternative_way.search(body):
                self._scope = _Scope.OTHER_WAY
        elif CUES.contrast.search(body):
            is_minor = self._scope in (_Scope.REMARK, _Scope.OTHER_WAY) and not place.is_first
            is_known = is_minor or CUES.excluding.search(body) is not None
        elif CUES.partial.search(body) or CUES.unsure.search(body):
            is_known = False
        elif not is_plain:
            is_known = not CUES.speaker.search(body) or _describes(body)
        elif CUES.about_answer.search(body):
            is_known = _describes(body) and not CUES.step.search(clause.sketch)
        else:
            is_continued = place.in_aside or (place.is_new and not place.is_first)
            is_statement = is_continued or CUES.statement.search(body) is not None
            is_known = is_statement and not CUES.step.search(clause.sketch)
        if not is_known:
            self._reopen()

    def _read_result(self, clause: Clause) -> None:
        """Restore the answer if a clause ends on it, and doubt it if one ends on a rival."""
        body = clause.body
        if CUES.restating.search(body) and self._is_answer(clause.values[0]):
            self._restore(Doubt.RIVALLED)
        if not clause.values or not CUES.result.search(body):
            return
        value = clause.values[-1]
        is_concluding = CUES.concluding.search(clause.sketch) is not None
        if self._is_answer(value):
            self._restore(Doubt.RIVALLED)
        elif not self._is_rival(value) or CUES.would.search(body):
            return
        elif self._scope is _Scope.PLAIN:
            if is_concluding or self._is_news(value) or self.doubt:
                self._raise_doubt(Doubt.RIVALLED)
        elif self.doubt >= Doubt.OPEN and not self._is_mentioned:
            self._raise_doubt(Doubt.RIVALLED)  # the work is done over, and comes to something else
        elif self._scope is _Scope.OTHER_WAY and _NUMBER.fullmatch(value.text.strip("$.")):
            self._raise_doubt(Doubt.NONE if self._is_mentioned else Doubt.RIVALLED)
        elif is_concluding and CUES.total.search(body):
            self._raise_doubt(Doubt.OPEN if self._scope is _Scope.CHECK else Doubt.RIVALLED)

    def _raise_doubt(self, doubt: Doubt) -> None:
        if not self.doubt or doubt is Doubt.WITHDRAWN:
            self.cause = " ".join(self._words[:_QUOTED].split()).lstrip(",;:( ")
        self.doubt = max(self.doubt, doubt)

    def _reopen(self) -> None:
        """Doubt the answer until it is approved, and end any remark or check."""
        self._raise_doubt(Doubt.OPEN)
        self._scope = _Scope.PLAIN

    def _restore(self, most: Doubt) -> None:
        """Clear the doubt, if it is no greater than `most`."""
        if self.doubt <= most:
            self.doubt = Doubt.NONE

    @property
    def _as_words(self) -> str:
        return TYPESETTING.sub(r"\1", self.answer).strip().lower()

    def _is_answer(self, value: Excerpt) -> bool:
        last = _last_side(value.text)
        return last.strip("$ .,") == self.answer or self.same(value.text) or self.same(last)

    def _mentions(self, clause: Clause) -> bool:
        """Tell whether a clause uses the answer, as a check of it must."""
        if _has_letters(self.answer):  # a formula is checked at a point, or by another formula
            return bool(clause.values)
        if numbers := _numbers_in(self.answer):
            return any(numbers <= _numbers_in(value.text) for value in clause.values)
        return self._as_words in clause.sketch.split()

    def _is_rival(self, value: Excerpt) -> bool:
        """Tell whether a value is of the answer's kind: both numbers, or both with letters."""
        if _LIST.search(value.text) and not _LIST.search(self.answer):
            return False
        return _has_letters(_last_side(value.text)) == _has_letters(_last_side(self.answer))

    def _is_news(self, value: Excerpt) -> bool:
        """Tell whether a value is a new number, or a formula that is built on the answer."""
        if _has_letters(self.answer):
            return len(self.answer) > 1 and self.answer in _last_side(value.text)
        numbers = _numbers_in(_last_side(value.text))
        return not (numbers and numbers <= _numbers_in(self.before))


def _describes(body: str) -> bool:
    """Tell whether a clause says nothing of the answer, or only what is known to be harmless."""
    return not CUES.about_answer.search(body) or CUES.description.search(body) is not None


def _is_equation(value: Excerpt) -> bool:
    return "=" in value.text and not re.match(r"\W*[a-z] ?=", value.text)


def is_label(tail: str) -> bool:
    """Tell whether the text after an answer is a few harmless words, such as "ways"."""
    return len(tail) < _LABEL and _is_label(tail)


@lru_cache(maxsize=1024)  # the same few labels follow most answers
def _is_label(tail: str) -> bool:
    if not (words := _FEW_WORDS.fullmatch(tail)):
        return False
    standing = Standing("", lambda value: False, "")
    standing.read(words[1])
    return not (standing.doubt or standing.alternatives)


def _breaks_off(sentence: Sentence, tail: str) -> bool:
    """Tell whether the last sentence stops in the middle."""
    if sentence.stop not in ("", "\n", "...", "…"):
        return False
    written = tail[sentence.start : sentence.end].rstrip()
    is_open = written.endswith((*",:=+×(", "...", "…")) and written != "@ ,"
    return is_open or CUES.dangling.search(sentence.clauses[-1].sketch) is not None


@lru_cache(maxsize=16)  # each clause is held against the same answer and the same working
def _numbers_in(text: str) -> frozenset[str]:
    return frozenset(_NUMBER.findall(text))


def _last_side(text: str) -> str:
    """Return what follows the last "=" of a formula, without delimiters."""
    return _LAST_SIDE.sub("", text).strip().rstrip("$").removesuffix(r"\)").removesuffix(r"\]")


def _has_letters(text: str) -> bool:
    """Tell whether a formula has a letter that is no unit."""
    return any(not unit_spelling(letter) for letter in _LETTERS.findall(text))
