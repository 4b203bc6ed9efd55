"""Checks claimed answers, and audits a bank of problems and their keys. See docs/solving.md."""

from core.audit.findings import FINDINGS, Audited, Entry, Finding, audit_entry, read_entry
from core.audit.tally import Tally

__all__ = ["FINDINGS", "Audited", "Entry", "Finding", "Tally", "audit_entry", "read_entry"]
