"""Pairs responses with cases. Where their ids leave a doubt, the run stops: nothing is guessed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from dataclasses import replace
from typing import Any

from core.common.errors import InputError
from core.evals.cases import Case, Cases
from core.evals.lane import Lane
from core.evals.options import log
from core.evals.prompts import Prompts, make_prompts
from core.evals.responses.loading import BY_TEXT
from core.evals.responses.saved import Stamp
from core.evals.responses.store import Responses
from core.files.rows import id_key

Naming = Mapping[str, Case[Any]]  # the case that each of the responses' names stands for


class ChangedProblemError(InputError):
    """A stored response answers something other than the case with its id."""


def pair_saved(
    lane: Lane[Any], cases: Cases, store: Responses, id_field: str
) -> tuple[Cases, Naming]:
    """Pair saved responses by the best evidence that they hold, and return the cases to mark.

    Release 0.1.0's `--limit` took the first cases, and responses to just those are marked on them.
    """
    first = replace(cases, selected=lane.select(cases.read, spread=False))
    record = (store.run or {}).get("prompt")
    if lane.earlier_template and isinstance(record, dict) and "template" not in record:
        cases = first
    lacks_digests = any(not s.problem for found in store.stamps.values() for s in found)
    prompts = _prompts_as_stored(lane, cases, record) if lacks_digests else None

    def fits(case: Case[Any], stamp: Stamp) -> bool:
        if stamp.problem or prompts is None:
            return stamp.problem == case.digest
        return stamp.prompt == prompts.digest(case)

    if store.stamps and (prompts or not lacks_digests):
        try:
            return cases, by_stamps(store.stamps, cases, fits)
        except ChangedProblemError as error:
            advice = "the problems have changed; give the data that the model was asked"
            raise InputError(f"the responses were made with {error}\n{advice}") from None
    if store.stamps:
        log.warning(
            "the responses' prompts cannot be made again, so a changed problem would go unnoticed; "
            "give the lane and the --train that they were asked with"
        )
    names = store.counts.keys()
    naming = by_own_id(cases) if id_field == BY_TEXT else _by_ids(names, id_field, cases, lane)
    answered = {naming[name].name for name in names & naming.keys()}
    has_first, has_sample = (answered >= {c.name for c in some.selected} for some in (first, cases))
    if has_first and not has_sample:
        log.warning("the responses are for the first cases, so --limit takes those and no sample")
        return first, naming
    return cases, naming


def by_own_id(cases: Cases) -> Naming:
    return {case.name: case for case in (*cases.read, *cases.selected)}


def by_stamps(
    stamps: Mapping[str, Set[Stamp]], cases: Cases, fits: Callable[[Case[Any], Stamp], bool]
) -> Naming:
    """Pair a run's own responses, whose digests must show that each answers its selected case."""
    selected, faults = {case.name for case in cases.selected}, []
    # Release 0.1.0 numbered the rows of word problems, even where they had an `idx`.
    may_be_rows = not any(stamp.problem for found in stamps.values() for stamp in found)
    for naming in (by_own_id(cases), _by_row(cases, 1) if may_be_rows else {}):
        paired = [name for name in stamps if name in naming and naming[name].name in selected]
        changed = [n for n in paired if not all(fits(naming[n], stamp) for stamp in stamps[n])]
        if paired and not changed:
            return naming
        faults += [naming[name].id for name in changed if naming[name].name == name]
    if faults:
        raise ChangedProblemError(f"another prompt for the id {faults[0]!r}")
    return by_own_id(cases)


def _by_ids(names: Set[str], field: str, cases: Cases, lane: Lane[Any]) -> Naming:
    """Pair responses that give only an id, in the named field, or raise `InputError`."""
    columns = list(_by_columns(cases, field))
    # Where cases have numbers of their own, a number is never a row's.
    has_numbers = any(name.isdecimal() for naming in columns for name in naming)
    may_be_rows = not columns or (lane.takes_row_numbers and not has_numbers)
    matching = [naming for naming in columns if names & naming.keys()]
    if not matching and may_be_rows and any(name.isdecimal() for name in names):
        first = lane.options.first_id
        matching = [_by_row(cases, _first_row(names, cases) if first is None else first)]
    for naming in matching:
        # Numbers that overshoot at one end and fall short at the other are out of step.
        unknown = [name for name in names - naming.keys() if name.isdecimal()]
        if not (unknown and naming.keys() - names):
            return naming
    if matching:
        spare, lacking = sorted(names - matching[0].keys()), sorted(matching[0].keys() - names)
        raise InputError(
            f"the responses' ids do not fit the cases': no case has the id {_some(spare)}, "
            f"and no response has the id {_some(lacking)}\n"
            "they may be numbered in different ways; give each response its case's id"
        )
    return {}


def names_of_selected(naming: Naming, cases: Cases, names: Collection[str]) -> dict[str, str]:
    """Return the responses' name for each selected case that has any, by the case's own name."""
    selected = {case.name for case in cases.selected}
    found = {
        case.name: name for name in names if (case := naming.get(name)) and case.name in selected
    }
    if not found:
        theirs, ours = _some(names), _some(case.id for case in cases.selected)
        raise InputError(f"no response is for a selected case: their ids are {theirs}, not {ours}")
    if spare := len(names) - len(found):
        log.warning(f"responses left out, as they are for no selected case: {spare}")
    return found


def _prompts_as_stored(lane: Lane[Any], cases: Cases, record: object) -> Prompts | None:
    """Make again the prompts of a run of release 0.1.0, if its examples are to be had."""
    shots = record.get("shots", 0) if isinstance(record, dict) else None
    with suppress(InputError):
        if isinstance(shots, int):
            now = make_prompts(lane, cases.selected, shots)
            return next(
                (p for p in (now, now.as_first_released()) if p and p.record == record), None
            )
    return None


def _some(names: Iterable[object]) -> str:
    """List the first few names, for a message."""
    listed = [f"{name!s:.100}" for name in names]
    return ", ".join([*listed[:3], "..."] if len(listed) > 3 else listed)


def _by_columns(cases: Cases, field: str) -> Iterator[Naming]:
    """Yield a naming for each column that tells the cases apart, the likeliest first."""
    columns = dict.fromkeys(column for case in cases.read for column in case.names)
    namings = {}
    for column in columns:
        named = [case for case in cases.read if column in case.names]
        if len(naming := {id_key(case.names[column]): case for case in named}) == len(named):
            namings[column] = naming
    if field != "id" and field in namings:  # an `idx` means the data's `idx`, and nothing else
        yield namings[field]
    elif columns or cases.read[0].place is None:  # a generated case has only its own id
        yield by_own_id(cases)
        # Numbers that do not fit the cases' own are out of step, even if another column has them.
        has_numbers = any(case.name.isdecimal() for case in cases.read)
        yield from (n for n in namings.values() if not (has_numbers and min(n).isdecimal()))


def _by_row(cases: Cases, first: int) -> Naming:
    return {str(case.place - 1 + first): case for case in cases.read if case.place}


def _first_row(names: Set[str], cases: Cases) -> int:
    """Return whether row numbers count from 0 or from 1, or raise `InputError` if both fit."""
    if "0" in names:
        return 0
    last = max(int(name) for name in names if name.isdecimal())
    if last == cases.read[-1].place or names == {str(case.place) for case in cases.selected}:
        return 1
    raise InputError(
        "the cases have no numbers of their own, and the responses' ids could be row numbers "
        "counted from 0 or from 1\nsay which with --first-id 0 or --first-id 1"
    )
