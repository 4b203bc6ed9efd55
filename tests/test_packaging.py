"""The list of packages is kept by hand, and one left out would be missing from the wheel."""

import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_every_package_is_listed():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    listed = {name for name in settings["tool"]["setuptools"]["packages"] if "_data" not in name}
    assert listed == {".".join(p.parent.relative_to(ROOT).parts) for p in ROOT.glob("core/**/*.py")}
