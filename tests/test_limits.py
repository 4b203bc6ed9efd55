"""docs/limits.md states every limit, as the code has it."""

import re
from pathlib import Path

from core.common import limits


def test_the_page_and_the_code_agree():
    page = (Path(__file__).parent.parent / "docs/limits.md").read_text("utf-8")
    rows = re.findall(r"\| ([0-9,]+) \| `([A-Z_]+)` \|$", page, re.MULTILINE)
    stated = sorted((name, int(number.replace(",", ""))) for number, name in rows)
    assert stated == sorted(item for item in vars(limits).items() if item[0].isupper())
