"""Cuts a model's output down to its reply: without reasoning, chat marks, or what it runs on to."""

import re
from functools import cache

from core.grading.vocabulary import ENGLISH, REPLIES, Patterns

_FRAMES = Patterns(REPLIES, re.IGNORECASE)
# Between two digits, one of these separates thousands.
_ODD_SPACE = re.compile("[\u00a0\u2002-\u200a\u202f](?<![0-9].(?=[0-9]))")
_TAG_START = re.compile(r"<[A-Za-z/|｜]|\[/?[A-Z]{3}|◁|```")  # <think, [THINK, ◁ or ```
_BRACKETED = re.compile(r"\[/?[A-Z]{3}")
_BOX = re.compile(r"\\(?:boxed|fbox) ?\{(?!\})")
_CONCLUSION = re.compile(r"(?:=|\b(?:so|thus|therefore|hence)\b).*[0-9]", re.IGNORECASE)  # "so 12"
_CLOSING = 400  # characters, in which a conclusion is looked for
_RUN_ON = 20_000  # characters before an answer, in which a further problem is looked for
_PROMPT_END = 200  # characters: a tag further back is only mentioned, as in instructions


@cache
def _reasoning_tag() -> re.Pattern[str]:
    """Return a pattern for the tags round reasoning. One that opens it has the group `opens`."""
    word = f"(?:{'|'.join(REPLIES['reasoning'])})"
    part = "(?!begin|start|end)[a-z]{1,12}"
    name = f"(?:{part}[_:]){{0,2}}{word}(?:_{part})?"
    capitals = f"(?-i:{word.upper()})"
    pairs = [
        (rf"<\|?{name}(?: [^<>]{{0,80}})?\|?>", rf"<\|?/{name} ?\|?>"),
        (rf"\[{capitals}\]", rf"\[/{capitals}\]"),
        (f"◁{name}▷", f"◁/{name}▷"),
        (rf"<\|?(?:begin|start)_(?:of_)?{name}\|?>", rf"<\|?end_(?:of_)?{name}\|?>"),
        (rf"<\|?{name}_(?:begin|start)\|?>", rf"<\|?{name}_end\|?>"),
        *REPLIES["channels"],
    ]
    opens, closes = ("|".join(side) for side in zip(*pairs, strict=True))
    return re.compile(f"(?=[<[◁`])(?:(?P<opens>{opens})|{closes})", re.IGNORECASE)


def visible(response: str, prompt: str = "") -> str:
    """Return the response without its reasoning, which the prompt may have opened."""
    if not response.isascii():
        response = _ODD_SPACE.sub(" ", response)
    is_open = bool(prompt) and _opens_reasoning(prompt)
    if not (is_open or _has_tags(response)):
        return response
    kept: list[str] = []
    # A model may repeat the tag that its prompt ends on.
    depth, start = int(is_open and not _opens_reasoning(response.lstrip()[:40])), 0
    is_fenced = False
    for tag in _reasoning_tag().finditer(response):
        if tag["opens"]:
            if not depth:
                kept.append(response[start : tag.start()])
                is_fenced = tag[0].startswith("`")
            depth = 1 if "channel" in tag[0] else depth + 1
        elif tag[0].startswith("`") and not (depth and is_fenced):
            continue  # the end of some other block of code
        elif depth:
            depth -= 1
        elif _has_ended(response[start : tag.start()]):
            break
        else:
            kept.clear()  # the reasoning was opened in a prompt that we have not seen
        start = tag.end()
    return "\n".join(kept if depth else [*kept, response[start:]])


def reply_in(response: str, prompt: str = "") -> str:
    """Return what a model says in answer: its first turn, up to any problem that it invents."""
    text = visible(response, prompt)
    if _has_tags(text):
        turns = (_FRAMES.framing.sub("\n", turn) for turn in _FRAMES.turn_ends.split(text))
        text = next((turn for turn in turns if turn.strip()), "")
    answered = None
    for heading in _FRAMES.heading.finditer(text) if "\n" in text else ():
        # Numbered questions that have no marked answers are the parts of one problem.
        is_part = answered is not None and any(map(str.isdigit, heading[0]))
        answered = _first_answer(text) if answered is None else answered
        line = text[max(heading.start() - _CLOSING, 0) : heading.start()].rstrip()
        line = line.rpartition("\n")[2]
        is_over = line if heading["role"] else not is_part and _CONCLUSION.search(line)
        if is_over or answered < heading.start():
            return text[: heading.start()]
    return text


def poses_problem(text: str, before: int) -> bool:
    """Tell whether, before this place, the text answers and then sets itself a new problem."""
    start = max(before - _RUN_ON, 0)
    marks = [at for mark in ("\\boxed", "nswer", "####") if (at := text.find(mark, 0, before)) >= 0]
    if not marks or not _FRAMES.posed.search(text, max(min(marks), start), before):
        return False
    posed = _FRAMES.posed.search(text, max(_first_answer(text), start), before)
    return bool(posed and re.search("[0-9]", posed[0]))


def _has_tags(text: str) -> bool:
    """Tell quickly whether a text may have a tag. Most have none."""
    is_possible = "<" in text or "```" in text or "◁" in text
    return bool(_TAG_START.search(text) if is_possible else "[" in text and _BRACKETED.search(text))


def _first_answer(text: str) -> int:
    """Return the place of the first box or announcement, or else the end of the text."""
    found = _BOX.search(text), ENGLISH.marker.search(text)
    return min(mark.start() if mark else len(text) for mark in found)


def _has_ended(text: str) -> bool:
    """Tell whether the model's turn ends within a text."""
    return bool(_FRAMES.turn_ends.search(text)) and "<|start|>assistant" not in text


def _opens_reasoning(prompt: str) -> bool:
    """Tell whether a prompt ends inside reasoning, as some chat templates make it."""
    end = prompt[-_PROMPT_END:]
    if not _has_tags(end):
        return False
    tags = list(_reasoning_tag().finditer(end))
    if not (tags and tags[-1]["opens"]):
        return False
    before, after = end[: tags[-1].start()], end[tags[-1].end() :]
    starts_line = not before.strip() or bool(re.search(r"[\n>:] *\Z", before))
    return starts_line or not after.strip()
