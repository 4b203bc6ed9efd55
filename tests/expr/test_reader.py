"""Notation reads as a person would read it. The expected side is spelled out with brackets."""

import pytest
from lark import Lark

from core.expr.errors import TooLargeError, UnreadableError
from core.expr.notation import load_notation, read_data
from core.expr.printer import to_text
from core.expr.reader import _NoLexer, read

READINGS = [
    (r"\sin^2 x", "sin(x)**2"),
    (r"\sin x^2", "sin(x**2)"),
    (r"\sin(x)^2", "sin(x)**2"),
    (r"\sin^{-1} x", "asin(x)"),
    (r"\cos 2\pi nt", "cos(2*pi*n*t)"),
    (r"\sin x \cos x", "sin(x)*cos(x)"),
    (r"\cos x \, e^x", "cos(x)*exp(x)"),
    (r"\cos x (1 + x)", "cos(x)*(1 + x)"),
    (r"\sin 2(x + 1)", "sin(2*(x + 1))"),
    (r"\sin x + 1", "sin(x) + 1"),
    (r"\ln ax", "log(a*x)"),
    (r"\ln\ln x", "log(log(x))"),
    (r"\ln{\left(2 \right)} 2^{x}", "log(2)*2**x"),
    (r"\log_a x", "log(x, a)"),
    (r"\log_2 100", "log(100, 2)"),
    (r"\operatorname{arsinh} x", "asinh(x)"),
    (r"\sqrt x y", "sqrt(x)*y"),
    (r"\sqrt[n]{x}", "x**(1/n)"),
    (r"\left[ x + 1 \right]^2", "(x + 1)**2"),
    ("k(x + 1)", "k*(x + 1)"),
    ("f(x + 1)", "f(x + 1)"),
    ("(1 + sqrt(theta))**3", "(1 + sqrt(theta))**3"),
    (r"λ\lambda", "lamda*lamda"),
    ("-x**2", "-x**2"),
    ("2**-x*3", "2**(-x)*3"),
    ("x**y**z", "x**(y**z)"),
    ("x**sin(x)", "x**sin(x)"),
    ("a/b/c", "a/b/c"),
    ("1/2x", "1/2*x"),
    (r"\frac12x", "1/2*x"),
    (r"3\frac25", "17/5"),
    (r"x^2\frac12", "x**2*1/2"),
    ("2π√3 × x²", "2*pi*sqrt(3)*x**2"),
    ("||x| - 1||y|", "abs(abs(x) - 1)*abs(y)"),
    (r"a_{n + 1} x_1", "a_{n+1}*x_1"),
    ("xsinx", "x*sin(x)"),
    (r"0.1\overline{6}", "1/6"),
    ("1,250.5", "2501/2"),
    ("2.5e-3", "1/400"),
]


@pytest.mark.parametrize(("written", "meant"), READINGS)
def test_notation(written, meant):
    assert to_text(read(written)) == meant


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("", "ends too soon"),
        ("1 +", "ends too soon"),
        ("1 + 2)", "')' is not expected"),
        ("(1 + 2]", "brackets do not match"),
        ("2 3", "no sign between"),
        (r"2\frac{3}{2}", "two meanings"),
        (r"\ln^{-1} x", "two meanings"),
        ("erf(x)", "function 'erf'"),
        (r"\zebra x", "zebra"),
        (r"\sin", "no argument"),
        ("sin(x, y)", "number of arguments"),
        ("__import__('os')", "import"),
        ("1\0", "not expected"),
    ],
)
def test_all_of_the_text_is_read_or_none(written, cause):
    with pytest.raises(UnreadableError) as raised:
        read(written)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    "written", ["1+" * 6000 + "1", "-" * 200 + "1", "9" * 5000, "1e999999999"], ids=len
)
def test_limits(written):
    with pytest.raises(TooLargeError):
        read(written)


def test_the_grammar_has_no_conflicts():
    """Strict mode raises where LALR would otherwise choose in silence."""
    parser = Lark(read_data("expression.lark"), parser="lalr", lexer=_NoLexer, strict=True)
    used = {symbol.name for rule in parser.rules for symbol in rule.expansion if symbol.is_term}
    spelled = {terminal for terminal, _ in load_notation().meanings.values()}
    assert spelled - used == {"BAR", "CONSTANT", "LETTER"}  # these three are settled on the way
