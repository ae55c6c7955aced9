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
from .goods import divide as divide
from .governance import audit as audit
from .governance.reasons import reasons as reasons
from .mitigation import apply_policy as apply_policy, fit_policy as fit_policy
from .monitoring import monitor as monitor
from .simulation import simulate_feedback as simulate_feedback, simulate_strategic as simulate_strategic
