from ._benchmarks import Against as Against
from ._linear import linear_scorecard as linear_scorecard
from ._loading import read_scorecard as read_scorecard
from ._options import NOTICES as NOTICES, REASONS as REASONS
from ._result import (
    Change as Change,
    Contribution as Contribution,
    Notices as Notices,
    Reason as Reason,
    Reasons as Reasons,
)
from ._run import notices as notices, reasons as reasons
from ._scorecard import Factor as Factor, Scorecard as Scorecard, Value as Value, Wording as Wording
