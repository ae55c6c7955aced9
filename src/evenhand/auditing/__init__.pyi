from ._adjusting.controls import Control as Control
from ._adjusting.design import AdjustedGap as AdjustedGap
from ._amounts.options import AMOUNTS as AMOUNTS
from ._amounts.result import (
    AmountBreakdown as AmountBreakdown,
    AmountsAudit as AmountsAudit,
    GroupAmounts as GroupAmounts,
)
from ._amounts.run import AMOUNTS_KIND as AMOUNTS_KIND
from ._as_json import rows_json as rows_json
from ._asked import (
    by_column as by_column,
    not_within as not_within,
    population_files as population_files,
    populations as populations,
    reference_labels as reference_labels,
    verdict_settings as verdict_settings,
)
from ._breakdown import (
    Breakdown as Breakdown,
    CalibrationPoint as CalibrationPoint,
    GroupResult as GroupResult,
    break_down as break_down,
)
from ._classes import (
    CLASSES_KIND as CLASSES_KIND,
    ClassesAudit as ClassesAudit,
    ClassesBreakdown as ClassesBreakdown,
    GroupClasses as GroupClasses,
)
from ._comparison import Measure as Measure, Pair as Pair
from ._criteria import (
    CRITERIA as CRITERIA,
    FOUR_FIFTHS as FOUR_FIFTHS,
    CriterionName as CriterionName,
    Definition as Definition,
    criteria_judged as criteria_judged,
    criterion_named as criterion_named,
    decision_criterion as decision_criterion,
)
from ._display import DisplayNames as DisplayNames, display_names as display_names
from ._examining import refuse_one_decision as refuse_one_decision
from ._example import EXAMPLE_CREDIT as EXAMPLE_CREDIT, EXAMPLE_FILE as EXAMPLE_FILE, example_options as example_options
from ._findings import Finding as Finding, Gap as Gap
from ._follow_up import BlindEnds as BlindEnds, as_followed_up as as_followed_up, stand_ins as stand_ins
from ._funnel import FUNNEL_KIND as FUNNEL_KIND, FunnelAudit as FunnelAudit
from ._judging import (
    SEVERITY as SEVERITY,
    Criterion as Criterion,
    Gate as Gate,
    Question as Question,
    Verdict as Verdict,
    about as about,
    answer as answer,
    gate_of as gate_of,
    worst as worst,
)
from ._kind_options import CLASSES as CLASSES, FUNNEL as FUNNEL, RANKING as RANKING
from ._kinds import Audited as Audited, AuditKind as AuditKind, GroupAudit as GroupAudit
from ._options import (
    JUDGING as JUDGING,
    MIN_SHOWN as MIN_SHOWN,
    SAVE_COUNTS as SAVE_COUNTS,
    VERDICTS as VERDICTS,
    WITHIN as WITHIN,
)
from ._questions import decision_trend as decision_trend, hidden_by_left_out as hidden_by_left_out, judge as judge
from ._ranking.audit import (
    RANKING_KIND as RANKING_KIND,
    RankingAudit as RankingAudit,
    RankingBreakdown as RankingBreakdown,
)
from ._rates import (
    RATES as RATES,
    Estimate as Estimate,
    Rate as Rate,
    RateName as RateName,
    Reason as Reason,
    Shares as Shares,
    finite as finite,
    rate_kinds as rate_kinds,
    shares as shares,
)
from ._ratios import RatioRange as RatioRange
from ._repeats import effective_size as effective_size
from ._request import Request as Request
from ._result import Audit as Audit, audit_counts as audit_counts
from ._run import audit_decisions as audit_decisions
from ._scores import (
    Band as Band,
    ScoreScale as ScoreScale,
    auc as auc,
    score_scale as score_scale,
    score_tally as score_tally,
)
from ._segments import Segment as Segment, Within as Within
from ._settings import STEADY_GROUP as STEADY_GROUP, AuditSettings as AuditSettings
from ._strata import Controlled as Controlled, ControlledPair as ControlledPair, Stratum as Stratum
from ._tally import (
    SLOTS as SLOTS,
    Group as Group,
    Grouping as Grouping,
    Kind as Kind,
    Sums as Sums,
    Tally as Tally,
    breakdown_keys as breakdown_keys,
    group_by as group_by,
    group_label as group_label,
    left_out as left_out,
    slot_of as slot_of,
    tallies_at as tallies_at,
    tally as tally,
)
from ._tradeoffs import (
    GroupTradeOff as GroupTradeOff,
    TradeOffs as TradeOffs,
    implied_fpr as implied_fpr,
    implied_ppv as implied_ppv,
)
from ._unknown_groups import could_be as could_be, is_unstated as is_unstated
