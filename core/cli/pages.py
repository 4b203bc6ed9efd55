"""What the commands that take `--html` share."""

import os
from collections import Counter
from pathlib import Path

from core.common.console import progress
from core.common.errors import InputError
from core.evals.intervals import wilson
from core.files.output import Guard
from core.files.text import STANDARD_INPUT, display_name
from core.pages.cards import MOST_CASES, Card
from core.pages.document import Chart, Rate, is_page, listing, write_page


def check_page(
    page: Path | None, guard: Guard, command: str, subject: str, output: Path | None = None
) -> None:
    """Refuse, before any work, a page that would replace anything but one on the same subject.

    `output` is any other file that the command writes.
    """
    if page is None:
        return
    if str(page) == STANDARD_INPUT or os.path.isdir(page):  # noqa: PTH112 (Path's may raise)
        raise InputError(f"--html takes the name of a file, not {page}")
    if output and os.path.realpath(page) == os.path.realpath(output):
        raise InputError(f"--html would overwrite {output}, which this command also writes")
    guard.check(page, lambda path: is_page(path, command, subject), option="--html")


class BankPage:
    """The page on a file's rows. It counts every card, but keeps only those that it could list."""

    def __init__(self, command: str, file: Path) -> None:
        self.command, self.title = command, Path(display_name(file)).name
        self.cards: list[Card] = []
        self.verdicts: Counter[str] = Counter()
        self._refusals: Counter[str] = Counter()
        self._faults = 0

    def add(self, card: Card | None) -> None:
        """Count a row's card, if it has one."""
        if card is None:
            return
        ahead = self._faults if card.is_fault else self.verdicts.total()  # faults may go first
        if ahead < MOST_CASES:
            self.cards.append(card)
        self._faults += card.is_fault
        self.verdicts[card.verdict] += 1
        self._refusals.update(card.groups.get("refusal", ()))

    def write(self, path: Path, headline: str, remark: str, tone: str = "") -> None:
        """Write the page under a headline, whose tone is "good", "bad" or nothing."""
        with progress("writing the page"):
            write_page(
                path,
                "bank",
                name=self.title,
                command=self.command,
                headline=headline,
                remark=remark,
                tone=tone,
                charts=[
                    self._chart("Results", self.verdicts),
                    self._chart("Why the engine gave no answer", self._refusals),
                ],
                listing=listing(self.cards, faults_first=False, counts=self.verdicts),
            )

    def _chart(self, title: str, counts: Counter[str]) -> Chart:
        rows = self.verdicts.total()
        rates = [
            Rate(name.replace("_", " "), n / rows, *wilson(n, rows), f"{n:,} of {rows:,}")
            for name, n in counts.most_common()
        ]
        return Chart(title, rates)
