"""Audits a bank of problems and their keys. docs/auditing.md says when it accuses."""

from core.auditing.findings import FINDINGS, Audited, audit_file

__all__ = ["FINDINGS", "Audited", "audit_file"]
