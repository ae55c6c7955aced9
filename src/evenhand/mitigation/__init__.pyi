from ._alternatives.options import ALTERNATIVES as ALTERNATIVES
from ._alternatives.result import Alternatives as Alternatives
from ._alternatives.run import alternatives as alternatives, table_alternatives as table_alternatives
from ._applying import Applied as Applied, Decided as Decided, apply_policy as apply_policy, decide as decide
from ._effects import Change as Change, GroupEffect as GroupEffect, Mitigation as Mitigation
from ._fitting import fit_policy as fit_policy
from ._guarantee import TooFewPeopleError as TooFewPeopleError
from ._learning.logistic import FairLogisticRegression as FairLogisticRegression
from ._learning.reduction import FairReduction as FairReduction
from ._learning.reweighed import Reweighed as Reweighed
from ._learning.scorers import fairness_scorer as fairness_scorer
from ._learning.stages import (
    Method as Method,
    StageComparison as StageComparison,
    Trial as Trial,
    compare_stages as compare_stages,
)
from ._learning.thresholds import FairThresholds as FairThresholds
from ._options import (
    APPLY_POLICY as APPLY_POLICY,
    FIT_POLICY as FIT_POLICY,
    RESAMPLE_TABLE as RESAMPLE_TABLE,
    REWEIGH_TABLE as REWEIGH_TABLE,
)
from ._policy import Policy as Policy, Rule as Rule
from ._rebalancing import Rebalanced as Rebalanced, resample_table as resample_table, reweigh_table as reweigh_table
from ._weights import resample as resample, reweigh as reweigh
