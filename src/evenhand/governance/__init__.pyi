from ._draft import PlanDraft as PlanDraft, column_contents as column_contents, draft_plan as draft_plan
from ._further import (
    audit_amounts as audit_amounts,
    audit_classes as audit_classes,
    audit_funnel as audit_funnel,
    audit_ranking as audit_ranking,
)
from ._governing import run_kind as run_kind
from ._kinds import DECISIONS_KIND as DECISIONS_KIND, KINDS as KINDS
from ._options import (
    AUDIT as AUDIT,
    AUDIT_AMOUNTS as AUDIT_AMOUNTS,
    AUDIT_CLASSES as AUDIT_CLASSES,
    AUDIT_FUNNEL as AUDIT_FUNNEL,
    AUDIT_RANKING as AUDIT_RANKING,
    DRAFT_PLAN as DRAFT_PLAN,
    PLANNED as PLANNED,
)
from ._plans import (
    PERSONAL_COLUMNS as PERSONAL_COLUMNS,
    QUESTIONS as QUESTIONS,
    RISK_TIERS as RISK_TIERS,
    SECTIONS as SECTIONS,
    plan_text as plan_text,
    read_plan as read_plan,
)
from ._profiles import (
    PROFILES as PROFILES,
    Category as Category,
    Checked as Checked,
    Checklist as Checklist,
    Evidence as Evidence,
    Law144 as Law144,
    Principle as Principle,
    RateTable as RateTable,
    Status as Status,
    load_profile as load_profile,
)
from ._provenance import Provenance as Provenance
from ._result import Governed as Governed, GovernedAudit as GovernedAudit
from ._run import audit as audit
from ._suppression import (
    Cuts as Cuts,
    Handover as Handover,
    Sliced as Sliced,
    Suppression as Suppression,
    beside_total as beside_total,
    cells_outside as cells_outside,
    groups_aside as groups_aside,
    handed_over as handed_over,
    handed_over_in_turn as handed_over_in_turn,
    outcome_kinds as outcome_kinds,
    safe_cuts as safe_cuts,
    safe_in_turn as safe_in_turn,
    thin_groups as thin_groups,
)
