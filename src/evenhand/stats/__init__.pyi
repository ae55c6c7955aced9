from ._arrays import (
    Floats as Floats,
    Indices as Indices,
    Integers as Integers,
    Mask as Mask,
    add_up as add_up,
    common_step as common_step,
)
from ._intervals import (
    Bounds as Bounds,
    auc_interval as auc_interval,
    bounded_mean as bounded_mean,
    clopper_pearson as clopper_pearson,
    critical_z as critical_z,
    difference as difference,
    divide as divide,
    ratio as ratio,
    wilson as wilson,
)
from ._paired import (
    auc_difference as auc_difference,
    growth_of_gap as growth_of_gap,
    paired_gap as paired_gap,
    paired_mean as paired_mean,
    sign_test as sign_test,
)
from ._pairs import PairedInterval as PairedInterval, lowest_ratio as lowest_ratio, widest_gap as widest_gap
from ._significance import fisher_exact as fisher_exact
from ._special import special as special
from ._stratified import MantelHaenszel as MantelHaenszel, mantel_haenszel as mantel_haenszel
from ._trend import APPARENTLY as APPARENTLY, CLEARLY as CLEARLY, Trend as Trend, outcome_trend as outcome_trend
