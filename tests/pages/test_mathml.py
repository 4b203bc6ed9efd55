import html
import sys

import pytest

from core.pages.mathml import formula, typeset

HALF = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"


@pytest.mark.parametrize(
    "written", ["${}$", "$${}$$", r"\({}\)", r"\[{}\]", r"\boxed{{{}}}", r"$\mbox{{a}} {}$"]
)
def test_each_delimiter_is_typeset(written):
    found = typeset("so " + written.format(r"\frac{1}{2}") + " < 1")
    assert found.startswith("so <span") and HALF in found and found.endswith(" &lt; 1")


def test_an_environment_needs_no_delimiter():
    assert "<mtable" in typeset(r"\begin{align*} a &= 1 \\ b &= 2 \end{align*}")


@pytest.mark.parametrize("is_latex", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "A pen costs $5 and a cap costs $6",
        "A pen costs $ 5 and a cap costs $ 6.",
        "They cost $1.50, $.75 and $2,000.",
        "From $5-$10",
        "5$ and 3$ more",
    ],
)
def test_money_is_not_mathematics(text, is_latex):
    assert typeset(text, is_latex) == text


@pytest.mark.parametrize("latex", [r"\frac12", r"2 + \frac12 ", r" 3 x \frac12 \pi "])
def test_a_formula_after_a_price_is_typeset(latex):
    found = typeset(f"A pen costs $5. Find ${latex}$.", is_latex=True)
    assert found.startswith("A pen costs $5. Find <span") and HALF in found


def test_in_latex_a_formula_may_be_padded_and_a_dollar_sign_escaped():
    assert typeset(r"\$5 and $ \frac12 $", is_latex=True).startswith("$5 and <span")


def test_a_percent_sign_hides_nothing():
    assert "<mn>7</mn>" in formula("50% + 7")


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{1}{",
        r"\href{page.html}{x}",
        r"\eqref{a}",
        r"\begin{align}x\label{search}\end{align}",
        r"\color{white}x",
        r"\newcommand{\a}{\a\a}\a",
        "x^{" * 400 + "}" * 400,
        r"\sqrt" * 500 + " x",
        r"\langle " * 60,
        "⌊" * 60,
        "1+" * 5000 + "1",
        "\ud800",
    ],
    ids=lambda latex: ascii(latex[:20]),
)
def test_what_is_broken_monstrous_or_more_than_mathematics_stays_text(latex):
    found = formula(latex)
    assert "<" not in found and html.unescape(str(found)) == latex


@pytest.mark.parametrize("opening", ["(", "[", r"\sin(", "(x^)", r"\bigl(", r"\\["])
def test_brackets_that_never_close_do_not_stall_the_converter(opening):
    assert formula(opening * 60 + "x").count("[" if "[" in opening else "(") == 60


def test_a_long_formula_is_not_kept_in_the_cache():
    latex = "x+" * 500 + "1"
    holders = sys.getrefcount(latex)
    assert "<mn>1</mn>" in formula(latex)
    assert sys.getrefcount(latex) == holders


def test_markup_within_a_formula_is_escaped():
    assert "&lt;b&gt;" in formula(r"\operatorname{<b>}")
    assert "<mtext>&lt;/math&gt;&lt;b&gt;</mtext>" in formula(r"\text{</math><b>}")
