"""Tells whether a response declines to answer, because the problem has no answer."""

import re

from core.grading.extract.boxes import find_boxes
from core.grading.extract.moods import Mood, mood_of
from core.grading.extract.replies import reply_in
from core.grading.extract.sentences import sentences
from core.grading.vocabulary import CUES, ENGLISH

_CLOSING = 600  # characters at the end of a response, in which it has to decline
_TYPESETTING = re.compile(r"\\(?:text\w*|mathrm|boxed)|\\[ ,;]|[~{}$]")


def declines(response: str, problem: str = "") -> bool:
    """Tell whether a response ends by saying that there is no answer, and marks no value as one."""
    text = reply_in(response, problem)
    boxes, cut_off = find_boxes(text)
    if cut_off or (boxes and not _is_refusal(boxes[-1].text)):
        return False
    if boxes:
        text = f"{text[: boxes[-1].start]}answer is {boxes[-1].text}{text[boxes[-1].end :]}"
    text = _plain(text[-_CLOSING:])
    phrases = list(ENGLISH.declining.finditer(text))
    if not phrases or mood_of(text, phrases[-1].start()) is not Mood.ASSERTED:
        return False
    markers = ENGLISH.marker.finditer(text, phrases[-1].end() if boxes else 0)
    if any(re.match(r"\W*[0-9]", text[marker.end() :]) for marker in markers):
        return False
    after = list(sentences(text, phrases[-1].end()))
    if text[phrases[-1].end() :].partition(".")[0].rstrip().endswith("?"):
        return False
    return not any(
        CUES.contrast.search(clause.body)
        or CUES.alternative.search(clause.body)
        or ("#" in clause.sketch and CUES.concluding.search(clause.sketch))
        or CUES.check.search(clause.body)
        for sentence in after
        for clause in sentence.clauses
    )


def _is_refusal(box: str) -> bool:
    """Tell whether a box holds words such as "cannot be determined", and no number."""
    return not re.search("[0-9]", box) and bool(
        ENGLISH.declining.search(_plain(f"answer is {box}"))
    )


def _plain(text: str) -> str:
    return re.sub(" +", " ", _TYPESETTING.sub(" ", text))
