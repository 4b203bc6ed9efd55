"""The page of parallel worksheets: a sheet to print for each version, and then the answer keys."""

from pathlib import Path
from typing import NamedTuple

from core.pages.document import write_page
from core.stories.variants import Options, Variant, Variants

# More than a class would print, and few enough for a browser.
MOST_PROBLEMS = 200
MOST_VERSIONS = 50


class Question(NamedTuple):
    """One problem of one sheet, with its line in the answer key."""

    text: str
    answer: str
    note: str = ""


class Worksheets:
    """Gathers the versions of each problem. Every sheet has the same problems in the same order."""

    def __init__(self, name: str, options: Options) -> None:
        self.name, self.options = name, options
        self.title = f"{name}, seed {options.seed}"
        self.sheets: list[list[Question]] = [[] for _ in range(min(options.count, MOST_VERSIONS))]
        self.problems = 0

    def add(self, text: str, key: str | None, found: Variants) -> None:
        """Add a problem to every sheet. Where it has no variant, it stands as it was given."""
        self.problems += 1
        if self.problems > MOST_PROBLEMS:
            return
        questions = [Question(v.problem, _key(v), _lacking(v.missing)) for v in found.variants]
        if found.original:
            unchanged = Question(text, _key(found.original), "not varied")
        else:
            source = "your own key" if key else "no key"
            unchanged = Question(text, key or "?", f"not varied, and {source}: {found.reason}")
        for number, sheet in enumerate(self.sheets):
            sheet.append(questions[number] if number < len(questions) else unchanged)

    def write(self, path: Path) -> None:
        """Write the page."""
        write_page(
            path,
            "worksheets",
            title=self.title,
            sheets=self.sheets,
            problems=self.problems,
            versions=self.options.count,
            may_lack_facts=self.options.unanswerable > 0,
        )


def _key(variant: Variant) -> str:
    answer = variant.display or "cannot be answered"
    return f"{variant.choice}: {answer}" if variant.choice else answer


def _lacking(missing: str | None) -> str:
    return f"it does not give {missing}" if missing else ""
