"""Whether stories told about photos keep track of their characters."""

from castlist.audit.candidates import Candidate, read_candidates
from castlist.audit.result import Audit, Finding, StoryAudit, SystemAudit
from castlist.audit.run import audit_stories

__all__ = [
    "Audit",
    "Candidate",
    "Finding",
    "StoryAudit",
    "SystemAudit",
    "audit_stories",
    "read_candidates",
]
