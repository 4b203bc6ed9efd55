"""What the user may choose about the problems."""

import re
from dataclasses import dataclass

from core.common.errors import InputError

OPERATIONS = ("add", "subtract", "multiply", "divide")
UNITS = ("counts", "money", "time", "metric", "customary")
UNKNOWNS = ("result", "start", "change")
KINDS = (
    "change",
    "transfer",
    "comparison",
    "part_whole",
    "groups",
    "sharing",
    "rate",
    "price",
    "fraction",
    "percent",
    "conversion",
)

_NAMES = {"operations": OPERATIONS, "units": UNITS, "unknown": UNKNOWNS, "kinds": KINDS}
_BOUNDS = {"steps": (1, 8), "irrelevant": (0, 3)}
_RANGE = re.compile(
    r"\s* ([0-9]{1,9}) \s* (?: (?: - | – | \.\. ) \s* ([0-9]{1,9}) \s* )?  # 2, 1-3 or 1..3",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Settings:
    """Each field is the command's option of that name. A pair is the least and the most."""

    steps: tuple[int, int] = (1, 4)
    operations: tuple[str, ...] = OPERATIONS
    units: tuple[str, ...] = UNITS
    kinds: tuple[str, ...] = KINDS
    unknown: tuple[str, ...] = UNKNOWNS
    irrelevant: tuple[int, int] = (0, 0)
    unanswerable: float = 0.0

    def __post_init__(self) -> None:
        for option, (least, most) in _BOUNDS.items():
            low, high = getattr(self, option)
            if not least <= low <= high <= most:
                raise InputError(f"--{option} must lie from {least} to {most}, the smaller first")
        for option, known in _NAMES.items():
            given = getattr(self, option)
            if strange := [name for name in given or [""] if name not in known]:
                raise InputError(f"--{option} takes {', '.join(known)}, not {strange[0]!r}")
            # The order in which names were given must not change the problems.
            object.__setattr__(self, option, tuple(name for name in known if name in given))
        if not 0 <= self.unanswerable <= 1:
            raise InputError("--unanswerable is a share from 0 to 1, such as 0.2")


def read_range(option: str, text: str) -> tuple[int, int]:
    """Read an option such as `--steps 1-3` as its least and its most."""
    if not (match := _RANGE.fullmatch(text)):
        raise InputError(f"--{option} takes a number or a range such as 1-3, not {text!r}")
    return int(match[1]), int(match[2] or match[1])


def read_names(given: list[str] | None, default: tuple[str, ...]) -> tuple[str, ...]:
    """Read an option that may be repeated, and may list names with commas."""
    if not given:
        return default
    return tuple(re.findall(r"[^\s,]+", ",".join(given).lower().replace("-", "_")))
