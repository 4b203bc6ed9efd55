"""Where the data folders live: inside the wheel, or beside the package in a checkout."""

from pathlib import Path


def data_folder(name: str) -> Path:
    """Return the folder `grammar`, `units` or `evals`."""
    package = Path(__file__).resolve().parents[1]
    packaged = package / "_data" / name
    return packaged if packaged.is_dir() else package.parent / name
