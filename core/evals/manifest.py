"""Finds a lane's folder and reads its `lane.toml`."""

import operator
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from core.common.data import data_folder
from core.common.errors import InputError
from core.engine.parse.grammar import BUILT_IN, DEFAULT
from core.files.download import Download
from core.files.text import read_text

SCHEMA_VERSION = 1
FILE = "lane.toml"

Metrics = Mapping[str, int | Fraction]

_KEYS = (
    "schema_version",
    "lane",
    "version",
    "description",
    "scoring",
    "grammar",
    "exit_criteria",
    "model_criteria",
    "download",
)
_COMPARISONS = {"==": operator.eq, ">=": operator.ge, "<=": operator.le}
_CRITERION = re.compile(r"\s*(\w+)\s*(==|>=|<=)\s*([0-9]{1,20}(?:\.[0-9]{1,20})?)\s*")
_NAME = re.compile(r"\w[\w.-]*")  # it names a folder under runs/
_URL = re.compile("https?://")
_SHA = re.compile("[0-9a-fA-F]{64}")


@dataclass(frozen=True)
class Criterion:
    metric: str
    comparison: str
    bound: str

    def __str__(self) -> str:
        return f"{self.metric} {self.comparison} {self.bound}"

    def holds(self, metrics: Metrics) -> bool:
        return bool(_COMPARISONS[self.comparison](metrics[self.metric], Fraction(self.bound)))


@dataclass(frozen=True)
class Manifest:
    folder: Path
    lane: str
    version: str
    scoring: str
    grammar: str  # a built-in name, or the path of a folder
    criteria: tuple[Criterion, ...]
    model_criteria: tuple[Criterion, ...]  # the gate when a model answers
    download: Download | None

    @property
    def default_out(self) -> Path:
        return Path("runs", self.lane, self.version)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.folder / FILE}: {message}")


def load_manifest(source: str) -> Manifest:
    """`source` is a folder, or else the LANE/VERSION of a built-in lane."""
    folder = _find(source)
    try:
        return _manifest(folder, tomllib.loads(read_text(folder / FILE)))
    except ValueError as error:
        raise InputError(f"{folder / FILE}: {error}") from None


def _find(source: str) -> Path:
    given, home = Path(source), data_folder("evals")
    for folder in (given.parent if given.name == FILE else given, home / source):
        if (folder / FILE).is_file():
            return folder
    known = sorted(path.parent.relative_to(home).as_posix() for path in home.glob(f"*/*/{FILE}"))
    raise InputError(f"{source} is not a lane: give a folder with a {FILE}, or {', '.join(known)}")


def _manifest(folder: Path, stored: dict[str, Any]) -> Manifest:
    if (found := stored.get("schema_version")) != SCHEMA_VERSION:
        raise ValueError(f"this release reads schema_version {SCHEMA_VERSION}, not {found!r}")
    if unknown := sorted(stored.keys() - set(_KEYS)):
        raise ValueError(f"unknown setting {unknown[0]!r}; the settings are {', '.join(_KEYS)}")
    grammar, criteria = stored.get("grammar", DEFAULT), stored.get("exit_criteria")
    if not isinstance(grammar, str):
        raise ValueError(f"grammar must be {', '.join(BUILT_IN)} or the path of a folder")
    if not isinstance(criteria, list) or not criteria:
        raise ValueError('exit_criteria must be a list such as ["wrong == 0"]')
    if not isinstance(model_criteria := stored.get("model_criteria", criteria), list):
        raise ValueError('model_criteria must be a list such as ["correct_rate >= 0.5"], or []')
    return Manifest(
        folder,
        lane=_name(stored, "lane"),
        version=_name(stored, "version"),
        scoring=_name(stored, "scoring"),
        grammar=grammar if grammar in BUILT_IN else str((folder / grammar).resolve()),
        criteria=tuple(map(_criterion, criteria)),
        model_criteria=tuple(map(_criterion, model_criteria)),
        download=_download(stored.get("download")),
    )


def _download(stored: object) -> Download | None:
    match stored:
        case None:
            return None
        case {"url": str(url), "sha256": str(sha256)} if _URL.match(url) and _SHA.fullmatch(sha256):
            return Download(url, sha256.lower())
    raise ValueError("download must have a url, http or https, and a sha256 of 64 hex digits")


def _name(stored: dict[str, Any], key: str) -> str:
    value = stored.get(key)
    if not isinstance(value, str) or not _NAME.fullmatch(value):
        raise ValueError(f"{key} must be a name made of letters, digits, '_', '.' and '-'")
    return value


def _criterion(text: object) -> Criterion:
    match = _CRITERION.fullmatch(str(text))
    if not match:
        raise ValueError(f"cannot read {text!r}: write a metric, then ==, >= or <=, then a number")
    return Criterion(*match.groups())
