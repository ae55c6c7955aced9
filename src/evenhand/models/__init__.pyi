from ._answered import audit_pairs as audit_pairs
from ._calling import Model as Model
from ._cut import Cut as Cut
from ._options import COMPARE as COMPARE, CUTTING as CUTTING, PAIRS as PAIRS, TWINS as TWINS
from ._pairs import Differences as Differences, PairedGroups as PairedGroups, PairedTest as PairedTest, Why as Why
from ._probing import probe as probe
from ._protected_names import names_a_protected_attribute as names_a_protected_attribute
from ._twins import Twins as Twins, twins as twins
from ._versions import (
    BreakdownShift as BreakdownShift,
    GapShift as GapShift,
    GroupShift as GroupShift,
    Versions as Versions,
    compare as compare,
)
