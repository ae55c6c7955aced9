"""The kinds of audit that a plan can name."""

from evenhand import auditing
from evenhand.auditing import CRITERIA, AuditKind
from evenhand.governance._options import PLANNED

DECISIONS_KIND = "decisions"
#: But for the first, each is also the name of its command, and follows ``audit_`` in that of its function.
KINDS: dict[str, AuditKind] = {
    DECISIONS_KIND: AuditKind(PLANNED, CRITERIA, auditing.audit_decisions),
    "amounts": auditing.AMOUNTS_KIND,
    "classes": auditing.CLASSES_KIND,
    "ranking": auditing.RANKING_KIND,
    "funnel": auditing.FUNNEL_KIND,
}
