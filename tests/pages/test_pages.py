"""What each page says, read as a parser reads it."""

import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from core.audit import FINDINGS
from core.common.errors import Code
from core.evals import evaluate
from core.pages import document

PEARS = "Ann had 5 pears and ate 2. How many pears are left?"
MARKUP = "</script><!--<img src=x onerror=\"document.title='ran'\">'&amp;{{7*7}}"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.pieces = [], set(), []
        self.feed(Path(path).read_text("utf-8"))
        self.text = " ".join("".join(self.pieces).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, data):
        if self.cdata_elem not in ("script", "style"):
            self.pieces.append(data)

    def keeps_markup_as_text(self):
        is_inert = "img" not in self.tags and not self.attributes & {"onerror", "src", "href"}
        return is_inert and MARKUP in self.text


@pytest.fixture
def math_run(save):
    def math_run(out, *responses, level="Level 1"):
        row = {"problem": "Halve $x^2$.", "solution": r"\boxed{\frac12}", "level": level}
        data = save("math.jsonl", *(row | {"id": n} for n in range(len(responses))))
        evaluate("competition_math/v1", data=data, responses=dict(enumerate(responses)), out=out)
        return Page(f"{out}/report.html")

    return math_run


def test_a_report_opens_with_its_score_and_gate(save):
    rows = [{"id": n, "problem": PEARS, "answer": key} for n, key in enumerate([3, 3, 3, 4])]
    evaluate("everyday_english/v1", data=save("cases.jsonl", *rows), out="out")
    text = Page("out/report.html").text
    # Wilson's interval for 3 of 4 is 0.3006 to 0.9544.
    order = ["75.0%", "30.1% to 95.4%", "Failed", "FAIL wrong == 0", "wrong 3", "correct 0"]
    assert [text.index(part) for part in order] == sorted(text.index(part) for part in order)
    assert "5 pears − 2 pears = 3 pears" in text


def test_a_models_report_typesets_mathematics_and_nothing_else(math_run):
    page = math_run("out", r"\boxed{0.5}", MARKUP + "\ud800\0", level=MARKUP)
    assert {"msup", "mfrac", "svg"} <= set(page.tags) and "By level" in page.text
    assert page.keeps_markup_as_text()


def test_a_models_wrong_answer_stands_beside_the_engines(save):
    data = save("cases.jsonl", {"id": "a", "problem": PEARS, "answer": 3})
    evaluate("everyday_english/v1", data=data, responses={"a": r"So \boxed{7}"}, out="out")
    assert "The engine’s answer: 3 pears" in Page("out/report.html").text


def test_a_lane_with_partial_credit_shows_its_mean_and_its_groups_of_questions():
    evaluate("chainmath/v1", limit=1, responses={1: "I give up."}, out="out")
    text = Page("out/report.html").text
    assert "Score 0.0% over 1 case" in text and "By difficulty 1 over 1 case 0.0%" in text


def test_a_generated_word_problem_is_marked():
    evaluate("fresh_word_problems/v1", limit=3, out="out")
    assert {"mark", "figure"} <= set(Page("out/report.html").tags)


def test_a_wrong_derivative_stands_beside_the_right_one(save):
    data = save("cases.jsonl", {"id": "a", "expression": "x**7", "variable": "x"})
    evaluate("derivative/v1", data=data, responses={"a": r"\boxed{x}"}, out="out")
    page = Page("out/report.html")
    assert "Differentiate in x: x7" in page.text and "key7x6" in page.text and "msup" in page.tags


def test_a_long_response_keeps_both_ends(math_run):
    text = math_run("out", "Start " + "word " * 20_000 + "the end").text
    assert "Start" in text and "the end" in text and "94,013 characters left out" in text


def test_a_page_that_leaves_cases_out_says_so_and_keeps_the_faults(math_run, monkeypatch):
    monkeypatch.setattr(document, "MOST_CASES", 2)
    text = math_run("out", *[r"\boxed{1/2}"] * 4, r"\boxed{3}").text
    assert "leaves out 3" in text and "4 correct" in text and "wrong 4" in text


