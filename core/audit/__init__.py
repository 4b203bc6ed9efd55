"""Audits a bank of problems and their keys. docs/solving.md says when it accuses."""

from core.audit.findings import FINDINGS, Audited, Entry, audit_entry, read_entry

__all__ = ["FINDINGS", "Audited", "Entry", "audit_entry", "read_entry"]
