"""A page in headless Chromium."""

import shutil

import pytest

from core import solve
from core.evals import evaluate
from core.pages.document import write_page

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
MARKUP = "</script><hr><!--<img src=x onerror=\"document.title='ran'\">"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


@pytest.fixture(scope="module")
def tab():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser.new_page(viewport={"width": 360, "height": 700}, offline=True)
        browser.close()


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Of 120 cases in two levels, each tenth is wrong. The last response holds markup."""
    folder = tmp_path_factory.mktemp("run")
    rows = [
        f'{{"id": {n}, "problem": "Find $\\\\frac{{{n}}}{{1}}$.", "level": "Level {1 + n % 2}",'
        f' "solution": "\\\\boxed{{{n}}}"}}\n'
        for n in range(120)
    ]
    (folder / "data.jsonl").write_text("".join(rows))
    responses = {n: rf"\boxed{{{n if n % 10 else -1}}}" for n in range(120)}
    responses[119] = f"Needle {MARKUP} {'w' * 300} {responses[119]}"
    evaluate("competition_math/v1", data=folder / "data.jsonl", responses=responses, out=folder)
    return (folder / "report.html").as_uri()


def shown(tab):
    return [int(name) for name in tab.locator("#shown .id").all_text_contents()]


def overflow(tab):
    return tab.evaluate("document.documentElement.scrollWidth - innerWidth")


def test_cases_are_paged_and_filtered(tab, report):
    tab.goto(report)
    assert len(shown(tab)) == 50
    for _ in range(2):
        tab.dispatch_event("#more", "click")
    assert sorted(shown(tab)) == list(range(120)) and tab.is_hidden("#more")
    tab.select_option("[aria-label=Verdict]", "wrong")
    assert shown(tab) == list(range(0, 120, 10))
    tab.select_option("[aria-label=level]", "Level 2")
    assert (shown(tab), tab.inner_text("#count")) == ([], "0 of 120 cases")


def test_a_case_found_by_search_is_typeset_and_its_markup_is_text(tab, report):
    tab.goto(report)
    tab.fill("#search", "NEEDLE find")
    assert shown(tab) == [119]
    tab.click(".case summary")
    assert MARKUP in tab.inner_text(".response") and tab.locator("img").count() == 0
    above, below = (part.bounding_box() for part in tab.locator(".problem mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]
    assert overflow(tab) == 0


def test_no_script_runs_but_the_pages_own(tab, report):
    tab.goto(report)
    tab.evaluate("""() => document.body.append(
        Object.assign(document.createElement("script"), {text: "document.title = 'ran'"}))""")
    assert tab.title().startswith("competition_math/v1")


def test_a_solution_fits_a_phone_in_light_and_dark(tab, tmp_path):
    text = "Ann has 5 pears, 6 plums, 7 figs and 8 limes. How many fruits does Ann have?"
    write_page(tmp_path / "page.html", "solution", text=text, result=solve(text))
    tab.goto((tmp_path / "page.html").as_uri())
    tab.hover(".problem mark.given >> nth=1")
    assert tab.text_content(".graph .lit text") == "6 plums" and overflow(tab) == 0
    reds = []
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        colour = tab.evaluate("getComputedStyle(document.body).backgroundColor")
        reds.append(int(colour.removeprefix("rgb(").split(",")[0]))
    assert reds[0] > 200 and reds[1] < 50
