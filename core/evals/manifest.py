"""Finds a lane's folder and reads its `lane.toml`."""

import operator
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import msgspec

from core.common.data import data_folder
from core.common.errors import InputError
from core.engine.parse.grammar import BUILT_IN, DEFAULT
from core.evals.checks import check_version, converted
from core.files.download import Download
from core.files.text import read_text

SCHEMA_VERSION = 1
FILE = "lane.toml"

Metrics = Mapping[str, int | Fraction]

_COMPARISONS = {"==": operator.eq, ">=": operator.ge, "<=": operator.le}
_CRITERION = re.compile(
    r"\s* (\w+) \s* (==|>=|<=) \s* ([0-9]{1,20} (?:\.[0-9]{1,20})?) \s*  # correct_rate >= 0.95",
    re.VERBOSE,
)
_NAME = re.compile(r"\w[\w.-]*  # gsm8k, or v1.2; it names a folder under runs/", re.VERBOSE)


class Criterion:
    """One condition of a gate, such as "wrong == 0"."""

    def __init__(self, text: object) -> None:
        if not (match := _CRITERION.fullmatch(str(text))):
            form = "write a metric, then ==, >= or <=, then a number"
            raise ValueError(f"cannot read {text!r}: {form}")
        self.metric, self.comparison, self.bound = match.groups()

    def __str__(self) -> str:
        return f"{self.metric} {self.comparison} {self.bound}"

    def holds(self, metrics: Metrics) -> bool:
        return bool(_COMPARISONS[self.comparison](metrics[self.metric], Fraction(self.bound)))


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of a `lane.toml`."""

    schema_version: int
    lane: str
    version: str
    scoring: str  # a key of `lanes.SCORINGS`
    exit_criteria: tuple[Criterion, ...]
    model_criteria: tuple[Criterion, ...] | None = None  # the gate when a model answers
    description: str = ""
    grammar: str = DEFAULT
    prompt: str | None = None  # a template, in place of the scoring's own
    download: Download | None = None

    def __post_init__(self) -> None:
        for key in ("lane", "version"):
            if not _NAME.fullmatch(getattr(self, key)):
                raise ValueError(f"{key} must be a name made of letters, digits, '_', '.' and '-'")
        if not self.exit_criteria:
            raise ValueError('exit_criteria must be a list such as ["wrong == 0"]')
        if (file := self.download) and not (
            re.match("https?://", file.url) and re.fullmatch("[0-9a-fA-F]{64}", file.sha256)
        ):
            raise ValueError("download needs a url, http or https, and a sha256 of 64 hex digits")


@dataclass(frozen=True)
class Manifest:
    """A lane's folder, and the settings in it."""

    folder: Path
    settings: Settings

    @property
    def name(self) -> str:
        return f"{self.settings.lane}/{self.settings.version}"

    @property
    def default_out(self) -> Path:
        return Path("runs", self.name)

    @property
    def grammar(self) -> str:
        """A built-in grammar's name, or the path of a folder."""
        given = self.settings.grammar
        return given if given in BUILT_IN else str((self.folder / given).resolve())

    def criteria(self, by_model: bool) -> tuple[Criterion, ...]:
        """Return the gate for a model's answers, or for the engine's."""
        for_model = self.settings.model_criteria
        return for_model if by_model and for_model is not None else self.settings.exit_criteria

    def error(self, message: str) -> InputError:
        return InputError(f"{self.folder / FILE}: {message}")


def load_manifest(source: str) -> Manifest:
    """Read the lane in a folder, or else the built-in one that is called LANE/VERSION."""
    folder = _find(source)
    try:
        stored = tomllib.loads(read_text(folder / FILE))
        check_version(stored.get("schema_version"), SCHEMA_VERSION)
        return Manifest(folder, converted(stored, Settings))
    except ValueError as error:
        raise InputError(f"{folder / FILE}: {error}") from None


def _find(source: str) -> Path:
    given, home = Path(source), data_folder("evals")
    for folder in (given.parent if given.name == FILE else given, home / source):
        if (folder / FILE).is_file():
            return folder
    known = sorted(path.parent.relative_to(home).as_posix() for path in home.glob(f"*/*/{FILE}"))
    raise InputError(f"{source} is not a lane: give a folder with a {FILE}, or {', '.join(known)}")
