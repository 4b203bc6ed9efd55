"""Counts a bank's findings, in all and by topic and grade, in bounded memory."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping

from core.files.columns import GROUPINGS

NO_GROUP, OTHER_GROUPS = "(none)", "(others)"
_MOST_GROUPS = 200  # a column with more values than this is of little use in a table


class Tally:
    """The findings so far.

    >>> tally = Tally()
    >>> for finding, grade in [("confirmed", "10"), ("wrong_key", "9"), ("confirmed", None)]:
    ...     _ = tally.add(finding, {"grade": grade})
    >>> [(grade, dict(counts)) for grade, counts in tally.breakdown()["grade"].items()]
    [('9', {'wrong_key': 1}), ('10', {'confirmed': 1}), ('(none)', {'confirmed': 1})]
    """

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self._spellings: dict[str, dict[str, str]] = defaultdict(dict)
        self._groups: dict[str, dict[str, Counter[str]]] = defaultdict(dict)

    @property
    def faults(self) -> int:
        """The number of wrong keys and ill-posed problems."""
        return self.counts["wrong_key"] + self.counts["ill_posed"]

    @property
    def checked(self) -> int:
        """The number of rows that were confirmed or found at fault."""
        return self.faults + self.counts["confirmed"]

    def add(self, finding: str, groups: Mapping[str, str | None]) -> dict[str, str]:
        """Count a row, and return the topic and the grade under which it was counted.

        Names that differ only in case, Unicode form or a full stop are one, as first spelt.
        """
        self.counts[finding] += 1
        counted = {}
        for grouping, name in groups.items():
            if name is None:
                continue
            spellings = self._spellings[grouping]
            key = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
            if len(spellings) < _MOST_GROUPS:
                spellings.setdefault(key, name)
            counted[grouping] = name = spellings.get(key, OTHER_GROUPS)
            self._groups[grouping].setdefault(name, Counter())[finding] += 1
        return counted

    def breakdown(self) -> dict[str, dict[str, Counter[str]]]:
        """Return the findings in each topic and each grade, if any row has one."""
        tables = {}
        for grouping in filter(self._groups.get, GROUPINGS):
            groups = self._groups[grouping]
            table = tables[grouping] = {name: groups[name] for name in sorted(groups, key=_order)}
            if rest := self.counts - sum(groups.values(), Counter[str]()):
                table[NO_GROUP] = table.get(NO_GROUP, Counter()) + rest
        return tables


def _order(name: str) -> tuple[bool, list[str | int]]:
    """Sort names as people do, with "Year 9" before "Year 10"."""
    parts = re.split("([0-9]+)", unicodedata.normalize("NFKC", name).casefold())
    return name == OTHER_GROUPS, [int(part) if at % 2 else part for at, part in enumerate(parts)]
