"""The benchmarks still run, on inputs too small to time anything."""

import importlib
from pathlib import Path

import pytest

import core
from benchmarks import inputs, revisions, speed

SCRIPTS = sorted(file.stem for file in Path(inputs.__file__).parent.glob("*.py"))


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_finds_all_that_it_imports(name):
    assert importlib.import_module(f"benchmarks.{name}").__doc__


def test_every_other_response_is_wrong():
    verdicts = [core.grade(*pair).verdict for pair in inputs.answer_pairs(20)]
    assert verdicts == ["correct", "incorrect"] * 10


@pytest.mark.parametrize("story", [inputs.long_story, inputs.purchases])
def test_the_long_stories_have_answers(story):
    assert core.solve(story(0, 12)).status == "solved"


def test_sides_are_timed_apart_and_the_warm_up_is_not_counted():
    ticks = []
    first, second = ticks.append, lambda item: ticks.append(3 * item)
    assert speed.in_turns(first, second, [100, 1, 3], clock=lambda: sum(ticks)) == (2, 6)


def test_a_comparison_runs_the_other_checkouts_code(tmp_path):
    (tmp_path / "core").mkdir()
    accepts_all = "class grade:\n    verdict = 'correct'\n    def __init__(*_): pass\n"
    (tmp_path / "core/__init__.py").write_text(accepts_all)
    other = revisions.checkout(str(tmp_path), tmp_path)
    assert revisions.timed("grade", [("1", "2")] * 4, other, tmp_path).succeeded == 3
