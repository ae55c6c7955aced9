from ._allowed import allowed_scores as allowed_scores
from ._columns import as_numbers as as_numbers, feature_columns as feature_columns
from ._conditions import Condition as Condition
from ._held_out_models import HeldOutModels as HeldOutModels, Level as Level, Strength as Strength
from ._identifiers import identifier_columns as identifier_columns
from ._labels import Compared as Compared, GroupMeasure as GroupMeasure, LabelCheck as LabelCheck, labels as labels
from ._options import (
    LABELS as LABELS,
    PROXIES as PROXIES,
    SIMILAR as SIMILAR,
    SUBGROUPS as SUBGROUPS,
    THRESHOLDS as THRESHOLDS,
)
from ._people import People as People, Source as Source
from ._proxies import Proxies as Proxies, Proxy as Proxy, proxies as proxies
from ._similar import similar as similar
from ._similar_result import (
    PAIRS_TABLE as PAIRS_TABLE,
    AllowedScores as AllowedScores,
    Pair as Pair,
    Similarity as Similarity,
)
from ._subgroups import Subgroup as Subgroup, Subgroups as Subgroups, subgroups as subgroups
from ._sweep import sweep as sweep, sweep_at as sweep_at
from ._sweep_result import (
    AtThreshold as AtThreshold,
    Sweep as Sweep,
    SweptBreakdown as SweptBreakdown,
    ThresholdRange as ThresholdRange,
)
from ._thresholds import thresholds as thresholds
