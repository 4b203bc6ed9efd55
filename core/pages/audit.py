"""The page of an audit. It is for the teacher who owns the bank, so it shows no codes."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from core.audit import Audited, Finding, Tally
from core.common.errors import Code
from core.files.rows import BadRow
from core.pages.cards import Card, Fact
from core.pages.document import Listing, write_page

_FINDINGS: dict[Finding, str] = {
    "confirmed": "confirmed",
    "wrong_key": "wrong key",
    "ill_posed": "flawed problem",
    "not_checked": "not checked",
}
_FLAWS = {
    Code.CONTRADICTORY: "its facts disagree",
    Code.IMPOSSIBLE: "it cannot happen as told",
}
# Without evidence against the story, a refusal is told as a limit of the checker's.
_LIMITS = {
    Code.UNKNOWN_WORD: "the checker does not know one of its words",
    Code.UNKNOWN_UNIT: "the checker does not know one of its units",
    Code.OUT_OF_GRAMMAR: "the checker cannot follow its wording",
    Code.AMBIGUOUS: "the checker can read it in more than one way",
    Code.UNDEFINED_ENTITY: "the checker cannot tell who or what is meant",
    Code.UNIT_MISMATCH: "the checker cannot combine its units",
    Code.TOO_LARGE: "it is too long for the checker",
}
_QUOTED = 200  # characters of the words at which the checker stopped


def audit_card(row: Audited | BadRow) -> Card:
    """Return the card of a row's finding."""
    if isinstance(row, BadRow):
        facts = [Fact("why", row.message)]
        return Card(str(row.id), "unreadable row", gist=f"line {row.line}", facts=facts)
    entry, result = row.entry, row.result
    facts = [Fact("your key", entry.key, "\\" in entry.key)] if entry.key else []
    if result.status == "solved":
        answer = result.explanation.answer
        gist = _against_key(row, answer)
        facts.append(Fact("worked answer", answer))
    elif row.finding == "ill_posed":
        gist = _FLAWS.get(result.refusal.code, "a needed fact is missing")
        facts.append(Fact("why", row.reason))
    else:
        gist = _LIMITS.get(result.refusal.code, "the checker could not work out an answer")
        if words := result.refusal.span.of(entry.problem)[:_QUOTED].strip():
            facts.append(Fact("stopped at", words))
    return Card(
        str(entry.id),
        _FINDINGS[row.finding],
        entry.problem,
        gist=gist,
        facts=[*facts, Fact("line in your file", str(entry.line))],
        groups={"no answer because": [gist]} if result.status == "refused" else {},
        result=result,
        evidence=row.evidence if result.status == "refused" else (),  # the working has the steps
        shows_working=result.status == "solved",
    )


def with_groups(card: Card, groups: Mapping[str, str]) -> Card:
    """Return a card that shows its topic and its grade, and can be filtered by them."""
    facts = [*card.facts, *(Fact(grouping, name) for grouping, name in groups.items())]
    filters = {grouping: [name] for grouping, name in groups.items()}
    return replace(card, facts=facts, groups={**card.groups, **filters})


def write_audit_page(path: Path, name: str, tally: Tally, listing: Listing) -> None:
    """Write the page on the bank of this name. Its filters follow the order of its tables."""
    filters = {
        grouping: [group for group in table if group in listing.groups.get(grouping, ())]
        for grouping, table in tally.breakdown().items()
    }
    listing = replace(listing, groups=listing.groups | filters)
    write_page(path, "audit", name=name, tally=tally, findings=_FINDINGS, listing=listing)


def _against_key(row: Audited, answer: str) -> str:
    """Say in a few words how the worked answer stands to the key."""
    if row.finding == "wrong_key":
        return f"{answer}, not {row.entry.key}"
    if row.finding == "confirmed":
        return f"{answer} (key rounded)" if row.rounded else answer
    why = "the key cannot be compared with it" if row.entry.key else "there is no key"
    return f"the answer is {answer}, but {why}"