def test_one_solution_and_one_refusal(core):
    assert core("solve", PEARS, "--html", "a/page.html") == 0
    page = Page("a/page.html")
    assert f"Answer 3 pears {PEARS}" in page.text and {"mark", "svg"} <= set(page.tags)
    assert core("solve", MARKUP, "--html", "page.html") == 1
    assert "Refused" in Page("page.html").text and Page("page.html").keeps_markup_as_text()


def test_no_row_of_a_file_vanishes(core, save):
    rows = {"id": MARKUP, "problem": PEARS}, {"id": "b", "problem": "Why?"}, {"id": "c"}
    assert core("solve", "--file", save("in.jsonl", *rows), "--html", "page.html") == 2
    page = Page("page.html")
    assert all(part in page.text for part in ("1 of 3 solved", "refused b", "bad row c"))
    assert page.keeps_markup_as_text()


@pytest.mark.parametrize("command", [("solve", "--file"), ("audit",)])
@pytest.mark.parametrize("page", ["-", ".", "./in.jsonl"])
def test_a_page_replaces_neither_a_folder_nor_the_input(core, save, capsys, command, page):
    before = Path(save("in.jsonl", {"problem": PEARS, "answer": 3})).read_bytes()
    assert core(*command, "in.jsonl", "--html", page) == 2
    assert "--html" in capsys.readouterr().err and Path("in.jsonl").read_bytes() == before


def test_an_audit_shows_each_accusation_first_and_with_its_grounds(core, save):
    bank = save(
        "bank.jsonl",
        {"id": "fine", "problem": PEARS, "answer": 3},
        {"id": "unread", "problem": MARKUP, "answer": MARKUP},
        {"id": "slip", "problem": PEARS, "answer": 7},
        {"id": "greedy", "problem": PEARS.replace("2", "9"), "answer": 4},
    )
    assert core("audit", bank, "--html", "page.html") == 0
    page = Page("page.html")
    order = ["2 faults found", "3 of 4", "wrong key slip 3 pears, not 7", "5 pears − 2 pears"]
    order += ["flawed problem greedy", "Evidence", "confirmed fine", "not checked unread"]
    places = [page.text.index(part) for part in order]
    assert places == sorted(places) and page.keeps_markup_as_text()


def test_an_audit_speaks_without_codes_and_counts_by_topic(core, save):
    bank = save(
        "bank.jsonl",
        {"topic": "Taking away", "problem": PEARS, "answer": 7},
        {"topic": "taking away", "problem": PEARS.replace("2", "9"), "answer": 4},
        {"topic": MARKUP, "problem": "Colourless green ideas?", "answer": 3},
        {"problem": PEARS, "answer": "see the back"},
        {"problem": 5, "answer": 3},
    )
    core("audit", bank, "--html", "page.html")
    page = Page("page.html")
    source = Path("page.html").read_text("utf-8")
    codes = [name for name in (*Code, *FINDINGS, "bad_row") if "_" in name]
    assert [code for code in codes if code in source] == [] and "Refused" not in page.text
    assert re.search(r">Taking away</th>" + r"<td[^>]*>(\d)</td>" * 5, source).groups() == (
        *"20110",
    )
    assert "By topic" in page.text and "By grade" not in page.text and page.keeps_markup_as_text()


def test_an_audit_that_checked_nothing_does_not_clear_the_bank(core, save):
    core("audit", save("bank.jsonl", {"problem": "Why?", "answer": 3}), "--html", "page.html")
    assert "Nothing could be checked" in Page("page.html").text


def test_a_leaderboard_ranks_and_says_what_is_too_close(core, math_run):
    right, wrong = r"\boxed{1/2}", r"\boxed{3}"
    math_run("runs/weak", right, wrong, wrong, wrong)
    math_run("runs/strong", right, right, right, wrong)
    assert core("leaderboard", "runs", "--html", "page.html") == 0
    text = Page("page.html").text
    assert "~1strong could be 1 to 2 75.0% 30.1%–95.4% ~2weak" in text
    assert core("leaderboard", "runs", "--html", "runs/weak/report.json") == 2
