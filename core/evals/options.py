"""The options that a lane sees, and the one place where they are checked."""

import logging
from collections.abc import Collection, Iterable
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import msgspec

from core.common import limits
from core.common.errors import InputError
from core.evals.checks import Count, Positive, converted
from core.files.rows import Layout, RowError

log = logging.getLogger("core.evals")  # for what the user should know, but does not stop a run

# Every lane takes the other options. One of these needs a lane that names it in `takes`.
_PARTICULAR = ("data", "train", "grammar", "subset", "topic", "tolerance")
_OF_PROMPTS = ("shots", "train", "system", "prompt")


class Options(msgspec.Struct, frozen=True):
    """What the user chose. Each field is the command line's option of that name."""

    data: Path | None = None
    limit: Positive | None = None
    seed: int | None = None
    grammar: str | None = None
    subset: tuple[str, ...] = ()
    topic: tuple[str, ...] = ()
    tolerance: Fraction | None = None
    samples: Annotated[int, msgspec.Meta(ge=1, le=limits.SAMPLES)] | None = None
    shots: Count | None = None
    train: Path | None = None
    system: str | None = None
    prompt: str | None = None  # the template's text
    first_id: Annotated[int, msgspec.Meta(ge=0, le=1)] | None = None
    layout: Layout = Layout()  # --column, --sheet, --decimal-mark and --encoding

    @classmethod
    def of(cls, layout: Layout, **given: Any) -> "Options":
        """Return the options, or raise `InputError` for a value of the wrong type or range."""
        try:
            return msgspec.structs.replace(converted(given, cls), layout=layout)
        except RowError as error:
            raise InputError(str(error)) from None

    def check(self, lane: str, takes: Collection[str], is_asking: bool) -> None:
        """Raise `InputError` for an option that the lane cannot honour, and warn of idle ones."""
        for name in self._given(_PARTICULAR):
            if ("data" if name == "train" else name) not in takes:
                raise InputError(f"{lane} takes no --{name}")
        layout = self.layout
        of_data = layout.columns.keys() - {"id", "response"} or layout.sheet or layout.decimal_mark
        if of_data and self.data is None:
            raise InputError("--column, --sheet and --decimal-mark describe the file of --data")
        for name in () if is_asking else self._given(_OF_PROMPTS):
            log.warning(f"--{name} changes nothing here, because no model is being asked")

    def _given(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if getattr(self, name) not in (None, ())]
