from ._version import __version__ as __version__
from .cake import cut_cake as cut_cake
from .errors import InputError as InputError
from .explaining import (
    labels as labels,
    proxies as proxies,
    similar as similar,
    subgroups as subgroups,
    thresholds as thresholds,
)
from .goods import assign as assign, chores as chores, divide as divide, forms as forms, rent as rent
from .governance import (
    audit as audit,
    audit_amounts as audit_amounts,
    audit_classes as audit_classes,
    audit_funnel as audit_funnel,
    audit_ranking as audit_ranking,
)
from .governance.reasons import notices as notices, reasons as reasons
from .mitigation import alternatives as alternatives, apply_policy as apply_policy, fit_policy as fit_policy
from .models import audit_pairs as audit_pairs, compare as compare, probe as probe, twins as twins
from .monitoring import monitor as monitor
from .simulation import simulate_feedback as simulate_feedback, simulate_strategic as simulate_strategic
